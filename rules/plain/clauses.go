package plain

import (
	"slices"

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
			claims, s.it = append(claims, made...), &subject
			if len(all) > 1 {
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
			return lists.Map(claims, func(c claim) claim { return whereGiven(c, *s.it) }), nil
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
}
