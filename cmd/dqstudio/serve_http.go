package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"time"
)

// How long the server waits for a client. The handlers pace a request's body.
const (
	headerWithin   = 10 * time.Second
	idleFor        = 2 * time.Minute
	readerPatience = 20 * time.Second
	stopWithin     = 10 * time.Second
)

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerWithin, IdleTimeout: idleFor}
	if insideApp() {
		// The platform's proxy may speak either, and neither over TLS.
		server.Protocols = new(http.Protocols)
		server.Protocols.SetHTTP1(true)
		server.Protocols.SetUnencryptedHTTP2(true)
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(impatientListener{listener, readerPatience}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWithin)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// impatientListener drops a client that has stopped reading its answer. The server's WriteTimeout
// would also cut a long query, and a large download that is making progress.
type impatientListener struct {
	net.Listener
	patience time.Duration
}

func (l impatientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		conn = impatientConn{tcp, l.patience}
	}
	return conn, err
}

type impatientConn struct {
	*net.TCPConn
	patience time.Duration
}

// Write waits in short spells, since only their ends show whether the client is taking anything.
func (c impatientConn) Write(data []byte) (written int, err error) {
	for progressed := time.Now(); ; {
		if err := c.SetWriteDeadline(time.Now().Add(c.patience / 10)); err != nil {
			return written, err
		}
		n, err := c.TCPConn.Write(data[written:])
		written += n
		if n > 0 {
			progressed = time.Now()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(progressed) >= c.patience {
			return written, err
		}
	}
}
