package check

import (
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const missingGroup = "Missing values"

var trimStrings = flag("trim_strings", "Count spaces as empty", false, "Text made only of spaces is then empty too.").saying(", ignoring spaces")

var missingChecks = []*Func{
	{
		Name: "is_not_null", Title: "Is present", Group: missingGroup, Dimension: rules.Completeness,
		Summary: "Every row has a value. A missing value fails; empty text passes.",
		Params:  []Param{column},
		wording: wording{"{column}_is_null", "{column} is present", "{column} is missing"},
		fails:   ofColumn("$1 IS NULL"),
	},
	{
		Name: "is_not_null_and_not_empty", Title: "Is present and not empty", Group: missingGroup, Dimension: rules.Completeness,
		Summary: "Every row has some text. A missing value and empty text both fail.",
		Params:  []Param{column, trimStrings}, Families: texts,
		wording: wording{"{column}_is_null_or_empty", "{column} is present and not empty", "{column} is {=column}, but it must be filled in"},
		fails:   ofEmptiness("$1 IS NULL OR $2"),
	},
	{
		Name: "is_not_empty", Title: "Is not empty text", Group: missingGroup, Dimension: rules.Completeness,
		Summary: "The text has at least one character. A missing value passes.",
		Params:  []Param{column, trimStrings}, Families: texts,
		wording: wording{"{column}_is_empty", "{column} is not empty", "{column} is empty"},
		fails:   ofEmptiness("$2"),
	},
	{
		Name: "is_not_null_and_not_empty_array", Title: "Has at least one item", Group: missingGroup, Dimension: rules.Completeness,
		Summary: "The list or map holds something. A missing value fails.",
		Params:  []Param{column}, Families: []rules.Family{rules.FamilyCollection},
		wording: wording{"{column}_is_null_or_empty_array", "{column} has at least one item", "{column} has no items"},
		fails:   ofColumn("$1 IS NULL OR size($1) = 0"),
	},
	{
		Name: "is_null", Title: "Is missing", Group: missingGroup, Dimension: rules.Consistency,
		Summary: "The column has no value, usually for just some rows. Only a missing value passes.",
		Params:  []Param{column},
		wording: wording{"{column}_is_not_null", "{column} is missing", "{column} is {=column}, but it must have no value"},
		fails:   ofColumn("$1 IS NOT NULL"),
	},
	{
		Name: "is_null_or_empty", Title: "Is missing or empty", Group: missingGroup, Dimension: rules.Consistency,
		Summary: "The column is left blank. A missing value and empty text both pass.",
		Params:  []Param{column, trimStrings}, Families: texts,
		wording: wording{"{column}_is_not_null_and_not_empty", "{column} is missing or empty", "{column} is {=column}, but it must be blank"},
		fails:   ofEmptiness("NOT $2"),
	},
	{
		Name: "is_empty", Title: "Is empty text", Group: missingGroup, Dimension: rules.Consistency,
		Summary: "The text has no characters. A missing value passes.",
		Params:  []Param{column, trimStrings}, Families: texts,
		wording: wording{"{column}_is_not_empty", "{column} is empty", "{column} is {=column}, but it must be empty"},
		fails:   ofEmptiness("NOT $2"),
	},
}

// ofColumn is a test in which $1 is the column.
func ofColumn(template string) func(*binder) sqlexpr.Expr {
	return func(b *binder) sqlexpr.Expr { return sqlexpr.Build(template, b.expr("column")) }
}

// ofEmptiness is a test in which $1 is the column and $2 says whether it is empty.
func ofEmptiness(template string) func(*binder) sqlexpr.Expr {
	return func(b *binder) sqlexpr.Expr {
		text := b.asText(b.expr("column"))
		if b.flag("trim_strings") {
			text = sqlexpr.Build("trim($1)", text)
		}
		return sqlexpr.Build(template, b.expr("column"), sqlexpr.Build("$1 = ''", text))
	}
}
