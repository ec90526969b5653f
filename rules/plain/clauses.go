package plain

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// clause is words with a subject and a verb. It gives claims that must all hold.
type clause func(*scene) ([]claim, error)

// about says a chain of links of each of some subjects.
func about(chain []link, all ...operand) clause {
	return func(s *scene) (claims []claim, err error) {
		if first := chain[0]; first.isBare() && !first.negated {
			return nil, errNoMeaning
		}
		for _, subject := range all {
			if subject, err = s.use(subject); err != nil {
				return nil, err
			}
			made, err := s.claimsOf(subject, chain)
			if err != nil {
				return nil, err
			}
			if claims, s.it = append(claims, made...), &subject; len(all) > 1 {
				s.it = nil
			}
		}
		return claims, nil
	}
}

// saying is a chain of one link.
func saying(t test, negated bool) []link { return []link{{test: t, hasVerb: true, negated: negated}} }

func noneOf(tests []test) []link {
	return lists.Map(tests, func(t test) link { return link{test: t, hasVerb: true, hasModal: true, negated: true, joiner: "and"} })
}

// denied turns "x may be a or b" into what "no x may be a or b" says.
func denied(chain []link) []link {
	chain = slices.Clone(chain)
	if chain[0].negated {
		chain[0].test = refused(errAmbiguous)
	}
	chain[0].negated, chain[0].reaches, chain[0].permits = true, true, false
	return chain
}

// combined makes one claim from what a chain says of each subject.
func combined(chain []link, all []operand, join func([]claim) (claim, error)) clause {
	return func(s *scene) ([]claim, error) {
		var each []claim
		for _, subject := range all {
			claims, err := about(chain, subject)(s)
			if err != nil {
				return nil, err
			}
			c, err := joined(claims, sqlexpr.And)
			if each = append(each, c); err != nil || c.holds == nil {
				return nil, errNotACondition
			}
		}
		s.it = nil
		return one(join(each))
	}
}

func anyOf(claims []claim) (claim, error) { return joined(claims, sqlexpr.Or) }

func counting(op sqlexpr.Operator) func([]claim) (claim, error) {
	return func(claims []claim) (claim, error) {
		terms := lists.Map(claims, func(c claim) sqlexpr.Expr { return sqlexpr.Build("if($1, 1, 0)", c.holds) })
		sum := terms[0]
		for _, term := range terms[1:] {
			sum = sqlexpr.Build("$1 + $2", sum, term)
		}
		return claim{holds: &sqlexpr.Binary{Op: op, Left: sum, Right: sqlexpr.Int(1)}}, nil
	}
}

func failing(fault error) clause { return func(*scene) ([]claim, error) { return nil, fault } }

func addClauses(g *grammar) {
	g.phrases["everywhere"] = `(for|in|on) (every|each|all|any) <noun> | at all times | always | ever | anywhere | too | as well | either`
	clauses.say(g, `<subject> <predicate> [$everywhere]`, func(m match) clause { return about(predicates.of(m), subjects.of(m)) })
	clauses.say(g, `<column> (:|-) <predicate>`, func(m match) clause {
		chain := slices.Clone(predicates.of(m))
		chain[0].hasVerb = true
		return about(chain, columns.of(m))
	})
	clauses.say(g, `$ifgiven [,] <subject> <predicate> | <subject> [,] $ifgiven [,] <predicate> | <subject> <predicate> [,] $ifgiven`, func(m match) clause {
		return func(s *scene) ([]claim, error) {
			claims, err := about(predicates.of(m), subjects.of(m))(s)
			if err != nil {
				return nil, err
			} else if s.supposing {
				return nil, errNoMeaning
			}
			return lists.Map(claims, func(c claim) claim { return ifGiven(c, *s.it) }), nil
		}
	})
	clauses.say(g, `<operand> (<|<=) <column> (<|<=) <operand>`, func(m match) clause {
		ends := operands.all(m)
		return about(saying(bound{{mirrored[sqlexpr.Operator(m.words[0])], ends[0]}, {sqlexpr.Operator(m.words[1]), ends[1]}}.test(), false), columns.of(m))
	})
	clauses.say(g, `keep <subject> <quality> | (i|we) (want|need|expect|require) <subject> to [always] be <quality>`, func(m match) clause {
		return about(saying(qualities.of(m), false), subjects.of(m))
	})
	clauses.say(g, `only <adjective> [value|number] be (allowed|valid|permitted|accepted) (for|in) <column> | only <adjective> <column> be (allowed|valid|permitted|accepted)`, func(m match) clause {
		return about(saying(adjectives.of(m), false), columns.of(m))
	})
	addSeveral(g)
	addProhibitions(g)
	clauses.say(g, `[the] [only] (allowed|valid|permitted|accepted|acceptable|possible|legal|forbidden|disallowed|banned|invalid) [(value|option) (for|of|in)] <column> (be|:) $list |
		only <values> be (allowed|valid|permitted|accepted) (for|in|as) <column> | (restrict|limit) <column> to <values> |
		[we] (only (accept|allow|support|use) | (accept|allow|support) only) <values> (as|for|in) <column>`, func(m match) clause {
		return about(saying(among(valueLists.of(m), true), m.has("forbidden", "disallowed", "banned", "invalid")), columns.of(m))
	})
	clauses.say(g, `[the] (minimum|maximum|min|max|lowest|highest) [allowed] [value (for|of)] <subject> [allowed] (be | $must be | : | =) <operand>`, func(m match) clause {
		return about(saying(compared(extremeOf(m), operands.of(m)), false), subjects.of(m))
	})
	clauses.say(g, `require <columns>`, func(m match) clause { return about(saying(given, false), columnLists.of(m)...) })
	clauses.say(g, `(required|mandatory) (field|column) (:|be) <columns>`, func(m match) clause { return about(saying(given, false), columnLists.of(m)...) })
	clauses.say(g, `($table [$must] (have|contain) | there [$must] be) <bound> <noun>`, func(m match) clause { return rowCount(bounds.of(m)) })
	clauses.means(g, `$table ($mustnot be | be $not) empty`, rowCount(bound{{sqlexpr.OpGreaterEqual, whole(1)}}))
}

// addSeveral adds what is said of several columns at once.
func addSeveral(g *grammar) {
	clauses.say(g, `[both|each of|all of] <column> (,|[,] and) <columns> <predicate> [$everywhere]`, func(m match) clause {
		all, chain := append(columns.all(m), columnLists.of(m)...), predicates.of(m)
		return func(s *scene) ([]claim, error) {
			isEach := m.has("both", "each", "all") || chain[0].distributes
			if !isEach && slices.ContainsFunc(chain, func(l link) bool { return l.is(uniqueness) }) {
				return nil, refusal("Say whether they are “each unique” or “unique together”.")
			}
			return about(chain, all...)(s)
		}
	})
	clauses.say(g, `([either] <alternatives> | (at least one | one or more) of (<alternatives>|<columns>)) <predicate>`, func(m match) clause {
		if predicates.of(m)[0].negated && !m.has("one") {
			return failing(errAmbiguous)
		}
		return combined(predicates.of(m), append(columnPicks.of(m), columnLists.of(m)...), anyOf)
	})
	clauses.say(g, `(exactly|at most) one of (<alternatives>|<columns>) <predicate> | [either] <alternatives> <predicate> [,] but not both`, func(m match) clause {
		chain, op := slices.Clone(predicates.of(m)), sqlexpr.OpEqual
		if m.has("most") {
			op, chain[0].permits = sqlexpr.OpLessEqual, false
		}
		return combined(chain, append(columnPicks.of(m), columnLists.of(m)...), counting(op))
	})
	clauses.say(g, `(neither <alternatives> | none of (<columns>|<alternatives>)) <predicate>`, func(m match) clause {
		return about(denied(predicates.of(m)), append(columnPicks.of(m), columnLists.of(m)...)...)
	})
	clauses.say(g, `<column> and <column> ($mustnot both be | $mustnot be both | be $not both) <quality>`, func(m match) clause {
		return combined(saying(qualities.of(m), false), columns.all(m), func(claims []claim) (claim, error) {
			all, err := joined(claims, sqlexpr.And)
			return all.not(), err
		})
	})
	clauses.say(g, `<column> and <column> ([$must] [always] | $mustnot) (be $same | match | agree | be different | differ)`, func(m match) clause {
		pair := columns.all(m)
		return about(saying(compared(sqlexpr.OpEqual, pair[1]), m.has("not", "never") != m.has("different", "differ")), pair[0])
	})
}

func addProhibitions(g *grammar) {
	g.phrases["none"] = `[there ([$must] be)] no | there ($mustnot be | be $not) [any|a] | [we] (do not|never) (allow|accept|want) [any] | (reject|disallow|forbid) [any] | we $mustnot (have|see) [any]`
	clauses.say(g, `(no | none of the) <name> [value] <predicate>`, func(m match) clause { return about(denied(predicates.of(m)), columnNames.of(m)) })
	clauses.say(g, `$none <adjective> [or <adjective>] [[value|entry|date|number] (in|for)] (<column>|<alternatives>) [allowed] |
		<adjective> [or <adjective>] [[value|entry|date|number] (in|for)] <column> $forbidden | <adjective> [value] $forbidden (in|for) <column> |
		no <adjective> [value] (be|be allowed|allowed) (in|for) <column> | <column> : no <adjective> [value] [allowed]`, func(m match) clause {
		return about(noneOf(adjectives.all(m)), append(columns.all(m), columnPicks.of(m)...)...)
	})
	clauses.say(g, `$none <column> <bound> [or <bound>] [allowed] | <column> [that be] <bound> [or <bound>] $forbidden`, func(m match) clause {
		return about(noneOf(lists.Map(bounds.all(m), bound.test)), columns.of(m))
	})
	clauses.say(g, `(it be $not (acceptable|allowed|permitted|ok|valid) for | [we] (do not|never) (allow|want|permit)) <subject> to (be <quality>|<action>) |
		[we] (do not|never) (let <subject> (be <quality>|<action>) | leave <subject> <adjective>) | under no circumstance ($must|$may) <subject> (be <quality>|<action>) |
		[we] (do not|never) (allow|accept|want) <subject> (of|that be) <quality>`, func(m match) clause {
		return about(saying(slices.Concat(qualities.all(m), actions.all(m), adjectives.all(m))[0], true), subjects.of(m))
	})
	clauses.say(g, `$none <column> in the future`, func(m match) clause { return about(saying(compared(sqlexpr.OpGreater, now), true), columns.of(m)) })
	clauses.say(g, `<values> be $not (allowed|permitted|accepted|[a] valid) [value] [for|in|as] <column>`, func(m match) clause {
		return about(saying(among(valueLists.of(m), false), true), columns.of(m))
	})
}

func rowCount(b bound) clause {
	return func(*scene) (claims []claim, err error) {
		for _, c := range b {
			if c.limit.amount == nil || !c.limit.amount.IsInt() || c.limit.unit != "" || c.op == sqlexpr.OpNotEqual {
				return nil, errNoMeaning
			}
			limit, function := c.limit.amount.Num().Int64(), "is_aggr_equal"
			switch c.op {
			case sqlexpr.OpGreater:
				limit, function = limit+1, "is_aggr_not_less_than"
			case sqlexpr.OpGreaterEqual:
				function = "is_aggr_not_less_than"
			case sqlexpr.OpLess:
				limit, function = limit-1, "is_aggr_not_greater_than"
			case sqlexpr.OpLessEqual:
				function = "is_aggr_not_greater_than"
			}
			claims = append(claims, claim{check: rules.NewRule(function, argument("column", rules.Text("*")), argument("aggr_type", rules.Text("count")), argument("limit", rules.Int(limit)))})
		}
		return claims, nil
	}
}
