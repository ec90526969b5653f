package sqlexpr

import (
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// toText prints a value as Spark's cast to STRING does.
func (c *compiler) toText(v value) value {
	switch v.typ.Kind {
	case rules.TypeDecimal:
		if c.postgres {
			// A column of unlimited numbers may have fewer digits than its declared scale, or more.
			return c.sql(stringType, "CAST(trim_scale(CAST($1 AS numeric)) + CAST(0 AS "+c.typeName(v.typ)+") AS text)", v)
		} else if wholeDigits(v.typ) == 0 {
			return c.sql(stringType, "replace(CAST($1 AS VARCHAR), '.', '0.')", v)
		}
	case rules.TypeFloat, rules.TypeDouble:
		return c.floatingText(v)
	case rules.TypeDate, rules.TypeTimestamp, rules.TypeTimestampNTZ:
		return c.timeText(v)
	case rules.TypeInterval:
		return c.intervalText(v)
	case rules.TypeBinary:
		// Bytes that are no UTF-8 have no text in either engine, and each marks them in its own way.
		return c.either(stringType, "decode($1, 'replace')",
			"CASE WHEN encode($1, 'hex') ~ '"+utf8InHex+"' THEN convert_from($1, 'UTF8') ELSE encode($1, 'escape') END", v)
	case rules.TypeVariant:
		return c.either(stringType, "CAST($1 AS JSON) ->> '$'", "$1 #>> '{}'", v)
	case rules.TypeArray:
		return c.spark("'[' || array_join(transform($1, x -> coalesce(CAST(x AS STRING), 'null')), ', ') || ']'", v)
	case rules.TypeMap:
		return c.spark(`'{' || array_join(transform(map_entries($1),
			e -> CAST(e.key AS STRING) || ' -> ' || coalesce(CAST(e.value AS STRING), 'null')), ', ') || '}'`, v)
	case rules.TypeStruct:
		return c.let(v, func(v value) value {
			fields := lists.Map(v.typ.Fields, func(field rules.Column) value {
				return c.spark("coalesce(CAST($1 AS STRING), 'null')", c.field(v, field.Name))
			})
			return c.sql(stringType, "CASE WHEN $1 IS NOT NULL THEN '{' || $2 || '}' END", v, c.list(fields, " || ', ' || "))
		})
	}
	return c.convert(v, stringType)
}

// utf8InHex matches the hexadecimal digits of UTF-8 without NUL.
const utf8InHex = `^(?:0[1-9a-f]|[1-7].|(?:c[2-9a-f]|d.|e0[ab].|ed[89].|(?:e[1-9abcef]|f0[9ab].|f[1-3][89ab].|f48.)[89ab].)[89ab].)*$`

// floatingText follows Java: 1.0, 0.001, 1.0E7, 1.0E-4.
func (c *compiler) floatingText(v value) value {
	if !c.postgres {
		return c.sql(stringType, "CASE WHEN abs($1) >= 1e-3 AND abs($1) < 1e7 OR $1 = 0 THEN CAST($1 AS VARCHAR) ELSE spark_scientific(CAST($1 AS VARCHAR)) END", v)
	}
	const digits = "CAST(CAST($1 AS text) AS numeric)"
	return c.sql(stringType, "CASE WHEN $1 = 0 THEN CAST($1 AS text) || '.0' WHEN abs($1) >= 'Infinity' THEN CAST($1 AS text)"+
		" WHEN abs($1) >= 0.001 AND abs($1) < 1e7 THEN CAST("+digits+" + 0.0 AS text)"+
		" ELSE regexp_replace(to_char("+digits+", '9.99999999999999999EEEE'), $2, $3) END",
		v, c.text(`^ *(-?[0-9]\.(?:[0-9]*[1-9]|0))0*e(?:\+|(-))0*([1-9][0-9]*)$`), c.text(`\1E\2\3`))
}

func (c *compiler) timeText(v value) value {
	if v.is(rules.TypeTimestamp) {
		v = c.cast(v, ntzType)
	}
	return c.let(v, func(v value) value {
		usual := c.either(stringType, "CAST($1 AS VARCHAR)", "to_char($1, 'YYYY-MM-DD')", v)
		rest := c.either(stringType, "strftime($1, '-%m-%d')", "to_char(DATE '2000-01-01' + make_interval(months => CAST(extract(month FROM $1) AS integer) - 1, days => CAST(extract(day FROM $1) AS integer) - 1), '-MM-DD')", v)
		if v.is(rules.TypeTimestampNTZ) {
			usual = c.either(stringType, "CAST($1 AS VARCHAR)", "rtrim(rtrim(to_char($1, 'YYYY-MM-DD HH24:MI:SS.US'), '0'), '.')", v)
			rest = c.either(stringType, "rtrim(rtrim(strftime($1, '-%m-%d %H:%M:%S.%f'), '0'), '.')", "rtrim(rtrim(to_char($1, '-MM-DD HH24:MI:SS.US'), '0'), '.')", v)
		}
		return c.sql(stringType, "CASE WHEN $1 >= '0001-01-01' AND $1 < '10000-01-01' THEN $2 ELSE $3 || $4 END", v, usual, c.yearText(c.year(v)), rest)
	})
}

// yearText has at least four digits, and a sign if it needs more.
func (c *compiler) yearText(year value) value {
	return c.sql(stringType, "CASE WHEN $1 > 9999 THEN '+' || $1 WHEN $1 < -999 THEN CAST($1 AS VARCHAR)"+
		" WHEN $1 < 0 THEN '-' || lpad(CAST(- $1 AS VARCHAR), 4, '0') ELSE lpad(CAST($1 AS VARCHAR), 4, '0') END", year)
}

const (
	// blanks are what Spark's casts trim.
	blanks       = `[\x00-\x20\x7f]*`
	numberBlanks = `[\x00-\x20]*`
	digitsSyntax = `[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?`
)

var floatingWords = map[string]string{
	"nan": "NaN", "inf": "Infinity", "+inf": "Infinity", "infinity": "Infinity", "+infinity": "Infinity",
	"-inf": "-Infinity", "-infinity": "-Infinity",
}

// extracted is the first group of a pattern that both engines read alike, or NULL.
func (c *compiler) extracted(v value, pattern string) value {
	return c.either(stringType, "nullif(regexp_extract($1, $2, 1), '')", "substring($1 FROM $2)", v, c.text(pattern))
}

// fromText reads text as Spark's try_cast does. The engines' own casts take more, or less.
func (c *compiler) fromText(v value, to rules.Type) value {
	switch {
	case isIntegral(to):
		return c.fromDigits(c.extracted(v, "^"+blanks+"([+-]?[0-9]+)"+blanks+"$"), to)
	case to.Kind == rules.TypeDecimal:
		return c.fromDigits(c.extracted(v, "^"+numberBlanks+"("+digitsSyntax+")"+numberBlanks+"$"), to)
	case isFloating(to):
		return c.let(v, func(v value) value {
			digits := c.fromDigits(c.extracted(v, "^"+numberBlanks+"("+digitsSyntax+")[dDfF]?"+numberBlanks+"$"), to)
			word := c.extracted(v, "^"+numberBlanks+"([+-]?(?:[iI][a-zA-Z]+|NaN)|[nN][aA][nN])"+numberBlanks+"$")
			var cases strings.Builder
			for _, spelling := range slices.Sorted(maps.Keys(floatingWords)) {
				cases.WriteString(" WHEN '" + spelling + "' THEN '" + floatingWords[spelling] + "'")
			}
			return c.sql(to, "coalesce($1, CAST(CASE replace(replace(lower($2), '-n', 'n'), '+n', 'n')"+cases.String()+" END AS "+c.typeName(to)+"))", digits, word)
		})
	case to.Kind == rules.TypeBoolean:
		return c.sql(to, "CASE WHEN $1 IN ('t', 'true', 'y', 'yes', '1') THEN true WHEN $1 IN ('f', 'false', 'n', 'no', '0') THEN false END",
			c.sql(stringType, "lower($1)", c.extracted(v, "^"+blanks+"([a-zA-Z01]+)"+blanks+"$")))
	case to.Kind == rules.TypeBinary:
		return c.either(to, "encode($1)", "convert_to($1, 'UTF8')", v)
	case isTime(to):
		return c.timeFromText(v, to)
	}
	panic(c.unsupported("a cast of text to " + to.String()))
}

// fromDigits reads text that is known to be a number.
func (c *compiler) fromDigits(digits value, to rules.Type) value {
	if !c.postgres && to.Kind == rules.TypeDecimal {
		// DuckDB misreads some exponents.
		digits = c.sql(stringType, "CASE WHEN contains(lower($1), 'e') THEN spark_decimal('+', $1, '0', $2) ELSE $1 END", digits, c.cast(c.integer(to.Scale), stringType))
	}
	if !c.postgres {
		return c.sql(to, "TRY_CAST($1 AS "+c.typeName(to)+")", digits)
	}
	if !isIntegral(to) {
		// Postgres raises an error on a vast exponent.
		digits = c.sql(stringType, "regexp_replace($1, $2, $3)", digits, c.text(`([eE][+-]?)0*[1-9][0-9]{3,}$`), c.text(`\1999`))
	}
	return c.once(digits, func(digits value) value {
		exact := c.sql(to, "CAST($1 AS numeric)", digits)
		if !isFloating(to) {
			return c.narrow(exact, to, true)
		}
		largest, smallest := "1.797693134862315807e308", "2.4703282292062328e-324"
		if to.Kind == rules.TypeFloat {
			largest, smallest = "3.4028235677973366e38", "7.006492321624086e-46"
		}
		return c.convert(c.sql(stringType, "CASE WHEN abs($1) > "+largest+" THEN CASE WHEN $1 < 0 THEN '-Infinity' ELSE 'Infinity' END"+
			" WHEN abs($1) < "+smallest+" THEN CASE WHEN left($2, 1) = '-' THEN '-0' ELSE '0' END ELSE $2 END", exact, digits), to)
	})
}
