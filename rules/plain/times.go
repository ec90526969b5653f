package plain

import (
	"math/big"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// compareTimes compares a time with a date by its day: "on or before 31 December" includes that evening.
func compareTimes(subject operand, op sqlexpr.Operator, limit operand) claim {
	isDate := subject.kind == rules.TypeDate
	switch {
	case limit.isNow && (isDate || limit.kind != rules.TypeDate):
		c := plainComparison(subject, op, clockFor(subject).sql)
		switch op {
		case sqlexpr.OpLessEqual:
			c.check = checkOn(subject, "is_not_in_future")
		case sqlexpr.OpGreater:
			c.opposite = checkOn(subject, "is_not_in_future")
		}
		return c
	case limit.from.IsZero():
		if !isDate && limit.kind == rules.TypeDate {
			subject = operand{sql: sqlexpr.Call("to_date", subject.sql)}
		} else if isDate && limit.kind != rules.TypeDate {
			limit.sql = sqlexpr.Call("to_date", limit.sql)
		}
		return plainComparison(subject, op, limit.sql)
	case limit.from.Equal(limit.until):
		return plainComparison(subject, op, sqlexpr.Timestamp(limit.from))
	}
	return compareWithPeriod(subject, op, limit.from, limit.until)
}

func compareWithPeriod(subject operand, op sqlexpr.Operator, from, until time.Time) claim {
	started := plainComparison(subject, sqlexpr.OpGreaterEqual, sqlexpr.Date(from))
	unfinished := plainComparison(subject, sqlexpr.OpLess, sqlexpr.Date(until))
	if subject.kind == rules.TypeDate {
		unfinished = plainComparison(subject, sqlexpr.OpLessEqual, sqlexpr.Date(until.AddDate(0, 0, -1)))
	}
	during := claim{holds: sqlexpr.And(started.holds, unfinished.holds)}
	return map[sqlexpr.Operator]claim{
		sqlexpr.OpGreaterEqual: started, sqlexpr.OpLess: started.not(), sqlexpr.OpLessEqual: unfinished, sqlexpr.OpGreater: unfinished.not(),
		sqlexpr.OpEqual: during, sqlexpr.OpNotEqual: during.not(),
	}[op]
}

func isDuration(unit string) bool {
	return unit != "" && strings.Contains(" second minute hour day week month year ", " "+unit+" ")
}

func negative(o operand) operand { return constant(new(big.Rat).Neg(o.amount), o.unit) }

// shifted is a time some whole units later.
func shifted(start operand, by operand, unit string) operand {
	if by.amount == nil || !by.amount.IsInt() || !isDuration(unit) || start.family != rules.FamilyTime || start.isConstant() {
		return operand{fault: errNoMeaning}
	}
	template := "$1 + $2"
	if by.amount.Sign() < 0 {
		template, by = "$1 - $2", negative(by)
	}
	moved := operand{family: rules.FamilyTime, kind: start.kind}
	if unit == "second" || unit == "minute" || unit == "hour" {
		moved.kind = rules.TypeTimestamp
	}
	interval, err := sqlexpr.Parse("INTERVAL " + by.amount.RatString() + " " + strings.ToUpper(unit) + "S")
	if err != nil {
		return operand{fault: errNoMeaning}
	}
	moved.sql = sqlexpr.Build(template, start.sql, interval)
	return moved
}

var mirrored = map[sqlexpr.Operator]sqlexpr.Operator{
	sqlexpr.OpLess: sqlexpr.OpGreater, sqlexpr.OpGreater: sqlexpr.OpLess, sqlexpr.OpLessEqual: sqlexpr.OpGreaterEqual,
	sqlexpr.OpGreaterEqual: sqlexpr.OpLessEqual, sqlexpr.OpEqual: sqlexpr.OpEqual, sqlexpr.OpNotEqual: sqlexpr.OpNotEqual,
}

// offset is the test that a time is so long after, or before, another.
func offset(distance bound, anchor operand, before bool) test {
	return test{sort: distance.test().sort, apply: func(s *scene, subject operand) (claim, error) {
		start, err := s.use(anchor)
		start, subject = s.comparable(start), s.comparable(subject)
		if err != nil {
			return claim{}, err
		} else if anchor.isNow {
			start = clockFor(subject)
		}
		var limits bound
		for _, c := range distance {
			if c.limit.amount == nil {
				return claim{}, errNoMeaning
			} else if before {
				c = comparison{mirrored[c.op], negative(c.limit)}
			}
			limit := start
			if c.limit.amount.Sign() != 0 {
				limit = shifted(start, c.limit, distance.unit())
			}
			limits = append(limits, comparison{c.op, limit})
		}
		return limits.apply(s, subject)
	}}
}

// aged reads "30 days old" of a date, and "18 years old" of a number.
func aged(age bound) test {
	return test{sort: ageing, apply: func(s *scene, subject operand) (claim, error) {
		if s.comparable(subject).family == rules.FamilyTime {
			return offset(age, now, true).apply(s, subject)
		}
		return age.apply(s, subject)
	}}
}

func addTimes(g *grammar) {
	upTo := func(m match) bound { return span([]operand{whole(0), numbers.of(m)}, false) }
	future := compared(sqlexpr.OpGreater, now)
	qualities.means(g, `[set|dated|a date|a time] in the future | a future (date|time|timestamp) | future-dated | post-dated`, future)
	adjectives.means(g, `future`, future)
	actions.means(g, `(lie|fall) in the future | (have|contain|include) [any|a] future (date|timestamp)`, future)
	qualities.means(g, `[set|dated|a date|a time] in the past | a past (date|time|timestamp)`, compared(sqlexpr.OpLess, now))
	qualities.say(g, `<bound> (after|later than|before|earlier than|prior to) <factor>`, func(m match) test {
		return offset(bounds.of(m), factors.of(m), !m.has("after", "later"))
	})
	qualities.say(g, `no later than <number> after <factor>`, func(m match) test {
		return offset(bound{{sqlexpr.OpLessEqual, numbers.of(m)}}, factors.of(m), false)
	})
	qualities.say(g, `within <number> (after|following|before) <factor>`, func(m match) test { return offset(upTo(m), factors.of(m), m.has("before")) })
	actions.say(g, `(fall|come|occur|happen) within <number> (of|after) <factor>`, func(m match) test {
		if m.has("of") {
			return near(numbers.of(m), factors.of(m))
		}
		return offset(upTo(m), factors.of(m), false)
	})
	qualities.say(g, `<bound> (ago | in the past)`, func(m match) test { return offset(bounds.of(m), now, true) })
	qualities.say(g, `<bound> ((in|into) the future | ahead | from (now|today))`, func(m match) test { return offset(bounds.of(m), now, false) })
	qualities.say(g, `<bound> (old | of age) | aged <bound>`, func(m match) test { return aged(bounds.of(m)) })
	qualities.say(g, `[no] (older|younger|newer) than <number> [old]`, func(m match) test {
		op := sqlexpr.OpLess
		if m.has("older") {
			op = sqlexpr.OpGreater
		}
		if m.has("no") {
			op = inverses[op]
		}
		return aged(bound{{op, numbers.of(m)}})
	})
	qualities.say(g, `<number> (or|and) (older|younger)`, func(m match) test {
		if m.has("older") {
			return aged(bound{{sqlexpr.OpGreaterEqual, numbers.of(m)}})
		}
		return aged(bound{{sqlexpr.OpLessEqual, numbers.of(m)}})
	})
	qualities.say(g, `(older|newer|more recent) than <factor>`, func(m match) test {
		if when := asYear(factors.of(m)); when.family != rules.FamilyTime {
			return refused(errNoMeaning)
		} else if m.has("older") {
			return compared(sqlexpr.OpLess, when)
		}
		return compared(sqlexpr.OpGreater, factors.of(m))
	})
	qualities.say(g, `[from] (within|in|from) the (last|past|next|coming) (<number>|hour|day|week|month|year)`, func(m match) test {
		distance := upTo(m)
		if len(numbers.all(m)) == 0 {
			distance[1].limit = constant(big.NewRat(1, 1), m.words[len(m.words)-1])
		}
		return offset(distance, now, !m.has("next", "coming"))
	})
	during := func(m match) test {
		if when := asYear(factors.of(m)); !when.from.IsZero() || when.isNow || when.kind == rules.TypeDate {
			return compared(sqlexpr.OpEqual, when)
		}
		return refused(errNoMeaning)
	}
	qualities.say(g, `(in|during|within|on [the same day as]) <factor>`, during)
	actions.say(g, `(fall|lie) (in|within|on) <factor>`, during)
	actions.say(g, `(precede|predate) <factor>`, func(m match) test { return compared(sqlexpr.OpLess, factors.of(m)) })
	weekend := ofFamily("dates", []rules.Family{rules.FamilyTime}, func(o operand) claim { return claim{holds: sqlexpr.Build("weekday($1) >= 5", o.sql)} })
	for _, part := range []symbol[test]{qualities, actions} {
		part.means(g, `[fall] [on] (a|the) weekend`, weekend)
		part.means(g, `[fall] [on] a weekday`, weekend.not())
	}
}
