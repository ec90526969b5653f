package sqlexpr

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// result is a compiled query. In its SQL the columns are named by position.
type result struct {
	sql     string
	columns []rules.Column
}

type compiledCTE struct {
	name string
	// result.sql is the name that the engine knows it by.
	result
}

func position(i int) string { return "_dqc" + strconv.Itoa(i+1) }

func positions(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = position(i)
	}
	return strings.Join(names, ", ")
}

func selectList(items []value) string {
	named := make([]string, len(items))
	for i, item := range items {
		named[i] = item.sql + " AS " + position(i)
	}
	return strings.Join(named, ", ")
}

func bracketed(sql string) string { return "(" + sql + ")" }

// from makes a relation of SQL whose columns are named by position.
func (c *compiler) from(sql string, columns []rules.Column, table ...string) relation {
	alias := c.newName()
	r := relation{sql: c.made(voidType, sql+" AS "+alias).sql}
	for i, column := range columns {
		r.columns = append(r.columns, binding{namedValue: namedValue{column.Name, value{sql: alias + "." + position(i), typ: column.Type}}, table: table})
	}
	return r
}

func (c *compiler) query(q *Query) result {
	defer set(&c.ctes, slices.Clone(c.ctes))()
	defer c.within("", 0)()
	defer set(&c.openIn, openIsNull)()
	var with []string
	for _, cte := range q.With {
		compiled, name := c.query(cte.Query), c.newName()
		with = append(with, name+" AS "+bracketed(compiled.sql))
		c.ctes = append(c.ctes, compiledCTE{cte.Name, result{name, c.renamed(compiled.columns, cte.Columns)}})
	}
	var r result
	if s, ok := q.Body.(*Select); ok {
		r = c.selectBody(s, q.OrderBy)
	} else if r = c.body(q.Body); len(q.OrderBy) > 0 || q.Limit != nil || q.Offset != nil || len(with) > 0 {
		r = c.project(&Select{Items: []Expr{&Star{}}}, c.from(bracketed(r.sql), r.columns), q.OrderBy)
	}
	r.sql = joinWords(optional(len(with) > 0, "WITH "+strings.Join(with, ", ")), r.sql, c.rowCount("LIMIT", q.Limit), c.rowCount("OFFSET", q.Offset))
	return r
}

func (c *compiler) rowCount(clause string, e Expr) string {
	if e == nil {
		return ""
	}
	n, ok := c.expr(e).wholeConstant()
	if !ok || n < 0 {
		panic(abort{errorAt(Mismatch, e.Place(), "%s takes a whole number", clause)})
	}
	return clause + " " + strconv.Itoa(n)
}

func (c *compiler) renamed(columns []rules.Column, names []string) []rules.Column {
	if len(names) == 0 {
		return columns
	}
	if len(names) != len(columns) {
		panic(c.fail(Mismatch, "%d names are given for %d columns", len(names), len(columns)))
	}
	renamed := slices.Clone(columns)
	for i, name := range names {
		renamed[i].Name = name
	}
	return renamed
}

func (c *compiler) body(body QueryBody) result {
	defer set(&c.at, body.Place())()
	switch body := body.(type) {
	case *Select:
		return c.selectBody(body, nil)
	case *SetOperation:
		return c.setOperation(body)
	case *Values:
		return c.values(body)
	default:
		return c.query(body.(*Query))
	}
}

func (c *compiler) setOperation(e *SetOperation) result {
	defer set(&c.subject, e.Op)()
	left, right := c.body(e.Left), c.body(e.Right)
	if len(left.columns) != len(right.columns) {
		panic(c.fail(Mismatch, "the two sides of %s have %d and %d columns", e.Op, len(left.columns), len(right.columns)))
	}
	columns := slices.Clone(left.columns)
	for i := range columns {
		columns[i].Type = c.wider(left.columns[i].Type, right.columns[i].Type, true)
	}
	return result{joinWords(bracketed(c.conformed(left, columns)), e.Op, optional(e.All, "ALL"), bracketed(c.conformed(right, columns))), columns}
}

// conformed is a query's SQL with its columns cast to the given ones' types.
func (c *compiler) conformed(r result, to []rules.Column) string {
	if slices.EqualFunc(r.columns, to, func(a, b rules.Column) bool { return sameType(a.Type, b.Type) }) {
		return r.sql
	}
	source := c.from(bracketed(r.sql), r.columns)
	items := make([]value, len(to))
	for i, column := range source.columns {
		items[i] = c.cast(column.value, to[i].Type)
	}
	return "SELECT " + selectList(items) + " FROM " + source.sql
}

func (c *compiler) values(e *Values) result {
	defer set(&c.subject, "VALUES")()
	defer c.within("VALUES", hasAggregate|hasWindow)()
	rows := lists.Map(e.Rows, c.exprs)
	if slices.ContainsFunc(rows, func(row []value) bool { return len(row) != len(rows[0]) }) {
		panic(c.fail(Mismatch, "the rows of VALUES differ in length"))
	}
	columns := make([]rules.Column, len(rows[0]))
	for i := range columns {
		cells, t := c.common(lists.Map(rows, func(row []value) value { return row[i] }), false)
		columns[i] = rules.Column{Name: "col" + strconv.Itoa(i+1), Type: t}
		for r, cell := range cells {
			rows[r][i] = cell
		}
	}
	list := strings.Join(lists.Map(rows, func(row []value) string { return bracketed(joined(row, ", ")) }), ", ")
	return result{"SELECT * FROM (VALUES " + list + ") AS " + c.newName() + " (" + positions(len(columns)) + ")", columns}
}

func (c *compiler) subquery(e *Subquery) value {
	r := c.query(e.Query)
	if e.Exists {
		return c.made(booleanType, "(EXISTS "+bracketed(r.sql)+")").with(hasSubquery)
	}
	if len(r.columns) != 1 {
		panic(c.fail(Mismatch, "a subquery that stands for a value has one column, not %d", len(r.columns)))
	}
	return c.made(r.columns[0].Type, bracketed(r.sql)).with(hasSubquery)
}

func (c *compiler) inQuery(e *InList) value {
	r, items := c.query(e.Query), tupleItems(e.X)
	if items == nil || len(r.columns) == 1 {
		items = []Expr{e.X}
	}
	if len(items) != len(r.columns) {
		panic(c.fail(Mismatch, "IN compares %d values with a subquery of %d columns", len(items), len(r.columns)))
	}
	left, columns := c.exprs(items), slices.Clone(r.columns)
	for i := range left {
		columns[i].Type = c.wider(left[i].typ, columns[i].Type, true)
		left[i] = c.cast(left[i], columns[i].Type)
	}
	in := bracketed(joined(left, ", ")) + " IN " + bracketed(c.conformed(r, columns))
	return c.made(booleanType, bracketed(in+openInTests[c.openIn]), left...).with(hasSubquery)
}
