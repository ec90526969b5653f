package check

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// arguments reads the arguments of a check whose function is known, with defaults filled in.
type arguments Check

func argumentField(name string) string { return "arguments." + name }

func (a arguments) value(name string) rules.Value {
	param, _ := a.Func.Param(name)
	written := a.Rule.Argument(name)
	if name == "query" && a.Rule.Argument(violationsArgument).IsSet() {
		written = a.Rule.Argument(violationsArgument)
	}
	if !written.IsSet() {
		return param.Default
	}
	if i := slices.IndexFunc(param.Choices, func(c string) bool { return param.anyCase && strings.EqualFold(c, written.Text) }); i >= 0 {
		return rules.Text(param.Choices[i])
	}
	return written
}

// has treats empty text and an empty list as left out, as DQX does.
func (a arguments) has(name string) bool { return !isBlank(a.value(name)) }

func isBlank(v rules.Value) bool { return v.Text == "" && len(v.Items) == 0 && len(v.Fields) == 0 }

func (a arguments) text(name string) string { return a.value(name).Text }
func (a arguments) flag(name string) bool   { return a.value(name).IsTrue() }

func (a arguments) number(name string) float64 {
	n, _ := a.value(name).Number()
	return n
}

func (a arguments) integer(name string) int64 {
	n, _ := strconv.ParseInt(a.text(name), 10, 64)
	return n
}

// reference returns the name of the argument that names the other table, or "".
func (a arguments) reference() string {
	for _, p := range a.Func.Params {
		if p.Kind == KindTable && a.has(p.Name) {
			return p.Name
		}
	}
	return ""
}

func (a arguments) wording() wording {
	if a.flag("negate") && a.Func.negated.says != "" {
		return a.Func.negated
	}
	if a.Func.ofDates.says != "" {
		if limit, err := parseItem(KindLimit, a.value("limit")); err == nil && isTime(limit) {
			return a.Func.ofDates
		}
	}
	return a.Func.wording
}

// itemKind is the kind of each item of a list, or the kind itself if it is no list.
func (k ParamKind) itemKind() ParamKind {
	switch k {
	case KindColumns:
		return KindColumn
	case KindColumnNames:
		return KindColumnName
	case KindLimits:
		return KindLimit
	case KindTexts:
		return KindText
	}
	return k
}

// isExpression reports whether an argument of this kind, or each of its items, is an expression.
func (k ParamKind) isExpression() bool {
	return slices.Contains([]ParamKind{KindColumn, KindColumnName, KindLimit, KindCondition}, k.itemKind())
}

func (p Param) isStar(v rules.Value) bool { return p.Star && v.Text == "*" }

// items returns a list's items, or a single value as a list of one.
func (p Param) items(v rules.Value) []rules.Value {
	if p.Kind != p.Kind.itemKind() {
		return v.Items
	}
	return []rules.Value{v}
}
