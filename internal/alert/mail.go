package alert

import (
	"cmp"
	"context"
	"errors"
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

	client, err := s.mailClient()
	if err != nil {
		return err
	}
	if err = client.DialAndSendWithContext(ctx, message); err == nil {
		return nil
	}
	refusal := &Refusal{Reason: "the mail server did not take it: " + err.Error()}
	if password := s.value(smtpPassword); password != "" {
		refusal.Reason = strings.ReplaceAll(refusal.Reason, password, "…")
	}
	if failure, ok := errors.AsType[*mail.SendError](err); ok {
		const firstPermanentCode = 500
		refusal.Final = failure.ErrorCode() >= firstPermanentCode
	}
	return refusal
}

// mailClient sends a password only over TLS, or to this machine.
func (s *Sender) mailClient() (*mail.Client, error) {
	port, err := strconv.Atoi(cmp.Or(s.value(smtpPort), "587"))
	if err != nil {
		return nil, &Refusal{Reason: smtpPort + " must be a number"}
	}
	options := []mail.Option{mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithPort(port), mail.WithTimeout(Timeout)}
	if port == mail.DefaultPortSSL {
		options = append(options, mail.WithSSL())
	}
	if user := s.value(smtpUser); user != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin),
			mail.WithUsername(user), mail.WithPassword(s.value(smtpPassword)))
	}
	return mail.NewClient(s.value(smtpHost), options...)
}
