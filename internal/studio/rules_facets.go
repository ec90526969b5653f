package studio

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

func describeRule(table rules.TableName, rule rules.Rule, named rules.NamedTables) rules.Content {
	title := ruleTitle(table, rule)
	words := []string{title, check.Name(rule), table.String(), rule.Function(), check.Sentence(rule).String(), rule.Filter(),
		rule.Metadata(rules.MetaDescription), string(check.Dimension(rule))}
	return rules.Content{Table: table, Body: dqx.RuleYAML(rule), Facets: rules.Facets{
		Title: title, Owner: rule.Metadata(rules.MetaOwner), Labels: rule.Labels(), Identity: check.Identity(rule),
		Words: strings.Join(append(words, check.Columns(rule)...), " "), Tables: named,
	}}
}

func columnsRead(table rules.TableName, rule rules.Rule, named rules.NamedTables) map[string][]string {
	columns := map[string][]string{table.Key(): check.Columns(rule)}
	if reference := named.Reference(rule); !reference.IsZero() {
		columns[reference.Key()] = append(columns[reference.Key()], check.ReferenceColumns(rule)...)
	}
	return columns
}

// ruleTitle is the rule's own name or else its sentence. DQX's default name says what failure looks
// like ("email_is_null"), and so reads as the opposite of the rule.
func ruleTitle(table rules.TableName, rule rules.Rule) string {
	const longest = 100
	switch words := []rune(check.Sentence(rule).String()); {
	case rule.Name() != "":
		return rule.Name()
	case table.IsCrossTable():
		return table.Table
	case len(words) > longest:
		return string(words[:longest]) + "…"
	default:
		return string(words)
	}
}
