package sqlexpr

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func conditionFunctions() family {
	one, two := takes(anything), takes(anything, anything)
	declared := family{
		"coalesce":   {takes: takes(anything.oneOrMore()), build: coalesce},
		"nvl ifnull": {takes: two, build: coalesce},
		"if":         {takes: takes(anything, anything, anything), as: "CASE WHEN $1 THEN $2 ELSE $3 END"},
		"nvl2":       {takes: takes(anything, anything, anything), as: "if($1 IS NOT NULL, $2, $3)"},
		"nullif":     {takes: two, as: "if($1 = $2, NULL, $1)"},
		"nullifzero": {takes: one, as: "nullif($1, 0)"},
		"zeroifnull": {takes: one, as: "coalesce($1, 0)"},
		"isnull":     {takes: one, as: "$1 IS NULL"},
		"isnotnull":  {takes: one, as: "$1 IS NOT NULL"},
		"equal_null": {takes: two, as: "$1 <=> $2"},
		"isnan":      {takes: takes(number), build: isNaN},
		"nanvl": {takes: takes(number, number), build: func(k *call) value {
			if !k.args[0].is(rules.TypeFloat) || !k.args[1].is(rules.TypeFloat) {
				k.args[0], k.args[1] = k.cast(k.args[0], doubleType), k.cast(k.args[1], doubleType)
			}
			return k.spark("if(isnan($1), $2, $1)", k.args...)
		}},
		"greatest least": {takes: takes(anything, anything.oneOrMore()), build: func(k *call) value {
			args, t := k.common(k.args, false)
			return k.sql(t, k.node.Name+"($1)", k.list(lists.Map(args, k.ordered), ", "))
		}},
		"decode": {takes: takes(anything, anything.oneOrMore()), build: decode},
		"typeof": {takes: one, build: func(k *call) value { return k.text(k.args[0].typ.String()) }},
	}
	for name, t := range map[string]rules.Type{
		"boolean": booleanType, "tinyint": tinyintType, "smallint": smallintType, "int": intType, "bigint": bigintType,
		"float": floatType, "double": doubleType, "decimal": decimalType(10, 0), "string": stringType, "binary": binaryType,
		"date": dateType, "timestamp": timestampType,
	} {
		declared[name] = function{takes: one, build: func(k *call) value { return k.cast(k.args[0], t) }}
	}
	return declared
}

func coalesce(k *call) value {
	args, t := k.common(k.args, true)
	return k.sql(t, "coalesce($1)", k.list(args, ", "))
}

func isNaN(k *call) value {
	if x := k.args[0]; isFloating(x.typ) {
		return k.either(booleanType, "isnan($1) IS TRUE", "($1 = 'NaN') IS TRUE", x)
	}
	return k.expr(Bool(false))
}

// decode is either decode(bytes, charset) or decode(x, search, result, …[, default]).
func decode(k *call) value {
	if len(k.args) == 2 {
		if !strings.EqualFold(k.constantText(1, "a character set"), "UTF-8") {
			panic(k.unsupported("decode() of anything but UTF-8"))
		}
		return k.either(stringType, "decode($1)", "convert_from($1, 'UTF8')", k.coerce(k.args[0], bytes)).with(fallible)
	}
	return k.let(k.args[0], func(x value) value {
		chosen, rest := &Case{Else: k.null(stringType).asExpr()}, k.args[1:]
		for ; len(rest) > 1; rest = rest[2:] {
			chosen.Whens = append(chosen.Whens, When{k.compare(OpNullSafeEqual, x, rest[0]).asExpr(), rest[1].asExpr()})
		}
		if len(rest) == 1 {
			chosen.Else = rest[0].asExpr()
		}
		return k.caseOf(chosen)
	})
}
