package check

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/charset"
	"dqstudio/rules/sqlexpr"
)

const listGroup = "Lists"

var allowed = required("allowed", "Allowed values", KindLimits, "Any other value fails.")

var listChecks = []*Func{
	{
		Name: "is_in_list", Title: "Is one of", Group: listGroup, Dimension: rules.Validity,
		Summary: "The value is one of those that you list. A missing value passes.",
		Params:  []Param{column, allowed, caseSensitive},
		wording: wording{"{column}_is_not_in_the_list", "{column} is one of {allowed}", "{column} is {=column}, which is not one of {allowed}"},
		fails:   func(b *binder) sqlexpr.Expr { return sqlexpr.Not(b.listed("allowed")) },
	},
	{
		Name: "is_not_null_and_is_in_list", Title: "Is present and one of", Group: listGroup, Dimension: rules.Validity,
		Summary: "Every row has one of the values that you list. A missing value fails.",
		Params:  []Param{column, allowed, caseSensitive},
		wording: wording{"{column}_is_null_or_is_not_in_the_list", "{column} is present and one of {allowed}", "{column} is {=column}, but it must be one of {allowed}"},
		fails: func(b *binder) sqlexpr.Expr {
			return sqlexpr.Build("$1 IS NULL OR NOT $2", b.expr("column"), b.listed("allowed"))
		},
	},
	{
		Name: "is_not_in_list", Title: "Is none of", Group: listGroup, Dimension: rules.Validity,
		Summary: "The value is none of those that you list. A missing value passes.",
		Params:  []Param{column, required("forbidden", "Forbidden values", KindLimits, "Each of these fails."), caseSensitive},
		wording: wording{"{column}_is_in_the_forbidden_list", "{column} is none of {forbidden}", "{column} is {=column}, which is not allowed"},
		fails:   func(b *binder) sqlexpr.Expr { return b.listed("forbidden") },
	},
}

// listed says whether the column is among the items of a list argument.
func (b *binder) listed(list string) sqlexpr.Expr {
	if list == allowed.Name && slices.ContainsFunc(b.bound[list], isNullLiteral) {
		b.test.Cautions = appendNew(b.test.Cautions, rules.Problem{Field: argumentField(list), Warning: true,
			Message: "NULL in the list lets every value pass. Take it out or, if you mean the word, write 'null' in single quotes"})
	}
	if charset.Decomposed([]byte(b.Rule.Argument(list).String())) >= 0 {
		b.test.Cautions = appendNew(b.test.Cautions, rules.Problem{Field: argumentField(list), Warning: true, Message: charset.SeparateAccents})
	}
	operands := b.comparable("column", list)
	if !b.flag("case_sensitive") {
		for i, operand := range operands {
			operands[i] = b.lowered(operand)
		}
	}
	return sqlexpr.In(operands[0], operands[1:]...)
}

func (b *binder) lowered(e sqlexpr.Expr) sqlexpr.Expr {
	switch t := b.typeOf(e); {
	case t.Kind == rules.TypeString:
		return sqlexpr.Build("lower($1)", e)
	case t.Kind == rules.TypeArray && t.Element.Kind == rules.TypeString:
		return sqlexpr.Build("transform($1, item -> lower(item))", e)
	}
	return e
}
