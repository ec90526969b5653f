// Package registry holds what the studio keeps of a contract: its text, exactly as it came, and the
// settings that tie it to the studio's tables and people.
package registry

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// Settings are reviewed and versioned with the contract.
type Settings struct {
	Tables []Mapping
	// Owner replaces the contract's own, and Consumers add to its own.
	Owner     string
	Consumers []string
	// FreshnessColumn is for an ObservaKit contract that names none.
	FreshnessColumn string
	// WarnOnly observes without alerting.
	WarnOnly bool
	// File is where it is kept in a folder of contracts, or the name that gives it its id.
	File string
}

// Mapping says which of the studio's tables a name in the contract stands for.
type Mapping struct {
	Name  string
	Table rules.TableName
}

// Registered is a contract with its text and settings.
type Registered struct {
	contract.Contract
	Text     string
	Settings Settings
}

// settingsMark starts a second YAML document, so that the contract's lines keep their numbers.
const settingsMark = "\n--- # Settings in DQ Studio\n"

// Body is what is stored as a version.
func (r Registered) Body() string {
	var tables contract.Writing
	for _, mapping := range r.Settings.Tables {
		tables.SetText(mapping.Name, mapping.Table.String())
	}
	s := r.Settings
	settings := new(contract.Writing).Set("tables", tables.Value).SetText("owner", s.Owner).Append("consumers", rules.Texts(s.Consumers...).Items...).
		SetText("freshness_column", s.FreshnessColumn).SetFlag("warn_only", s.WarnOnly).SetText("file", s.File)
	return r.Text + settingsMark + dqx.DocumentYAML(settings.Value)
}

// Split parts a body into the contract's text and its settings.
func Split(body string) (string, Settings) {
	at := strings.LastIndex(body, settingsMark)
	if at < 0 {
		return body, Settings{}
	}
	written, _ := dqx.ParseValue(body[at+len(settingsMark):]) // Body wrote it
	settings := Settings{
		Owner: written.Get("owner").Text, Consumers: contract.Names(written.Get("consumers")), File: written.Get("file").Text,
		FreshnessColumn: written.Get("freshness_column").Text, WarnOnly: written.Get("warn_only").IsTrue(),
	}
	for _, field := range written.Get("tables").Fields {
		table, _ := rules.ParseTableName(field.Value.Text)
		settings.Tables = append(settings.Tables, Mapping{field.Key, table})
	}
	return body[:at], settings
}

// Parse reads a body.
func Parse(body string) (Registered, error) {
	text, settings := Split(body)
	c, err := formats.ReadOne(settings.File, text, formats.Options{FreshnessColumn: func(string) string { return settings.FreshnessColumn }})
	return New(c, text, settings), err
}

// New applies settings to a contract.
func New(c contract.Contract, text string, settings Settings) Registered {
	c.Owner = cmp.Or(settings.Owner, c.Owner)
	c.Consumers = lists.Set(slices.Concat(c.Consumers, settings.Consumers))
	return Registered{c, text, settings}
}

// Mapped returns the table that a name stands for in these settings.
func (s Settings) Mapped(name string) (rules.TableName, bool) {
	i := slices.IndexFunc(s.Tables, func(m Mapping) bool { return strings.EqualFold(m.Name, name) })
	if i < 0 {
		return rules.TableName{}, false
	}
	return s.Tables[i].Table, true
}

// TableFor returns the studio's table for any name that the contract uses, or the zero name.
func (r Registered) TableFor(name string) rules.TableName {
	if i, declared := r.TableCalled(name); declared {
		name = r.Tables[i].Location
	}
	table, _ := r.Settings.Mapped(name)
	return table
}

// Locate is TableFor as text, which is "" for a name that is not mapped.
func (r Registered) Locate(name string) string { return r.TableFor(name).String() }

// Located points a rule at the studio's tables.
func (r Registered) Located(rule rules.Rule) rules.Rule { return contract.Relocate(rule, r.Locate) }

// RuleOf is the rule that a clause becomes on the studio's tables.
func (r Registered) RuleOf(table contract.Table, clause contract.Clause) (rules.Rule, error) {
	return r.Rule(table, clause, contract.RuleOptions{Bare: true, Locate: r.Locate})
}

// TableNames lists every name that needs one of the studio's tables.
func (r Registered) TableNames() (names []string) {
	for _, table := range r.Tables {
		names = append(names, table.Location)
	}
	return append(names, r.References()...)
}

// Promised returns what the contract says of one of the studio's tables.
func (r Registered) Promised(table rules.TableName) (contract.Table, bool) {
	i := slices.IndexFunc(r.Tables, func(t contract.Table) bool { return r.TableFor(t.Location).Is(table) })
	if i < 0 {
		return contract.Table{}, false
	}
	return r.Tables[i], true
}

// The labels of a contract's versions.
const (
	LabelID      = "id"
	LabelFormat  = "format"
	LabelVersion = "version"
	LabelTable   = "table"
)

// Label returns the value of one of some labels.
func Label(labels []rules.Label, key string) string {
	if i := slices.IndexFunc(labels, func(l rules.Label) bool { return l.Key == key }); i >= 0 {
		return labels[i].Value
	}
	return ""
}

// Content is the contract as a version. It says so if the contract cannot be one.
func (r Registered) Content() (rules.Content, error) {
	content := rules.Content{Body: r.Body(), Facets: rules.Facets{Title: r.Title(), Owner: r.Owner, Labels: []rules.Label{
		{Key: LabelID, Value: r.ID}, {Key: LabelFormat, Value: string(r.Format)}, {Key: LabelVersion, Value: r.Version},
	}}}
	words := append([]string{r.ID, r.Name, r.Owner, r.Description, r.Format.Title()}, r.Consumers...)
	for _, table := range r.Tables {
		mapped := r.TableFor(table.Location)
		if mapped.IsZero() || mapped.IsCrossTable() {
			return content, rules.Errorf(rules.ErrInvalid, "%s is mapped to no table.", table.Name)
		} else if slices.ContainsFunc(content.Tables, mapped.Is) {
			return content, rules.Errorf(rules.ErrInvalid, "Two of its tables are mapped to %s. Choose another for %s.", mapped, table.Name)
		}
		content.Tables, content.Labels = append(content.Tables, mapped), append(content.Labels, rules.Label{Key: LabelTable, Value: mapped.Key()})
		words = append(words, table.Name, mapped.String())
		for _, column := range table.Columns {
			words = append(words, column.Name)
		}
	}
	if len(r.Tables) == 0 {
		return content, rules.Errorf(rules.ErrInvalid, "The contract describes no table, so there is nothing to hold to it.")
	}
	for _, mapping := range r.Settings.Tables {
		content.Tables = content.Tables.With(mapping.Table)
	}
	content.Table, content.Words = content.Tables[0], strings.Join(words, " ")
	return content, nil
}

// Assess classifies the change from a live contract. What breaks without a version number to say
// so, as a setting or a dbt model does, needs an acknowledgement.
func Assess(live, after Registered) rules.Assessment {
	changes, settings := contract.Diff(live.Contract, after.Contract), settingChanges(live, after)
	assessment := rules.Assessment{
		Changes: append(settings, changes...), Consumers: live.Consumers,
		NeedsAcknowledgement: len(settings) > 0 || live.Format == contract.DBT && rules.Breaks(changes),
	}
	if err := contract.CheckVersion(live.Contract, after.Contract, changes); err != nil {
		assessment.Refusal = "The live version is " + cmp.Or(live.Version, "0") + ", and " + err.Error() + "."
	}
	return assessment
}

func settingChanges(live, after Registered) (changes []rules.Change) {
	for _, table := range live.Tables {
		i, kept := after.TableCalled(rules.JoinName(table.Name))
		if from := live.TableFor(table.Location); kept && !from.Is(after.TableFor(after.Tables[i].Location)) {
			changes = append(changes, contract.NewChange(contract.TableMoved, "the contract moves from %s to %s", from, after.TableFor(after.Tables[i].Location)))
		}
	}
	if after.Settings.WarnOnly && !live.Settings.WarnOnly {
		changes = append(changes, contract.NewChange(contract.GuaranteeLost, "the contract goes into warn mode, so nobody is alerted when it is broken"))
	}
	return changes
}

// dbtTarget matches the catalog and schema before a table's name.
var dbtTarget = regexp.MustCompile("(?:`[^`]+`|\\b[A-Za-z_]\\w*)\\.(?:`[^`]+`|[A-Za-z_]\\w*)\\.([`A-Za-z_])")

// Repeats reports whether body says the same as own, which is this contract's. A dbt model that was
// only compiled for another target does, if it is mapped to the same tables.
func (r Registered) Repeats(own, body string) bool {
	if own == body || r.Format != contract.DBT || body == "" {
		return own == body
	}
	_, settings := Split(body)
	return slices.EqualFunc(settings.Tables, r.Settings.Tables, func(a, b Mapping) bool { return a.Table.Is(b.Table) }) &&
		dbtTarget.ReplaceAllString(own, "$1") == dbtTarget.ReplaceAllString(body, "$1")
}
