package plain

import (
	"errors"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// errNoMeaning is the fault of a reading that is not worth explaining.
var errNoMeaning = errors.New("no meaning")

var errUnclearIt = refusal("It is not clear what “it” is. Name the column.")

func refusal(format string, args ...any) error {
	return rules.Errorf(rules.ErrInvalid, format, args...)
}

// scene is what is known while one reading of a sentence is worked out.
type scene struct {
	*vocabulary
	// it is what the words were last about, if that was one thing.
	it *operand
	// supposing is set inside a condition, and excluding under a "not".
	supposing, excluding bool
	// demands counts the things that were demanded, each with a "must" of its own, in the last clause.
	demands int
	// earlier is set once a sentence has demanded something, and goes on.
	earlier bool
	notes   []string
}

func (s *scene) note(text string) {
	if text != "" && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// use returns an operand that is fit to use.
func (s *scene) use(o operand) (operand, error) {
	if o.isIt && s.it == nil {
		return o, errUnclearIt
	} else if o.isIt {
		return *s.it, nil
	}
	s.note(o.note)
	return o, o.fault
}

// claim is something that is true or false of a row. One that is zero asks nothing.
type claim struct {
	// holds is the claim in SQL. It is nil for what only a check can say, such as being unique.
	holds sqlexpr.Expr
	// check and opposite are the built-in checks, if any, that demand the claim and its negation.
	check, opposite rules.Rule
}

func (c claim) isZero() bool { return c.holds == nil && !c.check.IsSet() && !c.opposite.IsSet() }

func (c claim) not() claim { return claim{negation(c.holds), c.opposite, c.check} }

// rule returns the rule that demands the claim.
func (c claim) rule() (rules.Rule, error) {
	switch {
	case c.check.IsSet():
		return c.check, nil
	case c.holds == nil:
		return c.check, refusal("There is no check for the opposite of that.")
	}
	return rules.NewRule("sql_expression", argument("expression", rules.Text(sqlexpr.Format(c.holds)))), nil
}

var inverses = map[sqlexpr.Operator]sqlexpr.Operator{
	sqlexpr.OpEqual: sqlexpr.OpNotEqual, sqlexpr.OpNotEqual: sqlexpr.OpEqual, sqlexpr.OpLess: sqlexpr.OpGreaterEqual,
	sqlexpr.OpGreaterEqual: sqlexpr.OpLess, sqlexpr.OpGreater: sqlexpr.OpLessEqual, sqlexpr.OpLessEqual: sqlexpr.OpGreater,
}

// negation is NOT e, in the form that reads best.
func negation(e sqlexpr.Expr) sqlexpr.Expr {
	switch e := e.(type) {
	case nil:
		return nil
	case *sqlexpr.Is:
		return &sqlexpr.Is{X: e.X, Not: !e.Not, Test: e.Test}
	case *sqlexpr.InList:
		return &sqlexpr.InList{X: e.X, Not: !e.Not, Items: e.Items}
	case *sqlexpr.Unary:
		return e.X
	case *sqlexpr.Binary:
		switch inverse, found := inverses[e.Op]; {
		case found:
			return &sqlexpr.Binary{Op: inverse, Left: e.Left, Right: e.Right}
		case e.Op == sqlexpr.OpAnd:
			return sqlexpr.Or(negation(e.Left), negation(e.Right))
		case e.Op == sqlexpr.OpOr:
			return sqlexpr.And(negation(e.Left), negation(e.Right))
		}
	}
	return sqlexpr.Not(e)
}

// joined makes one claim of several, with sqlexpr.And or sqlexpr.Or.
func joined(claims []claim, join func(...sqlexpr.Expr) sqlexpr.Expr) (claim, error) {
	if len(claims) == 1 {
		return claims[0], nil
	}
	var parts []sqlexpr.Expr
	for _, c := range claims {
		if c.holds == nil {
			return c, errNotACondition
		}
		parts = append(parts, c.holds)
	}
	return claim{holds: join(parts...)}, nil
}

var errNotACondition = refusal("A format, or being unique or optional, cannot be part of an “if” or an “or”. Give it a sentence of its own.")

func argument(name string, value rules.Value) rules.Field {
	return rules.Field{Key: name, Value: value}
}

// checkOn is a built-in check of an operand.
func checkOn(o operand, function string, arguments ...rules.Field) rules.Rule {
	if o.column != "" {
		o.sql = sqlexpr.Column(o.column) // a check converts text by itself, and fails what does not convert
	}
	return rules.NewRule(function, append([]rules.Field{argument("column", rules.Text(sqlexpr.Format(o.sql)))}, arguments...)...)
}

// filtered limits a rule to the rows that also meet a condition, which may be nil.
func filtered(rule rules.Rule, where sqlexpr.Expr) rules.Rule {
	if where == nil {
		return rule
	} else if rule.Filter() == sqlexpr.Format(where) {
		return rule
	} else if earlier, err := sqlexpr.Parse(rule.Filter()); rule.Filter() != "" && err == nil {
		where = sqlexpr.And(where, earlier)
	}
	return rule.WithKey("filter", rules.Text(sqlexpr.Format(where)))
}
