package alert

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

const senderName = "DQ Studio"

// letter is a message on its way to one channel.
type letter struct {
	rules.Message
	id, link string
	channel  rules.Channel
}

// object is a piece of a receiver's JSON.
type object = map[string]any

// level is how grave a message is, in the words that PagerDuty and ObservaKit's receivers share.
func (l letter) level() string {
	return map[rules.Criticality]string{rules.CriticalityError: "critical", rules.CriticalityWarn: "warning", "": "info"}[l.Severity()]
}

func (l letter) colour() int {
	return map[rules.Criticality]int{rules.CriticalityError: 0xde3b45, rules.CriticalityWarn: 0xe3a020, "": 0x2e9d5b}[l.Severity()]
}

// lines keeps each to one line, and short enough that all of them fit any receiver.
func (l letter) lines() []string {
	return lists.Map(l.Lines, func(line string) string { return clip(line, 190) })
}

func clip(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slack has people's words only in plain_text, where they cannot mention or link.
func (l letter) slack() object {
	section := func(kind, text string) object {
		return object{"type": "section", "text": object{"type": kind, "text": text}}
	}
	blocks := lists.Map(l.lines(), func(line string) object { return section("plain_text", slackEscaper.Replace(line)) })
	payload := object{
		"username": senderName, "text": slackEscaper.Replace(clip(l.Subject, 500)), "mrkdwn": false,
		"attachments": []object{{"color": fmt.Sprintf("#%06x", l.colour()), "blocks": append(blocks, section("mrkdwn", "<"+l.link+"|"+l.Action+">"))}},
	}
	if l.channel.Target != "" {
		payload["channel"] = l.channel.Target
	}
	return payload
}

// teams is an Adaptive Card, as a Workflows webhook takes it. A TextRun, unlike a TextBlock, is not Markdown.
func (l letter) teams() object {
	paragraph := func(run object) object {
		run["type"] = "TextRun"
		return object{"type": "RichTextBlock", "inlines": []object{run}}
	}
	colour := map[string]string{"critical": "attention", "warning": "warning", "info": "good"}[l.level()]
	body := []object{paragraph(object{"text": clip(l.Subject, 500), "weight": "bolder", "color": colour})}
	for _, line := range l.lines() {
		body = append(body, paragraph(object{"text": line}))
	}
	return object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content": object{
			"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
			"body": body, "actions": []object{{"type": "Action.OpenUrl", "title": l.Action, "url": l.link}},
		},
	}}}
}

var discordMarkup = regexp.MustCompile("[\\\\*_~`|<>\\[\\]@#]")

// discord mentions only whom the channel names, since that alone is outside the embed.
func (l letter) discord() object {
	plain := func(text string, most int) string {
		escaped := []rune(discordMarkup.ReplaceAllString(text, `\$0`))
		return string(escaped[:min(len(escaped), most)])
	}
	payload := object{
		"username": senderName, "allowed_mentions": object{"parse": []string{}},
		"embeds": []object{{
			"title": plain(clip(l.Subject, 200), 256), "description": plain(strings.Join(l.lines(), "\n"), 4096),
			"url": l.link, "color": l.colour(), "timestamp": l.At.Format(time.RFC3339),
		}},
	}
	if l.channel.Target != "" && len(l.Raised) > 0 {
		payload["content"], payload["allowed_mentions"] = l.channel.Target, object{"parse": []string{"everyone", "roles", "users"}}
	}
	return payload
}

// pagerDuty keeps one alert for each suite, which its Events API v2 acknowledges and resolves by the same key.
func (l letter) pagerDuty(routingKey string) object {
	event := object{"routing_key": routingKey, "dedup_key": fmt.Sprintf("dqstudio-%x", sha256.Sum256([]byte(cmp.Or(l.Suite.Key(), l.id))))}
	if l.Acknowledged {
		event["event_action"] = "acknowledge"
		return event
	} else if len(l.Raised) == 0 && len(l.Resolved) > 0 {
		event["event_action"] = "resolve"
		return event
	}
	event["event_action"], event["client"], event["client_url"] = "trigger", senderName, l.link
	event["links"] = []object{{"href": l.link, "text": l.Action}}
	event["payload"] = object{
		"summary": clip(l.Subject, 250), "source": cmp.Or(l.Suite.Table.String(), senderName), "severity": l.level(),
		"timestamp": l.At.Format(time.RFC3339), "class": l.alertType(), "custom_details": object{"findings": l.lines()},
	}
	return event
}

func (l letter) alertType() string {
	switch {
	case l.Suite.Table.IsZero():
		return "test"
	case len(l.Raised) == 0:
		return "resolved"
	case l.Suite.DocumentID != "":
		return string(l.Suite.Kind)
	}
	return string(l.Raised[0].Type)
}

// webhook starts with the fields that a receiver written for ObservaKit reads.
func (l letter) webhook() object {
	return object{
		"source": "dqstudio", "version": "1", "alert_type": l.alertType(), "table_name": l.Suite.Table.String(), "subject": l.Subject,
		"message": strings.Join(l.Lines, "\n"), "timestamp": l.At.Format(time.RFC3339), "severity": cmp.Or(l.channel.Severities[l.level()], l.level()),
		"id": l.id, "url": l.link, "run_id": l.RunID, "still_open": l.StillOpen,
		"raised": append([]rules.Finding{}, l.Raised...), "resolved": append([]rules.Finding{}, l.Resolved...),
	}
}

func (l letter) sign(header http.Header, body []byte, secret, authorization string) {
	header.Set("X-DQ-Delivery", l.id)
	if authorization != "" {
		header.Set("Authorization", authorization)
	}
	if secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		signature := fmt.Sprintf("sha256=%x", mac.Sum(nil))
		header.Set("X-DQ-Signature", signature)
		header.Set("X-ObservaKit-Signature", signature)
	}
}
