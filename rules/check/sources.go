package check

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Mentioned is sqlexpr.Mentioned for all of a rule's SQL, whichever table it is about.
func Mentioned(r rules.Rule) (names []string) {
	rewrite(r, func(p Param, text string) string {
		if !p.Star || text != "*" {
			names = append(names, sqlexpr.Mentioned(parseText(p.Kind, text))...)
		}
		if p.Kind == KindColumnName {
			names = append(names, strings.ToLower(text))
		}
		return text
	})
	return names
}

// redactedMessage is the failure message with a mask in place of whatever depends on the row.
func (b *binder) redactedMessage() string {
	if own, ok := b.expr("message_expr").(*sqlexpr.Literal); ok {
		return own.Value
	} else if b.has("msg") {
		return b.text("msg")
	}
	return redacted(b.rendered(b.message))
}

func redacted(message sqlexpr.Expr) string {
	if constant, ok := message.(*sqlexpr.Literal); ok {
		return constant.Value
	} else if call, ok := message.(*sqlexpr.FuncCall); ok && call.Name == "concat" {
		return strings.Join(lists.Map(call.Args, redacted), "")
	}
	return rules.MaskedText
}
