package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// relation is a check.Relation in the engine's SQL.
type relation struct {
	builder *builder
	columns []rules.Column
	// from is "" for the table itself, whose SQL depends on the windows that the step needs.
	from string
	// own marks rows that come from the table that is checked, and unique those with no key twice.
	own, unique bool
	// heavy marks aggregates that hold their input in memory.
	heavy bool
	// summary names the summary that the relation is a view of, and stored its columns there.
	summary string
	stored  map[string]string
}

func (r relation) source() string {
	return cmp.Or(r.from, withWindows(r.builder.table.Relation, r.builder.step.windows))
}

func (r relation) Columns() []rules.Column { return r.columns }

func (r relation) Type(e sqlexpr.Expr) (rules.Type, error) {
	if literal, ok := e.(*sqlexpr.Literal); ok {
		return literal.Type, nil
	}
	compiled, err := r.builder.scope(r.columns, nil).Compile(e)
	if err == nil && compiled.Aggregate {
		err = rules.Errorf(rules.ErrInvalid, "this is worked out for each row, so it cannot hold a total such as sum or count; use one of the checks on counts and totals, or add OVER ()")
	}
	if err == nil && compiled.Window && !r.own {
		err = &sqlexpr.Error{Kind: sqlexpr.Unsupported, Message: "a window over the other table cannot be evaluated"}
	}
	return compiled.Type, err
}

func (r relation) Where(condition sqlexpr.Expr) check.Relation {
	if condition != nil {
		r.from = fmt.Sprintf("(SELECT * FROM %s %s WHERE %s)", r.source(), rowAlias, r.builder.compiled(r.columns, condition).SQL)
		r.summary, r.stored = "", nil
	}
	return r
}

// computed compiles keys and values, and describes the columns that they make.
func (r relation) computed(keys []sqlexpr.Expr, values []check.Named) (items []value, columns []rules.Column) {
	all := make([]check.Named, len(keys))
	for i, key := range keys {
		all[i] = check.Named{Name: check.KeyColumn(i), Expr: key}
	}
	for _, named := range append(all, values...) {
		compiled := r.builder.compiled(r.columns, named.Expr)
		items = append(items, value{named.Name, compiled.SQL})
		columns = append(columns, rules.Column{Name: named.Name, Type: compiled.Type})
	}
	return items, columns
}

func (r relation) Select(keys []sqlexpr.Expr, values ...check.Named) check.Relation {
	items, columns := r.computed(keys, values)
	return relation{builder: r.builder, columns: columns, own: r.own, from: selectFrom(items, r.source())}
}

func (r relation) Group(keys []sqlexpr.Expr, aggregates ...check.Named) check.Relation {
	items, columns := r.computed(keys, aggregates)
	// An aggregate may use a measure that was looked up before it.
	earlier := slices.DeleteFunc(slices.Clone(r.builder.step.joins), func(j join) bool {
		return j.on != "" || !slices.ContainsFunc(items, func(item value) bool { return strings.Contains(item.sql, j.values[0].name) })
	})
	s := summary{from: withJoins(r.source(), earlier), keys: items[:len(keys)]}
	s.name = nameFor("summary", s.from, commas(lists.Map(s.keys, value.String)))
	heavy := slices.ContainsFunc(aggregates, keepsValues)
	if heavy {
		s.name = nameFor("summary", s.name, commas(lists.Map(items, value.String))) // so that no other step shares it
	}

	view := lists.Map(s.keys, func(key value) value { return value{key.name, key.name} })
	stored := map[string]string{}
	for i, item := range items[len(keys):] {
		if !r.builder.compiled(r.columns, aggregates[i].Expr).Aggregate && r.builder.err == nil {
			r.builder.err = rules.Errorf(rules.ErrInvalid, "%s is not a measure of many rows", sqlexpr.Format(aggregates[i].Expr))
		}
		stored[item.name] = nameFor("value", item.sql)
		s.values = union(s.values, []value{{stored[item.name], item.sql}})
		view = append(view, value{item.name, stored[item.name]})
	}
	r.builder.step.summaries = append(r.builder.step.summaries, s)
	return relation{builder: r.builder, columns: columns, own: r.own, unique: true, heavy: heavy, from: selectFrom(view, s.name), summary: s.name, stored: stored}
}
