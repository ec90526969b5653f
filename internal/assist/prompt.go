package assist

import (
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
	"dqstudio/rules/sqlexpr"
)

const instructions = `You turn descriptions of good data into data-quality rules.

Answer with one JSON object and nothing else:
{"rules": [{"quote": "the words that ask for this rule", "criticality": "error", "filter": "an optional SQL condition that picks the rows to judge", "check": {"function": "NAME", "arguments": {}}}], "unhandled": [{"quote": "words that you made no rule for", "reason": "why"}]}

- Use only the functions below and the columns that you are given. Never invent a column or a requirement.
- SQL is Spark SQL. Put backticks around a name that has spaces.
- In a limit or a list of limits, text is SQL: "other_column" is a column and "'open'" is a value. Write a date as "2024-01-31".
- For "if A then B", put A in filter. criticality is "error" unless a warning is asked for: then "warn".
- Prefer a specific function to sql_expression.

Functions. An argument with ? is optional.
`

// The example teaches small models the form far better than the instructions do.
var example = []message{
	{"user", "Table parcels:\n- weight double\n- state string\n- sent_on date\n\nDescription:\nWeight is at most 30. Sent parcels need a date."},
	{"assistant", `{"rules": [{"quote": "Weight is at most 30", "criticality": "error", "check": {"function": "is_not_greater_than", "arguments": {"column": "weight", "limit": 30}}}, ` +
		`{"quote": "Sent parcels need a date", "criticality": "error", "filter": "state = 'sent'", "check": {"function": "is_not_null", "arguments": {"column": "sent_on"}}}], "unhandled": []}`},
}

// catalogue lists the checks as they are declared.
func catalogue() string {
	var text strings.Builder
	for _, f := range check.All() {
		var params []string
		for _, p := range f.Params {
			if p.Advanced {
				continue
			}
			name, kind := p.Name, string(p.Kind)
			if !p.Required {
				name += "?"
			}
			if len(p.Choices) > 0 {
				kind = strings.Join(p.Choices, "|")
			}
			if kind != p.Name {
				name += ": " + kind
			}
			params = append(params, name)
		}
		fmt.Fprintf(&text, "%s(%s) %s\n", f.Name, strings.Join(params, ", "), f.Summary)
	}
	return text.String()
}

func (r Request) messages() []message {
	var text strings.Builder
	if len(r.Table.Columns) > 0 {
		describeTable(&text, "Table "+r.Table.Name.Table, r.Table, r.Values)
	}
	for _, other := range r.Neighbours {
		describeTable(&text, "Other table "+other.Name, other.Table, nil)
	}
	switch {
	case r.Changing.IsSet():
		fmt.Fprintf(&text, "This rule exists:\n%s\n\nAnswer with that one rule, whole. A blank filter removes it. Change it only as follows:\n", ownKeys(r.Changing.Value))
	case r.CrossTable:
		text.WriteString(`Answer with one rule whose function is sql_query, with a short snake_case "name" beside "check". Its only argument is "query": ` +
			"a SELECT over the tables above, by their full names, that returns the rows that break the description, and no rows if all is well.\n\nDescription:\n")
	default:
		text.WriteString("Description:\n")
	}
	return append(append([]message{{"system", instructions + catalogue()}}, example...), message{"user", text.String() + r.Text})
}

func describeTable(text *strings.Builder, heading string, table rules.Table, values []rules.ColumnProfile) {
	seen := map[string]string{}
	for _, c := range values {
		seen[c.Name] = valuesOf(c)
	}
	text.WriteString(heading + ":\n")
	for _, column := range table.Columns {
		fmt.Fprintf(text, "- %s %s%s\n", sqlexpr.QuoteName(column.Name), column.Type, seen[column.Name])
	}
	text.WriteString("\n")
}

// valuesOf says a little of what a column holds, unless that looks like personal data.
func valuesOf(c rules.ColumnProfile) string {
	const mostValues, longest = 12, 40
	switch {
	case c.Personal != "":
		return ""
	case c.Spread != nil:
		return fmt.Sprintf(", from %s to %s, mean %s", c.Min, c.Max, profile.Mean(c))
	case c.Text == nil || c.Text.Longest > longest || len(c.Top) == 0:
		return ""
	}
	common := lists.Map(c.Top[:min(len(c.Top), mostValues)], func(f rules.Frequency) string { return sqlexpr.QuoteString(f.Value) })
	return ", such as " + strings.Join(common, ", ")
}
