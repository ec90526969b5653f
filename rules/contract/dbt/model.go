// Package dbt reads the contracts of dbt models, from a manifest.json or a schema.yml.
package dbt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// Options are those of DataHub's dbt source. The zero value makes contracts with the defaults.
type Options struct {
	// NoContracts is ingest_contracts: false. Models are still listed.
	NoContracts bool
	// TestTag is contract_test_tag; "" is DefaultTestTag.
	TestTag string
	// NoConstraints is ingest_column_constraints_as_assertions: false.
	NoConstraints bool
}

// DefaultTestTag is the tag by which a test joins its model's contract.
const DefaultTestTag = "contract"

// Project is the models of a manifest or a schema.yml, with a contract or without.
type Project struct {
	Name     string
	Models   []*Model
	Problems rules.Problems
}

// Model is one version of a dbt model.
type Model struct {
	// ID is dbt's unique_id. Location is its table, or "" if it is ephemeral.
	ID, Name, Version, Location string
	Description, Owner, Adapter string
	Deprecation, Checksum       string
	Line                        int
	Tags, Consumers             []string
	// DependsOn lists the tables that it is built from.
	DependsOn []string
	// Contracted names the setting that gives it a contract, or is "".
	Contracted string
	AliasTypes bool
	// NoConstraints records the option that it was read with.
	NoConstraints bool
	// Tests holds only those that are in the contract.
	Tests []Test

	// A manifest's model has packed in place of its declaration, and tables to resolve that with.
	declaration
	packed []byte
	tables catalogue
}

// Column is a declared column.
type Column struct{ Name, Type, Description, PII string }

// Constraint is a constraint on some columns. To is a table's name.
type Constraint struct {
	Type       string   `json:"type"`
	Name       string   `json:"name"`
	Expression string   `json:"expression"`
	Columns    []string `json:"columns"`
	To         string   `json:"to"`
	ToColumns  []string `json:"to_columns"`
	Line       int      `json:"-"`
}

// Test is a generic test, or a singular one, which has SQL instead of a Kind.
type Test struct {
	Name, Kind, Column, SQL string
	Arguments               rules.Value
	TestConfig
	Line int
}

// TestConfig says which rows a test judges and how many may fail.
type TestConfig struct {
	Severity string `json:"severity"`
	Where    string `json:"where"`
	WarnIf   string `json:"warn_if"`
	ErrorIf  string `json:"error_if"`
	FailCalc string `json:"fail_calc"`
}

// withoutDefaults leaves a config the same whether or not dbt has filled it in.
func (c TestConfig) withoutDefaults() TestConfig {
	unless := func(value, usual string) string {
		if strings.EqualFold(strings.ReplaceAll(value, " ", ""), usual) {
			return ""
		}
		return value
	}
	return TestConfig{strings.ToLower(unless(c.Severity, "error")), c.Where, unless(c.WarnIf, "!=0"), unless(c.ErrorIf, "!=0"), unless(c.FailCalc, "count(*)")}
}

// ownContract is the setting by which dbt itself enforces a contract.
const ownContract = "contract"

// Title is the model's name, with its version if it has one.
func (m *Model) Title() string {
	if m.Version != "" {
		return m.Name + ".v" + m.Version
	}
	return m.Name
}

// HasContract reports whether the model gives a contract.
func (m *Model) HasContract() bool { return m.Contracted != "" && m.Location != "" }

// configure reads a model's contract and meta settings. A contract that dbt enforces comes first.
func (m *Model) configure(setting, meta rules.Value, options Options) {
	m.Owner, m.NoConstraints = cmp.Or(slices.Concat(contract.Names(meta.Get("owner")), []string{""})...), options.NoConstraints
	m.Consumers = contract.Names(meta.Get("consumers"))
	for _, candidate := range []rules.Field{
		{Key: ownContract, Value: setting}, {Key: "meta.contract", Value: meta.Get("contract")}, {Key: "meta.datahub_contract", Value: meta.Get("datahub_contract")},
	} {
		var r contract.Reading
		if m.Contracted == "" && !options.NoContracts && (candidate.Value.IsTrue() || r.Flag(candidate.Value, "enforced", false)) {
			m.Contracted, m.AliasTypes = candidate.Key, r.Flag(candidate.Value, "alias_types", true)
		}
	}
}

func piiOf(meta rules.Value, tags []string) string {
	class := cmp.Or(contract.PIIClass(meta.Get("classification")), contract.PIIClass(meta.Get("pii")), contract.PIIClass(meta.Get("contains_pii")))
	if class == "" && slices.Contains(tags, "pii") {
		return "pii"
	}
	return class
}

// catalogue finds the tables behind ref() and source(), by "name", "name.vN" and "source/table".
type catalogue map[string]string

var (
	call     = regexp.MustCompile(`^\s*(?:\{\{-?)?\s*(ref|source)\s*\(([^()]*)\)\s*(?:-?\}\})?\s*$`)
	argument = regexp.MustCompile(`(?:(\w+)\s*=\s*)?(?:'([^']*)'|"([^"]*)"|([\w.]+))`)
)

// locate returns the table that a call of ref or source stands for. Of a model that is not known,
// that is its name.
func (c catalogue) locate(text string) (string, bool) {
	match := call.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	var names []string
	version := ""
	for _, given := range argument.FindAllStringSubmatch(match[2], -1) {
		if value := given[2] + given[3] + given[4]; given[1] == "v" || given[1] == "version" {
			version = value
		} else {
			names = append(names, value)
		}
	}
	if len(names) == 0 {
		return "", false
	}
	switch name := names[len(names)-1]; {
	case match[1] == "source":
		return cmp.Or(c[strings.Join(names, "/")], rules.JoinName(names...)), true
	case version != "":
		return cmp.Or(c[name+".v"+version], rules.JoinName(name+"_v"+version)), true
	default:
		return cmp.Or(c[name], rules.JoinName(name)), true
	}
}

// add records where a model is. Its bare name means its latest version.
func (c catalogue) add(m *Model, latest string) {
	c[m.Title()] = m.Location
	if m.Version == latest {
		c[m.Name] = m.Location
	}
}

// resolveConstraints and resolveTests replace the calls of ref and source.
func (c catalogue) resolveConstraints(m *Model) {
	for i, constraint := range m.Constraints {
		if table, ok := c.locate(constraint.To); ok {
			m.Constraints[i].To = table
		}
		m.Constraints[i].Expression = c.render(constraint.Expression, m)
	}
}

func (c catalogue) resolveTests(m *Model) {
	for i := range m.Tests {
		test := &m.Tests[i]
		for _, field := range test.Arguments.Fields {
			if table, ok := c.locate(field.Value.Text); ok {
				test.Arguments = test.Arguments.With(field.Key, rules.Text(table))
			}
		}
		test.SQL, test.Where = c.render(test.SQL, m), c.render(test.Where, m)
	}
}

var jinja = regexp.MustCompile(`(?s)\{#.*?#\}|\{\{-?\s*config\s*\(.*?\)\s*-?\}\}|\{\{.*?\}\}`)

// render does the part of Jinja that needs no Python: comments, config, ref, source and this.
func (c catalogue) render(sql string, m *Model) string {
	return strings.TrimSpace(jinja.ReplaceAllStringFunc(sql, func(block string) string {
		inside := strings.Trim(block, "{}- \t\r\n")
		if table, ok := c.locate(block); ok {
			return tableSQL(table)
		} else if inside == "this" {
			return tableSQL(m.Location)
		} else if strings.HasPrefix(block, "{#") || strings.HasPrefix(inside, "config") {
			return ""
		}
		return block
	}))
}

func hasJinja(sql string) bool { return strings.Contains(sql, "{{") || strings.Contains(sql, "{%") }
