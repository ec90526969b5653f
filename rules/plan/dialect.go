package plan

import (
	"fmt"

	"dqstudio/rules"
)

// dialect is what the planner's own SQL needs to know of an engine. Rules' expressions are package
// sqlexpr's business. The strings are formats.
type dialect struct {
	title string
	// countIf counts the rows that meet a condition, as a BIGINT or NULL.
	countIf string
	// fence ends a subquery whose columns must be computed once, however often they are used.
	fence string
	// sameValue is equality in which NULL equals NULL, in a form that can drive a hash join.
	sameValue string
	base64    string
	// joinTexts joins those of a list of texts that are not NULL, with chr(30) between them.
	joinTexts string
	// maxColumns is the most that a SELECT may have, or 0 for no limit.
	maxColumns int
	// text is the name of the type.
	text string
	// hasJSONShapes says whether the engine offers jsonshape.Function.
	hasJSONShapes bool
	// scansOnly says that a statement costs more than any probe could save.
	scansOnly bool

	// bit is a 64-bit word with one bit set, given its place; bitCount counts a word's bits.
	bit, bitCount string
	// amongNumbers tests a BIGINT against a long list of constants, given with commas between them.
	amongNumbers string
	// amongWords tests text against a long constant of words with spaces between them.
	amongWords string
	// hash gives a BIGINT that is equal for equal keys, or is "" where sorting hashes does not pay.
	hash string
	// columnar says that reading one column costs little, however wide the table.
	columnar bool
}

var dialects = map[rules.Dialect]dialect{
	rules.DuckDB: {
		title:         "DuckDB",
		text:          "TEXT",
		countIf:       "CAST(count_if(%s) AS BIGINT)",
		sameValue:     "%s IS NOT DISTINCT FROM %s",
		base64:        "to_base64(%s)",
		joinTexts:     "concat_ws(chr(30), %s)",
		hasJSONShapes: true,
		bit:           "(CAST(1 AS UBIGINT) << CAST(%s AS UBIGINT))",
		bitCount:      "bit_count(%s)",
		amongNumbers:  "(%s IN (SELECT unnest(CAST('[%s]' AS BIGINT[]))))",
		amongWords:    "(%s IN (SELECT unnest(string_split(%s, ' '))))",
		hash:          "CAST(hash(%s) >> 1 AS BIGINT)",
		columnar:      true,
	},
	rules.Postgres: {
		title:      "Postgres",
		text:       "TEXT",
		countIf:    "count(*) FILTER (WHERE %s)",
		fence:      " OFFSET 0",
		maxColumns: 1664,
		// IS NOT DISTINCT FROM would compare every pair of rows. An array treats NULL as a value.
		sameValue:    "ARRAY[%[1]s] = ARRAY[%[2]s] AND (%[1]s IS NULL) = (%[2]s IS NULL)",
		base64:       "translate(encode(%s, 'base64'), chr(10), '')",
		joinTexts:    "array_to_string(ARRAY[%s], chr(30))",
		bit:          "(CAST(1 AS BIGINT) << CAST(%s AS INTEGER))",
		bitCount:     "bit_count(CAST(%s AS BIT(64)))",
		amongNumbers: "(%s = ANY(CAST('{%s}' AS BIGINT[])))",
		amongWords:   "(%s = ANY(string_to_array(%s, ' ')))",
	},
	rules.Spark: {
		title:      "Spark",
		text:       "STRING",
		countIf:    "count_if(%s)",
		sameValue:  "%s <=> %s",
		base64:     "translate(base64(%s), '\\r\\n', '')",
		joinTexts:  "concat_ws(chr(30), %s)",
		amongWords: "array_contains(split(%[2]s, ' '), %[1]s)",
		scansOnly:  true,
	},
}

func (p Plan) dialect() dialect { return dialects[p.Dialect] }

func (d dialect) same(a, b string) string { return fmt.Sprintf(d.sameValue, a, b) }
