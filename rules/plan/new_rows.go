package plan

import (
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// CanMark reports whether a column's values can tell which rows are new.
func CanMark(column rules.Column) bool {
	family := column.Type.Family()
	return family == rules.FamilyTime || family == rules.FamilyNumber || family == rules.FamilyText
}

// Marks is a statement that gives one row about a column: its highest value as text, how many rows are
// at that and below it, and how many are at the last mark, below it and above it.
func (p Plan) Marks(column rules.Column, last rules.Mark) (Statement, error) {
	b := &builder{Plan: p, table: p.Table}
	value, mark := sqlexpr.Column(column.Name), markOf(column, last)
	plausible := sqlexpr.Build("$1 IS NOT NULL", value)
	if column.Type.Family() == rules.FamilyTime {
		// One mistyped year must not hide every row that comes after it.
		plausible = sqlexpr.Build("CAST($1 AS TIMESTAMP) <= current_timestamp() + INTERVAL 1 DAY", value)
	}
	rows := fmt.Sprintf("%s %s", p.Table.Relation, rowAlias)
	highest := fmt.Sprintf("(SELECT %s AS dq_highest FROM %s WHERE %s) %s", b.sql(sqlexpr.Call("max", value)), rows, b.sql(plausible), otherAlias)
	top := sqlexpr.Raw(otherAlias+".dq_highest", column.Type)
	count := func(condition string, other sqlexpr.Expr) string {
		return fmt.Sprintf(p.dialect().countIf, b.sql(sqlexpr.Build(condition, value, other)))
	}
	sql := fmt.Sprintf("SELECT max(%s), %s, %s, %s, %s, %s FROM %s CROSS JOIN %s", p.text(otherAlias+".dq_highest", column.Type, ForFiles),
		count("$1 = $2", top), count("$1 < $2", top), count("$1 = $2", mark), count("$1 < $2", mark), count("$1 > $2", mark), rows, highest)
	return Statement{sql, 6}, b.err
}

// Since is the rows above a mark or, with ties, at it too. A row with no value has no age, so it is
// always among them.
func (p Plan) Since(column rules.Column, last rules.Mark, ties bool) (Table, error) {
	b := &builder{Plan: p, table: p.Table}
	condition := "$1 > $2 OR $1 IS NULL"
	if ties {
		condition = "$1 >= $2 OR $1 IS NULL"
	}
	since := p.Table
	since.Relation = fmt.Sprintf("(SELECT * FROM %s %s WHERE %s)", since.Relation, rowAlias, b.sql(sqlexpr.Build(condition, sqlexpr.Column(column.Name), markOf(column, last))))
	return since, b.err
}

func markOf(column rules.Column, mark rules.Mark) sqlexpr.Expr {
	if mark.Value == "" {
		return &sqlexpr.Cast{X: sqlexpr.Null(), To: column.Type}
	}
	return &sqlexpr.Cast{X: sqlexpr.String(mark.Value), To: column.Type, Try: true}
}
