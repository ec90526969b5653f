package sqlexpr

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func windowFunctions() family {
	rank := func(name string, t rules.Type) function { return function{gives: t, sql: name + "()"} }
	return family{
		"row_number": rank("row_number", intType), "rank": rank("rank", intType), "dense_rank": rank("dense_rank", intType),
		"percent_rank": rank("percent_rank", doubleType), "cume_dist": rank("cume_dist", doubleType),
		"ntile": {takes: takes(integer.or("1")), sql: "ntile($1)"},
		"lag lead": {takes: takes(anything, integer.or("1"), anything.or("NULL")), build: func(k *call) value {
			x := k.args[0]
			return k.aggregate(x.typ, k.node.Name+"($1, $2, $3"+k.nullsClause(k.node.IgnoreNulls)+")", x, k.args[1], k.cast(k.args[2], x.typ))
		}},
		"nth_value": {takes: takes(anything, integer), build: func(k *call) value {
			return k.aggregate(k.args[0].typ, "nth_value($1, $2"+k.nullsClause(k.node.IgnoreNulls)+")", k.args...)
		}},
	}
}

func (k *call) nullsClause(ignore bool) string {
	if ignore && k.postgres {
		panic(k.unsupported(k.subject + " IGNORE NULLS"))
	}
	return optional(ignore, " IGNORE NULLS")
}

// window compiles an OVER clause.
func (c *compiler) window(w *Window, needsOrder bool) value {
	if w.Name != "" {
		named := c.selectFrame().windows
		i := slices.IndexFunc(named, func(n NamedWindow) bool { return strings.EqualFold(n.Name, w.Name) && n.Window.Name == "" })
		if i < 0 {
			panic(c.fail(Mismatch, "there is no window %s", QuoteName(w.Name)))
		}
		w = named[i].Window
	}
	if needsOrder && len(w.OrderBy) == 0 {
		panic(c.fail(Mismatch, "%s needs an ORDER BY in its window", c.subject))
	}
	partition, order := c.exprs(w.PartitionBy), lists.Map(w.OrderBy, func(key SortKey) value { return c.expr(key.X) })
	frame := ""
	if w.Frame != nil {
		frame = w.Frame.text(func(offset Expr) string { return c.frameOffset(offset, w.Frame.Range, order) })
	}
	clause := joinWords(optional(len(partition) > 0, "PARTITION BY "+joined(partition, ", ")), c.orderBy(w.OrderBy, order), frame)
	return c.made(voidType, " OVER ("+clause+")", append(partition, order...)...)
}

func (c *compiler) frameOffset(e Expr, byValue bool, order []value) string {
	offset := c.expr(e)
	_, isInterval := e.(*Interval)
	if text, constant := offset.constant(); !isInterval && (!constant || !isNumber(offset.typ) || strings.HasPrefix(text, "-")) {
		panic(c.unsupported("a window frame that is not bounded by a constant of 0 or more"))
	}
	switch {
	case !byValue || isInterval:
		return offset.sql
	case len(order) != 1:
		panic(c.fail(Mismatch, "RANGE with a distance needs exactly one key in ORDER BY"))
	case order[0].is(rules.TypeDate):
		return c.spark("make_dt_interval($1)", offset).sql
	default:
		return c.cast(offset, order[0].typ).sql
	}
}
