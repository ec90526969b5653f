package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// fault says what is wrong with an argument's value, or "".
func (p Param) fault(v rules.Value) string {
	isList := p.Kind != p.Kind.itemKind()
	switch {
	case isList && v.IsSet() && v.Kind != rules.ListValue:
		return "must be a list, such as [a, b]"
	case isList && p.Required && isBlank(v):
		return "must list at least one"
	case p.Required && isBlank(v):
		return "must be filled in"
	case !v.IsSet() || v.Equal(rules.Text("")) && slices.Contains([]ParamKind{KindColumn, KindCondition, KindTable, KindSchema}, p.Kind):
		return ""
	}
	for _, item := range p.items(v) {
		if fault := p.itemFault(item); fault != "" {
			return fault
		}
	}
	if p.check != nil {
		return p.check(v)
	}
	return ""
}

func (p Param) itemFault(v rules.Value) string {
	kind := p.Kind.itemKind()
	if noun := wrongType(kind, v); noun != "" {
		return fmt.Sprintf("must be %s, not %s", noun, spelled(v))
	}
	var err error
	switch {
	case kind == KindChoice && !p.anyChoice && !slices.Contains(p.Choices, v.Text):
		return fmt.Sprintf("must be one of %s, not %s", strings.Join(p.Choices, ", "), spelled(v))
	case p.isStar(v):
	case kind.isExpression():
		_, err = parseLeniently(kind, v)
	case kind == KindQuery:
		_, err = sqlexpr.ParseQuery(v.Text)
	case kind == KindSchema:
		_, err = sqlexpr.ParseSchema(v.Text)
	case kind == KindRegex:
		return syntaxFault(sqlexpr.CheckRegex(v.Text))
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// syntaxFault leaves what is valid but unsupported for the engine at hand to report.
func syntaxFault(err error) string {
	if sqlexpr.KindOf(err) == sqlexpr.Syntax {
		return err.Error()
	}
	return ""
}

// wrongType names the type that v should have had, or "". DQX is strict: "3" is no integer.
func wrongType(kind ParamKind, v rules.Value) string {
	noun, fits := "text", v.Kind == rules.TextValue
	switch kind {
	case KindLimit:
		noun, fits = "a number, a date, some text or a column", v.IsSet()
	case KindInteger:
		_, err := strconv.ParseInt(v.Text, 10, 64)
		noun, fits = "a whole number", v.Kind == rules.IntValue && err == nil
	case KindNumber:
		noun = "a number"
		_, fits = v.Number()
	case KindBoolean:
		noun, fits = "true or false", v.Kind == rules.BoolValue
	case KindMap:
		noun, fits = "a map", v.Kind == rules.MapValue
	}
	if fits {
		return ""
	}
	return noun
}

func spelled(v rules.Value) string {
	text, _ := v.MarshalJSON() // never fails
	return code(string(text)).String()
}
