package rules

import (
	"regexp"
	"slices"
	"strings"
)

// AlertType is what an incident or an alert is about.
type AlertType string

// The types of alert.
const (
	AlertRuleFailed   AlertType = "rule_failed"
	AlertNotEvaluated AlertType = "not_evaluated"
	AlertRunBroke     AlertType = "run_broke"
	// AlertContract is only for routes: it matches any of the three above in a contract's run.
	AlertContract AlertType = "contract"
	// AlertAnomaly is a Departure. It opens no incident. One of the failure rate takes only the routes
	// that name this type, since the rules have already told of the failures.
	AlertAnomaly AlertType = "anomaly"
)

// AlertTypes lists what a route can match.
var AlertTypes = []AlertType{AlertRuleFailed, AlertNotEvaluated, AlertRunBroke, AlertContract, AlertAnomaly}

// ChannelKind is a service that alerts can be sent to.
type ChannelKind string

// The kinds of channel.
const (
	Slack     ChannelKind = "slack"
	Teams     ChannelKind = "teams"
	Discord   ChannelKind = "discord"
	PagerDuty ChannelKind = "pagerduty"
	Email     ChannelKind = "email"
	Webhook   ChannelKind = "webhook"
)

// ChannelKinds lists them in the order that pages show.
var ChannelKinds = []ChannelKind{Slack, Teams, Discord, PagerDuty, Email, Webhook}

// Channel is somewhere that alerts go. It holds the names of environment variables, never secrets.
type Channel struct {
	Name            string            `json:"name"`
	Kind            ChannelKind       `json:"kind" enum:"slack,teams,discord,pagerduty,email,webhook"`
	AddressVariable string            `json:"address_variable,omitempty" doc:"The environment variable that holds the URL, or PagerDuty's routing key."`
	SigningVariable string            `json:"signing_variable,omitempty" doc:"The one that holds the secret with which a webhook's body is signed."`
	AuthVariable    string            `json:"auth_variable,omitempty" doc:"The one that holds a webhook's Authorization header."`
	Target          string            `json:"target,omitempty" doc:"E-mail addresses with commas between them, a legacy Slack webhook's channel, or a Discord mention."`
	Severities      map[string]string `json:"severities,omitempty" doc:"A webhook's own words for critical, warning and info."`
	Origin          string            `json:"origin,omitempty" readOnly:"true" doc:"The file that it was imported from."`
}

var (
	alertVariable = regexp.MustCompile(`^[A-Z0-9_]*(ALERT|HOOK|SLACK|TEAMS|DISCORD|PAGERDUTY)[A-Z0-9_]*$`)
	ownVariable   = regexp.MustCompile(`^(DATABRICKS_|DQX_|SMTP_|PG)`)
)

// IsAlertVariable reports whether a channel may name a variable. None that it may holds a credential
// of the studio's own.
func IsAlertVariable(name string) bool {
	return alertVariable.MatchString(name) && (!ownVariable.MatchString(name) || strings.HasPrefix(name, "DQX_ALERT_"))
}

// Route sends the alerts that match it to a channel. Zero fields match everything.
type Route struct {
	ID       string      `json:"id,omitempty" readOnly:"true"`
	Channel  string      `json:"channel" doc:"The channel's name."`
	Type     AlertType   `json:"alert_type,omitempty" enum:"rule_failed,not_evaluated,run_broke,contract,anomaly"`
	Table    string      `json:"table_pattern,omitempty" doc:"A table's, schema's or catalog's name. In a table's, * stands for any text."`
	Owner    string      `json:"owner,omitempty"`
	Domain   string      `json:"domain,omitempty"`
	Severity Criticality `json:"severity,omitempty" enum:"error,warn"`
	Fallback bool        `json:"fallback,omitempty" doc:"It takes only what no other route matches."`
	Origin   string      `json:"origin,omitempty" readOnly:"true"`
}

// Alerting is the channels and the routes to them.
type Alerting struct {
	Head     `json:"-"`
	Channels []Channel `json:"channels"`
	Routes   []Route   `json:"routes"`
}

// Channel finds a channel by its name, in any letter case.
func (a Alerting) Channel(name string) (Channel, bool) {
	for _, channel := range a.Channels {
		if strings.EqualFold(channel.Name, name) {
			return channel, true
		}
	}
	return Channel{}, false
}

// ChannelsFor returns the names of the channels that a finding on a table goes to.
func (a Alerting) ChannelsFor(finding Finding, suite Suite, table Ownership) map[string]bool {
	matched, fallbacks := map[string]bool{}, map[string]bool{}
	for _, route := range a.Routes {
		switch {
		case !route.matches(finding, suite, table):
		case route.Fallback:
			fallbacks[route.Channel] = true
		default:
			matched[route.Channel] = true
		}
	}
	if len(matched) == 0 {
		return fallbacks
	}
	return matched
}

func (r Route) matches(finding Finding, suite Suite, table Ownership) bool {
	is := func(wanted, actual string) bool { return wanted == "" || strings.EqualFold(wanted, actual) }
	ofType := r.Type == finding.Type || finding.Measure != FailureRate && is(string(r.Type), string(suite.Kind))
	return ofType && (suite.Matches(r.Table) || namesPlaceOf(r.Table, suite.Table)) && is(r.Domain, table.Domain) &&
		(is(r.Owner, finding.Owner) || is(r.Owner, table.Owner)) && is(string(r.Severity), string(finding.Severity))
}

// namesPlaceOf reports whether one of a pattern's names is that of a table's catalog or schema, which
// then stands for all that is in it.
func namesPlaceOf(pattern string, table TableName) bool {
	places := []string{table.Catalog, table.Schema, table.Catalog + "." + table.Schema}
	return slices.ContainsFunc(strings.Split(strings.ReplaceAll(pattern, "`", ""), ","), func(name string) bool {
		name = strings.TrimSpace(name)
		return name != "" && slices.ContainsFunc(places, func(place string) bool { return strings.EqualFold(place, name) })
	})
}

// String is the route in words.
func (r Route) String() string {
	text := "every alert"
	if r.Type != "" {
		text = strings.ReplaceAll(string(r.Type), "_", " ") + " alerts"
	}
	for _, part := range [][2]string{{" of severity ", string(r.Severity)}, {" on ", r.Table}, {" owned by ", r.Owner}, {" in the domain ", r.Domain}} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	if r.Fallback {
		text += " that no other route takes"
	}
	return text + " to " + r.Channel
}
