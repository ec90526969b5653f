package handlers

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestABodyThatStallsOrTricklesIsGivenUp(t *testing.T) {
	const allowance = 100 * time.Millisecond
	outcome := make(chan error)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, err := io.Copy(io.Discard, &pacedBody{ReadCloser: request.Body, control: http.NewResponseController(w), allowance: allowance})
		if err == nil {
			time.Sleep(2 * allowance) // a slow answer is no fault of the sender's
			err = request.Context().Err()
		}
		outcome <- err
	}))
	defer server.Close()
	for _, sent := range []struct {
		declared, bytes int
		want            error
	}{{1000, 0, errSlowBody}, {1000, 15, errSlowBody}, {1, 1, nil}} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", sent.declared)
		for i := range sent.bytes {
			time.Sleep(time.Duration(min(i, 1)) * allowance / 5)
			fmt.Fprint(conn, "a")
		}
		if err := <-outcome; !errors.Is(err, sent.want) {
			t.Errorf("%+v: got %v", sent, err)
		}
		conn.Close()
	}
}

func TestANumberAsPeopleTypeIt(t *testing.T) {
	for text, want := range map[string]int64{"15": 15, " 10,000 ": 10_000, "1 000 000": 1_000_000, "1,5": 0, "1,0000": 0, "1,000 000": 0, "1.000": 0, "99999999999999999999": 0} {
		if got, ok := wholeNumber(text); got != want || ok != (want != 0) {
			t.Errorf("%q: got %d, %t", text, got, ok)
		}
	}
}
