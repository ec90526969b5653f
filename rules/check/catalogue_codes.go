package check

import (
	"embed"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const codeGroup = "Standard codes"

// codeLists holds the current ISO codes. codes/generate.py names their sources.
//
//go:embed codes/*.txt
var codeLists embed.FS

var codeChecks = []*Func{
	codeCheck("country", "ISO 3166-1", "alpha-2 is NO, alpha-3 is NOR and numeric is 578.", "alpha-2", "alpha-3", "numeric"),
	{
		Name: "is_valid_subdivision_code", Title: "Is a state or province code", Group: codeGroup, Dimension: rules.Validity,
		Summary: "The text is a current ISO 3166-2 code, such as US-OR. A missing value passes.",
		Params: []Param{column, caseSensitive, optional("country_column", "Country column", KindColumn,
			"The code must then belong to the country in this column.").saying(", in the country of {country_column}")},
		Families: texts,
		wording:  wording{"{column}_is_not_a_valid_subdivision_code", "{column} is a state or province code", "{column} is {=column}, which is not a state or province code"},
		fails: func(b *binder) sqlexpr.Expr {
			unknown := b.unlisted("subdivision")
			if !b.has("country_column") {
				return unknown
			}
			b.message = "{column} is {=column}, which is not a state or province code of the country in {country_column} ({=country_column})"
			return sqlexpr.Build("$1 OR split_part($2, '-', 1) <> $3", unknown, b.asCode("column"), b.asCode("country_column"))
		},
	},
	codeCheck("currency", "ISO 4217", "alphabetic is EUR and numeric is 978.", "alphabetic", "numeric"),
	codeCheck("language", "ISO 639", "alpha-2 is sv and alpha-3 is swe.", "alpha-2", "alpha-3"),
}

func codeCheck(subject, standard, help string, formats ...string) *Func {
	return &Func{
		Name: "is_valid_" + subject + "_code", Title: "Is a " + subject + " code", Group: codeGroup, Dimension: rules.Validity,
		Summary:  "The text is a current " + standard + " " + subject + " code. A missing value passes.",
		Params:   []Param{column, choice("code_format", "Kind of code", help, formats...).inAnyCase().saying(" ({code_format})"), caseSensitive},
		Families: texts,
		wording: wording{"{column}_is_not_a_valid_" + subject + "_code", "{column} is a " + subject + " code",
			"{column} is {=column}, which is not a " + subject + " code"},
		fails: func(b *binder) sqlexpr.Expr { return b.unlisted(subject + "-" + b.text("code_format")) },
	}
}

func (b *binder) unlisted(list string) sqlexpr.Expr {
	file, _ := codeLists.ReadFile("codes/" + list + ".txt") // a test reads every list that the choices lead to
	text := string(file)
	if !b.flag("case_sensitive") {
		text = strings.ToLower(text)
	}
	return sqlexpr.Not(b.planner.Among(b.asCode("column"), strings.Fields(text)))
}

func (b *binder) asCode(name string) sqlexpr.Expr {
	if b.flag("case_sensitive") {
		return b.asWritten(name)
	}
	return b.lowered(b.asWritten(name))
}
