package form

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

var (
	plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	leadingZero = regexp.MustCompile(`^[-+]?0\d`)
	timeLayouts = []string{time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04", time.RFC3339}
)

// typed reads what a person typed as a value to compare with a column of type t. Against text, a
// number or date is one only where order matters, since "10" sorts before "9".
func typed(text string, t rules.Type, ordered bool) (*sqlexpr.Literal, error) {
	literal := &sqlexpr.Literal{Type: rules.Type{Kind: rules.TypeString}, Value: text}
	text = strings.TrimSpace(text)
	number, isNumber := numberLiteral(text)
	moment, isTime := timeLiteral(text)
	guess := t.Kind == "" || ordered && t.Family() == rules.FamilyText
	switch family := t.Family(); {
	case isNumber && t.Kind == rules.TypeFloat && strings.Contains(text, "."):
		// A float column's 0.1 is not the double 0.1, and would fail a list that it was ticked into.
		return &sqlexpr.Literal{Type: t, Value: number.Value}, nil
	case isNumber && (family == rules.FamilyNumber || guess && !leadingZero.MatchString(text)):
		return number, nil
	case isTime && (family == rules.FamilyTime || guess):
		return moment, nil
	case family == rules.FamilyNumber:
		return nil, fmt.Errorf("%q is not a number. Write it like 1234.5, with a point and no separators", text)
	case family == rules.FamilyTime:
		return nil, fmt.Errorf("%q is not a date. Write it like 2025-12-31 or 2025-12-31 14:30", text)
	case family == rules.FamilyBoolean:
		truth, known := map[string]string{"true": "true", "yes": "true", "false": "false", "no": "false"}[strings.ToLower(text)]
		if !known {
			return nil, fmt.Errorf("%q is neither true nor false", text)
		}
		return &sqlexpr.Literal{Type: t, Value: truth}, nil
	}
	return literal, nil
}

func numberLiteral(text string) (*sqlexpr.Literal, bool) {
	if !plainNumber.MatchString(text) {
		return nil, false
	}
	number, _ := sqlexpr.Number(text)
	literal, ok := number.(*sqlexpr.Literal)
	return literal, ok
}

func timeLiteral(text string) (*sqlexpr.Literal, bool) {
	var parsed sqlexpr.Expr
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		parsed = sqlexpr.Date(day)
	}
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			parsed = sqlexpr.Timestamp(moment)
		}
	}
	literal, ok := parsed.(*sqlexpr.Literal)
	return literal, ok
}

// typedText is the inverse of typed: the text that gives back the same literal, if there is one.
func typedText(e sqlexpr.Expr, t rules.Type, ordered bool) (string, bool) {
	literal, ok := e.(*sqlexpr.Literal)
	if !ok || literal.Type.Kind == rules.TypeVoid || strings.ContainsAny(literal.Value, "\r\n") {
		return "", false
	}
	again, err := typed(literal.Value, t, ordered)
	// Spark casts quoted text to the column's type, so '2024-01-31' means what typing it does.
	castAnyway := literal.Type.Kind == rules.TypeString && t.Family() != rules.FamilyText && t.Kind != ""
	return literal.Value, err == nil && (again.Type.Kind == literal.Type.Kind || castAnyway)
}

// limitValue writes a literal as DQX reads a limit, where text is SQL unless it is a date.
func limitValue(literal *sqlexpr.Literal) rules.Value {
	switch literal.Type.Family() {
	case rules.FamilyNumber:
		if literal.Type.Kind == rules.TypeFloat {
			return rules.Text(sqlexpr.Format(literal))
		}
		return numberValue(literal.Value)
	case rules.FamilyBoolean:
		return rules.Bool(literal.Value == "true")
	case rules.FamilyTime:
		return rules.Text(literal.Value)
	default:
		return rules.Text(sqlexpr.QuoteString(literal.Value))
	}
}

// numberValue keeps every digit: what a double cannot hold becomes an exact decimal.
func numberValue(text string) rules.Value {
	const doubleDigits = 15
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return rules.Int(n)
	}
	if len(strings.TrimLeft(strings.Replace(text, ".", "", 1), "-+0")) > doubleDigits && !strings.ContainsAny(text, "eE") {
		return rules.Map(rules.Field{Key: "__decimal__", Value: rules.Text(text)})
	}
	f, _ := strconv.ParseFloat(text, 64)
	return rules.Float(f)
}

// limitExpr reads a limit as DQX does. It returns nil for one that does not parse.
func limitExpr(limit rules.Value) sqlexpr.Expr {
	if moment, ok := timeLiteral(limit.Text); ok {
		return moment
	}
	parsed, _ := sqlexpr.Parse(limitSQL(limit))
	return parsed
}

// limitSQL spells a limit as the Spark SQL that means the same.
func limitSQL(limit rules.Value) string {
	if digits, ok := limit.Decimal(); ok {
		return digits
	}
	switch {
	case limit.Kind == rules.ListValue:
		items := make([]string, len(limit.Items))
		for i, item := range limit.Items {
			items[i] = item.Text
			if item.Kind == rules.TextValue {
				items[i] = sqlexpr.QuoteString(item.Text)
			}
		}
		return "array(" + strings.Join(items, ", ") + ")"
	case limit.Kind == rules.FloatValue && !plainNumber.MatchString(limit.Text):
		return "CAST('" + limit.Text + "' AS DOUBLE)"
	}
	return limit.Text
}
