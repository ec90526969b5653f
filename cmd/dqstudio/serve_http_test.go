package main

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func TestOnlyAClientThatStopsReadingIsDropped(t *testing.T) {
	const patience, size = 300 * time.Millisecond, 32 << 20
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for reads, want := range map[int]error{0: os.ErrDeadlineExceeded, 8: nil} {
		client, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		go func() {
			for range reads {
				time.Sleep(patience / 4)
				_, _ = io.CopyN(io.Discard, client, size/8)
			}
		}()
		conn, err := impatientListener{listener, patience}.Accept()
		if err == nil {
			defer conn.Close()
			_, err = conn.Write(make([]byte, size))
		}
		if !errors.Is(err, want) {
			t.Errorf("with %d reads: got %v", reads, err)
		}
	}
}
