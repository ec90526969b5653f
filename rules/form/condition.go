package form

import (
	"strings"

	"dqstudio/rules/sqlexpr"
)

// Condition is a true-or-false test, held either as the builder's clauses or as Spark SQL.
type Condition struct {
	AsSQL bool   `json:",omitempty"`
	SQL   string `json:",omitempty"`
	// Then must hold wherever If does. With no If, it must hold everywhere.
	If   []Clause `json:",omitempty"`
	Then []Clause `json:",omitempty"`
}

// conditionOf opens SQL in the builder if the builder can say exactly that. Only a check's own
// condition, not a filter, may have an If.
func conditionOf(sql string, columns Columns, withIf bool) Condition {
	if strings.TrimSpace(sql) == "" {
		return Condition{}
	}
	asSQL := Condition{AsSQL: true, SQL: sql}
	parsed, err := sqlexpr.Parse(sql)
	if err != nil {
		return asSQL
	}
	alternatives := sqlexpr.Terms(parsed, sqlexpr.OpOr)
	if not, ok := alternatives[0].(*sqlexpr.Unary); ok && not.Op == sqlexpr.OpNot && withIf && len(alternatives) > 1 {
		premise, premiseFits := clausesOf(sqlexpr.Terms(not.X, sqlexpr.OpOr), columns)
		if then, fits := clausesOf(alternatives[1:], columns); fits && premiseFits {
			return Condition{If: premise, Then: then}
		}
	}
	if then, fits := clausesOf(alternatives, columns); fits {
		return Condition{Then: then}
	}
	return asSQL
}

func clausesOf(alternatives []sqlexpr.Expr, columns Columns) (clauses []Clause, fits bool) {
	for i, alternative := range alternatives {
		for j, term := range sqlexpr.Terms(alternative, sqlexpr.OpAnd) {
			clause, ok := clauseOf(term, columns)
			if !ok {
				return nil, false
			}
			clause.Or = i > 0 && j == 0
			clauses = append(clauses, clause)
		}
	}
	return clauses, true
}

// sql returns the condition as Spark SQL, or "" if nothing is filled in.
func (c Condition) sql(columns Columns) (string, error) {
	if c.AsSQL {
		return strings.TrimSpace(c.SQL), nil
	}
	premise, err := joinClauses(c.If, columns)
	if err != nil {
		return "", err
	}
	then, err := joinClauses(c.Then, columns)
	switch {
	case err != nil:
		return "", err
	case len(then) == 0 && len(premise) > 0:
		return "", errUnfinished
	case len(then) == 0:
		return "", nil
	case len(premise) > 0:
		then = append([]sqlexpr.Expr{sqlexpr.Not(sqlexpr.Or(premise...))}, then...)
	}
	return sqlexpr.Format(sqlexpr.Or(then...)), nil
}

// joinClauses returns the alternatives that "or" separates. A row that is still blank is skipped.
func joinClauses(clauses []Clause, columns Columns) (alternatives []sqlexpr.Expr, err error) {
	apart := true
	for _, clause := range clauses {
		apart = apart || clause.Or
		if clause.Column == "" && clause.Value == "" {
			continue
		}
		e, err := clause.expr(columns)
		if err != nil {
			return nil, err
		}
		if last := len(alternatives) - 1; apart {
			alternatives, apart = append(alternatives, e), false
		} else {
			alternatives[last] = sqlexpr.And(alternatives[last], e)
		}
	}
	return alternatives, nil
}
