package alert

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/alert/alerttest"
	"dqstudio/rules"
)

func mailTo(ctx context.Context, sender *Sender, target string) error {
	return sender.Send(ctx, rules.Channel{Kind: rules.Email, Target: target}, "d1", failure(1))
}

func TestMailLogsIn(t *testing.T) {
	for name, server := range map[string]alerttest.MailServer{
		"PLAIN after STARTTLS": {StartTLS: true, Login: "PLAIN"}, "LOGIN after STARTTLS": {StartTLS: true, Login: "LOGIN"},
		"TLS from the start": {ImplicitTLS: true, Login: "PLAIN"}, "no TLS on this machine": {Login: "PLAIN"},
	} {
		t.Run(name, func(t *testing.T) {
			sender, receiver := newSender(t)
			sender.authorities = receiver.ServeMail(t, server)
			if server.ImplicitTLS {
				sender.implicitTLSPort = receiver.Getenv(smtpPort)
			}
			sender.Provide(map[string]string{smtpUser: alerttest.User, smtpPassword: "mistyped"})
			if err := mailTo(t.Context(), sender, "a@example.com"); err == nil || !strings.Contains(err.Error(), "wrong password") || strings.Contains(err.Error(), "mistyped") {
				t.Errorf("with a wrong password: %v", err)
			}
			sender.Provide(map[string]string{smtpPassword: alerttest.Password})
			if err := mailTo(t.Context(), sender, "a@example.com"); err != nil || len(receiver.Got("a@example.com")) != 1 {
				t.Errorf("got %v, %v", receiver.Got("a@example.com"), err)
			}
		})
	}
}

func TestMailGoesToNoServerWhoseCertificateIsNotTrusted(t *testing.T) {
	sender, receiver := newSender(t)
	receiver.ServeMail(t, alerttest.MailServer{StartTLS: true})
	if err := mailTo(t.Context(), sender, "a@example.com"); err == nil || !strings.Contains(err.Error(), "certificate") || len(receiver.Got("a@example.com")) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestADeadAddressCostsTheOthersNoMail(t *testing.T) {
	sender, receiver := newSender(t)
	receiver.Refuse("gone@example.com", 550)
	err := mailTo(t.Context(), sender, "a@example.com, gone@example.com, b@example.com")
	if refusal, ok := errors.AsType[*Refusal](err); !ok || !refusal.Final || !strings.Contains(err.Error(), "gone@example.com") {
		t.Errorf("got %#v", err)
	}
	if a, b := receiver.Got("a@example.com"), receiver.Got("b@example.com"); len(a) != 1 || len(b) != 1 {
		t.Errorf("the others got %d and %d", len(a), len(b))
	}
}

func TestASilentMailServerIsLeftWhenTimeIsUp(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	sender, _ := newSender(t)
	_, port, _ := net.SplitHostPort(silent.Addr().String())
	sender.Provide(map[string]string{smtpPort: port})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	began := time.Now()
	if err := mailTo(ctx, sender, "a@example.com"); err == nil || !strings.Contains(err.Error(), "did not answer") || time.Since(began) > Timeout/2 {
		t.Errorf("got %v after %s", err, time.Since(began))
	}
}
