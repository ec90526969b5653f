package observakit

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/dqx"
)

// Kit is what a kit.yml says of contracts and alerts.
type Kit struct {
	Sections []string
	// Enabled, Every and Folder are the contracts section. Every is 0 if it gives no schedule.
	Enabled bool
	Every   time.Duration
	Folder  string
	// FreshnessColumns gives each table's timestamp column, by the table's name in lower case.
	FreshnessColumns map[string]string
	// Routes ends with the default channel's, if the file has an alerts section.
	Routes []Route
	// QuietFor is the least time between two alerts about the same thing, or 0.
	QuietFor time.Duration
	Problems rules.Problems
}

// Route sends the alerts that it matches to a channel.
type Route struct {
	Line                              int
	Channel                           string
	AlertType, TablePattern, Severity string
	// IsDefault marks the route for alerts that no other takes.
	IsDefault bool
	// AddressVariable and SecretVariable name the environment variables that hold its address and its
	// signing key. Room is a Slack channel or a list of e-mail addresses.
	AddressVariable, SecretVariable, Room string
}

// channels gives, for each channel, the keys that may hold its address and the variable that does otherwise.
var channels = map[string]struct {
	keys     []string
	variable string
}{
	"slack":     {[]string{"slack_webhook_url", "webhook_url"}, "SLACK_WEBHOOK_URL"},
	"webhook":   {[]string{"webhook_url", "url"}, "WEBHOOK_ALERT_URL"},
	"teams":     {[]string{"teams_webhook_url", "webhook_url"}, "TEAMS_WEBHOOK_URL"},
	"pagerduty": {[]string{"pagerduty_routing_key", "routing_key"}, "PAGERDUTY_ROUTING_KEY"},
	"discord":   {[]string{"discord_webhook_url", "webhook_url"}, "DISCORD_WEBHOOK_URL"},
	"email":     {},
}

const channelNames = "slack, webhook, teams, pagerduty, discord or email"

var variable = regexp.MustCompile(`\$\{(\w+)(?::-([^}]*))?\}`)

type kitReader struct {
	contract.Reading
	getenv func(string) string
}

// ReadKit reads a kit.yml. An error means that it is not YAML. Addresses and secrets are never read:
// only the names of their variables are.
func ReadKit(data []byte, getenv func(string) string) (Kit, error) {
	text, err := dqx.Decode(data)
	if err != nil {
		return Kit{}, err
	}
	documents, err := dqx.ParseDocuments(text)
	if err != nil {
		return Kit{}, err
	} else if len(documents) != 1 || documents[0].Kind != rules.MapValue {
		return Kit{}, rules.Errorf(rules.ErrInvalid, "a kit.yml is one map of sections, such as contracts: and alerts:")
	}
	r, root := kitReader{getenv: getenv}, documents[0]
	kit := Kit{FreshnessColumns: map[string]string{}}
	for _, field := range root.Fields {
		kit.Sections = append(kit.Sections, field.Key)
	}
	for _, section := range []string{"warehouse", "freshness"} {
		if !slices.Contains(kit.Sections, section) {
			r.Warn(0, "there is no %s section", section)
		}
	}
	r.contracts(&kit, r.expanded(root.Get("contracts")))
	r.tables(&kit, r.expanded(root.Get("freshness")), r.expanded(root.Get("volume")))
	r.alerts(&kit, root.Get("alerts"))
	kit.Problems = r.Sorted()
	return kit, nil
}

// expanded replaces each ${VAR} and ${VAR:-default} in a value.
func (r *kitReader) expanded(value rules.Value) rules.Value {
	value.Text = variable.ReplaceAllStringFunc(value.Text, func(use string) string {
		match := variable.FindStringSubmatch(use)
		return cmp.Or(r.getenv(match[1]), match[2])
	})
	value.Items, value.Fields = slices.Clone(value.Items), slices.Clone(value.Fields)
	for i, item := range value.Items {
		value.Items[i] = r.expanded(item)
	}
	for i, field := range value.Fields {
		value.Fields[i].Value = r.expanded(field.Value)
	}
	return value
}

func (r *kitReader) minutes(of rules.Value, key string) time.Duration {
	const year = 365 * 24 * 60
	written := of.Get(key)
	minutes, err := strconv.ParseFloat(written.String(), 64)
	if written.String() != "" && (err != nil || !(minutes >= 0 && minutes <= year)) {
		r.Invalid(written.Line, "%s must be a number of minutes", key)
		return 0
	}
	return time.Duration(minutes * float64(time.Minute))
}

func (r *kitReader) contracts(kit *Kit, section rules.Value) {
	kit.Enabled, kit.Every = r.Flag(section, "enabled", section.IsSet()), r.minutes(section, "schedule_minutes")
	kit.Folder = cmp.Or(r.Text(section, "contracts_dir"), r.Text(section, "directory"))
}

func (r *kitReader) tables(kit *Kit, freshness, volume rules.Value) {
	for _, item := range r.List(freshness, "tables") {
		table, column := r.Text(item, "table"), r.Text(item, "timestamp_column")
		if table == "" || column == "" {
			r.Invalid(item.Line, "each item of freshness.tables needs a table and a timestamp_column")
		} else {
			kit.FreshnessColumns[strings.ToLower(table)] = column
		}
	}
	for _, item := range r.List(volume, "tables") {
		if r.Text(item, "table") == "" {
			r.Invalid(item.Line, "each item of volume.tables needs a table")
		}
	}
}

func (r *kitReader) alerts(kit *Kit, alerts rules.Value) {
	if !alerts.IsSet() {
		return
	}
	for _, written := range r.List(alerts, "routing") {
		plain := r.expanded(written)
		route := Route{Line: written.Line, Channel: r.Text(plain, "channel")}
		match := plain.Get("match")
		route.AlertType, route.TablePattern, route.Severity = r.Text(match, "alert_type"), r.Text(match, "table_pattern"), r.Text(match, "severity")
		if _, known := channels[route.Channel]; route.Channel == "" {
			r.Invalid(written.Line, "a route needs a channel: %s", channelNames)
		} else if !known {
			r.Invalid(written.Get("channel").Line, "the channel %q is not one of %s", route.Channel, channelNames)
		} else {
			kit.Routes = append(kit.Routes, r.addressed(route, written, alerts.Get(route.Channel)))
		}
	}
	fallback := Route{Line: alerts.Get("default_channel").Line, IsDefault: true, Channel: cmp.Or(r.Text(r.expanded(alerts), "default_channel"), "slack")}
	if _, known := channels[fallback.Channel]; known {
		kit.Routes = append(kit.Routes, r.addressed(fallback, rules.Value{}, alerts.Get(fallback.Channel)))
	} else {
		r.Invalid(fallback.Line, "the default_channel %q is not one of %s", fallback.Channel, channelNames)
	}
	kit.QuietFor = r.minutes(r.expanded(alerts.Get("noise_suppression")), "min_dedup_window_minutes")
}

// addressed completes a route from its own keys, or else from its channel's block.
func (r *kitReader) addressed(route Route, written, block rules.Value) Route {
	channel := channels[route.Channel]
	route.AddressVariable = r.variableOf(channel.variable, channel.keys, written, block)
	switch plain, shared := r.expanded(written), r.expanded(block); route.Channel {
	case "slack":
		route.Room = cmp.Or(plain.Get("slack_channel").Text, shared.Get("channel").Text)
	case "webhook":
		route.SecretVariable = r.variableOf("WEBHOOK_SECRET", []string{"webhook_secret", "secret"}, written, block)
	case "email":
		recipients := slices.Concat(contract.Names(plain.Get("email_to")), contract.Names(shared.Get("to")), contract.Names(shared.Get("to_addresses")))
		route.Room = cmp.Or(strings.Join(recipients, ", "), r.getenv("ALERT_EMAIL_TO"))
	}
	return route
}

func (r *kitReader) variableOf(usual string, keys []string, maps ...rules.Value) string {
	for _, m := range maps {
		for _, key := range keys {
			if match := variable.FindStringSubmatch(m.Get(key).Text); match != nil && match[0] == m.Get(key).Text {
				return match[1]
			} else if m.Get(key).Text != "" {
				r.Warn(m.Get(key).Line, "%s is a secret, which the studio does not store: put it in the environment variable %s", key, usual)
				return usual
			}
		}
	}
	return usual
}

// FreshnessColumn returns the timestamp column that the freshness section gives a table, or "".
func (k Kit) FreshnessColumn(table string) string { return k.FreshnessColumns[strings.ToLower(table)] }
