package check

import (
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// The longest value that a message quotes, and the longest message that message_expr may give.
const (
	maxQuotedLength  = 100
	maxMessageLength = 500
)

func (b *binder) failureMessage() sqlexpr.Expr {
	message := b.rendered(b.message)
	if b.has("msg") {
		message = sqlexpr.String(b.text("msg"))
	}
	if len(b.unreadable) > 0 {
		message = &sqlexpr.Case{Whens: b.unreadable, Else: message}
	}
	if own := b.expr("message_expr"); own != nil {
		return sqlexpr.Build("coalesce(substring($1, 1, $2), $3)", b.asText(own), sqlexpr.Int(maxMessageLength), message)
	}
	return message
}

// rendered turns a template into an expression that gives its text for a row.
func (b *binder) rendered(template string) sqlexpr.Expr {
	var parts []sqlexpr.Expr
	for words, hole := range pieces(template) {
		name, ofRow := strings.CutPrefix(hole, "=")
		if hole != "" && !ofRow {
			words += b.term(name).String()
		}
		parts = append(parts, sqlexpr.String(words))
		if told := b.told[name]; ofRow && told != nil {
			parts = append(parts, told)
		} else if ofRow {
			parts = append(parts, b.quotedList(b.bound[name])...)
		}
	}
	return sqlexpr.Call("concat", parts...)
}

// quotedList gives one value as it is, and several in brackets.
func (b *binder) quotedList(values []sqlexpr.Expr) []sqlexpr.Expr {
	if len(values) == 1 {
		return []sqlexpr.Expr{b.quoted(values[0])}
	}
	var parts []sqlexpr.Expr
	separator := "("
	for _, value := range values {
		parts = append(parts, sqlexpr.String(separator), b.quoted(value))
		separator = ", "
	}
	return append(parts, sqlexpr.String(")"))
}

// quoted spells a row's value for a message. It is never NULL.
func (b *binder) quoted(value sqlexpr.Expr) sqlexpr.Expr {
	t := b.typeOf(value)
	if constant, ok := value.(*sqlexpr.Literal); ok && t.Family() == rules.FamilyNumber {
		n, _ := strconv.ParseFloat(constant.Value, 64)
		if t.Kind == rules.TypeDouble && strings.Contains(constant.Value, "e") {
			return sqlexpr.String(rules.Float(n).Text)
		}
		return sqlexpr.String(constant.Value)
	}
	text := b.asText(value)
	if _, err := b.table.Type(text); err != nil {
		return sqlexpr.String(familyNoun(t)) // the engine cannot print this type
	}
	if t.Family() != rules.FamilyNumber && t.Family() != rules.FamilyTime {
		text = sqlexpr.Build("substring($1, 1, $2)", text, sqlexpr.Int(maxQuotedLength))
	}
	if t.Kind == rules.TypeString {
		text = sqlexpr.Build(`concat('"', $1, '"')`, text)
	}
	return sqlexpr.Build("coalesce($1, 'missing')", text)
}
