package sqlexpr

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

type namedValue struct {
	name string
	value
}

// binding is a column that a name can mean.
type binding struct {
	namedValue
	// table is the name of its table, of which any ending may qualify it.
	table []string
	// hidden marks a column that USING merged, which only its table's name still reaches.
	hidden bool
}

// frame holds the names of one SELECT or lambda, or of the input.
type frame struct {
	outer   *frame
	columns []binding
	// aliases are select items, which count where no column has the name.
	aliases []binding
	// grouping is set while what follows a GROUP BY is compiled.
	grouping *grouping
	windows  []NamedWindow
	input    bool
	// nested marks the names of a lambda or an ORDER BY, which belong to the outer frame's SELECT.
	nested bool
}

func (c *compiler) inputFrame() *frame {
	prefix := optional(c.scope.Alias != "", c.scope.Alias+".")
	return &frame{input: true, columns: lists.Map(c.scope.Columns, func(column rules.Column) binding {
		return binding{namedValue: namedValue{column.Name, value{sql: prefix + Identifier(c.scope.Dialect, column.Name), typ: column.Type}}}
	})}
}

// selectFrame is the innermost frame that is not nested.
func (c *compiler) selectFrame() *frame {
	f := c.frame
	for f.nested {
		f = f.outer
	}
	return f
}

// beforeGrouping is what an aggregate's argument sees: the rows, and no select items.
func (f frame) beforeGrouping() *frame {
	if f.nested {
		f.outer = f.outer.beforeGrouping()
	}
	f.grouping, f.aliases = nil, nil
	return &f
}

func (b binding) qualifiedBy(qualifier []string) bool {
	if len(qualifier) == 0 {
		return !b.hidden
	}
	return len(qualifier) <= len(b.table) && slices.EqualFunc(b.table[len(b.table)-len(qualifier):], qualifier, strings.EqualFold)
}

// find looks for the column that a dotted name starts with, and returns the fields that follow it.
func (c *compiler) find(bindings []binding, parts []string) (found binding, fields []string, ok bool) {
	for at := min(len(parts)-1, 3); at >= 0; at-- {
		matches := named(bindings, parts[:at+1], strings.EqualFold)
		if len(matches) == 0 && c.scope.Dialect != rules.Spark { // there the exported rule must find it too
			matches = named(bindings, parts[:at+1], rules.LookAlike)
		}
		// A table may have columns whose names differ only in case. Then the exact one wins.
		if len(matches) > 1 && slices.Equal(matches[0].table, matches[1].table) {
			if exact := slices.DeleteFunc(slices.Clone(matches), func(b binding) bool { return b.name != parts[at] }); len(exact) > 0 {
				matches = exact
			}
		}
		if slices.ContainsFunc(matches, func(b binding) bool { return b.sql != matches[0].sql }) {
			panic(c.fail(Mismatch, "%s could be any of %d columns: put its table's name before it", quoteNames(parts[:at+1], "."), len(matches)))
		}
		if len(matches) > 0 {
			return matches[0], parts[at+1:], true
		}
	}
	return binding{}, nil, false
}

func named(bindings []binding, parts []string, same func(a, b string) bool) (matches []binding) {
	last := len(parts) - 1
	for _, b := range bindings {
		if same(b.name, parts[last]) && b.qualifiedBy(parts[:last]) {
			matches = append(matches, b)
		}
	}
	return matches
}

func (c *compiler) column(ref *ColumnRef) value {
	for f := c.frame; f != nil; f = f.outer {
		found, fields, ok := c.find(f.columns, ref.Parts)
		v := found.value
		if ok && f.grouping != nil {
			v, ok = f.grouping.key(found.sql)
		}
		if !ok {
			alias, aliasFields, isAlias := c.find(f.aliases, ref.Parts)
			if !isAlias && found.name != "" {
				panic(c.ungrouped(found.name))
			} else if !isAlias {
				continue
			}
			v, fields = alias.value, aliasFields
		}
		if f.input {
			c.useInput(ref, v, fields)
		}
		for _, name := range fields {
			v = c.field(v, name)
		}
		return v
	}
	var known []string
	for f := c.frame; f != nil; f = f.outer {
		for _, b := range slices.Concat(f.columns, f.aliases) {
			known = append(known, b.name)
		}
	}
	panic(c.unknownColumn("there is no column", ref.Parts, known))
}

func (c *compiler) useInput(ref *ColumnRef, column value, fields []string) {
	if c.scope.Alias == "" && !c.selectFrame().input {
		panic(c.unsupported("a subquery that refers to the row being checked"))
	}
	c.forSpark[ref] = Raw(column.sql+optional(len(fields) > 0, ".")+quoteNames(fields, "."), column.typ)
}

func (c *compiler) unknownColumn(opening string, parts, known []string) abort {
	err := errorAt(UnknownColumn, c.at, "%s %s", opening, quoteNames(parts, "."))
	err.Name = strings.Join(parts, ".")
	for _, guess := range []string{err.Name, parts[len(parts)-1], parts[0]} {
		if err.Nearest = Nearest(guess, known); err.Nearest != "" {
			err.Message += "; did you mean " + QuoteName(err.Nearest) + "?" +
				optional(rules.LookAlike(guess, err.Nearest), " Its accents or spaces are stored differently, so copy it from the table.")
			break
		}
	}
	return abort{err}
}

// field is v.name: a struct's field, that field of each struct in an array, or a map's value.
func (c *compiler) field(v value, name string) value {
	switch {
	case v.is(rules.TypeStruct):
		field, ok := rules.Table{Columns: v.typ.Fields}.Column(name)
		if !ok {
			panic(c.unknownColumn("there is no field", []string{name}, lists.Map(v.typ.Fields, func(f rules.Column) string { return f.Name })))
		}
		return c.either(field.Type, "struct_extract($1, $2)", "", v, c.text(field.Name))
	case v.is(rules.TypeArray) && v.typ.Element.Kind == rules.TypeStruct:
		return c.transform(v, func(element, _ value) value { return c.field(element, name) })
	case v.is(rules.TypeMap):
		return c.index(v, c.text(name))
	}
	panic(c.fail(UnknownColumn, "a value of type %s has no field %s", v.typ, QuoteName(name)))
}
