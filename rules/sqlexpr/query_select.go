package sqlexpr

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func (c *compiler) selectBody(s *Select, order []SortKey) result {
	var source relation
	if s.From != nil {
		source = c.relation(s.From, nil)
	}
	return c.project(s, source, order)
}

// project compiles everything of a SELECT that comes after its FROM.
func (c *compiler) project(s *Select, source relation, order []SortKey) result {
	f := &frame{outer: c.frame, columns: source.columns, windows: s.Windows}
	defer set(&c.frame, f)()
	where := c.clause("WHERE", s.Where, hasAggregate|hasWindow)
	items := c.expandStars(s.Items)
	if isGrouped(s, order) {
		f.grouping = c.group(s, items)
	}
	items, generated := c.expandGenerator(items)
	if generated != "" && s.Having != nil {
		panic(c.unsupported("HAVING in a SELECT that has a function such as explode"))
	}
	if f.grouping == nil && generated != "" {
		source.sql = cmp.Or(source.sql, "(SELECT 1) AS "+c.newName()) + generated
	}
	rest := joinWords(optional(source.sql != "", "FROM "+source.sql), optional(where != "", "WHERE "+where))

	var selected []binding
	for _, item := range items {
		selected = append(selected, binding{namedValue: namedValue{itemName(item), c.selectItem(s, item)}})
		f.aliases = selected
	}
	for _, named := range s.Windows {
		// Even a window that nothing uses is printed for Spark, so its names have to be checked.
		c.window(named.Window, false)
	}
	having, qualify := c.clause("HAVING", s.Having, hasWindow), c.clause("QUALIFY", s.Qualify, 0)
	keys := lists.Map(order, func(key SortKey) value { return c.orderValue(key.X, selected, s.Distinct) })
	if f.grouping != nil {
		rest = "FROM " + f.grouping.relation(rest) + generated + optional(having != "", " WHERE "+having)
	}

	// QUALIFY and ORDER BY read extra columns of an inner query.
	values := valuesOf(selected)
	if qualify != "" || len(keys) > 0 {
		inner := slices.Concat(values, keys)
		if qualify != "" {
			inner = append(inner, value{sql: qualify})
		}
		distinct := optional(s.Distinct && qualify == "", "DISTINCT")
		wrapped := c.from(bracketed(joinWords("SELECT", distinct, selectList(inner), rest)), lists.Map(inner, func(v value) rules.Column { return rules.Column{Type: v.typ} }))
		outside := valuesOf(wrapped.columns)
		rest = "FROM " + wrapped.sql + optional(qualify != "", " WHERE "+outside[len(outside)-1].sql)
		if s.Distinct && qualify != "" {
			rest += " GROUP BY " + joined(outside[:len(outside)-1], ", ")
		}
		rest = joinWords(rest, c.orderBy(order, outside[len(values):]))
		return result{joinWords("SELECT", selectList(outside[:len(values)]), rest), columnsOf(selected)}
	}
	return result{joinWords("SELECT", optional(s.Distinct, "DISTINCT"), selectList(values), rest), columnsOf(selected)}
}

// selectItem leaves an inner query's open IN as NULL, since Spark moves an outer NOT into that query.
func (c *compiler) selectItem(s *Select, item Expr) value {
	if s == c.outermost {
		defer set(&c.openIn, openIsFalse)()
	}
	return c.expr(item)
}

func (c *compiler) clause(name string, e Expr, barred traits) string {
	if e == nil {
		return ""
	}
	defer c.within(name, barred)()
	return c.condition(e).sql
}

func (c *compiler) orderBy(keys []SortKey, values []value) string {
	sorted := make([]string, len(keys))
	for i, key := range keys {
		sorted[i] = c.ordered(values[i]).sql + optional(key.Descending, " DESC") + key.nulls()
	}
	return optional(len(keys) > 0, "ORDER BY ") + strings.Join(sorted, ", ")
}

// ordinal reads the 2 of ORDER BY 2 or GROUP BY 2, counting from 0.
func (c *compiler) ordinal(e Expr, items int) (int, bool) {
	literal, ok := e.(*Literal)
	if !ok || literal.Type.Kind != rules.TypeInt {
		return 0, false
	}
	n := atoi(literal.Value)
	if n < 1 || n > items {
		panic(abort{errorAt(Mismatch, e.Place(), "there is no select item number %d", n)})
	}
	return n - 1, true
}

// orderValue compiles a sort key, in which the select items' names come before the columns'.
func (c *compiler) orderValue(e Expr, selected []binding, distinct bool) value {
	if i, ok := c.ordinal(e, len(selected)); ok {
		return selected[i].value
	}
	defer set(&c.frame, &frame{outer: c.frame, aliases: selected, nested: true})()
	v := c.expr(e)
	if distinct && !slices.ContainsFunc(selected, func(item binding) bool { return item.sql == v.sql }) {
		panic(abort{errorAt(Unsupported, e.Place(), "SELECT DISTINCT can be ordered only by what it selects")})
	}
	return v
}

// itemName is the name of a select item's column.
func itemName(e Expr) string {
	switch e := e.(type) {
	case *Alias:
		return e.Name
	case *ColumnRef:
		return e.Parts[len(e.Parts)-1]
	case *Field:
		return e.Name
	case *Cast:
		if column, ok := e.X.(*ColumnRef); ok {
			return itemName(column)
		}
	}
	return Format(e)
}

func asItems(columns []binding) []Expr {
	return lists.Map(columns, func(b binding) Expr {
		return &Alias{X: &RawSQL{SQL: b.sql, Type: b.typ, compiled: &b.value, column: b.name}, Name: b.name}
	})
}

func (c *compiler) expandStars(items []Expr) (expanded []Expr) {
	for _, item := range items {
		star, ok := item.(*Star)
		if !ok {
			expanded = append(expanded, item)
			continue
		}
		all := c.selectFrame().columns
		columns := slices.DeleteFunc(slices.Clone(all), func(b binding) bool { return !b.qualifiedBy(star.Qualifier) })
		if len(columns) == 0 && len(star.Qualifier) > 0 {
			columns = c.fieldsOf(c.column(&ColumnRef{Parts: star.Qualifier}))
		}
		for _, name := range star.Except {
			if _, _, ok := c.find(columns, []string{name}); !ok {
				panic(c.unknownColumn("there is no column", []string{name}, lists.Map(columns, func(b binding) string { return b.name })))
			}
		}
		columns = slices.DeleteFunc(columns, func(b binding) bool { return lists.ContainsFold(star.Except, b.name) })
		if len(columns) == 0 {
			panic(abort{errorAt(Mismatch, star.Span, "%s stands for no columns here", Format(star))})
		}
		if expanded = append(expanded, asItems(columns)...); len(expanded) > maxColumns {
			panic(c.tooComplex())
		}
	}
	return expanded
}
