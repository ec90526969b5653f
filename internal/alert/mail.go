package alert

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"dqstudio/rules/lists"
)

// The variables that describe the mail server.
const (
	smtpHost     = "SMTP_HOST"
	smtpPort     = "SMTP_PORT"
	smtpUser     = "SMTP_USER"
	smtpPassword = "SMTP_PASSWORD"
	mailFrom     = "ALERT_EMAIL_FROM"
)

func (s *Sender) mail(ctx context.Context, l letter) error {
	message := mail.NewMsg()
	if err := message.From(cmp.Or(s.value(mailFrom), "dqstudio@"+s.value(smtpHost))); err != nil {
		return &Refusal{Reason: mailFrom + " must be an e-mail address"}
	}
	recipients, err := netmail.ParseAddressList(l.channel.Target)
	if err == nil {
		err = message.To(lists.Map(recipients, (*netmail.Address).String)...)
	}
	if err != nil {
		return &Refusal{Reason: l.channel.Target + " is not an e-mail address", Final: true}
	}
	message.Subject(clip(l.Subject, 200))
	message.SetMessageIDWithValue(l.id + "@dqstudio")
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetBodyString(mail.TypeTextPlain, l.Subject+"\n\n"+strings.Join(l.Lines, "\n")+"\n\n"+l.Action+":\n"+l.link+"\n")

	client, err := s.mailClient(ctx)
	if err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, message)
	failure, answered := errors.AsType[*mail.SendError](err)
	switch {
	case message.IsDelivered(): // even if the goodbye failed
		return nil
	case ctx.Err() != nil:
		return &Refusal{Reason: "the mail server did not answer within " + Timeout.String()}
	case answered && failure.Reason == mail.ErrSMTPRcptTo && !failure.IsTemp() && len(recipients) > 1:
		return s.mailEach(ctx, l, recipients)
	}
	const firstPermanentCode = 500
	refusal := &Refusal{Reason: fmt.Sprint("the mail server did not take it: ", err), Final: answered && failure.ErrorCode() >= firstPermanentCode}
	if password := s.value(smtpPassword); password != "" {
		refusal.Reason = strings.ReplaceAll(refusal.Reason, password, "…")
	}
	return refusal
}

// mailEach follows the refusal of one address, after which go-mail has sent to none. A failure is
// final, since another try would repeat the mail for those who have it.
func (s *Sender) mailEach(ctx context.Context, l letter, recipients []*netmail.Address) error {
	var faults []string
	for _, recipient := range recipients {
		l.channel.Target = recipient.String()
		if err := s.mail(ctx, l); err != nil {
			faults = append(faults, recipient.Address+": "+err.Error())
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &Refusal{Reason: "not every address got it; " + strings.Join(faults, "; "), Final: true}
}

// mailClient sends a password only over TLS, or to this machine. Its connection ends with the
// context, which go-mail heeds only while it dials.
func (s *Sender) mailClient(attempt context.Context) (*mail.Client, error) {
	port, err := strconv.Atoi(cmp.Or(s.value(smtpPort), "587"))
	if err != nil {
		return nil, &Refusal{Reason: smtpPort + " must be a number"}
	}
	secure := &tls.Config{ServerName: s.value(smtpHost), RootCAs: s.authorities}
	dial, options := new(net.Dialer).DialContext, []mail.Option{mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithTLSConfig(secure), mail.WithPort(port)}
	if strconv.Itoa(port) == s.implicitTLSPort {
		dial, options = (&tls.Dialer{Config: secure}).DialContext, append(options, mail.WithSSL())
	}
	options = append(options, mail.WithDialContextFunc(func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err == nil {
			context.AfterFunc(attempt, func() { conn.Close() })
		}
		return conn, err
	}))
	if user := s.value(smtpUser); user != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin),
			mail.WithUsername(user), mail.WithPassword(s.value(smtpPassword)))
	}
	return mail.NewClient(s.value(smtpHost), options...)
}
