package plain

import (
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func addComparisons(g *grammar) {
	g.phrases["more"] = `greater | more | higher | larger | bigger | later`
	g.phrases["less"] = `less | fewer | lower | smaller | earlier | sooner`
	g.phrases["above"] = `$more (than|then) | above | over | after [of] | beyond | superior to | in excess of`
	g.phrases["below"] = `$less (than|then) | below | under | beneath | inferior to | before [of] | prior to`
	g.phrases["equalor"] = `(equal [to] | on | at | the same [day|date] [as]) or`
	g.phrases["orequal"] = `or (equal [to] | on | at | the same as | [on] the same (day|date) as)`
	for op, pattern := range map[sqlexpr.Operator]string{
		sqlexpr.OpGreater: `[strictly] $above | >`,
		sqlexpr.OpLess:    `[strictly] $below | <`,
		sqlexpr.OpGreaterEqual: `at [the] least | >= | $equalor $above | ($above|$more) $orequal | $more or equal than | no $less than | [a] (minimum|min|min.) [of] | since |
			at least as (high|large|big|great|much|late) as | on the same day [as] or after`,
		sqlexpr.OpLessEqual: `at [the] most | <= | $equalor $below | ($below|$less) $orequal | $less or equal than | no $more than | [a] (maximum|max|max.) [of] |
			up to [and including] | capped at | limited to`,
		sqlexpr.OpEqual:    `[exactly] equal [to] | exactly | = | [exactly] the same [value] as | identical to`,
		sqlexpr.OpNotEqual: `!= | different (from|to|than) | other than | distinct from`,
	} {
		comparators.means(g, pattern, op)
	}
	addBounds(g)
	qualities.say(g, `<bound> [in length]`, func(m match) test { return bounds.of(m).test() })
	qualities.say(g, `(a number | a value | a date | a time | a decimal | a amount | a percentage | a score) [,] <bound>`, func(m match) test { return bounds.of(m).test() })
	qualities.say(g, `a (whole number|integer) [,] <bound>`, func(m match) test { return both(wholeNumber, bounds.of(m).test()) })
	qualities.say(g, `<operand>`, func(m match) test {
		if o := operands.of(m); o.fault == nil && (o.column != "" || o.amount != nil && o.unit == "" && asYear(o).from.IsZero()) {
			return refused(errNoMeaning) // a number is a list of one value, and a column needs "equal to"
		}
		return test{compared(sqlexpr.OpEqual, operands.of(m)).apply, bareValue}
	})
	qualities.say(g, `outside [of] [the range [of]] <operand> (to|and|-) <operand>`, func(m match) test { return span(operands.all(m), false).test().not() })
	qualities.say(g, `within <number> of <operand>`, func(m match) test { return near(numbers.of(m), operands.of(m)) })
	actions.say(g, `(exceed|surpass|go past) <operand> [in length|long]`, func(m match) test { return compared(sqlexpr.OpGreater, operands.of(m)) })
	actions.say(g, `(equal [to]|match|agree with|add up to|sum to) <operand>`, func(m match) test { return compared(sqlexpr.OpEqual, operands.of(m)) })
	actions.say(g, `differ from <operand>`, func(m match) test { return compared(sqlexpr.OpNotEqual, operands.of(m)) })
	actions.say(g, `(go|fall|drop|dip|lie|stay|remain|range|run|come|occur|happen|rise|sit|vary|get|climb|take place|land|end up) <bound>`, func(m match) test { return bounds.of(m).test() })
	actions.say(g, `have a (minimum|maximum) [value] of <operand>`, func(m match) test { return compared(extremeOf(m), operands.of(m)) })
	actions.say(g, `(have|hold|contain|take) [only] [a] (value|number) <bound>`, func(m match) test { return bounds.of(m).test() })
	actions.say(g, `(start|begin) (at|from) <number>`, func(m match) test { return compared(sqlexpr.OpGreaterEqual, numbers.of(m)) })
	actions.say(g, `go back no (further|farther) than <operand>`, func(m match) test { return compared(sqlexpr.OpGreaterEqual, operands.of(m)) })
	actions.say(g, `reach <operand>`, func(m match) test { return compared(sqlexpr.OpGreaterEqual, operands.of(m)) })
	actions.say(g, `(top|max) out at <number>`, func(m match) test { return compared(sqlexpr.OpLessEqual, numbers.of(m)) })
	qualities.say(g, `kept <bound>`, func(m match) test { return bounds.of(m).test() })
	actions.say(g, `(go|turn|become|stay|remain) <adjective>`, adjectives.of)
	addSigns(g)
}

func extremeOf(m match) sqlexpr.Operator {
	if m.has("minimum", "min", "lowest", "smallest", "earliest") {
		return sqlexpr.OpGreaterEqual
	}
	return sqlexpr.OpLessEqual
}

func span(ends []operand, open bool) bound {
	if open {
		return bound{{sqlexpr.OpGreater, ends[0]}, {sqlexpr.OpLess, ends[1]}}
	}
	return bound{{sqlexpr.OpGreaterEqual, ends[0]}, {sqlexpr.OpLessEqual, ends[1]}}
}

func addBounds(g *grammar) {
	g.phrases["ends"] = `[,] [OPEN] [both] (inclusive|inclusively|included|exclusive) [CLOSE]`
	bounds.say(g, `[any|sometime|some time|somewhere|anything] <comparator> <operand> [[,] [OPEN] inclusive [CLOSE]]`, func(m match) bound {
		if op := comparators.of(m); m.has("inclusive") && op != sqlexpr.OpLessEqual && op != sqlexpr.OpGreaterEqual {
			return bound{{op, operand{fault: errNoMeaning}}}
		}
		return bound{{comparators.of(m), operands.of(m)}}
	})
	bounds.say(g, `([strictly] [somewhere|anywhere] [in] between <operand> (and|to) <operand> | [[anything|anywhere|somewhere] from | [somewhere|anywhere] in the range [of|from] | ranging from | (in|within) [the|a] range [of|from] | on a scale (of|from) | within] <factor> (to|through|-) <factor> |
		within <operand> and <operand>) [$ends]`, func(m match) bound {
		return span(append(operands.all(m), factors.all(m)...), m.has("strictly", "exclusive"))
	})
	bounds.say(g, `<factor> ((or|and) ($more|above|over|after|up|longer) | + | at [the] least | [at] minimum | min) | from <factor> (on|onward) | the same [day|date] as <factor> or $more`, func(m match) bound {
		return bound{{sqlexpr.OpGreaterEqual, factors.of(m)}}
	})
	bounds.say(g, `<factor> ((or|and) ($less|below|under|before|shorter) | at most | maximum | max)`, func(m match) bound { return bound{{sqlexpr.OpLessEqual, factors.of(m)}} })
	// The unit of the second number is also the first's.
	bounds.say(g, `<comparator> <number> $and <comparator> <number>`, func(m match) bound {
		ops, limits := comparators.all(m), numbers.all(m)
		if limits[0].unit != "" || limits[1].unit != "character" {
			limits[0].fault = errNoMeaning
		}
		return bound{{ops[0], limits[0]}, {ops[1], limits[1]}}
	})
	bounds.say(g, `<number> or (more|fewer|less) (character|digit)`, func(m match) bound {
		limit := constant(numbers.of(m).amount, m.words[2])
		if m.has("more") {
			return bound{{sqlexpr.OpGreaterEqual, limit}}
		}
		return bound{{sqlexpr.OpLessEqual, limit}}
	})
}

// both is two tests said as one.
func both(first, second test) test {
	return test{sort: second.sort, apply: func(s *scene, subject operand) (claim, error) {
		a, err := first.apply(s, subject)
		if err != nil {
			return a, err
		}
		b, err := second.apply(s, subject)
		if err != nil || a.isZero() {
			return b, err
		}
		return joined([]claim{a, b}, sqlexpr.And)
	}}
}

var wholeNumber = test{apply: func(s *scene, subject operand) (claim, error) {
	if subject.family == rules.FamilyText {
		return matching(`^-?\d+$`).apply(s, subject)
	}
	return ofNumbers(func(o operand) claim { return claim{holds: sqlexpr.Build("$1 % 1 = 0", o.sql)} }).apply(s, subject)
}}

func near(distance, other operand) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		other, err := s.use(other)
		switch {
		case err != nil:
			return claim{}, err
		case subject.family == rules.FamilyTime:
			return offset(span([]operand{negative(distance), distance}, false), other, false).apply(s, subject)
		case distance.unit != "":
			return claim{}, errNoMeaning
		}
		apart := arithmetic("abs($1 - $2)", subject, other)
		if apart.kind == rules.TypeDouble {
			apart = arithmetic("round($1, 9)", apart)
		}
		if apart.fault != nil {
			return claim{}, apart.fault
		}
		return compare(apart, sqlexpr.OpLessEqual, distance)
	}}
}

func addSigns(g *grammar) {
	for pattern, op := range map[string]sqlexpr.Operator{
		`[strictly] positive`: sqlexpr.OpGreater, `negative`: sqlexpr.OpLess, `non negative | nonnegative`: sqlexpr.OpGreaterEqual,
		`non positive`: sqlexpr.OpLessEqual, `non zero | nonzero`: sqlexpr.OpNotEqual,
	} {
		signed := test{compared(op, whole(0)).apply, sign}
		adjectives.means(g, pattern, signed)
		qualities.means(g, `[a] (`+pattern+`) (number|value|amount)`, signed)
		qualities.means(g, `[a] (`+pattern+`) (whole number|integer)`, both(wholeNumber, signed))
	}
	qualities.means(g, `[a] (whole number|integer)`, wholeNumber)
	remainder := func(template string, by operand) test {
		return ofNumbers(func(o operand) claim { return claim{holds: sqlexpr.Build(template, o.sql, by.sql)} })
	}
	qualities.means(g, `even | a even number`, remainder("$1 % $2 = 0", whole(2)))
	qualities.means(g, `odd | a odd number`, remainder("abs($1 % $2) = 1", whole(2)))
	qualities.say(g, `(a multiple of | divisible by) <number>`, func(m match) test {
		if by := numbers.of(m); by.unit == "" && by.amount.IsInt() && by.amount.Sign() > 0 {
			return remainder("$1 % $2 = 0", by)
		}
		return refused(errNoMeaning)
	})
	actions.say(g, `have <comparator> <number> (decimal place | decimal)`, func(m match) test {
		rounded := remainder("round($1, $2) = $1", numbers.of(m))
		switch comparators.of(m) {
		case sqlexpr.OpLessEqual:
			return rounded
		case sqlexpr.OpGreater:
			return rounded.not()
		}
		return refused(errNoMeaning)
	})
}
