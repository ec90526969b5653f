package check

import (
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const textGroup = "Text"

var textChecks = []*Func{
	{
		Name: "regex_match", Title: "Matches a pattern", Group: textGroup, Dimension: rules.Validity,
		Summary: "The text holds a match for a regular expression. A missing value passes.",
		Params: []Param{
			column,
			required("regex", "Pattern", KindRegex, `A regular expression. Put ^ first and $ last to match the whole text: ^[A-Z]{2}\d{4}$ is two capitals and four digits.`),
			negate("Must not match", "Fail the values that match instead."),
		},
		Families: textsOrNumbers,
		wording:  wording{"{column}_not_matching_regex", "{column} matches {regex}", "{column} is {=column}, which does not match the pattern {regex}"},
		negated:  wording{"{column}_matching_regex", "{column} does not match {regex}", "{column} is {=column}, which matches the forbidden pattern {regex}"},
		fails: func(b *binder) sqlexpr.Expr {
			return b.negatable(sqlexpr.Not(matches(b.asWritten("column"), b.text("regex"))))
		},
	},
	{
		Name: "has_valid_string_case", Title: "Is in capitals or lower case", Group: textGroup, Dimension: rules.Consistency,
		Summary: "The text is in upper, lower, title or sentence case. A missing value passes.",
		Params: []Param{column, {
			Name: "case", Label: "Case", Kind: KindChoice, Required: true, Choices: []string{"upper", "lower", "title", "sentence"},
			Help: "In title case every word starts with a capital, and in sentence case every sentence does.",
		}},
		Families: texts,
		wording:  wording{"{column}_has_invalid_{case}_string_case", "{column} is in {case} case", "{column} is {=column}, which is not in {case} case"},
		fails:    failsCase,
	},
	{
		Name: "is_valid_date", Title: "Is a date", Group: textGroup, Dimension: rules.Validity,
		Summary: "The text can be read as a date. A missing value passes.",
		Params: []Param{column, timeFormat("date_format",
			"Such as dd/MM/yyyy. Without one, dates are written like 2024-01-31.")},
		Families: textsOrNumbers,
		wording:  wording{"{column}_is_not_valid_date", "{column} is a date", "{column} is {=column}, which is not a valid date"},
		fails: func(b *binder) sqlexpr.Expr {
			if b.has("date_format") {
				return b.unparsable("date_format")
			}
			// Spark reads a bare time of day as a moment of today.
			return sqlexpr.Or(b.unparsable("date_format"), matches(b.asText(b.expr("column")), `^\s*(?:T|\d{1,2}:)`))
		},
	},
	{
		Name: "is_valid_timestamp", Title: "Is a date and time", Group: textGroup, Dimension: rules.Validity,
		Summary: "The text can be read as a date and time. A missing value passes.",
		Params: []Param{column, timeFormat("timestamp_format",
			"Such as dd/MM/yyyy HH:mm. Without one, times are written like 2024-01-31 14:30:00.")},
		Families: textsOrNumbers,
		wording:  wording{"{column}_is_not_valid_timestamp", "{column} is a date and time", "{column} is {=column}, which is not a valid date and time"},
		fails:    func(b *binder) sqlexpr.Expr { return b.unparsable("timestamp_format") },
	},
}

func timeFormat(name, help string) Param {
	return optional(name, "Format", KindText, help).saying(" written as {" + name + "}").
		checked(func(v rules.Value) string { return syntaxFault(sqlexpr.CheckTimePattern(v.Text)) })
}

func matches(text sqlexpr.Expr, pattern string) sqlexpr.Expr {
	return sqlexpr.Build("$1 RLIKE $2", text, sqlexpr.String(pattern))
}

func replaced(text sqlexpr.Expr, pattern, replacement string) sqlexpr.Expr {
	return sqlexpr.Call("regexp_replace", text, sqlexpr.String(pattern), sqlexpr.String(replacement))
}

func failsCase(b *binder) sqlexpr.Expr {
	capitals := b.asWritten("column")
	switch b.text("case") {
	case "lower":
		return sqlexpr.Build("$1 <> lower($1)", capitals)
	case "title":
		capitals = replaced(capitals, `([^ ])[^ ]*`, "$1")
	case "sentence":
		capitals = replaced(capitals, `([^.\s])[^.]*`, "$1")
	}
	return sqlexpr.Build("$1 <> upper($1)", capitals)
}

// unparsable says whether the column holds something that is no time in the format of an argument.
func (b *binder) unparsable(format string) sqlexpr.Expr {
	value := b.expr("column")
	if b.has(format) {
		value = b.planner.Written(value)
		b.show("column", value)
	}
	parsed := sqlexpr.Call("try_to_timestamp", value)
	switch {
	case b.typeOf(value).Family() == rules.FamilyTime:
		return sqlexpr.Bool(false)
	case b.has(format):
		parsed = sqlexpr.Call("try_to_timestamp", b.asText(value), sqlexpr.String(b.text(format)))
		b.try(argumentField(format), b.table, parsed)
	}
	return sqlexpr.Build("$1 IS NOT NULL AND $2 IS NULL", value, parsed)
}
