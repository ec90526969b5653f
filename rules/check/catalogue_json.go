package check

import (
	"dqstudio/rules"
	"dqstudio/rules/check/jsonshape"
	"dqstudio/rules/sqlexpr"
)

const jsonGroup = "JSON"

var jsonChecks = []*Func{
	{
		Name: "is_valid_json", Title: "Is JSON", Group: jsonGroup, Dimension: rules.Validity,
		Summary: "The text is one well-formed JSON value, with no key given twice. A missing value passes.",
		Params:  []Param{column}, Families: texts,
		wording: wording{"{column}_is_not_valid_json", "{column} is JSON", "{column} is {=column}, which is not valid JSON"},
		fails:   func(b *binder) sqlexpr.Expr { return b.misfits(jsonshape.Shape{}) },
	},
	{
		Name: "has_json_keys", Title: "Is JSON with certain keys", Group: jsonGroup, Dimension: rules.Completeness,
		Summary: "The text is a JSON object that has the keys that you list. A missing value passes.",
		Params: []Param{
			column,
			required("keys", "Keys", KindTexts, "Keys at the top level of the object. Capitals matter."),
			flag("require_all", "Needs all of them", true, "Turn this off if one of them is enough.").saying(", or at least one of them"),
		},
		Families: texts,
		wording:  wording{"{column}_does_not_have_json_keys", "{column} is JSON with the keys {keys}", "{column} is {=column}, which is not a JSON object with the keys {keys}"},
		fails: func(b *binder) sqlexpr.Expr {
			return b.misfits(jsonshape.Shape{Keys: b.value("keys").Strings(), AnyKey: !b.flag("require_all")})
		},
	},
	{
		Name: "has_valid_json_schema", Title: "Is JSON of a certain structure", Group: jsonGroup, Dimension: rules.Validity,
		Summary: "The text is a JSON object whose values have the types that you list. Extra keys and a missing value pass.",
		Params: []Param{column, required("schema", "Keys and types", KindSchema,
			"Such as: id INT NOT NULL, tags ARRAY<STRING>. A key may be left out unless it is NOT NULL.")},
		Families: texts,
		wording:  wording{"{column}_has_invalid_json_schema", "{column} is JSON of the form {schema}", "{column} is {=column}, which is not JSON of the form {schema}"},
		fails:    func(b *binder) sqlexpr.Expr { return b.misfits(jsonshape.Shape{Schema: b.text("schema")}) },
	},
}

func (b *binder) misfits(shape jsonshape.Shape) sqlexpr.Expr {
	return sqlexpr.Not(b.planner.FitsJSON(b.asWritten("column"), shape))
}
