package sqlexpr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// grouping gathers a SELECT's keys and aggregates into an inner query. The rest of the SELECT reads
// that query's columns, so no engine has to see that two expressions are the same.
type grouping struct {
	alias string
	// inner is the keys, of which there is one for each signature, and then the aggregates.
	inner      []value
	signatures []string
	// sizes are the keys' numbers of nodes, which rule most expressions out cheaply.
	sizes []int
}

func (g *grouping) column(i int) value {
	return value{sql: g.alias + "." + position(i), typ: g.inner[i].typ}
}

func (g *grouping) key(signature string) (value, bool) {
	if i := slices.Index(g.signatures, signature); i >= 0 {
		return g.column(i), true
	}
	return value{}, false
}

func (g *grouping) aggregate(v value) value {
	i := slices.IndexFunc(g.inner, func(other value) bool { return other.sql == v.sql })
	if i < 0 {
		i, g.inner = len(g.inner), append(g.inner, v)
	}
	return g.column(i)
}

func (g *grouping) relation(rows string) string {
	keys := make([]string, len(g.signatures))
	for i := range keys {
		keys[i] = strconv.Itoa(i + 1)
	}
	inner := g.inner
	if len(inner) == 0 {
		inner = []value{{sql: "count(*)"}}
	}
	return bracketed(joinWords("SELECT", selectList(inner), rows, optional(len(keys) > 0, "GROUP BY "+strings.Join(keys, ", ")))) + " AS " + g.alias
}

func holdsAggregate(e Expr) (found bool) {
	Walk(e, func(n Node) bool {
		if call, ok := n.(*FuncCall); ok && call.Over == nil && functions[call.Name].role == aggregateRole {
			found = true
		}
		_, subquery := n.(*Query)
		return !found && !subquery
	})
	return found
}

func isGrouped(s *Select, order []SortKey) bool {
	return len(s.GroupBy) > 0 || s.GroupByAll || s.Having != nil || slices.ContainsFunc(s.Items, holdsAggregate) ||
		slices.ContainsFunc(order, func(key SortKey) bool { return holdsAggregate(key.X) })
}

func (c *compiler) group(s *Select, items []Expr) *grouping {
	defer c.within("GROUP BY", hasAggregate|hasWindow)()
	keys := lists.Map(s.GroupBy, func(key Expr) Expr { return c.selectedKey(key, items) })
	if s.GroupByAll {
		keys = slices.DeleteFunc(slices.Clone(items), holdsAggregate)
	}
	g := &grouping{alias: c.newName()}
	for _, key := range keys {
		g.inner, g.signatures = append(g.inner, c.expr(key)), append(g.signatures, c.signature(Unalias(key)))
		g.sizes = append(g.sizes, countNodes(Unalias(key), math.MaxInt))
	}
	return g
}

// selectedKey returns the select item that a key names by its number or alias, or else the key.
func (c *compiler) selectedKey(key Expr, items []Expr) Expr {
	if i, ok := c.ordinal(key, len(items)); ok {
		return items[i]
	}
	if ref, ok := key.(*ColumnRef); ok && len(ref.Parts) == 1 {
		_, _, isColumn := c.find(c.frame.columns, ref.Parts)
		if i := slices.IndexFunc(items, func(item Expr) bool { return strings.EqualFold(itemName(item), ref.Parts[0]) }); i >= 0 && !isColumn {
			return items[i]
		}
	}
	return key
}

// signature is equal for two expressions that differ only in how they spell their columns. That of a
// column is its SQL.
func (c *compiler) signature(e Expr) string {
	return Format(Rewrite(e, func(e Expr) Expr {
		ref, ok := e.(*ColumnRef)
		if !ok {
			return e
		}
		for f := c.frame; f.nested; f = f.outer {
			if _, _, shadowed := c.find(slices.Concat(f.columns, f.aliases), ref.Parts); shadowed {
				return e
			}
		}
		if column, fields, ok := c.find(c.selectFrame().columns, ref.Parts); ok {
			return Raw(strings.Join(append([]string{column.sql}, lists.Map(fields, strings.ToLower)...), "."), column.typ)
		}
		return e
	}))
}

// countNodes stops counting soon after most.
func countNodes(e Expr, most int) (count int) {
	Walk(e, func(Node) bool {
		count++
		return count <= most
	})
	return count
}

// groupKey returns the inner query's column for e, if e is one of the keys.
func (c *compiler) groupKey(e Expr) (value, bool) {
	g := c.selectFrame().grouping
	if _, constant := e.(*Literal); g == nil || constant {
		return value{}, false
	}
	key, ok := value{}, len(g.sizes) > 0 && slices.Contains(g.sizes, countNodes(e, slices.Max(g.sizes)))
	if ok {
		key, ok = g.key(c.signature(e))
	}
	if raw, isRaw := e.(*RawSQL); isRaw && raw.column != "" && !ok {
		panic(c.ungrouped(raw.column))
	}
	if ok && c.scope.Dialect == rules.Spark {
		// Compiling it again notes what Spark needs replaced inside it.
		defer set(&c.selectFrame().grouping, nil)()
		c.expr(e)
	}
	return key, ok
}

func (c *compiler) ungrouped(column string) abort {
	return c.fail(Mismatch, "%s has to be in GROUP BY, or inside an aggregate such as max", QuoteName(column))
}
