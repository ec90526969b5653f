package alerttest

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http/httptest"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The account that a mail server with a Login knows.
const User, Password = "dq", "open-sesame"

// MailServer says what a mail server asks of its clients. The zero one asks nothing.
type MailServer struct {
	// StartTLS offers that, and ImplicitTLS speaks TLS from the first byte.
	StartTLS, ImplicitTLS bool
	// Login is the mechanism that it demands, PLAIN or LOGIN, and only over TLS if it has any.
	Login string
}

// ServeMail replaces the receiver's mail server. It returns the authority of its certificate.
func (r *Receiver) ServeMail(t testing.TB, asks MailServer) *x509.CertPool {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &mailSession{receiver: r, asks: asks}, nil }))
	server.ErrorLog, r.mailAddress = silence{}, listener.Addr().String()
	trusted := x509.NewCertPool()
	if server.AllowInsecureAuth = !asks.StartTLS && !asks.ImplicitTLS; !server.AllowInsecureAuth {
		lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
		lender.Close()
		trusted.AddCert(lender.Certificate())
		server.TLSConfig = &tls.Config{Certificates: lender.TLS.Certificates}
	}
	if asks.ImplicitTLS {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go server.Serve(listener) //nolint:errcheck // it ends with the listener
	t.Cleanup(func() { listener.Close() })
	return trusted
}

type silence struct{}

func (silence) Printf(string, ...any) {}
func (silence) Println(...any)        {}

type mailSession struct {
	receiver   *Receiver
	asks       MailServer
	loggedIn   bool
	recipients []string
}

func (s *mailSession) AuthMechanisms() []string {
	if s.asks.Login == "" {
		return nil
	}
	return []string{s.asks.Login}
}

func (s *mailSession) Auth(mechanism string) (sasl.Server, error) {
	if mechanism == sasl.Plain {
		return sasl.NewPlainServer(func(_, user, password string) error { return s.logIn(user, password) }), nil
	}
	return &loginExchange{session: s}, nil
}

// logIn quotes a wrong password, as a careless server might.
func (s *mailSession) logIn(user, password string) error {
	if s.loggedIn = user == User && password == Password; !s.loggedIn {
		return &smtp.SMTPError{Code: smtp.ErrAuthFailed.Code, Message: "wrong password " + password}
	}
	return nil
}

// loginExchange is the server's side of LOGIN, which go-sasl lacks.
type loginExchange struct {
	session *mailSession
	user    []byte
}

func (l *loginExchange) Next(response []byte) (challenge []byte, done bool, err error) {
	if response == nil {
		return []byte("Username:"), false, nil
	} else if l.user == nil {
		l.user = response
		return []byte("Password:"), false, nil
	}
	return nil, true, l.session.logIn(string(l.user), string(response))
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if s.asks.Login != "" && !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := s.receiver.refusal(to); code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no mail for " + to}
	}
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *mailSession) Data(content io.Reader) error {
	body, err := io.ReadAll(content)
	for _, recipient := range s.recipients {
		s.receiver.take(recipient, Received{Body: string(body)})
	}
	return err
}

func (s *mailSession) Reset()        { s.recipients = nil }
func (s *mailSession) Logout() error { return nil }
