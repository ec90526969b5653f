// Package alert sends a message to Slack, Teams, Discord, PagerDuty, a mail server or a webhook. No
// error of its own holds a secret.
package alert

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"maps"
	"net/http"
	"net/mail"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"dqstudio/rules"
)

// Timeout bounds one attempt to send.
const Timeout = 10 * time.Second

// Config says how messages leave the studio.
type Config struct {
	// Site is the address that links start with.
	Site string
	// PagerDutyURL is its Events API.
	PagerDutyURL string
	// Getenv reads the variables that channels name, and SMTP_HOST and its kin. It is os.Getenv if nil.
	Getenv func(name string) string
}

// Sender is safe for concurrent use.
type Sender struct {
	config Config
	client *http.Client
	// A mail server speaks TLS from the start on implicitTLSPort. Nil authorities are the system's.
	implicitTLSPort string
	authorities     *x509.CertPool

	mu       sync.Mutex
	provided map[string]string
}

// NewSender returns a sender that follows no redirect, since that would turn a POST into a GET.
func NewSender(config Config) *Sender {
	if config.Getenv == nil {
		config.Getenv = os.Getenv
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &Sender{config: config, client: client, implicitTLSPort: "465", provided: map[string]string{}}
}

// Provide gives values to variables, ahead of the environment.
func (s *Sender) Provide(values map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.provided, values)
}

func (s *Sender) value(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name == "" {
		return ""
	}
	return cmp.Or(s.provided[name], s.config.Getenv(name))
}

// Lacks says which variable a channel needs and does not have, or "".
func (s *Sender) Lacks(channel rules.Channel) string {
	needed := []string{channel.AddressVariable, channel.SigningVariable, channel.AuthVariable}
	if channel.Kind == rules.Email {
		needed = []string{smtpHost}
	}
	for _, name := range needed {
		if name != "" && s.value(name) == "" {
			return name + " is not set in the studio's environment"
		}
	}
	return ""
}

// Refusal is a failure that says what to do next.
type Refusal struct {
	Reason string
	// Final is set if trying again cannot help.
	Final      bool
	RetryAfter time.Duration
}

func (r *Refusal) Error() string { return r.Reason }

// Concerns reports whether a message has anything for a channel. PagerDuty keeps one alert for each
// suite, so it hears that something is resolved only when everything is.
func Concerns(channel rules.Channel, m rules.Message) bool {
	return len(m.Raised) > 0 || len(m.Resolved) > 0 && (channel.Kind != rules.PagerDuty || m.StillOpen == 0)
}

// Send makes one attempt. The id is the same on every attempt, so that a receiver can tell a repeat.
func (s *Sender) Send(ctx context.Context, channel rules.Channel, id string, m rules.Message) error {
	if lacking := s.Lacks(channel); lacking != "" {
		return &Refusal{Reason: lacking}
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	l := letter{Message: m, id: id, link: s.config.Site + m.Path, channel: channel}
	address := s.value(channel.AddressVariable)
	switch channel.Kind {
	case rules.Slack:
		return s.post(ctx, address, l.slack(), nil)
	case rules.Teams:
		return s.post(ctx, address, l.teams(), nil)
	case rules.Discord:
		return s.post(ctx, awaited(address), l.discord(), nil)
	case rules.PagerDuty:
		return s.post(ctx, s.config.PagerDutyURL, l.pagerDuty(address), nil)
	case rules.Webhook:
		return s.post(ctx, address, l.webhook(), func(header http.Header, body []byte) {
			l.sign(header, body, s.value(channel.SigningVariable), s.value(channel.AuthVariable))
		})
	}
	return s.mail(ctx, l)
}

var (
	channelName    = regexp.MustCompile(`^[\pL\pN][^/\\]*$`)
	discordMention = regexp.MustCompile(`^(@here|@everyone|<@[&!]?\d+>)?$`)
)

// Validate lists what is wrong with a channel.
func Validate(channel rules.Channel) (problems rules.Problems) {
	refuse := func(field, format string, args ...any) {
		problems = append(problems, rules.Problem{Field: field, Message: fmt.Sprintf(format, args...)})
	}
	if !channelName.MatchString(channel.Name) {
		refuse("name", "Give the channel a name that starts with a letter or a digit, and has no slash.")
	}
	for _, variable := range []struct{ field, name string }{
		{"address_variable", channel.AddressVariable}, {"signing_variable", channel.SigningVariable}, {"auth_variable", channel.AuthVariable},
	} {
		// What was typed is not repeated, since it may be the secret itself.
		if needed := variable.field == "address_variable" && channel.Kind != rules.Email; (needed || variable.name != "") && !rules.IsAlertVariable(variable.name) {
			refuse(variable.field, "Give the name of an environment variable, not its value. The name is in capitals and holds "+
				"ALERT, HOOK, SLACK, TEAMS, DISCORD or PAGERDUTY, as DQX_ALERT_SALES does, so that it cannot be one of the studio's own credentials.")
		}
	}
	const longestTarget = 2000
	switch _, badAddresses := mail.ParseAddressList(channel.Target); {
	case utf8.RuneCountInString(channel.Target) > longestTarget:
		refuse("target", "Keep this to %d characters.", longestTarget)
	case channel.Kind == rules.Email && badAddresses != nil:
		refuse("target", "Give e-mail addresses, with commas between them.")
	case channel.Kind == rules.Discord && !discordMention.MatchString(channel.Target):
		refuse("target", "A mention is @here, @everyone, <@USER_ID> or <@&ROLE_ID>.")
	case !slices.Contains(rules.ChannelKinds, channel.Kind):
		refuse("kind", "The kinds of channel are %s.", rules.ChannelKinds)
	}
	return problems
}
