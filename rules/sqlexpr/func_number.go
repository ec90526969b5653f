package sqlexpr

import (
	"fmt"

	"dqstudio/rules"
)

func numberFunctions() family {
	one := takes(double)
	// ofDomain declares a function for which Postgres raises an error where Spark gives NaN.
	ofDomain := func(name, outside string) function {
		return function{takes: one, duckdb: "CASE WHEN " + outside + " THEN CAST('NaN' AS DOUBLE) ELSE " + name + "($1) END",
			postgres: "CASE WHEN " + outside + " THEN 'NaN' ELSE " + name + "(CASE WHEN NOT (" + outside + ") THEN $1 END) END"}
	}
	operator := func(op Operator, try bool) function {
		return function{takes: takes(anything, anything), build: func(k *call) value { return k.arithmetic(op, k.args[0], k.args[1], try) }}
	}
	return family{
		"width_bucket": {takes: takes(double, double, double, long), as: `CASE
			WHEN $4 <= 0 OR $4 = 9223372036854775807 OR isnan($1) OR $2 = $3 OR isnan($2 - $2) OR isnan($3 - $3) OR $1 + $2 * 0 + $3 * 0 + $4 IS NULL THEN NULL
			WHEN if($2 < $3, $1 < $2, $1 > $2) THEN 0 WHEN if($2 < $3, $1 >= $3, $1 <= $3) THEN $4 + 1
			ELSE bigint($4 * abs($1 - $2) / abs($3 - $2)) + 1 END`},
		"abs": {takes: takes(anything), build: func(k *call) value {
			if x := k.args[0]; x.is(rules.TypeInterval) {
				return k.sql(x.typ, "greatest($1, - $1)", x)
			}
			x := k.coerce(k.args[0], number)
			return k.fitted(k.sql(x.typ, "abs($1)", x))
		}},
		"negative":    {takes: takes(anything), as: "-$1"},
		"positive":    {takes: takes(anything), as: "+$1"},
		"sign signum": {takes: one, sql: "CASE WHEN $1 = 'NaN' OR $1 = 0 THEN $1 ELSE sign($1) END"},
		"mod":         operator(OpRemainder, false),
		"pmod": {takes: takes(anything, anything), build: func(k *call) value {
			return k.let(k.args[1], func(b value) value {
				rest := k.arithmetic(OpRemainder, k.args[0], b, false)
				return k.cast(k.spark("if($1 < 0 AND $2 > 0, $1 + $2, $1)", rest, b), rest.typ)
			})
		}},
		"try_add": operator(OpPlus, true), "try_subtract": operator(OpMinus, true), "try_multiply": operator(OpTimes, true),
		"try_divide": operator(OpDivide, true), "try_mod": operator(OpRemainder, true),
		"shiftleft": operator(OpShiftLeft, false), "shiftright": operator(OpShiftRight, false), "shiftrightunsigned": operator(OpShiftUnsigned, false),
		"round bround":       {takes: takes(number, integer.or("0")), build: round},
		"floor ceil ceiling": {takes: takes(number, integer.maybe()), build: floorOrCeil},
		"rint":               {takes: one, as: "if(abs($1) <= 0.5, $1 * 0, bround($1))"},
		"sqrt":               ofDomain("sqrt", "$1 < 0"),
		"cbrt":               {takes: one, sql: "cbrt($1)"},
		"exp": {takes: one, duckdb: "exp($1)",
			postgres: "CASE WHEN $1 > 709.782712893384 THEN $1 + 'Infinity' WHEN $1 < -745.1332191019411 THEN 0 ELSE exp($1) END"},
		"pow power": {takes: takes(double, double), sql: "CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN 1 WHEN $1 = 0 AND $2 < 0 THEN CAST('Infinity' AS float8)" +
			" WHEN abs($1) = 1 AND abs($2) >= 'Infinity' OR $1 < 0 AND $1 > '-Infinity' AND $2 <> trunc($2) THEN CAST('NaN' AS float8)" +
			" WHEN $2 <> trunc($2) THEN power(abs($1), $2) ELSE power($1, $2) END"},
		"ln":    {takes: one, sql: "ln(CASE WHEN $1 > 0 THEN $1 END)"},
		"log10": {takes: one, sql: "log10(CASE WHEN $1 > 0 THEN $1 END)"},
		"log2":  {takes: one, as: "ln($1) / ln(2)"},
		"log": {takes: takes(double, double.maybe()), build: func(k *call) value {
			if len(k.args) == 1 {
				return k.spark("ln($1)", k.args[0])
			}
			return k.spark("if(ln($1) = 0, ln($2) * CAST('Infinity' AS DOUBLE), try_divide(ln($2), ln($1)))", k.args...)
		}},
		"sin": ofDomain("sin", "abs($1) = 'Infinity'"), "cos": ofDomain("cos", "abs($1) = 'Infinity'"), "tan": ofDomain("tan", "abs($1) = 'Infinity'"),
		"asin": ofDomain("asin", "abs($1) > 1"), "acos": ofDomain("acos", "abs($1) > 1"),
		"atan":    {takes: one, sql: "atan($1)"},
		"atan2":   {takes: takes(double, double), sql: "atan2($1 + 0, $2 + 0)"},
		"degrees": {takes: one, sql: "degrees($1)"},
		"radians": {takes: one, sql: "radians($1)"},
		"pi":      {as: "3.141592653589793D"},
		"e":       {as: "2.718281828459045D"},
	}
}

// maxPlaces bounds the places before its point that a number is rounded to.
const maxPlaces = 20

func (k *call) places() int {
	places := k.constantNumber(1, "a number of places")
	if places < -maxPlaces || places > maxPrecision {
		panic(k.unsupported(fmt.Sprintf("rounding to %d places", places)))
	}
	return places
}

// roundedType is the type of a decimal that is rounded to some places.
func roundedType(t rules.Type, places int) rules.Type {
	whole := wholeDigits(t) + 1
	if places < 0 {
		return decimalType(min(max(whole, 1-places), maxPrecision), 0)
	}
	scale := min(t.Scale, places)
	return decimalType(min(whole+scale, maxPrecision), scale)
}

func round(k *call) value {
	x, places, even := k.args[0], k.places(), k.node.Name == "bround"
	switch {
	case isIntegral(x.typ) && places >= 0:
		return x
	case isIntegral(x.typ):
		return k.cast(k.roundedExact(k.cast(x, asDecimal(x.typ)), places, even), x.typ)
	case x.is(rules.TypeDecimal):
		return k.roundedExact(x, places, even)
	}
	return k.let(k.cast(x, doubleType), func(wide value) value {
		// Adding 0 loses the sign of a zero, as Spark does.
		if places == 0 && even == k.postgres {
			return k.cast(k.sql(doubleType, "round($1) + 0", wide), x.typ)
		}
		exact := k.roundedDigits(wide, places, even)
		if places < 0 || places > 9 {
			return k.cast(exact, x.typ)
		}
		// Away from a tie, floating point gives the same answer faster.
		template := fmt.Sprintf("CASE WHEN CASE WHEN abs($1) < %[1]s THEN abs($1 * %[2]s - round($1 * %[2]s)) < 0.49 END THEN round($1 * %[2]s) / %[2]s + 0 ELSE $2 END",
			powerOfTen(13-places), powerOfTen(places))
		return k.cast(k.sql(doubleType, template, wide, exact), x.typ)
	})
}

// roundedDigits rounds the shortest digits that stand for a double, as Spark does, so 1.005 goes up.
func (c *compiler) roundedDigits(x value, places int, even bool) value {
	if c.postgres {
		return c.sql(doubleType, "coalesce($1, $2)", c.convert(c.postgresRounded(c.shortestDigits(x), places, even), doubleType), x)
	}
	return c.roundedInGo(x, places, optional(even, "b")+"round", doubleType)
}

func (c *compiler) roundedInGo(x value, places int, way string, t rules.Type) value {
	return c.convert(c.scalar(stringType, "round", c.convert(x, stringType), c.text(fmt.Sprint(places)), c.text(way)), t)
}

func (c *compiler) roundedExact(x value, places int, even bool) value {
	t := roundedType(x.typ, places)
	switch {
	case c.postgres:
		return c.convert(c.postgresRounded(x, places, even), t)
	case even || places < 0:
		return c.roundedInGo(x, places, optional(even, "b")+"round", t)
	default:
		return c.convert(x, t)
	}
}

func (c *compiler) postgresRounded(x value, places int, even bool) value {
	template := fmt.Sprintf("round(CAST($1 AS numeric), %d)", places)
	if even {
		template = fmt.Sprintf("CASE WHEN abs($1 * %s %% 2) = 0.5 THEN trunc($1, %d) ELSE %s END", powerOfTen(places), places, template)
	}
	return c.sql(x.typ, template, x)
}

func floorOrCeil(k *call) value {
	x, name := k.args[0], "ceil"
	if k.node.Name == "floor" {
		name = "floor"
	}
	switch {
	case len(k.args) == 2:
		if !isExact(x.typ) {
			panic(k.unsupported(k.subject + " of a floating-point number to a number of places"))
		}
		x, places := k.cast(x, asDecimal(x.typ)), k.places()
		if !k.postgres {
			return k.roundedInGo(x, places, name, roundedType(x.typ, places))
		}
		return k.convert(k.sql(x.typ, fmt.Sprintf("%s($1 * %s) * %s", name, powerOfTen(places), powerOfTen(-places)), x), roundedType(x.typ, places))
	case isIntegral(x.typ):
		return k.cast(x, bigintType)
	case x.is(rules.TypeDecimal) && x.typ.Scale == 0:
		return x
	case x.is(rules.TypeDecimal):
		return k.retyped(k.sql(x.typ, name+"($1)", x), roundedType(x.typ, 0))
	}
	// Java's conversion to a long stops at its limits, and makes 0 of NaN.
	return k.sql(bigintType, "CASE WHEN $1 = 'NaN' THEN 0 WHEN $1 >= 9223372036854775807 THEN 9223372036854775807"+
		" WHEN $1 <= -9223372036854775807 THEN -9223372036854775807 - 1 ELSE CAST("+name+"($1) AS BIGINT) END", k.cast(x, doubleType))
}
