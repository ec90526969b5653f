package dbt

import (
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// resolvedKey holds what only a manifest knows, in the document of one model.
const resolvedKey = "dbt_contract"

// Document is the model's contract and nothing else, in the layout of a schema.yml. It is what is
// stored and reviewed, and ReadSchema reads it back.
func (m *Model) Document() string {
	m = m.unpacked()
	texts := func(list []string) []rules.Value { return rules.Texts(list...).Items }
	resolved := new(contract.Writing).SetText("unique_id", m.ID).SetText("version", m.Version).SetText("table", m.Location).
		SetText("adapter", m.Adapter).SetText("declared_by", m.Contracted).Set("alias_types", rules.Bool(m.AliasTypes)).SetText("checksum", m.Checksum).
		Set("ingest_column_constraints_as_assertions", rules.Bool(!m.NoConstraints)).SetText("owner", m.Owner).
		Append("consumers", texts(m.Consumers)...).Append("depends_on", texts(m.DependsOn)...)
	var columns, constraints, tests []rules.Value
	for _, c := range m.Columns {
		columns = append(columns, new(contract.Writing).SetText("name", c.Name).SetText("data_type", c.Type).SetText("description", c.Description).
			Set("meta", new(contract.Writing).SetText("classification", c.PII).Value).Value)
	}
	for _, c := range m.Constraints {
		constraints = append(constraints, new(contract.Writing).SetText("type", c.Type).SetText("name", c.Name).Append("columns", texts(c.Columns)...).
			SetText("expression", c.Expression).SetText("to", c.To).Append("to_columns", texts(c.ToColumns)...).Value)
	}
	for _, t := range m.Tests {
		test := new(contract.Writing).SetText("name", t.Name).SetText("test_name", t.Kind).SetText("column_name", t.Column).SetText("singular_sql", t.SQL)
		if len(t.Arguments.Fields) > 0 {
			test.Set("arguments", t.Arguments)
		}
		tests = append(tests, test.Set("config", new(contract.Writing).SetText("severity", t.Severity).SetText("where", t.Where).
			SetText("warn_if", t.WarnIf).SetText("error_if", t.ErrorIf).SetText("fail_calc", t.FailCalc).Value).Value)
	}
	model := new(contract.Writing).SetText("name", m.Name).SetText("description", m.Description).SetText("deprecation_date", m.Deprecation)
	var text strings.Builder
	text.WriteString(dqx.DocumentYAML(new(contract.Writing).Set(resolvedKey, resolved.Value).Append("models", model.Value).Value))
	writeLines(&text, "columns", columns)
	writeLines(&text, "constraints", constraints)
	if len(tests) > 0 {
		for line := range strings.Lines(dqx.DocumentYAML(new(contract.Writing).Append("data_tests", tests...).Value)) {
			text.WriteString(modelIndent + line)
		}
	}
	return text.String()
}

const modelIndent = "    "

// writeLines gives each item of a list one line, which suits a review. A large manifest has so many
// columns that the YAML library would take most of an import's time.
func writeLines(text *strings.Builder, key string, items []rules.Value) {
	if len(items) > 0 {
		text.WriteString(modelIndent + key + ":\n")
	}
	for _, item := range items {
		text.WriteString(modelIndent + "  - " + flow(item) + "\n")
	}
}

// YAML reads a plainWord as text, unless it is one of its own.
var (
	plainWord = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	yamlWords = strings.Fields("null true false yes no on off")
)

// flow spells texts, and lists and maps of them, on one line.
func flow(v rules.Value) string {
	switch {
	case v.Kind == rules.ListValue:
		return "[" + strings.Join(lists.Map(v.Items, flow), ", ") + "]"
	case v.Kind == rules.MapValue:
		return "{" + strings.Join(lists.Map(v.Fields, func(f rules.Field) string { return f.Key + ": " + flow(f.Value) }), ", ") + "}"
	case plainWord.MatchString(v.Text) && !lists.ContainsFold(yamlWords, v.Text):
		return v.Text
	}
	return strconv.Quote(v.Text) // YAML has all of Go's escapes
}

func (m *Model) restore(resolved rules.Value) {
	text := func(key string) string { return resolved.Get(key).Text }
	m.ID, m.Version, m.Location, m.Adapter = text("unique_id"), text("version"), text("table"), text("adapter")
	m.Contracted, m.Checksum, m.Owner = text("declared_by"), text("checksum"), text("owner")
	m.AliasTypes, m.NoConstraints = text("alias_types") != "false", text("ingest_column_constraints_as_assertions") == "false"
	m.Consumers, m.DependsOn = contract.Names(resolved.Get("consumers")), contract.Names(resolved.Get("depends_on"))
	if rules.SplitName(m.Location) == nil {
		m.Location = ""
	}
}
