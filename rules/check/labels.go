package check

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// numericCode matches what SQL would read as arithmetic, or strip of its zeros: 18-25, 1/2, 00501.
var numericCode = regexp.MustCompile(`^(0\d+|\d+([-/]\d+)+)$`)

// quoteLabels quotes the labels among limits that are compared with text.
func quoteLabels(p Param, v rules.Value, t rules.Table) rules.Value {
	if p.Kind == KindLimit {
		isCode := p.Name == equalValue.Name && numericCode.MatchString(v.Text) && !isoTime.MatchString(v.Text)
		if isCode || isLabel(v, t, false) {
			return quotedLabel(v)
		}
		return v
	}
	if isFractions(v.Items) {
		return v
	}
	v.Items = slices.Clone(v.Items)
	// Among plain words, null is one more word. Among SQL values it is SQL, as DQX reads it.
	hasWords := slices.ContainsFunc(v.Items, func(item rules.Value) bool { return isLabel(item, t, true) })
	for i, item := range v.Items {
		if isLabel(item, t, true) || hasWords && strings.EqualFold(strings.TrimSpace(item.Text), "null") && item.Kind == rules.TextValue {
			v.Items[i] = quotedLabel(item)
		}
	}
	return v
}

func quotedLabel(v rules.Value) rules.Value {
	return rules.Value{Kind: rules.TextValue, Text: sqlexpr.QuoteString(v.Text), Line: v.Line}
}

// isLabel reports whether a value is plain words that are not SQL on the table's columns. In a
// list, a constant such as 18-25 or 7 is a label too.
func isLabel(v rules.Value, t rules.Table, inList bool) bool {
	if !v.IsScalar() || v.Kind == rules.BoolValue || !isPhrase(v.Text) {
		return false
	}
	e, err := parseItem(KindLimit, v)
	if err != nil {
		return true
	}
	if isNullLiteral(e) {
		return false
	}
	names := sqlexpr.Columns(e)
	if len(names) == 0 {
		return inList
	}
	scope := sqlexpr.Scope{Dialect: rules.DuckDB, Columns: t.Columns}
	return slices.ContainsFunc(names, func(name *sqlexpr.ColumnRef) bool {
		_, err := scope.Compile(name)
		return err != nil && sqlexpr.KindOf(err) != sqlexpr.Unsupported
	})
}

func isNullLiteral(e sqlexpr.Expr) bool {
	literal, ok := e.(*sqlexpr.Literal)
	return ok && literal.Type.Kind == rules.TypeVoid
}

// isFractions reports whether a list holds only numbers, some with a fraction. It stays numbers,
// since reading the file has lost whether 1.5 was spelled 1.50.
func isFractions(items []rules.Value) bool {
	return slices.ContainsFunc(items, func(v rules.Value) bool { return v.Kind == rules.FloatValue }) &&
		!slices.ContainsFunc(items, func(v rules.Value) bool { return v.Kind != rules.FloatValue && v.Kind != rules.IntValue })
}
