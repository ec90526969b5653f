package alert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"dqstudio/internal/alert/alerttest"
	"dqstudio/rules"
)

// markup would mention everyone, or link elsewhere, wherever it is not kept as text.
const markup = "<!channel> @everyone [x](https://example.org)\r\nBcc: x@example.org"

func failure(findings int) rules.Message {
	table := rules.TableName{Catalog: "local", Schema: "sales", Table: "orders"}
	run := rules.Run{ID: "r1", Suite: rules.Suite{Table: table}, FinishedAt: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	finding := rules.Finding{Type: rules.AlertRuleFailed, Severity: rules.CriticalityError, Title: markup + strings.Repeat("_", findings), FailedRows: 2, CheckedRows: 7}
	return rules.RunMessage(run, slices.Repeat([]rules.Finding{finding}, findings), nil, findings)
}

func newSender(t *testing.T) (*Sender, *alerttest.Receiver) {
	receiver := alerttest.New(t)
	return NewSender(Config{Site: "https://dq.example.com", PagerDutyURL: receiver.URL + "/to", Getenv: receiver.Getenv}), receiver
}

// sent returns what a channel gets for a message, and its JSON as a T.
func sent[T any](t *testing.T, channel rules.Channel, message rules.Message) (payload T, received alerttest.Received) {
	t.Helper()
	sender, receiver := newSender(t)
	sender.Provide(map[string]string{"HOOK_SECRET": "key"})
	channel.AddressVariable = alerttest.Variable("to")
	if err := sender.Send(t.Context(), channel, "d1", message); err != nil {
		t.Fatal(err)
	}
	received = receiver.Got("to")[0]
	if err := json.Unmarshal([]byte(received.Body), &payload); err != nil {
		t.Fatal(err)
	}
	return payload, received
}

const link = "https://dq.example.com/runs/r1"

func TestSlack(t *testing.T) {
	got, _ := sent[struct {
		Text, Channel string
		Attachments   []struct {
			Blocks []struct{ Text struct{ Type, Text string } }
		}
	}](t, rules.Channel{Kind: rules.Slack, Target: "#data"}, failure(500))
	blocks := got.Attachments[0].Blocks
	if got.Text != "local.sales.orders: 500 rules failed" || got.Channel != "#data" || len(blocks) > 50 || blocks[len(blocks)-1].Text.Text != "<"+link+"|Open the run>" {
		t.Errorf("got %+v", got)
	}
	for _, block := range blocks[:len(blocks)-1] {
		if block.Text.Type != "plain_text" || strings.Contains(block.Text.Text, "<") || len(block.Text.Text) > 3000 {
			t.Errorf("got %+v", block)
		}
	}
}

func TestTeams(t *testing.T) {
	got, received := sent[struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct{ Actions []struct{ URL string } }
		}
	}](t, rules.Channel{Kind: rules.Teams}, failure(500))
	if card := got.Attachments[0]; got.Type != "message" || card.ContentType != "application/vnd.microsoft.card.adaptive" || card.Content.Actions[0].URL != link ||
		len(received.Body) > 28_000 || strings.Contains(received.Body, `"TextBlock"`) {
		t.Errorf("got %s", received.Body)
	}
}

func TestDiscord(t *testing.T) {
	got, received := sent[struct {
		Content  string
		Mentions struct{ Parse []string } `json:"allowed_mentions"`
		Embeds   []struct{ Description, URL string }
	}](t, rules.Channel{Kind: rules.Discord}, failure(500))
	if embed := got.Embeds[0]; got.Content != "" || got.Mentions.Parse == nil || len(got.Mentions.Parse) > 0 || embed.URL != link || received.Query != "wait=true" ||
		utf8.RuneCountInString(embed.Description) > 4096 || !strings.Contains(embed.Description, `\[x\]`) {
		t.Errorf("got %+v", got)
	}
}

func TestPagerDutyIsResolvedByTheKeyThatTriggeredIt(t *testing.T) {
	type event struct {
		Action  string `json:"event_action"`
		Key     string `json:"dedup_key"`
		Payload struct{ Summary, Source, Severity string }
	}
	channel, message := rules.Channel{Kind: rules.PagerDuty}, failure(1)
	trigger, _ := sent[event](t, channel, message)
	message.Raised, message.Resolved = nil, message.Raised
	if Concerns(channel, message) {
		t.Error("it would be resolved while an incident is open")
	}
	resolve, _ := sent[event](t, channel, message)
	if trigger.Action != "trigger" || trigger.Payload.Severity != "critical" || trigger.Payload.Source != "local.sales.orders" || resolve.Action != "resolve" || resolve.Key != trigger.Key {
		t.Errorf("got %+v and %+v", trigger, resolve)
	}
}

func TestAWebhookIsSigned(t *testing.T) {
	got, received := sent[struct{ ID, Severity, URL string }](t, rules.Channel{Kind: rules.Webhook, SigningVariable: "HOOK_SECRET", Severities: map[string]string{"critical": "P1"}}, failure(1))
	mac := hmac.New(sha256.New, []byte("key"))
	mac.Write([]byte(received.Body))
	if received.Header.Get("X-DQ-Signature") != fmt.Sprintf("sha256=%x", mac.Sum(nil)) || got.Severity != "P1" || got.ID != "d1" || got.URL != link {
		t.Errorf("got %+v", received)
	}
}

func TestMail(t *testing.T) {
	sender, receiver := newSender(t)
	message := failure(1)
	message.Subject = markup
	if err := sender.Send(t.Context(), rules.Channel{Kind: rules.Email, Target: "Data <a@example.com>, b@example.com"}, "d1", message); err != nil {
		t.Fatal(err)
	}
	body := receiver.Got("b@example.com")[0].Body
	if parsed, err := mail.ReadMessage(strings.NewReader(body)); err != nil || parsed.Header.Get("Bcc") != "" || !strings.Contains(body, link) || len(receiver.Got("a@example.com")) != 1 {
		t.Errorf("got %s, %v", body, err)
	}
}

func TestAFailureSaysWhetherToTryAgainAndHoldsNoAddress(t *testing.T) {
	sender, receiver := newSender(t)
	channel := rules.Channel{Kind: rules.Slack, AddressVariable: alerttest.Variable("t0ken")}
	check := func(why string, final bool) {
		err := sender.Send(t.Context(), channel, "d1", failure(1))
		if refusal, ok := errors.AsType[*Refusal](err); !ok || refusal.Final != final || strings.Contains(err.Error(), "t0ken") || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %#v", why, err)
		}
	}
	for status, final := range map[int]bool{http.StatusTooManyRequests: false, http.StatusBadGateway: false, http.StatusNotFound: true} {
		receiver.Refuse("t0ken", status)
		check(fmt.Sprint(status), final)
	}
	sender.Provide(map[string]string{channel.AddressVariable: "t0ken"})
	check("not an https", false)
	channel.AddressVariable = "UNSET_HOOK"
	check("UNSET_HOOK is not set", false)
}

func TestAChannelCannotNameTheStudiosOwnCredentials(t *testing.T) {
	for name, allowed := range map[string]bool{
		"SLACK_WEBHOOK_URL": true, "DQX_ALERT_SALES": true, "PAGERDUTY_ROUTING_KEY": true, "WEBHOOK_SECRET": true,
		"": false, "DATABRICKS_CLIENT_SECRET": false, "DQX_STATE": false, "PGPASSWORD": false, "SMTP_PASSWORD": false, "https://example.com/HOOK": false,
	} {
		if problems := Validate(rules.Channel{Name: "a", Kind: rules.Slack, AddressVariable: name}); (problems == nil) != allowed {
			t.Errorf("%q: got %v", name, problems)
		}
	}
}
