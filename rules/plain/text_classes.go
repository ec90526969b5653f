package plain

import (
	"regexp"
	"strings"

	"dqstudio/rules/sqlexpr"
)

// addClasses adds what text is made of. A class is the inside of a regular expression's brackets.
func addClasses(g *grammar) {
	for class, pattern := range map[string]string{
		`0-9`: `digit | number | numeral | numeric character`, `\p{L}`: `letter | alphabetic character`, `\s`: `space | whitespace [character]`,
		`A-Z`: `(uppercase|upper case|capital) letter`, `a-z`: `(lowercase|lower case|small) letter`, `A-Za-z0-9`: `alphanumeric character`,
		`\-`: `hyphen | dash | dashes`, `_`: `underscore`, `.`: `dot | period | full stop`, `,`: `comma`, `'`: `apostrophe`, `@`: `at (sign|symbol)`,
	} {
		classes.means(g, pattern, class)
	}
	classSets.say(g, `<class> [(,|[,] (and|or|and/or)) <classes>]`, func(m match) string { return classes.of(m) + classSets.of(m) })
	only := func(m match) test { return matching(`^[` + classSets.of(m) + `]*$`) }
	actions.say(g, `(contain|have|use|include|hold|allow) (only <classes> | <classes> only | nothing but <classes>) | only (contain|have|use|include) <classes> | consist [only|solely|entirely] of [only] <classes>`, only)
	qualities.say(g, `(only|all|just) <classes> | <classes> only | (made [up]|composed) [only|entirely] of [only] <classes>`, only)
	qualities.means(g, `alphanumeric [only] | alpha numeric`, matching(`^[A-Za-z0-9]*$`))
	qualities.means(g, `alphabetic [only]`, matching(`^\p{L}*$`))
	some := func(m match) test { return matching(`[` + classSets.of(m) + `]`) }
	actions.say(g, `(contain|have|include) [any|a|at least one] <class> [[,] or <classes>] [in (it|them)]`, func(m match) test {
		return test{apply: func(s *scene, subject operand) (claim, error) {
			if m.has("one") && classes.of(m) == "0-9" {
				return claim{}, errNoMeaning // digits are counted
			} else if !s.excluding && !s.supposing && !m.has("a", "one") {
				return claim{}, refusal("Say “contains only …” or “contains a …”.")
			}
			return matching(`[`+classes.of(m)+classSets.of(m)+`]`).apply(s, subject)
		}}
	})
	actions.say(g, `(contain|have|include) no <classes> [in (it|them)]`, func(m match) test { return some(m).not() })
	qualities.say(g, `(with no|without|free of) <classes>`, func(m match) test { return some(m).not() })
	actions.say(g, `(start|begin) with [a] <class>`, func(m match) test { return matching(`^[` + classes.of(m) + `]`) })
	actions.say(g, `end (with|in) [a] <class>`, func(m match) test { return matching(`[` + classes.of(m) + `]$`) })
	padded := matching(`^\s|\s$`)
	g.phrases["padding"] = `(leading (or|and) trailing | leading/trailing | surrounding) (space|whitespace|blank)`
	actions.means(g, `(have|contain) [any] $padding | (start|begin) or end with [a] (space|whitespace)`, padded)
	actions.means(g, `(have|contain) no $padding`, padded.not())
	qualities.means(g, `trimmed`, padded.not())
	addLayouts(g)
}

// addLayouts adds values that are spelled out piece by piece: "ORD- followed by 6 digits".
func addLayouts(g *grammar) {
	const noLayout = "\x00"
	pieces.say(g, `[exactly] <number> <class>`, func(m match) string {
		count, err := bound{{sqlexpr.OpEqual, numbers.of(m)}}.repetition()
		if err != nil || numbers.of(m).unit != "" {
			return noLayout
		}
		return `[` + classes.of(m) + `]` + count
	})
	pieces.say(g, `a <class>`, func(m match) string { return `[` + classes.of(m) + `]` })
	g.phrases["then"] = `[,] (followed by | [and] then)`
	layouts.say(g, `(<piece> | <literal> | digit) [($then|,) <layout>]`, func(m match) string {
		if m.has("digit") {
			return `[0-9]+` + layouts.of(m)
		}
		return pieces.of(m) + regexp.QuoteMeta(literals.of(m)) + layouts.of(m)
	})
	laidOut := func(m match) test {
		regex := strings.Join(pieces.all(m), "") + regexp.QuoteMeta(literals.of(m)) + layouts.of(m)
		if strings.Contains(regex, noLayout) {
			return refused(errNoMeaning)
		}
		return matching(`^` + strings.NewReplacer(`[0-9]`, `\d`, `[\-]`, `-`).Replace(regex) + `$`)
	}
	qualities.say(g, `(<piece>|[the (letter|prefix)] <literal>) $then <layout> | <piece> , <piece> ($then | [,] and) <layout>`, laidOut)
	qualities.say(g, `[a | (made [up]|composed) of [exactly]] <piece> [long|code|number|string]`, func(m match) test {
		if !strings.HasSuffix(pieces.of(m), "}") {
			return refused(errNoMeaning) // "a number" is not one digit
		}
		return laidOut(m)
	})
	actions.say(g, `(start|begin) with [the (letter|prefix)] <literal> $then <layout> | consist of [exactly] <piece> [$then <layout>] | have <piece> $then <layout>`, laidOut)
	actions.say(g, `have exactly <piece>`, func(m match) test {
		if strings.HasPrefix(pieces.of(m), `[\p{L}]`) { // digits are counted among whatever else
			return laidOut(m)
		}
		return refused(errNoMeaning)
	})
	actions.say(g, `((start|begin) with | end (with|in)) <piece>`, func(m match) test {
		switch piece := pieces.of(m); {
		case !strings.HasSuffix(piece, "}"):
			return refused(errNoMeaning)
		case m.has("end"):
			return matching(piece + `$`)
		default:
			return matching(`^` + piece)
		}
	})
}
