package observakit

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// addresses gives, for each channel, the keys that may hold its address and the variable that does otherwise.
var addresses = map[rules.ChannelKind]struct{ keys, variable string }{
	rules.Slack:     {"slack_webhook_url webhook_url", "SLACK_WEBHOOK_URL"},
	rules.Webhook:   {"webhook_url url", "WEBHOOK_ALERT_URL"},
	rules.Teams:     {"teams_webhook_url webhook_url", "TEAMS_WEBHOOK_URL"},
	rules.PagerDuty: {"pagerduty_routing_key routing_key", "PAGERDUTY_ROUTING_KEY"},
	rules.Discord:   {"discord_webhook_url webhook_url", "DISCORD_WEBHOOK_URL"},
	rules.Email:     {},
}

const channelNames = "slack, webhook, teams, pagerduty, discord or email"

// alertTypes gives the studio's alerts for those of ObservaKit's that it has.
var (
	alertTypes = map[string]rules.AlertType{"": "", "contract": rules.AlertContract, "quality": rules.AlertRuleFailed, "volume": rules.AlertAnomaly}
	severities = map[string]rules.Criticality{"fail": rules.CriticalityError, "critical": rules.CriticalityError, "warn": rules.CriticalityWarn, "warning": rules.CriticalityWarn}
)

func (r *kitReader) alerts(kit *Kit, alerts rules.Value) {
	if !alerts.IsSet() {
		return
	}
	for _, written := range r.List(alerts, "routing") {
		plain := r.expanded(written)
		kind, match := rules.ChannelKind(r.Text(plain, "channel")), plain.Get("match")
		alertType, raised := alertTypes[strings.ToLower(r.Text(match, "alert_type"))]
		switch _, known := addresses[kind]; {
		case kind == "":
			r.Invalid(written.Line, "a route needs a channel: %s", channelNames)
		case !known:
			r.Invalid(written.Get("channel").Line, "the channel %q is not one of %s", kind, channelNames)
		case !raised:
			r.Warn(written.Line, "the route is left out, since the studio raises no %s alerts", r.Text(match, "alert_type"))
		default:
			route := rules.Route{Type: alertType, Table: r.Text(match, "table_pattern"), Severity: severities[strings.ToLower(r.Text(match, "severity"))]}
			r.addRoute(kit, route, r.channel(kit, kind, written, alerts.Get(string(kind))), written.Line)
		}
	}
	kind, line := rules.ChannelKind(cmp.Or(r.Text(r.expanded(alerts), "default_channel"), string(rules.Slack))), alerts.Get("default_channel").Line
	if _, known := addresses[kind]; known {
		r.addRoute(kit, rules.Route{Fallback: true}, r.channel(kit, kind, rules.Value{}, alerts.Get(string(kind))), line)
	} else {
		r.Invalid(line, "the default_channel %q is not one of %s", kind, channelNames)
	}
}

// addRoute gives routes with the same destination one channel.
func (r *kitReader) addRoute(kit *Kit, route rules.Route, channel rules.Channel, line int) {
	if channel.Kind == rules.Email && channel.Target == "" {
		r.Warn(line, "the route is left out, since neither alerts.email.to nor ALERT_EMAIL_TO says whom to write to")
		return
	}
	i := slices.IndexFunc(kit.Alerting.Channels, func(other rules.Channel) bool {
		other.Name = ""
		return reflect.DeepEqual(other, channel)
	})
	if i < 0 {
		i = len(kit.Alerting.Channels)
		channel.Name = "kit " + strconv.Itoa(i+1) + " " + string(channel.Kind)
		kit.Alerting.Channels = append(kit.Alerting.Channels, channel)
	}
	route.Channel = kit.Alerting.Channels[i].Name
	kit.Alerting.Routes = append(kit.Alerting.Routes, route)
}

// channel is described by a route's own keys, or else by its kind's block, or else by the environment.
func (r *kitReader) channel(kit *Kit, kind rules.ChannelKind, route, block rules.Value) rules.Channel {
	first := func(keys string) (found rules.Value) {
		for _, m := range []rules.Value{route, block} {
			for key := range strings.FieldsSeq(keys) {
				if !found.IsSet() {
					found = m.Get(key)
				}
			}
		}
		return found
	}
	target := func(written rules.Value, variable string) string {
		return cmp.Or(strings.Join(contract.Names(r.expanded(written)), ", "), r.getenv(variable))
	}
	channel := rules.Channel{Kind: kind, AddressVariable: cmp.Or(r.secret(kit, first(addresses[kind].keys)), addresses[kind].variable)}
	switch kind {
	case rules.Slack:
		channel.Target = cmp.Or(r.expanded(route.Get("slack_channel")).Text, target(block.Get("channel"), "SLACK_CHANNEL"))
	case rules.Discord:
		channel.Target = target(first("mention"), "DISCORD_MENTION")
	case rules.Email:
		channel.Target = target(first("email_to to to_addresses recipients"), "ALERT_EMAIL_TO")
	case rules.Webhook:
		channel.SigningVariable = cmp.Or(r.secret(kit, first("webhook_secret secret")), r.ifSet("WEBHOOK_SECRET"))
		channel.AuthVariable = cmp.Or(r.secret(kit, first("webhook_auth_header auth_header")), r.ifSet("WEBHOOK_AUTH_HEADER"))
		for _, field := range r.expanded(first("webhook_severity_map severity_map")).Fields {
			if channel.Severities == nil {
				channel.Severities = map[string]string{}
			}
			channel.Severities[field.Key] = field.Value.Text
		}
	}
	return channel
}

func (r *kitReader) ifSet(variable string) string {
	if r.getenv(variable) == "" {
		return ""
	}
	return variable
}

// secret returns the name of a variable that holds a value, or "" if there is no value. Where the
// environment has it under no name that a channel may use, the name is made up, and the kit keeps the value.
func (r *kitReader) secret(kit *Kit, written rules.Value) string {
	use := variable.FindStringSubmatch(written.Text)
	if use != nil && use[0] == written.Text && rules.IsAlertVariable(use[1]) && (use[2] == "" || r.getenv(use[1]) != "") {
		return use[1]
	}
	value := r.expanded(written).Text
	if value == "" {
		return ""
	}
	for name, kept := range kit.Secrets {
		if kept == value {
			return name
		}
	}
	name := "KIT_ALERT_" + strconv.Itoa(len(kit.Secrets)+1)
	kit.Secrets[name] = value
	return name
}
