package plain

import (
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// measured is the clause that a count or an average of the whole table lies within a bound.
func measured(aggregate string, of operand, b bound) clause {
	return func(s *scene) (claims []claim, err error) {
		if of, err = s.use(of); err != nil {
			return nil, err
		} else if aggregate != "count" && of.family != rules.FamilyNumber {
			return nil, refusal("%s does not hold numbers.", of)
		}
		for _, c := range b {
			if c.limit.amount == nil || c.limit.unit != "" && c.limit.unit != "money" {
				return nil, errNoMeaning
			}
			check := func(function string) claim {
				return claim{check: checkOn(of, function, argument("aggr_type", rules.Text(aggregate)), argument("limit", limitValue(c.limit.sql)))}
			}
			for _, function := range measureChecks[c.op] {
				claims = append(claims, check(function))
			}
		}
		return claims, nil
	}
}

var measureChecks = map[sqlexpr.Operator][]string{
	sqlexpr.OpGreaterEqual: {"is_aggr_not_less_than"}, sqlexpr.OpGreater: {"is_aggr_not_less_than", "is_aggr_not_equal"},
	sqlexpr.OpLessEqual: {"is_aggr_not_greater_than"}, sqlexpr.OpLess: {"is_aggr_not_greater_than", "is_aggr_not_equal"},
	sqlexpr.OpEqual: {"is_aggr_equal"}, sqlexpr.OpNotEqual: {"is_aggr_not_equal"},
}

func addMeasures(g *grammar) {
	rows := operand{sql: &sqlexpr.Star{}}
	clauses.say(g, `($table [$must] (have|contain) | there [$must] be) <bound> <noun>`, func(m match) clause { return measured("count", rows, bounds.of(m)) })
	clauses.means(g, `$table ($mustnot be | be $not) empty`, measured("count", rows, bound{{sqlexpr.OpGreaterEqual, whole(1)}}))
	clauses.say(g, `[the] (average|mean) [of] <column> [$must] (be|stay) <bound>`, func(m match) clause { return measured("avg", columns.of(m), bounds.of(m)) })
	statements.say(g, `((no more than | at most | up to) <number> of <column> $may be | at least <number> of <column> [$must] be) <quality>`, func(m match) statement {
		return func(s *scene) ([]rules.Rule, error) {
			part, least := numbers.of(m), m.has("least")
			share, _ := part.amount.Float64()
			if least {
				share, _ = whole(100).amount.Sub(whole(100).amount, part.amount).Float64()
			}
			// A tolerance is a share of all rows, which is only the share of the values when it is about missing ones.
			made, err := provided(nil, about(saying(qualities.of(m), !least), columns.of(m)))(s)
			if err != nil || part.unit != "%" || share < 0 || share > 100 || len(made) != 1 || !qualities.of(m).is(absence|presence) {
				return nil, errNoMeaning
			}
			s.note("A DQX pipeline ignores the tolerance.")
			return []rules.Rule{made[0].WithMetadata(rules.MetaTolerancePercent, rules.Text(strconv.FormatFloat(share, 'f', -1, 64)))}, nil
		}
	})
}
