package sqlexpr

import (
	"strings"

	"dqstudio/rules"
)

var (
	ignoresNulls = wordSet("first first_value any_value last last_value lag lead nth_value")
	takesOrder   = wordSet("percentile_cont percentile_disc listagg string_agg")
)

// enterAggregate checks where an aggregate or a window stands and compiles its clauses. Until the
// function that it returns is called, what is compiled is its argument.
func (k *call) enterAggregate(f function) func() {
	e, own := k.node, hasAggregate
	if e.Over != nil {
		own = hasWindow
	}
	switch {
	case k.barred.has(own):
		panic(k.fail(Mismatch, "%s cannot stand in %s", k.subject, k.place))
	case e.Over == nil && f.role == windowRole:
		panic(k.fail(Mismatch, "%s needs OVER (ORDER BY …)", k.subject))
	case e.Over != nil && e.Distinct:
		panic(k.fail(Mismatch, "Spark has no DISTINCT in a window: try size(collect_set(…) OVER (…))"))
	case e.IgnoreNulls && !ignoresNulls[e.Name]:
		panic(k.fail(Mismatch, "%s takes no IGNORE NULLS", k.subject))
	case len(e.WithinGroup) > 0 && !takesOrder[e.Name]:
		panic(k.unsupported(k.subject + " WITHIN GROUP"))
	}
	leave, regroup := k.within(k.subject, hasWindow|own), func() {}
	if e.Over != nil {
		k.over = k.window(e.Over, f.role == windowRole)
	} else {
		k.grouping = k.selectFrame().grouping
		regroup = set(&k.frame, k.frame.beforeGrouping())
	}
	if e.Filter != nil {
		k.filter = k.condition(e.Filter)
	}
	return func() { regroup(); leave() }
}

// aggregate is one call of an engine's aggregate or window function, with the clauses of Spark's.
func (k *call) aggregate(t rules.Type, template string, args ...value) value {
	if k.postgres && k.node.Over != nil && (strings.Contains(template, "DISTINCT") || strings.Contains(template, "ORDER BY")) {
		panic(k.unsupported(k.subject + " as a window"))
	}
	if k.node.Distinct && !strings.Contains(template, "DISTINCT") {
		if !strings.HasSuffix(template, "($1)") {
			panic(k.unsupported(k.subject + " with DISTINCT"))
		}
		template = strings.Replace(template, "(", "(DISTINCT ", 1)
	}
	v := k.sql(t, template, args...)
	if !isCall(template) {
		v.sql = v.sql[1 : len(v.sql)-1]
	}
	v = k.made(t, v.sql+optional(k.filter.sql != "", " FILTER (WHERE "+k.filter.sql+")")+k.over.sql, v, k.filter, k.over)
	v.traits &^= fallible
	switch {
	case k.node.Over != nil:
		return v.with(hasWindow)
	case k.grouping != nil:
		return k.grouping.aggregate(v)
	default:
		return v.with(hasAggregate)
	}
}

// present is the call without the rows where v is NULL.
func (k call) present(v value) *call {
	kept := k.sql(booleanType, "$1 IS NOT NULL", v)
	if k.filter.sql != "" {
		kept = k.logic(OpAnd, []value{k.filter, kept})
	}
	k.filter = kept
	return &k
}
