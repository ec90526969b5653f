package check

import (
	"regexp"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

var isoTime = regexp.MustCompile(`^\d{4}-\d{2}-\d{2}([T ]\d{2}(:\d{2}(:\d{2}(\.\d+)?)?)?(Z|[+-]\d{2}(:?\d{2})?)?)?$`)

// parseItem reads one value of an expression kind, as DQX reads it.
func parseItem(kind ParamKind, v rules.Value) (sqlexpr.Expr, error) {
	switch {
	case kind == KindColumnName:
		if parts := rules.SplitName(v.Text); parts != nil {
			return sqlexpr.Column(parts...), nil
		}
		return sqlexpr.Column(v.Text), nil
	case kind == KindLimit && v.Kind == rules.TextValue && isoTime.MatchString(v.Text):
		return timeLiteral(v.Text)
	case kind == KindLimit && v.Kind != rules.TextValue:
		return literal(v)
	}
	parsed, err := sqlexpr.Parse(v.Text)
	return sqlexpr.Unalias(parsed), err
}

func literal(v rules.Value) (sqlexpr.Expr, error) {
	if digits, ok := v.Decimal(); ok {
		return sqlexpr.Parse(digits + "BD")
	}
	switch v.Kind {
	case rules.BoolValue:
		return sqlexpr.Bool(v.IsTrue()), nil
	case rules.IntValue:
		return sqlexpr.Number(v.Text)
	case rules.FloatValue:
		n, _ := v.Number()
		return sqlexpr.Double(n), nil
	case rules.TextValue:
		return sqlexpr.String(v.Text), nil
	case rules.TimeValue:
		return timeLiteral(v.Text)
	case rules.ListValue:
		items := make([]sqlexpr.Expr, len(v.Items))
		for i, item := range v.Items {
			var err error
			if items[i], err = literal(item); err != nil {
				return nil, err
			}
		}
		return sqlexpr.Call("array", items...), nil
	}
	return nil, rules.Errorf(rules.ErrInvalid, "must be a number, a date, some text or a column")
}

func timeLiteral(text string) (sqlexpr.Expr, error) {
	typed := "DATE " + sqlexpr.QuoteString(text)
	if strings.Contains(text, ":") {
		typed = "TIMESTAMP " + sqlexpr.QuoteString(text)
	}
	parsed, err := sqlexpr.Parse(typed)
	if err != nil {
		return nil, rules.Errorf(rules.ErrInvalid, "%s is not a date in the calendar", text)
	}
	return parsed, nil
}

// isPhrase reports whether text could be plain words: it has none of the marks of deliberate SQL.
func isPhrase(text string) bool {
	return !sqlMarks.MatchString(text)
}

// sqlMarks finds a backtick, a variable, a call, or a quotation mark that is no apostrophe in a word.
var sqlMarks = regexp.MustCompile("`" + `|\{\{|(^|\S)\(|"|(^|[^\pL\pN])'|'$`)

// parseLeniently also reads what Normalize will repair: plain words where a column or value belongs.
func parseLeniently(kind ParamKind, v rules.Value) (sqlexpr.Expr, error) {
	parsed, err := parseItem(kind, v)
	if err == nil || v.Kind != rules.TextValue || !isPhrase(v.Text) || isoTime.MatchString(v.Text) {
		return parsed, err
	}
	switch kind {
	case KindColumn:
		return sqlexpr.Column(v.Text), nil
	case KindLimit:
		return sqlexpr.String(v.Text), nil
	}
	return nil, err
}

// IsWhole reports whether t is one of the integer types.
func IsWhole(t rules.Type) bool {
	return t.Kind == rules.TypeTinyInt || t.Kind == rules.TypeSmallInt || t.Kind == rules.TypeInt || t.Kind == rules.TypeBigInt
}
