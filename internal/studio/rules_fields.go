package studio

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

var metadataLabels = map[string]string{
	rules.MetaDescription: "Description", rules.MetaOwner: "Owner", rules.MetaPipelineOnly: "Pipeline only",
	rules.MetaToleranceRows: "Tolerated rows", rules.MetaTolerancePercent: "Tolerated percentage",
}

// fields shows every key of the rule, unknown ones too, so that an approver sees all that changed.
func (k *ruleKind) fields(version rules.Version) []rules.FieldChange {
	rule := k.parse(version).rule
	var fields []rules.FieldChange
	add := func(key, label string, value rules.Value) {
		if value.IsSet() {
			fields = append(fields, rules.FieldChange{Key: key, Label: label, After: fieldText(value)})
		}
	}
	addOthers := func(prefix string, mapping rules.Value, known ...string) {
		for _, field := range mapping.Fields {
			if !slices.Contains(known, field.Key) {
				add(prefix+field.Key, prefix+field.Key, field.Value)
			}
		}
	}
	add("table", "Table", rules.Text(version.Table.String()))
	function, known := check.Lookup(rule.Function())
	if !known {
		function = &check.Func{Title: rule.Function()}
	}
	add("function", "Check", rules.Text(function.Title))
	add("for_each_column", "For each of", rule.ForEachColumn())
	for _, argument := range rule.Arguments().Fields {
		label := argument.Key
		if param, ok := function.Param(argument.Key); ok {
			label = param.Label
			if param.Kind == check.KindCondition {
				argument.Value = inWords(argument.Value)
			}
		}
		add("arguments."+argument.Key, label, argument.Value)
	}
	add("filter", "Only rows where", inWords(rule.Get("filter")))
	add("criticality", "Criticality", rules.Text(string(rule.Criticality())))
	add("name", "Name in results", rules.Text(check.Name(check.Exported(version.Table, rule))))
	add("message_expr", "Message", rule.Get("message_expr"))
	if dimension := check.Dimension(rule); dimension != "" {
		add("user_metadata.dimension", "Dimension", rules.Text(string(dimension)))
	}
	for _, field := range rule.Get("user_metadata").Fields {
		if label, ok := metadataLabels[field.Key]; ok {
			add("user_metadata."+field.Key, label, field.Value)
		} else if field.Key != rules.MetaDimension {
			add("user_metadata."+field.Key, "Label "+field.Key, field.Value)
		}
	}
	addOthers("check.", rule.Get("check"), "function", "arguments", "for_each_column")
	addOthers("extra.", rule.Value, "check", "filter", "criticality", "name", "message_expr", "user_metadata")
	return fields
}

// inWords puts a condition's sentence above its SQL, where it has one.
func inWords(condition rules.Value) rules.Value {
	words := check.Sentence(rules.NewRule("sql_expression", rules.Field{Key: "expression", Value: condition}))
	if condition.Text == "" || slices.ContainsFunc(words, func(phrase rules.Phrase) bool { return phrase.Role == rules.CodeText }) {
		return condition
	}
	return rules.Text(words.String() + "\nSQL: " + condition.Text)
}

func fieldText(value rules.Value) string {
	if digits, ok := value.Decimal(); ok {
		return digits
	}
	switch {
	case value.IsScalar() && value.Text != "":
		return value.Text
	case len(value.Items) == 0 || slices.ContainsFunc(value.Items, func(item rules.Value) bool { return item.Kind == rules.ListValue }):
		return dqx.FlowYAML(value)
	}
	texts := make([]string, len(value.Items))
	for i, item := range value.Items {
		texts[i] = fieldText(item)
	}
	return strings.Join(texts, ", ")
}
