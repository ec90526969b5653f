package plan

import (
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Aggregate compiles a custom metric over the judged rows, as text. It may read no other table.
func (p Plan) Aggregate(expression string) (string, error) {
	parsed, err := sqlexpr.Parse(expression)
	if err != nil {
		return "", err
	}
	p.Open = func(string) (Table, error) {
		return Table{}, rules.Errorf(rules.ErrInvalid, "a metric cannot read another table")
	}
	compiled, err := p.scope(p.Table.Columns, nil).Compile(parsed)
	if err != nil {
		return "", err
	} else if !compiled.Aggregate || compiled.Window {
		return "", rules.Errorf(rules.ErrInvalid, "a metric is an aggregate, such as avg(amount)")
	}
	return p.text(compiled.SQL, compiled.Type, ForPeople), nil
}

// Aggregates is a statement that gives one row, with what Aggregate compiled.
func (p Plan) Aggregates(compiled []string) Statement {
	return Statement{fmt.Sprintf("SELECT\n  %s\nFROM %s %s", lines(compiled), p.judged().Relation, rowAlias), len(compiled)}
}

// CheckAggregate finds what is wrong with a custom metric on any table.
func CheckAggregate(expression string) error {
	parsed, err := sqlexpr.Parse(expression)
	if err != nil {
		return err
	}
	if len(sqlexpr.Tables(parsed)) > 0 {
		return rules.Errorf(rules.ErrInvalid, "a metric cannot read another table")
	}
	// A NULL fits wherever a column of any type would.
	p := Plan{Dialect: rules.Spark}
	for _, ref := range sqlexpr.Columns(parsed) {
		if _, known := p.Table.Column(ref.Parts[0]); !known {
			p.Table.Columns = append(p.Table.Columns, rules.Column{Name: ref.Parts[0], Type: rules.Type{Kind: rules.TypeVoid}})
		}
	}
	_, err = p.Aggregate(expression)
	if kind := sqlexpr.KindOf(err); kind == sqlexpr.Mismatch || kind == sqlexpr.UnknownColumn {
		return nil // that depends on the table
	}
	return err
}
