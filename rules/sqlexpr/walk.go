package sqlexpr

import (
	"slices"

	"dqstudio/rules/lists"
)

// Walk visits n and, for as long as visit returns true, what is inside it, subqueries included.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		for _, child := range children(n) {
			Walk(child, visit)
		}
	}
}

// children lists what is directly inside n, a query's CTEs first.
func children(n Node) (inside []Node) {
	rebuilt(n, func(child Node) Node {
		inside = append(inside, child)
		return child
	})
	return inside
}

// Columns lists, in order and with repeats, the names in e that can only be columns of its own
// table: lambda parameters and whatever is inside a subquery are left out.
func Columns(e Expr) []*ColumnRef { return freeColumns(e, nil) }

func freeColumns(e Expr, bound []string) (found []*ColumnRef) {
	Walk(e, func(n Node) bool {
		switch n := n.(type) {
		case *Query:
			return false
		case *Lambda:
			found = append(found, freeColumns(n.Body, slices.Concat(bound, n.Params))...)
			return false
		case *ColumnRef:
			if !lists.ContainsFold(bound, n.Parts[0]) {
				found = append(found, n)
			}
		}
		return true
	})
	return found
}

// Tables lists, in order and with repeats, every table that an Expr or a *Query names. Placeholders
// count, and CTEs do not.
func Tables(n Node) []*TableRef { return freeTables(n, nil) }

func freeTables(root Node, ctes []string) (found []*TableRef) {
	Walk(root, func(n Node) bool {
		switch n := n.(type) {
		case *Query:
			visible := slices.Clone(ctes)
			for i, child := range children(n) {
				found = append(found, freeTables(child, visible)...)
				if i < len(n.With) {
					visible = append(visible, n.With[i].Name)
				}
			}
			return false
		case *TableRef:
			if n.Placeholder || len(n.Parts) > 1 || !lists.ContainsFold(ctes, n.Parts[0]) {
				found = append(found, n)
			}
		}
		return true
	})
	return found
}
