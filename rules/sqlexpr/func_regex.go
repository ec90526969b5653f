package sqlexpr

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr/javaregex"
)

func regexFunctions() family {
	return family{
		"rlike regexp regexp_like": {takes: takes(text, text), as: "$1 RLIKE $2"},
		"regexp_extract":           {takes: takes(text, text, integer.or("1")), build: regexExtract},
		"regexp_extract_all":       {takes: takes(text, text, integer.or("1")), build: regexExtractAll},
		"regexp_substr":            {takes: takes(text, text), as: "nullif(regexp_extract($1, $2, 0), '')"},
		"regexp_count":             {takes: takes(text, text), as: "size(regexp_extract_all($1, $2, 0))"},
		"regexp_instr": {takes: takes(text, text, integer.or("0")), duckdbOnly: true, build: func(k *call) value {
			return k.convert(k.regex(k.args[0], k.args[1], regexCall{gives: stringType, use: javaregex.First, scalar: "regexp_instr", scalarExtra: k.args[2]}), intType)
		}},
		"regexp_replace": {takes: takes(text, text, text), build: regexReplace},
		"split":          {takes: takes(text, text, integer.or("-1")), build: split},
	}
}

// CheckRegex says what is wrong with a Java regular expression, as a Syntax or an Unsupported error.
func CheckRegex(pattern string) error {
	if _, err := javaregex.Parse(pattern); err != nil {
		return regexError(Span{}, err)
	}
	return nil
}

func regexError(at Span, err error) *Error {
	if errors.Is(err, javaregex.ErrUnsupported) {
		return errorAt(Unsupported, at, "in a regular expression, %v", err)
	}
	return errorAt(Syntax, at, "the regular expression is malformed: %v", err)
}

// regexCall is one use of a pattern on a text.
type regexCall struct {
	gives rules.Type
	use   javaregex.Use
	// duckdb and postgres are templates for the text, the translated pattern and the extra argument.
	// Without one for DuckDB, or where RE2 cannot serve, the function of package scalar is called.
	duckdb, postgres string
	scalar           string
	// extra is the last argument, as the templates and as the function take it.
	extra, scalarExtra value
}

// parsedRegex returns nil for a pattern that is no constant.
func (c *compiler) parsedRegex(pattern value) *javaregex.Pattern {
	written, ok := pattern.constant()
	if !ok {
		return nil
	}
	parsed, err := javaregex.Parse(written)
	if err != nil {
		panic(abort{regexError(c.at, err)})
	}
	return parsed
}

func (c *compiler) regex(s, pattern value, r regexCall) value {
	parsed := c.parsedRegex(pattern)
	if pattern.isNull() {
		return c.null(r.gives)
	}
	if c.postgres {
		return c.postgresRegex(s, parsed, r)
	}
	inGo := func(s value) value {
		if r.use == javaregex.Test {
			return c.scalar(r.gives, r.scalar, s, pattern).with(fallible)
		}
		return c.scalar(r.gives, r.scalar, s, pattern, c.cast(r.scalarExtra, stringType)).with(fallible)
	}
	if parsed == nil || r.duckdb == "" {
		return inGo(s)
	}
	translated, except, ok := parsed.RE2(r.use)
	if !ok {
		return inGo(s)
	}
	native := func(s value) value { return c.sql(r.gives, r.duckdb, s, c.text(translated), r.extra) }
	if except == "" {
		return native(s)
	}
	return c.let(s, func(s value) value {
		return c.sql(r.gives, "CASE WHEN regexp_matches($1, $2) THEN $3 ELSE $4 END", s, c.text(except), inGo(s), native(s))
	})
}

func (c *compiler) postgresRegex(s value, parsed *javaregex.Pattern, r regexCall) value {
	if parsed == nil || r.postgres == "" {
		panic(c.unsupported(c.subject + " with these arguments"))
	}
	translated, needsUnicode, err := parsed.Postgres(r.use)
	if err != nil {
		panic(c.fail(Unsupported, "in a regular expression, %v on Postgres", err))
	}
	if !needsUnicode {
		return c.sql(r.gives, r.postgres, s, c.text(translated).plain(), r.extra)
	}
	result := c.sql(r.gives, r.postgres, c.sql(stringType, `$1 COLLATE "und-x-icu"`, s), c.text(translated), r.extra)
	if result.is(rules.TypeBoolean) {
		return result
	}
	return c.sql(r.gives, `$1 COLLATE "C"`, result)
}

func (c *compiler) regexTest(s, pattern value) value {
	return c.regex(s, pattern, regexCall{gives: booleanType, use: javaregex.Test, duckdb: "regexp_matches($1, $2)", postgres: "$1 ~ $2", scalar: "rlike"})
}

// maxNativeGroup is the last group that the engines' own functions can name.
const maxNativeGroup = 9

// group returns the number of the group that is asked for, if it is a constant that the engines can name.
func (k *call) group() (int, bool) {
	group, ok := k.args[2].wholeConstant()
	if parsed := k.parsedRegex(k.args[1]); ok && parsed != nil && (group < 0 || group > parsed.Groups) {
		panic(k.fail(Mismatch, "the regular expression has no group %d; 0 is the whole match", group))
	}
	return group, ok && group <= maxNativeGroup
}

func regexExtract(k *call) value {
	r := regexCall{gives: stringType, use: javaregex.First, scalar: "regexp_extract", extra: k.args[2], scalarExtra: k.args[2]}
	if _, ok := k.group(); ok {
		r.duckdb, r.postgres = "regexp_extract($1, $2, $3)", "coalesce(regexp_substr($1, $2, 1, 1, '', $3), left($1, 0))"
	}
	return k.regex(k.args[0], k.args[1], r)
}

func regexExtractAll(k *call) value {
	r := regexCall{gives: arrayOf(stringType), use: javaregex.All, scalar: "regexp_extract_all", extra: k.args[2], scalarExtra: k.args[2]}
	if group, ok := k.group(); ok {
		pattern := "$2"
		if group == 0 {
			pattern = "'(' || $2 || ')'"
		}
		r.duckdb = "list_transform(regexp_extract_all($1, $2, $3), lambda _dqx: coalesce(_dqx, ''))"
		// The bracket around the whole pattern would renumber its back-references.
		if parsed := k.parsedRegex(k.args[1]); group > 0 || parsed != nil && !parsed.LooksBack() {
			r.postgres = "CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT coalesce(_dqm[greatest($3, 1)], '') FROM regexp_matches($1, " + pattern + ", 'g') AS _dqm) END"
		}
		k.args[0] = k.unaggregated(k.args[0])
	}
	return k.regex(k.args[0], k.args[1], r)
}

func regexReplace(k *call) value {
	r := regexCall{gives: stringType, use: javaregex.All, scalar: "regexp_replace", scalarExtra: k.args[2]}
	parsed := k.parsedRegex(k.args[1])
	if written, ok := k.args[2].constant(); ok && parsed != nil {
		pieces, err := parsed.Replacement(written)
		if err != nil {
			panic(abort{regexError(k.at, err)})
		}
		if replacement, ok := k.replacement(pieces); ok {
			r.duckdb, r.extra = "regexp_replace($1, $2, $3, 'g')", k.text(replacement)
			r.postgres = r.duckdb
		}
	}
	return k.regex(k.args[0], k.args[1], r)
}

func (c *compiler) replacement(pieces []javaregex.Piece) (string, bool) {
	var spelled strings.Builder
	for _, piece := range pieces {
		switch {
		case piece.Text != "":
			spelled.WriteString(strings.ReplaceAll(piece.Text, `\`, `\\`))
		case piece.Group > maxNativeGroup:
			return "", false
		case piece.Group == 0:
			spelled.WriteString(c.pick(`\0`, `\&`))
		default:
			spelled.WriteString(`\` + strconv.Itoa(piece.Group))
		}
	}
	return spelled.String(), true
}

func split(k *call) value {
	s, t := k.args[0], arrayOf(stringType)
	r := regexCall{gives: t, use: javaregex.All, scalar: "split", scalarExtra: k.args[2]}
	written, constant := k.args[1].constant()
	if limit, ok := k.args[2].wholeConstant(); ok && limit <= 0 && constant {
		switch {
		case written == "":
			return k.either(t, "string_split($1, '')", "CASE WHEN $1 = '' THEN ARRAY[''] ELSE string_to_array($1, NULL) END", s)
		case regexp.QuoteMeta(written) == written:
			return k.splitText(s, k.args[1])
		case !k.parsedRegex(k.args[1]).MatchesEmpty():
			r.duckdb, r.postgres = "regexp_split_to_array($1, $2)", "regexp_split_to_array($1, $2)"
			if k.parsedRegex(k.args[1]).LooksBack() {
				// DuckDB starts afresh after each separator.
				r.duckdb = ""
			}
		}
	}
	return k.regex(s, k.args[1], r)
}
