package sqlexpr

import (
	"errors"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// relation is a compiled FROM clause.
type relation struct {
	sql     string
	columns []binding
}

// relation compiles e. A LATERAL query in it can see the columns on its left.
func (c *compiler) relation(e Relation, left []binding) relation {
	defer set(&c.at, e.Place())()
	switch e := e.(type) {
	case *TableRef:
		return c.table(e)
	case *Derived:
		if e.Lateral {
			defer set(&c.frame, &frame{outer: c.frame, columns: left})()
		}
		r := c.query(e.Query)
		return c.from(optional(e.Lateral, "LATERAL ")+bracketed(r.sql), c.renamed(r.columns, e.Columns), e.Alias)
	case *TableFunction:
		return c.tableFunction(e, left)
	case *LateralView:
		return c.lateralView(c.relation(e.Input, left), e)
	default:
		return c.join(e.(*Join))
	}
}

func (c *compiler) table(e *TableRef) relation {
	name := e.Parts
	if e.Alias != "" {
		name = []string{e.Alias}
	}
	for _, cte := range slices.Backward(c.ctes) {
		if !e.Placeholder && len(e.Parts) == 1 && strings.EqualFold(cte.name, e.Parts[0]) {
			return c.from(cte.sql, c.renamed(cte.columns, e.Columns), name...)
		}
	}
	source, err := Source{}, rules.ErrNotFound
	if c.scope.Table != nil {
		source, err = c.scope.Table(e)
	}
	if errors.Is(err, rules.ErrNotFound) {
		unknown := errorAt(UnknownTable, e.Span, "there is no table %s", e.Name())
		if known, ok := errors.AsType[*rules.Error](err); ok {
			unknown.Message = known.Message
		}
		unknown.Name = e.Name()
		panic(abort{unknown})
	} else if err != nil {
		panic(abort{err})
	}
	c.forSpark[e] = &TableRef{Alias: name[len(name)-1], Columns: e.Columns, relation: source.Relation}
	alias := c.newName()
	r := relation{sql: source.Relation + " AS " + alias}
	for i, column := range c.renamed(source.Columns, e.Columns) {
		v := value{sql: alias + "." + c.identifier(source.Columns[i].Name), typ: column.Type}
		r.columns = append(r.columns, binding{namedValue: namedValue{column.Name, v}, table: name})
	}
	return r
}

func (c *compiler) join(e *Join) relation {
	defer set(&c.subject, "JOIN")()
	defer c.within("a join's condition", hasAggregate|hasWindow)()
	left := c.relation(e.Left, nil)
	right := c.relation(e.Right, left.columns)
	if _, nested := e.Right.(*Join); nested {
		right.sql = bracketed(right.sql)
	}
	on, columns := c.expr(Bool(true)), slices.Concat(left.columns, right.columns)
	if e.On != nil {
		defer set(&c.frame, &frame{outer: c.frame, columns: columns})()
		on = c.condition(e.On)
	} else if names := sharedNames(e, left, right); len(names) > 0 {
		on, columns = c.using(e.Kind, names, left, right)
	}
	switch e.Kind {
	case SemiJoin, AntiJoin:
		exists := optional(e.Kind == AntiJoin, "NOT ") + "EXISTS (SELECT 1 FROM " + right.sql + " WHERE " + on.sql + ")"
		return relation{left.sql + " JOIN (SELECT 1) AS " + c.newName() + " ON " + exists, left.columns}
	case CrossJoin, InnerJoin:
		return relation{left.sql + " JOIN " + right.sql + " ON " + on.sql, columns}
	default:
		return relation{left.sql + " " + string(e.Kind) + " JOIN " + right.sql + " ON " + on.sql, columns}
	}
}

func sharedNames(e *Join, left, right relation) []string {
	names := slices.Clone(e.Using)
	for _, a := range left.columns {
		if e.Natural && !a.hidden && slices.ContainsFunc(right.columns, func(b binding) bool { return strings.EqualFold(a.name, b.name) }) {
			names = append(names, a.name)
		}
	}
	return names
}

// using joins on columns of the same name, and merges each pair into one that comes first.
func (c *compiler) using(kind JoinKind, names []string, left, right relation) (on value, columns []binding) {
	var equal []value
	for _, name := range names {
		pair := lists.Map([]relation{left, right}, func(side relation) value {
			defer set(&c.frame, &frame{columns: side.columns})()
			return c.column(&ColumnRef{Parts: []string{name}})
		})
		merged := pair[0]
		switch kind {
		case RightJoin:
			merged = pair[1]
		case FullJoin:
			merged = c.spark("coalesce($1, $2)", pair...)
		}
		equal = append(equal, c.compare(OpEqual, pair[0], pair[1]))
		columns = append(columns, binding{namedValue: namedValue{name, merged}})
	}
	for _, column := range slices.Concat(left.columns, right.columns) {
		column.hidden = column.hidden || lists.ContainsFold(names, column.name)
		columns = append(columns, column)
	}
	return c.logic(OpAnd, equal), columns
}

func (c *compiler) fieldsOf(v value) []binding {
	return lists.Map(v.typ.Fields, func(field rules.Column) binding {
		return binding{namedValue: namedValue{field.Name, c.field(v, field.Name)}}
	})
}

func columnsOf(bindings []binding) []rules.Column {
	return lists.Map(bindings, func(b binding) rules.Column { return rules.Column{Name: b.name, Type: b.typ} })
}

func valuesOf(bindings []binding) []value {
	return lists.Map(bindings, func(b binding) value { return b.value })
}
