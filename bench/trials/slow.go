//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// dial opens a connection to the studio, and writes the start of a request.
func (s *server) dial(format string, args ...any) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.site, "http://"))
	s.must(err)
	s.cleanup(func() { conn.Close() })
	s.must(conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = fmt.Fprintf(conn, format, args...)
	s.must(err)
	return conn
}

// statusOn returns 0 if no answer comes.
func statusOn(conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// slowClients stall in the header, in a body with and without a token, and in reading; others trickle.
func slowClients(t *trial) {
	const each, post = 100, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 5000\r\n\r\n"
	s := t.capped()
	before, began := s.usage(), time.Now()
	var stalled []net.Conn
	for range each {
		s.dial("GET /rules HTTP/1.1\r\nHost: loc")
		s.dial(post, "/api/v1/rules", "not-a-token")
		trickling := s.dial(post, "/editor", s.admin.token)
		go func() {
			for _, err := io.WriteString(trickling, "a"); err == nil && pause(t.ctx, time.Second); {
				_, err = io.WriteString(trickling, "a")
			}
		}()
		stalled = append(stalled, s.dial(post, "/api/v1/rules", s.admin.token))
	}
	// One that asks for far more than the sockets hold, and reads none of it.
	s.dial("%s", strings.Repeat("GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n", 200))
	beside := s.need(s.admin.get("/rules"))
	t.expect(s.usage().files > before.files+each, "the slow clients were not let in")
	for _, conn := range stalled {
		t.expect(statusOn(conn) == http.StatusRequestTimeout, "a stalled body did not get 408")
	}
	t.await("the slow clients to be dropped", 40*time.Second, func() bool { return s.connections() <= 1 })
	t.note("%d clients that stall or trickle were all dropped within %s, and a page beside them took %s", 4*each+1, since(began), rounded(beside.took))
	s.notePeak()
}

// connections counts the process's sockets, but for the one that it listens on.
func (s *server) connections() (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", s.process.Process.Pid)) // the pattern is sound
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
			count++
		}
	}
	return count - 1
}
