package plain

import (
	"slices"

	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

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
			each = append(each, c)
			if err != nil || c.holds == nil {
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
