package sqlexpr

import "strconv"

// Postgres 15 raises an error on text that is not JSON, and has no test for it. So the text is
// reduced: each string to \x01, each other simple value to \x02, and then, again and again, each
// innermost array or object to \x02.
const (
	jsonString    = `"(?:[^"\\\x01-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`
	jsonSimple    = `-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null`
	jsonInnermost = `\[(?:[\x01\x02](?:,[\x01\x02])*)?\]|\{(?:\x01:[\x01\x02](?:,\x01:[\x01\x02])*)?\}`
)

// postgresJSON is text as Postgres's json, or NULL if it is none. It raises an error on what only Spark
// may read: single quotes, raw line breaks, or text after the value.
func (c *compiler) postgresJSON(doc value) value {
	replaced := func(v value, pattern, with string) value {
		return c.sql(stringType, "regexp_replace($1, $2, $3, 'g')", v, c.text(pattern), c.text(with))
	}
	return c.let(c.unaggregated(doc), func(doc value) value {
		tokens := replaced(replaced(replaced(replaced(doc, `[\x01\x02]`, "\x03"), jsonString, "\x01"), jsonSimple, "\x02"), `[ \t\r\n]+`, "")
		step := replaced(value{sql: "_dqr.t"}, jsonInnermost, "\x02")
		reduced := c.sql(stringType, "(WITH RECURSIVE _dqr (t) AS (SELECT $1 UNION SELECT $2 FROM _dqr) SELECT t FROM _dqr ORDER BY length(t) LIMIT 1)", tokens, step)
		return c.once(reduced, func(reduced value) value {
			loose := c.raise(stringType, c.text("JSON with single quotes, raw line breaks or text after it cannot be evaluated on Postgres"))
			return c.sql(voidType, "CAST(CASE WHEN $1 ~ $3 THEN $2 WHEN $1 ~ $4 THEN $5 END AS json)",
				reduced, doc, c.text(`^[\x01\x02]$`), c.text(`^[\x01\x02]|^(?:[\[{].*)?["']`), loose)
		})
	})
}

// postgresJSONOf is the JSON if it is of a kind, "object" or "array", and else NULL.
func (c *compiler) postgresJSONOf(kind string, json value) value {
	return c.sql(voidType, "CASE WHEN json_typeof($1) = '"+kind+"' THEN $1 END", json)
}

func (c *compiler) postgresJSONAt(doc value, steps []JSONStep) value {
	json := c.postgresJSON(doc)
	for _, step := range steps {
		if step.Key == "" {
			json = c.sql(voidType, "$1 -> "+strconv.Itoa(step.Index), c.postgresJSONOf("array", json))
		} else {
			// Spark takes the first of a repeated key, where -> takes the last.
			json = c.sql(voidType, "(SELECT _dqe.value FROM json_each($1) AS _dqe WHERE _dqe.key = $2 AND json_typeof(_dqe.value) <> 'null' LIMIT 1)",
				c.postgresJSONOf("object", json), c.text(step.Key))
		}
	}
	return c.once(json, func(json value) value {
		written := c.convert(json, stringType)
		compact := c.sql(stringType, `regexp_replace($1, $2, $3, 'g')`, written, c.text("("+jsonString+`)|\s+`), c.text(`\1`))
		unusual := c.sql(booleanType, "$1 ~ $2 OR regexp_replace($1, $3, '', 'g') ~ $4", written, c.text(`\\[u/]`), c.text(jsonString),
			c.text(`[0-9][eE]|\.[0-9]+0(?![0-9])|[0-9]{8}\.|(?<![0-9])0\.000|[0-9.]{17}`))
		return c.sql(stringType, "CASE WHEN json_typeof($1) = 'string' THEN $1 #>> '{}' WHEN json_typeof($1) = 'number' AND $2 ~ '[.eE]' THEN $3 ELSE $4 END",
			json, written, c.floatingText(c.convert(written, doubleType)),
			c.guard(c.sql(booleanType, "json_typeof($1) <> 'number' AND $2", json, unusual), "taking out JSON whose numbers or escapes Spark would respell cannot be evaluated on Postgres", compact))
	})
}
