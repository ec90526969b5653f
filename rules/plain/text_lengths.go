package plain

import (
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// inUnit gives a bound's numbers a unit that the words around it imply.
func (b bound) inUnit(unit string) bound {
	if b.unit() != "" {
		return b
	}
	return b.recast(unit)
}

// boundOrNumber reads a bare number as exactly that.
func boundOrNumber(m match) bound {
	if len(bounds.all(m)) > 0 {
		return bounds.of(m)
	}
	return bound{{sqlexpr.OpEqual, numbers.of(m)}}
}

func addLengths(g *grammar) {
	g.phrases["count"] = `<bound> | <number>`
	length := func(m match) test { return boundOrNumber(m).inUnit("character").test() }
	qualities.say(g, `$count long`, func(m match) test {
		if boundOrNumber(m).unit() == "" {
			return length(m)
		}
		return boundOrNumber(m).test()
	})
	qualities.say(g, `of length $count`, length)
	either := func(as func(bound) test) func(match) test {
		return func(m match) test {
			counts := numbers.all(m)
			counts[0].unit = counts[1].unit
			if counts[1].unit != "character" && counts[1].unit != "digit" {
				return refused(errNoMeaning)
			}
			return test{apply: func(s *scene, subject operand) (claim, error) {
				return s.eitherOf(subject, lists.Map(counts, func(n operand) link { return link{test: as(bound{{sqlexpr.OpEqual, n}})} }))
			}}
		}
	}
	qualities.say(g, `[either|exactly] <number> or <number> [long|in length]`, either(bound.test))
	actions.say(g, `(have|contain) [either|exactly] <number> or <number>`, either(bound.held))
	actions.say(g, `have [a] length [of] $count`, length)
	actions.say(g, `have a (minimum|maximum|min|max) length of <number>`, func(m match) test { return bound{{extremeOf(m), numbers.of(m)}}.inUnit("character").test() })
	qualities.say(g, `[no] (longer|shorter) than <number> [long]`, func(m match) test {
		op := sqlexpr.OpLess
		if m.has("longer") {
			op = sqlexpr.OpGreater
		}
		if m.has("no") {
			op = inverses[op]
		}
		return test{apply: func(s *scene, subject operand) (claim, error) {
			if subject.family == rules.FamilyText {
				return bound{{op, numbers.of(m)}}.inUnit("character").apply(s, subject)
			}
			return bound{{op, numbers.of(m)}}.apply(s, subject)
		}}
	})
	actions.say(g, `(have|contain) $count`, func(m match) test { return boundOrNumber(m).held() })
}

// held is the test that text has so many characters, or so many digits among whatever else, as a phone number has.
func (b bound) held() test {
	switch b.unit() {
	case "character":
		return b.test()
	case "digit":
		return test{apply: func(s *scene, subject operand) (claim, error) {
			digits := operand{sql: sqlexpr.Build("length(regexp_replace($1, '[^0-9]', ''))", asText(subject)), family: rules.FamilyNumber, unit: "count"}
			return b.recast("count").apply(s, digits)
		}}
	}
	return refused(errNoMeaning)
}

func (b bound) recast(unit string) bound {
	return lists.Map(b, func(c comparison) comparison {
		c.limit.unit = unit
		return c
	})
}
