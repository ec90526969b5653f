package plain

import (
	"math/big"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// possession is something that a row has: "a positive total", "no discount".
type possession struct {
	column operand
	// test is zero if the column only has to be given.
	test    test
	lacking bool
	joiner  string
}

// claims says that the column is given and passes the test. Inside a condition or under a "not",
// the test is enough, since a missing value does not meet it.
func (p possession) claims(s *scene, negated bool) ([]claim, error) {
	if p.test.apply == nil {
		return about(saying(given, negated != p.lacking), p.column)(s)
	}
	claims, err := about(saying(p.test, negated != p.lacking), p.column)(s)
	if err != nil || negated || p.lacking || s.supposing || p.test.is(absence|presence) {
		return claims, err
	}
	return append([]claim{isGiven(*s.it)}, claims...), nil
}

// owning is the clause that a row has all of some things, or one of them, or, negated, none.
func owning(things []possession, negated bool) clause {
	return func(s *scene) (claims []claim, err error) {
		hasOr := slices.ContainsFunc(things, func(p possession) bool { return p.joiner == "or" })
		hasAnd := slices.ContainsFunc(things, func(p possession) bool { return p.joiner == "and" })
		if hasAnd && (hasOr || negated) || hasOr && things[0].lacking {
			return nil, errAmbiguous
		}
		for _, thing := range things {
			made, err := thing.claims(s, negated)
			if err == nil && hasOr && !negated {
				made, err = one(joined(made, sqlexpr.And))
			}
			if err != nil {
				return nil, err
			}
			claims = append(claims, made...)
		}
		if hasOr && !negated {
			return one(anyOf(claims))
		}
		return claims, nil
	}
}

// ofAge reads "is at least 18 years old" of a row, by its age or else its date of birth.
func ofAge(chain []link) clause {
	return func(s *scene) ([]claim, error) {
		if slices.ContainsFunc(chain, func(l link) bool { return !l.is(ageing) }) {
			return nil, errNoMeaning
		}
		found := slices.Concat(s.names[exactName]["age"], s.names[respelledName][looseKey([]string{"birth", "date"})])
		if len(found) == 0 {
			return nil, refusal("Say which column holds the age.")
		}
		s.note("It goes by " + found[0].Name + ".")
		return about(chain, s.columnOperand(found[0]))(s)
	}
}

// addRows adds what is said of rows, as in "every shipped order needs a ship date".
func addRows(g *grammar) {
	knownValues.scan(g, scanKnownValue)
	features.say(g, `[a|the|their|any|some|no] [<adjective>] <name> [value|set|filled in|recorded|too|as well]`, func(m match) possession {
		return possession{column: columnNames.of(m), test: adjectives.of(m), lacking: m.has("no")}
	})
	features.say(g, `<bound> <name>`, func(m match) possession {
		if column := columnNames.of(m); column.family == rules.FamilyNumber && !strings.HasSuffix(strings.ToLower(column.column), "id") && bounds.of(m).unit() == "" {
			return possession{column: column, test: bounds.of(m).test()}
		}
		return possession{column: operand{fault: errNoMeaning}}
	})
	features.say(g, `[a|the|their] <name> [of|that be|which be] <quality>`, func(m match) possession {
		if qualities.of(m).is(bareValue) && !m.has("of", "be") && columnNames.of(m).family != rules.FamilyText {
			return possession{column: operand{fault: errNoMeaning}}
		}
		return possession{column: columnNames.of(m), test: qualities.of(m)}
	})
	possessions.say(g, `[both|either] <feature> [(,|[,] (and|or)) <possessions>]`, func(m match) []possession {
		first := features.of(m)
		if m.has("or") {
			first.joiner = "or"
		} else if m.has("and") {
			first.joiner = "and"
		}
		return append([]possession{first}, possessions.of(m)...)
	})

	g.phrases["norow"] = `no <rows> | nobody | no one | nothing | none of the <rows>`
	g.phrases["has"] = `have | carry | include | contain | come with`
	rowsMeant.means(g, `<noun>`, nil)
	rowsMeant.say(g, `<known> <noun> | <noun> [(that|which|who) be] marked [as] <known> | <noun> (that|which|who) (be|have been) <known> | <noun> (in|from) [the] <known>`, knownValues.of)
	rowsMeant.say(g, `<known> (or|and) <known> <noun>`, func(m match) condition {
		return supposition{knownValues.all(m), []string{"or"}}.condition
	})
	rowsMeant.scan(g, scanValueAsNoun)
	rowsMeant.say(g, `<noun> (in|from|with|of) [the|a] <values> <name>`, func(m match) condition {
		return supposed(about(saying(knownOnly(valueLists.of(m)), false), columnNames.of(m)))
	})
	rowsMeant.say(g, `<noun> (except|other than) <rows>`, func(m match) condition { return rowsMeant.of(m).unmet })
	rowsMeant.say(g, `<noun> [who be|that be] (<quality> | [aged] (under|over) <number>)`, func(m match) condition {
		age := qualities.of(m)
		if m.has("under") {
			age = aged(bound{{sqlexpr.OpLess, numbers.of(m)}})
		} else if m.has("over") {
			age = aged(bound{{sqlexpr.OpGreater, numbers.of(m)}})
		}
		if n := numbers.of(m); n.amount != nil && (n.unit != "" || n.amount.Cmp(big.NewRat(100, 1)) >= 0) {
			age = refused(errNoMeaning) // "orders over 500" are not old
		}
		return supposed(ofAge(saying(age, false)))
	})
	rowsMeant.say(g, `<noun> (where|whose|in which|for which) <supposition>`, func(m match) condition { return suppositions.of(m).condition })
	rowsMeant.say(g, `<noun> (with | without | (that|which|who) have) <possessions>`, func(m match) condition {
		return supposed(owning(possessions.of(m), m.has("without")))
	})
	g.phrases["needs"] = `[$must] [$always] $has | need | require | $mustnot $has | ($mustnot be | be $not) (missing|without)`
	needing := func(m match) clause {
		return owning(possessions.of(m), m.has("not", "never") != m.has("missing", "without"))
	}
	clauses.say(g, `([$the] <noun> | it | they) $needs <possessions> | there [$must] be <possessions> | we [always] (need|require|(need|have|want) to know|must know|$must [always] have) <possessions>`, needing)
	clauses.say(g, `([$the] <noun> | it) (be missing | lack) <possessions>`, func(m match) clause {
		return func(s *scene) ([]claim, error) {
			if !s.supposing || len(possessions.of(m)) > 1 {
				return nil, errNoMeaning
			}
			return owning(possessions.of(m), true)(s)
		}
	})
	statements.say(g, `[$the] <rows> $needs <possessions>`, func(m match) statement { return provided(rowsMeant.of(m), needing(m)) })
	statements.say(g, `$norow [$must|$may] [ever] ($has | be missing | be without | lack) <possessions> | [there [$must] be] no <rows> (with|without) <possessions>`, func(m match) statement {
		things, lacks := possessions.of(m), m.has("missing", "without", "lack")
		if lacks && len(things) > 1 {
			return provided(nil, failing(errAmbiguous))
		}
		return provided(rowsMeant.of(m), owning(things, !lacks))
	})
	statements.say(g, `([$the] <rows> | $norow) <predicate>`, func(m match) statement {
		if m.has("no", "nobody", "none", "nothing") {
			return provided(rowsMeant.of(m), ofAge(denied(predicates.of(m))))
		}
		return provided(rowsMeant.of(m), ofAge(predicates.of(m)))
	})
	// A time is often named by what happened then: "orders must be shipped after they are paid".
	g.phrases["happened"] = `(be|get) <name> <quality> | <name> <bound>`
	statements.say(g, `([$the] <rows> ($must|$mustnot|) | $norow [$must|$may]) $happened | [$the] <rows> be $not <name> <quality>`, func(m match) statement {
		when, said := columnNames.of(m), append(qualities.all(m), lists.Map(bounds.all(m), bound.test)...)[0]
		if when.family != rules.FamilyTime || when.note == "" || said.is(presence|absence|requirement|uniqueness) {
			return provided(nil, failing(errNoMeaning))
		}
		return provided(rowsMeant.of(m), about(saying(said, m.has("no", "nobody", "nothing", "none", "not", "never")), when))
	})
	factors.say(g, `(it|they|the <noun>) [be|have been] <name>`, func(m match) operand {
		if when := columnNames.of(m); when.family == rules.FamilyTime && when.note != "" && (m.has("be", "been") || !m.has("the")) {
			return when
		}
		return operand{fault: errNoMeaning}
	})
	statements.say(g, `$norow [$must|$may] be in [the] <values> <name>`, func(m match) statement {
		return provided(rowsMeant.of(m), about(saying(knownOnly(valueLists.of(m)), true), columnNames.of(m)))
	})
	conditions.say(g, `[$the] <noun> <predicate>`, func(m match) condition { return supposed(ofAge(predicates.of(m))) })
	known := func(m match) condition {
		if !m.has("not") {
			return knownValues.of(m)
		}
		return func(s *scene) (claim, error) {
			c, err := knownValues.of(m)(s)
			return c.not(), err
		}
	}
	conditions.say(g, `([$the] <noun> | it | they | this) be [marked [as]] [not] [a] <known> [<noun>]`, known)
	suppositions.say(g, `[not] <known> [and <supposition>]`, func(m match) supposition {
		rest := suppositions.of(m)
		return supposition{append([]condition{known(m)}, rest.parts...), append(slices.Clip(rest.joiners), "and")}
	})
}
