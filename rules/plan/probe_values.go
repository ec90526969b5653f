package plan

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

const (
	// fewValues is the most texts that a statement spells out.
	fewValues = 1000
	// A columnar table's values are each tested once if it has up to manyValues, and rowsPerValue for each.
	manyValues, rowsPerValue = 50_000, 200
	// firstRows is how many rows are looked at where another pass over the table would cost too much.
	firstRows = 10_000
	// rowsPerColumn is what a table needs for a probe to pay, since a statement costs more on a wide one.
	rowsPerColumn = 2500
)

// shortened returns a condition that is true for the same rows as fails, and cheaper if possible.
func (b *builder) shortened(fails sqlexpr.Expr) sqlexpr.Expr {
	columns := b.columnsOf(fails)
	byValue := !b.readsRow && !b.measures && len(columns) == 1 && columns[0].Type.Kind == rules.TypeString && b.isCostly(fails)
	b.step.tunable = b.step.tunable || byValue || holds(fails, isLength)
	if b.probe == nil {
		return fails
	}
	if byValue {
		if listed, ok := b.probeValues(sqlexpr.Column(columns[0].Name), fails); ok {
			return listed
		}
	}
	return sqlexpr.Rewrite(fails, b.bytesFirst)
}

var cheapFunctions = []string{"length", "octet_length", "trim", "coalesce", "isnull", "isnotnull"}

func (b *builder) isCostly(e sqlexpr.Expr) bool {
	// A columnar table keeps such a column as a dictionary, whose values cost next to nothing to list.
	listsAreCostly := b.dialect().columnar
	unrepeatable := holds(e, func(*sqlexpr.Query) bool { return true }) ||
		holds(e, func(call *sqlexpr.FuncCall) bool { return strings.HasPrefix(call.Name, "rand") || call.Name == "uuid" })
	return !unrepeatable && holds(e, func(n sqlexpr.Node) bool {
		switch n := n.(type) {
		case *sqlexpr.Like:
			return n.Op != sqlexpr.OpLike
		case *sqlexpr.InList:
			return listsAreCostly || len(n.Items) > fewValues
		case *sqlexpr.FuncCall:
			return !slices.Contains(cheapFunctions, n.Name)
		case *sqlexpr.Cast:
			return true
		}
		return false
	})
}

// probeValues runs a test of one column once for each of its values, if it has few.
func (b *builder) probeValues(column, fails sqlexpr.Expr) (sqlexpr.Expr, bool) {
	size := b.judged().Rows
	if size != rules.UnknownCount && size <= max(firstRows, rowsPerColumn*int64(len(b.table.Columns))) {
		return nil, false
	}
	name, from := b.sql(column), b.judged().Relation
	if !b.dialect().columnar {
		rows, few := b.ask(2, fewValues, "SELECT %s, CASE WHEN %s THEN 1 ELSE 0 END FROM (SELECT DISTINCT %[1]s FROM (SELECT %[1]s FROM %[3]s %[4]s LIMIT %[5]d) %[4]s) %[4]s",
			name, b.sql(fails), from, rowAlias, firstRows)
		return sqlexpr.Build("CASE WHEN $1 THEN false ELSE $2 END", oneOf(column, rows, 0), fails), few
	}
	// Past the limit every value is returned untested, which overflows the answer.
	limit := min(max(size/rowsPerValue, fewValues), manyValues)
	rows, few := b.ask(2, fewValues, "SELECT %s, 1 FROM (SELECT %[1]s, count(*) OVER () AS dq_values FROM (SELECT DISTINCT %[1]s FROM %[3]s %[4]s LIMIT %[5]d) %[4]s) %[4]s "+
		"WHERE CASE WHEN dq_values > %[6]d THEN true ELSE %[2]s END", name, b.sql(fails), from, rowAlias, limit+1, limit)
	return oneOf(column, rows, 1), few
}

// oneOf is the condition that a column has one of the values that a probe gave a verdict.
func oneOf(column sqlexpr.Expr, rows [][]rules.Cell, verdict int64) sqlexpr.Expr {
	var isNull sqlexpr.Expr
	var texts []string
	for _, row := range rows {
		switch {
		case integer(row[1]) != verdict:
		case row[0].Null:
			isNull = sqlexpr.Build("$1 IS NULL", column)
		default:
			texts = append(texts, row[0].Text)
		}
	}
	slices.Sort(texts)
	return sqlexpr.Or(sqlexpr.In(column, lists.Map(texts, sqlexpr.String)...), isNull)
}

func isLength(call *sqlexpr.FuncCall) bool {
	return slices.Contains([]string{"length", "char_length", "character_length", "len"}, call.Name) && len(call.Args) == 1
}

// bytesFirst spares counting the characters of text whose bytes are already within a limit.
func (b *builder) bytesFirst(e sqlexpr.Expr) sqlexpr.Expr {
	comparison, ok := e.(*sqlexpr.Binary)
	if !ok {
		return e
	}
	call, isCall := comparison.Left.(*sqlexpr.FuncCall)
	if _, isConstant := comparison.Right.(*sqlexpr.Literal); !isCall || !isLength(call) || !isConstant {
		return e
	}
	if t, err := b.Rows().Type(call.Args[0]); err != nil || t.Kind != rules.TypeString {
		return e
	}
	inBytes := &sqlexpr.Binary{Op: comparison.Op, Left: sqlexpr.Call("octet_length", call.Args[0]), Right: comparison.Right}
	switch comparison.Op {
	case sqlexpr.OpGreater, sqlexpr.OpGreaterEqual:
		return sqlexpr.Build("CASE WHEN NOT $1 THEN false ELSE $2 END", inBytes, e)
	case sqlexpr.OpLess, sqlexpr.OpLessEqual:
		return sqlexpr.Build("CASE WHEN $1 THEN true ELSE $2 END", inBytes, e)
	}
	return e
}
