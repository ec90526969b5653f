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
	"dqstudio/rules/lists"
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
	// WarnOnly is mode: warn.
	WarnOnly bool
	// Alerting is the alerts section. Secrets holds, by the names that its channels use, the values
	// that the environment does not have under those names.
	Alerting rules.Alerting
	Secrets  map[string]string
	Problems rules.Problems
}

var variable = regexp.MustCompile(`\$\{(\w+)(?::-([^}]*))?\}`)

var (
	kitSections = strings.Fields("contracts freshness volume alerts")
	kitKeys     = slices.Concat(kitSections, strings.Fields(`enabled schedule_minutes mode contracts_dir directory tables table timestamp_column
		routing default_channel channel match alert_type table_pattern severity webhook_url slack_channel email_to slack teams email webhook`))
)

type kitReader struct {
	contract.Reading
	getenv func(string) string
}

// ReadKit reads a kit.yml. An error means that it is not YAML.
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
	kit := Kit{FreshnessColumns: map[string]string{}, Secrets: map[string]string{}}
	for _, field := range root.Fields {
		kit.Sections = append(kit.Sections, field.Key)
	}
	for _, field := range root.Fields {
		if lists.ContainsFold(kitSections, field.Key) {
			r.Spelling(rules.Map(field), kitKeys, []string{"severity_map", "webhook_severity_map", "headers"})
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
	kit.WarnOnly = strings.EqualFold(r.Text(section, "mode"), "warn")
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

// FreshnessColumn returns the timestamp column that the freshness section gives a table, or "".
func (k Kit) FreshnessColumn(table string) string { return k.FreshnessColumns[strings.ToLower(table)] }
