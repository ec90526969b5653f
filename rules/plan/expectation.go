package plan

import (
	"errors"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/sqlexpr"
)

// Expectation returns a check as a condition in Spark SQL on one row of a table. It is true for the
// rows that pass or are not judged, and is never NULL, so it does not matter what a pipeline makes of
// NULL. The error says why a check cannot be one.
func Expectation(table rules.Table, c check.Check) (string, error) {
	if problems := c.Validate(); len(problems) > 0 {
		return "", errors.New(problems[0].Message)
	}
	elsewhere := errors.New("it looks at other rows or tables, and an expectation sees one row")
	if len(check.Tables(c.Rule)) > 0 || c.Rule.Function() == "sql_query" {
		return "", elsewhere
	}
	p := Plan{Dialect: rules.Spark, Table: Table{table, "rows"}, bare: true}
	b := &builder{Plan: p, table: p.Table, step: &Step{Check: c}}
	test, problems := c.Test(b)
	if len(problems) > 0 {
		return "", errors.New(problems[0].Message)
	}
	fails := test.Fails
	if test.Scope != nil {
		fails = sqlexpr.Build("CASE WHEN $1 THEN $2 END", test.Scope, fails) // a row outside it must not raise an error
	}
	switch compiled := b.compiled(table.Columns, fails); {
	case test.OfSchema:
		return "", errors.New("it is about the table's columns, and not about a row")
	case b.step.TableWide || b.measures || compiled.Subquery || compiled.Window:
		return "", elsewhere
	case b.err != nil:
		return "", b.err
	}
	// From the tree, since compiling would fix the clock at this moment.
	return strings.TrimSpace(sqlexpr.Format(unless(fails))), nil
}

// unless is true where a condition is false or NULL.
func unless(condition sqlexpr.Expr) sqlexpr.Expr {
	if test, neverNull := condition.(*sqlexpr.Is); neverNull {
		return &sqlexpr.Is{X: test.X, Not: !test.Not, Test: test.Test}
	}
	if negation, ok := condition.(*sqlexpr.Unary); ok && negation.Op == sqlexpr.OpNot {
		if _, neverNull := negation.X.(*sqlexpr.Is); neverNull {
			return negation.X
		}
		return sqlexpr.Build("$1 IS NOT FALSE", negation.X)
	}
	return sqlexpr.Build("$1 IS NOT TRUE", condition)
}
