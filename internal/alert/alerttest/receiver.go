// Package alerttest stands in, on this machine, for the services and the mail server that alerts go to.
package alerttest

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

const variablePrefix = "DQX_ALERT_"

// Variable is the name of the one that holds the address of the receiver's /name.
func Variable(name string) string { return variablePrefix + strings.ToUpper(name) }

// Received is a request, or a mail as it was sent.
type Received struct {
	Header      http.Header
	Query, Body string
}

// Receiver keeps what it is sent, by the path's one part or by the mail's recipient.
type Receiver struct {
	*httptest.Server
	mailAddress string

	mu       sync.Mutex
	received map[string][]Received
	refusals map[string]int
}

// New starts a receiver, which ends with the test.
func New(t testing.TB) *Receiver {
	r := &Receiver{received: map[string][]Received{}, refusals: map[string]int{}}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if status := r.take(strings.TrimPrefix(request.URL.Path, "/"), Received{request.Header, request.URL.RawQuery, string(body)}); status != 0 {
			http.Error(w, "refused "+request.URL.String(), status)
		}
	}))
	t.Cleanup(r.Close)
	r.ServeMail(t, MailServer{})
	return r
}

// Getenv is an environment in which each Variable, and the mail server, point at the receiver.
func (r *Receiver) Getenv(variable string) string {
	if name, ok := strings.CutPrefix(variable, variablePrefix); ok {
		return r.URL + "/" + strings.ToLower(name)
	}
	host, port, _ := net.SplitHostPort(r.mailAddress)
	return map[string]string{"SMTP_HOST": host, "SMTP_PORT": port, "ALERT_EMAIL_FROM": "dq@example.com"}[variable]
}

// Refuse answers a name with a status from now on. A status of 0 ends that.
func (r *Receiver) Refuse(name string, status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refusals[name] = status
}

// Got returns all that has been accepted for a name.
func (r *Receiver) Got(name string) []Received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.received[name]
}

func (r *Receiver) take(name string, received Received) (refusal int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.refusals[name] == 0 {
		r.received[name] = append(r.received[name], received)
	}
	return r.refusals[name]
}

func (r *Receiver) refusal(name string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.refusals[name]
}
