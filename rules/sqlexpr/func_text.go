package sqlexpr

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func textFunctions() family {
	return family{
		"length len char_length character_length": {takes: takes(textOrBytes), build: func(k *call) value {
			if k.args[0].is(rules.TypeBinary) {
				return k.spark("octet_length($1)", k.args[0])
			}
			return k.typed(k.sql(intType, "length($1)", k.args[0]))
		}},
		"octet_length": {takes: takes(textOrBytes), build: func(k *call) value {
			if k.args[0].is(rules.TypeString) && !k.postgres {
				return k.typed(k.sql(intType, "strlen($1)", k.args[0]))
			}
			return k.typed(k.sql(intType, "octet_length($1)", k.args[0]))
		}},
		"bit_length":  {takes: takes(textOrBytes), as: "octet_length($1) * 8"},
		"upper ucase": {takes: takes(text), build: func(k *call) value { return k.changeCase("upper", k.args[0]) }},
		"lower lcase": {takes: takes(text), build: func(k *call) value { return k.changeCase("lower", k.args[0]) }},
		"initcap": {takes: takes(text), as: `array_join(transform(split($1, ' '),
			word -> left(upper(left(word, 1)), 1) || lower(substring(upper(left(word, 1)), 2)) || substring(lower(word), length(lower(left(word, 1))) + 1)), ' ')`},
		"trim ltrim rtrim": {takes: takes(text, text.maybe()), build: func(k *call) value {
			s, characters, name := k.args[len(k.args)-1], k.text(" "), k.node.Name
			if len(k.args) == 2 {
				characters = k.args[0]
			}
			return k.sql(stringType, optional(k.postgres && name == "trim", "b")+name+"($1, $2)", s, characters)
		}},
		"btrim":            {takes: takes(text, text.or("' '")), as: "trim($2, $1)"},
		"substring substr": {takes: takes(text, integer, integer.maybe()), build: substring},
		"left":             {takes: takes(text, integer), as: "substring($1, 1, $2)"},
		"right":            {takes: takes(text, integer), sql: "right($1, CASE WHEN $2 < 0 THEN 0 ELSE $2 END)"},
		"substring_index": {takes: takes(text, text, integer), build: func(k *call) value {
			parts := k.splitText(k.args[0], k.args[1])
			return k.spark(`CASE WHEN $2 = '' OR $3 = 0 THEN left($1[0], $3 * 0) || left($2, 0) WHEN $3 > 0 THEN array_join(slice($1, 1, $3), $2)
				ELSE array_join(slice($1, greatest(size($1) + $3, 0) + 1, size($1)), $2) || left('', $3) END`, parts, k.args[1], k.args[2])
		}},
		"split_part": {takes: takes(text, text, integer), build: splitPart},
		"concat":     {takes: takes(anything.zeroOrMore()), build: func(k *call) value { return k.concat(k.args) }},
		"concat_ws":  {takes: takes(text, anything.zeroOrMore()), build: concatWithSeparator},
		"lpad rpad": {takes: takes(text, integer, text.or("' '")), build: func(k *call) value {
			if pad, ok := k.args[2].constant(); ok && pad != "" || k.postgres {
				return k.sql(stringType, k.node.Name+"($1, $2, $3)", k.args...)
			}
			return k.sharing("$1 $1 $2 $2", k.args, func(args []value) value {
				return k.sql(stringType, "CASE WHEN $3 = '' THEN $4 ELSE "+k.node.Name+"($1, $2, $3) END", append(args, k.spark("left($1, $2)", args...))...)
			})
		}},
		"repeat":    {takes: takes(text, integer), sql: "repeat($1, $2)"},
		"space":     {takes: takes(integer), as: "repeat(' ', $1)"},
		"replace":   {takes: takes(text, text, text.or("''")), sql: "replace($1, $2, $3)"},
		"translate": {takes: takes(text, text, text), sql: "translate($1, $2, $3)"},
		"overlay": {takes: takes(text, text, integer, integer.or("-1")),
			as: "substring($1, 1, $3 - 1) || $2 || substring($1, $3 + if($4 < 0, length($2), $4))"},
		"soundex": {takes: takes(text), duckdb: "spark_soundex($1)"},
		"elt": {takes: takes(integer, textOrBytes.oneOrMore()), build: func(k *call) value {
			if k.args[1].is(rules.TypeBinary) {
				panic(k.unsupported("elt() of binary values"))
			}
			chosen := &Case{Operand: k.args[0].asExpr()}
			for i, option := range k.args[1:] {
				chosen.Whens = append(chosen.Whens, When{Int(int64(i + 1)), k.cast(option, stringType).asExpr()})
			}
			return k.guard(k.spark("$1 NOT BETWEEN 1 AND $2", k.args[0], k.integer(len(chosen.Whens))), "elt() has no value of that number", k.caseOf(chosen))
		}},
		"reverse": {takes: takes(anything), build: reverse},
		"instr":   {takes: takes(text, text), gives: intType, sql: "strpos($1, $2)"},
		"locate position": {takes: takes(text, text, integer.or("1")), build: func(k *call) value {
			if start, ok := k.args[2].wholeConstant(); ok && start == 1 {
				return k.spark("instr($2, $1)", k.args...)
			}
			return k.spark(`CASE WHEN $3 IS NULL THEN 0 WHEN $3 < 1 THEN instr($2, $1) * 0 WHEN $1 = '' THEN instr($2, $1)
				WHEN instr(substring($2, $3), $1) = 0 THEN 0 ELSE instr(substring($2, $3), $1) + ($3 - 1) END`, k.args...)
		}},
		"contains":    {takes: takes(text, text), gives: booleanType, duckdb: "contains($1, $2)", postgres: "strpos($1, $2) > 0"},
		"startswith":  {takes: takes(text, text), gives: booleanType, sql: "starts_with($1, $2)"},
		"endswith":    {takes: takes(text, text), gives: booleanType, duckdb: "ends_with($1, $2)", postgres: "right($1, length($2)) = $2"},
		"like":        {takes: takes(text, text), as: "$1 LIKE $2"},
		"ilike":       {takes: takes(text, text), as: "$1 ILIKE $2"},
		"ascii":       {takes: takes(text), gives: intType, sql: "ascii($1)"},
		"chr char":    {takes: takes(long), gives: stringType, sql: "CASE WHEN $1 < 0 THEN '' ELSE chr(CAST($1 % 256 AS INTEGER)) END"},
		"find_in_set": {takes: takes(text, text), as: "CAST(array_position(split($2, ','), $1) AS INT)"},
		"levenshtein": {takes: takes(text, text), gives: intType,
			duckdb: "CASE WHEN strlen($1 || $2) = length($1 || $2) THEN levenshtein($1, $2) ELSE CAST(spark_levenshtein($1, $2) AS BIGINT) END"},
		// The length of a run of x's adds the digits up on any engine.
		"luhn_check": {takes: takes(text), as: `$1 RLIKE '^[0-9]+\\z' AND length(array_join(transform(split(reverse($1), ''),
			(digit, i) -> repeat('x', instr(if(i % 2 = 0, '123456789', '516273849'), digit))), '')) % 10 = 0`},
	}
}

// changeCase is upper or lower by Unicode's full rules, by which ß becomes SS.
func (c *compiler) changeCase(name string, v value) value {
	if written, ok := v.constant(); ok && strings.IndexFunc(written, func(r rune) bool { return r > 0x7f }) < 0 {
		if name == "upper" {
			return c.text(strings.ToUpper(written))
		}
		return c.text(strings.ToLower(written))
	}
	if v.uncased != nil {
		// Spark drops the inner of two changes, so lower(upper('ß')) is ß.
		v = *v.uncased
	}
	changed := c.either(stringType, "CASE WHEN strlen($1) = length($1) THEN "+name+"($1) ELSE spark_"+name+"($1) END",
		"CASE WHEN octet_length($1) = length($1) THEN "+name+`($1 COLLATE "C") ELSE `+name+`($1 COLLATE "und-x-icu") COLLATE "C" END`, v)
	changed.uncased = &v
	return changed
}

// substring counts from 1, or from the end if the position is negative. Position 0 is the same as 1.
func substring(k *call) value {
	s, position := k.args[0], k.args[1]
	at, fixed := position.wholeConstant()
	if len(k.args) == 2 {
		if fixed && at >= 0 {
			return k.sql(stringType, "substr($1, $2)", s, k.integer(max(at, 1)))
		}
		return k.sql(stringType, "CASE WHEN $2 >= 0 THEN substr($1, greatest($2, 1)) ELSE right($1, - CASE WHEN $2 < -2147483647 THEN -2147483647 ELSE $2 END) END", s, position)
	}
	if count, ok := k.args[2].wholeConstant(); ok && fixed && at >= 0 {
		return k.sql(stringType, "substr($1, $2, $3)", s, k.integer(max(at, 1)), k.integer(max(count, 0)))
	}
	return k.let(s, func(s value) value {
		before := k.spark("CASE WHEN $2 > 0 THEN $2 - 1 WHEN $2 = 0 THEN 0 ELSE length($1) + $2 END", s, position)
		return k.sql(stringType, "substr($1, greatest($2, 0) + 1, CASE WHEN $3 < 0 THEN 0 * $2 WHEN $2 >= 0 THEN $3 WHEN $2 + $3 < 0 THEN 0 ELSE $2 + $3 END)", s, before, k.args[2])
	})
}

// splitText splits at a separator that is plain text. An empty one splits nothing.
func (c *compiler) splitText(s, separator value) value {
	t := arrayOf(stringType)
	if written, ok := separator.constant(); ok && written != "" {
		return c.either(t, "string_split($1, $2)", "CASE WHEN $1 = '' THEN ARRAY[''] ELSE string_to_array($1, $2) END", s, separator)
	}
	return c.sql(t, "CASE WHEN $1 || $2 IS NULL THEN NULL WHEN $1 = '' OR $2 = '' THEN ARRAY[$1] ELSE string_to_array($1, $2) END", s, separator)
}

func splitPart(k *call) value {
	separator, _ := k.args[1].constant()
	if part, _ := k.args[2].wholeConstant(); part != 0 && separator != "" {
		return k.sql(stringType, "split_part($1, $2, $3)", k.args...)
	}
	return k.spark("if($1 IS NOT NULL AND $2 IS NOT NULL, coalesce(try_element_at($1, $2), ''), NULL)", k.splitText(k.args[0], k.args[1]), k.args[2])
}

func (c *compiler) concat(args []value) value {
	switch {
	case len(args) == 0:
		return c.text("")
	case args[0].is(rules.TypeArray):
		args, t := c.common(args, true)
		joined := args[0]
		for _, next := range args[1:] {
			joined = c.sql(t, "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN $1 || $2 END", joined, next)
		}
		return joined
	}
	p := bytes
	for _, arg := range args {
		if !arg.is(rules.TypeBinary) {
			p = text
		}
	}
	args = lists.Map(args, func(v value) value { return c.coerce(v, p) })
	return c.sql(args[0].typ, "$1", c.list(args, " || "))
}

func concatWithSeparator(k *call) value {
	if len(k.args) == 1 {
		return k.spark("left($1, 0)", k.args[0])
	}
	return k.let(k.args[0], func(separator value) value {
		parts := lists.Map(k.args[1:], func(v value) value {
			if v.is(rules.TypeArray) {
				return k.spark("if(exists($1, x -> x IS NOT NULL), array_join($1, $2), NULL)", k.cast(v, arrayOf(stringType)), separator)
			}
			return k.coerce(v, text)
		})
		return k.sql(stringType, "concat_ws($1, $2)", separator, k.list(parts, ", "))
	})
}

func reverse(k *call) value {
	if list := k.args[0]; list.is(rules.TypeArray) {
		return k.either(list.typ, "list_reverse($1)", postgresList("v", "ORDER BY n DESC"), list)
	}
	// DuckDB's own keeps combining marks with their letters.
	return k.either(stringType, "array_to_string(list_reverse(string_split($1, '')), '')", "reverse($1)", k.coerce(k.args[0], text))
}
