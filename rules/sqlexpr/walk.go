package sqlexpr

import (
	"slices"
	"strings"
)

// Walk visits n and, for as long as visit returns true, what is inside it, subqueries included.
func Walk(n Node, visit func(Node) bool) {
	if n != nil && visit(n) {
		for _, child := range children(n) {
			Walk(child, visit)
		}
	}
}

func nodes(list ...Expr) []Node { return mapped(list, func(e Expr) Node { return e }) }

func sortNodes(keys []SortKey) []Node { return mapped(keys, func(key SortKey) Node { return key.X }) }

func windowNodes(w *Window) []Node {
	if w == nil {
		return nil
	}
	return append(nodes(w.PartitionBy...), sortNodes(w.OrderBy)...)
}

// children lists what is directly inside n. An absent part is nil.
func children(n Node) []Node {
	switch n := n.(type) {
	case *Unary:
		return nodes(n.X)
	case *Binary:
		return nodes(n.Left, n.Right)
	case *InList:
		if n.Query != nil {
			return []Node{n.X, n.Query}
		}
		return append(nodes(n.X), nodes(n.Items...)...)
	case *Between:
		return nodes(n.X, n.Low, n.High)
	case *Like:
		return nodes(n.X, n.Pattern)
	case *Is:
		return nodes(n.X)
	case *FuncCall:
		return slices.Concat(nodes(n.Args...), sortNodes(n.WithinGroup), nodes(n.Filter), windowNodes(n.Over))
	case *Cast:
		return nodes(n.X)
	case *Case:
		inside := nodes(n.Operand)
		for _, when := range n.Whens {
			inside = append(inside, when.If, when.Then)
		}
		return append(inside, n.Else)
	case *Field:
		return nodes(n.X)
	case *Index:
		return nodes(n.X, n.Key)
	case *Lambda:
		return nodes(n.Body)
	case *Alias:
		return nodes(n.X)
	case *Subquery:
		return []Node{n.Query}
	case *Query:
		with := mapped(n.With, func(cte CTE) Node { return cte.Query })
		return slices.Concat(with, []Node{n.Body}, sortNodes(n.OrderBy), nodes(n.Limit, n.Offset))
	case *Select:
		inside := slices.Concat(nodes(n.Items...), []Node{n.From, n.Where}, nodes(n.GroupBy...), nodes(n.Having, n.Qualify))
		for _, named := range n.Windows {
			inside = append(inside, windowNodes(named.Window)...)
		}
		return inside
	case *SetOperation:
		return []Node{n.Left, n.Right}
	case *Values:
		return nodes(slices.Concat(n.Rows...)...)
	case *Derived:
		return []Node{n.Query}
	case *Join:
		return []Node{n.Left, n.Right, n.On}
	case *LateralView:
		return []Node{n.Input, n.Generator}
	}
	return nil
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
			if !containsFold(bound, n.Parts[0]) {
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
			if n.Placeholder || len(n.Parts) > 1 || !containsFold(ctes, n.Parts[0]) {
				found = append(found, n)
			}
		}
		return true
	})
	return found
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
