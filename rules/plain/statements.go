package plain

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// statement is words that make rules by themselves.
type statement func(*scene) ([]rules.Rule, error)

// condition picks rows. A nil one picks all.
type condition func(*scene) (claim, error)

// supposition is conditions, and the one word, if any, that joins them.
type supposition struct {
	parts   []condition
	joiners []string
}

// supposed reads a clause as a condition.
func supposed(c clause) condition {
	return func(s *scene) (claim, error) {
		was := s.supposing
		s.supposing = true
		defer func() { s.supposing = was }()
		claims, err := c(s)
		if err != nil {
			return claim{}, err
		}
		return joined(claims, sqlexpr.And)
	}
}

func (p supposition) condition(s *scene) (claim, error) {
	var claims []claim
	for _, part := range p.parts {
		c, err := part(s)
		if err != nil {
			return c, err
		}
		claims = append(claims, c)
	}
	if len(claims) > 1 {
		s.it = nil
	}
	switch hasOr := slices.Contains(p.joiners, "or"); {
	case hasOr && slices.Contains(p.joiners, "and"):
		return claim{}, errAmbiguous
	case hasOr:
		return anyOf(claims)
	}
	return joined(claims, sqlexpr.And)
}

// surely is a condition that is false, and not open, where a value is missing.
func surely(holds sqlexpr.Expr) sqlexpr.Expr {
	if equal, ok := holds.(*sqlexpr.Binary); ok && equal.Op == sqlexpr.OpEqual {
		if _, isConstant := equal.Right.(*sqlexpr.Literal); isConstant {
			return sqlexpr.Build("$1 <=> $2", equal.Left, equal.Right)
		}
	}
	return sqlexpr.Build("$1 IS TRUE", holds)
}

// unmet also picks the rows for which a missing value leaves the condition open.
func (c condition) unmet(s *scene) (claim, error) {
	if c == nil {
		return claim{}, errNoMeaning
	}
	met, err := c(s)
	if err != nil || met.holds == nil {
		return claim{}, errNoMeaning
	}
	return claim{holds: negation(surely(met.holds))}, nil
}

// provided is the statement that the clauses hold for the rows that a condition picks.
func provided(where condition, all ...clause) statement {
	return func(s *scene) (made []rules.Rule, err error) {
		var picked claim
		if where != nil {
			if picked, err = where(s); err != nil {
				return nil, err
			} else if picked.holds == nil {
				return nil, errNotACondition
			}
			defer func() { s.it = nil }()
		}
		for _, c := range all {
			claims, err := c(s)
			if err != nil {
				return nil, err
			}
			for _, claim := range slices.DeleteFunc(claims, claim.isZero) {
				rule, err := claim.rule()
				if err != nil {
					return nil, err
				}
				made = append(made, filtered(rule, picked.holds))
			}
		}
		return made, nil
	}
}

// eitherClause is "a must be so, or b must be so", each about a column of its own.
func eitherClause(pair []clause) clause {
	return func(s *scene) ([]claim, error) {
		var sides []claim
		var about []string
		for _, c := range pair {
			claims, err := c(s)
			if err != nil {
				return nil, err
			}
			side, err := joined(claims, sqlexpr.And)
			if err != nil || s.it == nil || slices.Contains(about, s.it.String()) || len(claims) > 1 {
				return nil, errNoMeaning
			}
			sides, about = append(sides, side), append(about, s.it.String())
		}
		s.it = nil
		return one(anyOf(sides))
	}
}

func inTurn(all ...statement) statement {
	return func(s *scene) (made []rules.Rule, err error) {
		for _, one := range all {
			more, err := one(s)
			if err != nil {
				return nil, err
			}
			made = append(made, more...)
		}
		return made, nil
	}
}

func warning(st statement) statement {
	return func(s *scene) ([]rules.Rule, error) {
		made, err := st(s)
		return lists.Map(made, func(r rules.Rule) rules.Rule {
			return r.WithKey("criticality", rules.Text(string(rules.CriticalityWarn)))
		}), err
	}
}

// followed is a clause and then its condition. The clause is read first, so that "it" can be its subject.
func followed(c clause, where condition) statement {
	return func(s *scene) ([]rules.Rule, error) {
		s.demands = 0
		claims, err := c(s)
		if err != nil {
			return nil, err
		} else if s.demands > 1 || s.earlier {
			return nil, refusal("It is not clear which part the condition belongs to. Put the “if” first.")
		} else if slices.ContainsFunc(claims, claim.isZero) {
			return nil, errOnlyAllows
		}
		return provided(where, func(*scene) ([]claim, error) { return claims, nil })(s)
	}
}
