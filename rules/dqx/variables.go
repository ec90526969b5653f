package dqx

import (
	"regexp"
	"strings"

	"dqstudio/rules"
)

var placeholder = regexp.MustCompile(`\{\{[^{}]+\}\}`)

// Substitute replaces {{ name }} in every string value, in one pass. Unknown names stay, which is
// how the placeholders of a query survive.
func Substitute(rule rules.Rule, variables map[string]string) rules.Rule {
	if len(variables) == 0 {
		return rule
	}
	return rules.Rule{Value: substitute(rule.Value, variables)}
}

func substitute(v rules.Value, variables map[string]string) rules.Value {
	result := rules.Value{Kind: v.Kind, Text: v.Text, Line: v.Line}
	if v.Kind == rules.TextValue {
		result.Text = placeholder.ReplaceAllStringFunc(v.Text, func(written string) string {
			if value, ok := variables[strings.Trim(written, "{} \t")]; ok {
				return value
			}
			return written
		})
	}
	for _, item := range v.Items {
		result.Items = append(result.Items, substitute(item, variables))
	}
	for _, field := range v.Fields {
		field.Value = substitute(field.Value, variables)
		result.Fields = append(result.Fields, field)
	}
	return result
}
