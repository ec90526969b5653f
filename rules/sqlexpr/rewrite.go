package sqlexpr

import "dqstudio/rules/lists"

// Rewrite returns e with each expression inside it, innermost first, replaced by what replace gives
// for it. It does not enter subqueries, whose names mean other things.
func Rewrite(e Expr, replace func(Expr) Expr) Expr {
	return replace(rebuilt(e, func(child Node) Node {
		if inner, ok := child.(Expr); ok {
			return Rewrite(inner, replace)
		}
		return child
	}).(Expr))
}

// mapper gives the node that takes a child's place.
type mapper func(Node) Node

func mapChild[T Node](f mapper, child T) T {
	if Node(child) == nil {
		return child
	}
	return f(child).(T)
}

func (f mapper) expr(e Expr) Expr { return mapChild(f, e) }

func (f mapper) exprs(list []Expr) []Expr { return lists.Map(list, f.expr) }

func (f mapper) keys(keys []SortKey) []SortKey {
	return lists.Map(keys, func(key SortKey) SortKey { return SortKey{f.expr(key.X), key.Descending, key.NullsLast} })
}

func (f mapper) window(w *Window) *Window {
	if w == nil {
		return nil
	}
	return &Window{w.Name, f.exprs(w.PartitionBy), f.keys(w.OrderBy), w.Frame}
}

// rebuilt copies n with each of its children replaced.
func rebuilt(n Node, f mapper) Node {
	switch n := n.(type) {
	case *Unary:
		return &Unary{n.Span, n.Op, f.expr(n.X)}
	case *Binary:
		return &Binary{n.Span, n.Op, f.expr(n.Left), f.expr(n.Right)}
	case *InList:
		if n.Query != nil {
			return &InList{n.Span, f.expr(n.X), n.Not, nil, mapChild(f, n.Query)}
		}
		return &InList{n.Span, f.expr(n.X), n.Not, f.exprs(n.Items), nil}
	case *Between:
		return &Between{n.Span, f.expr(n.X), n.Not, f.expr(n.Low), f.expr(n.High)}
	case *Like:
		return &Like{n.Span, n.Op, f.expr(n.X), n.Not, f.expr(n.Pattern), n.Escape}
	case *Is:
		return &Is{n.Span, f.expr(n.X), n.Not, n.Test}
	case *FuncCall:
		return &FuncCall{n.Span, n.Name, f.exprs(n.Args), n.Distinct, n.IgnoreNulls, f.keys(n.WithinGroup), f.expr(n.Filter), f.window(n.Over)}
	case *Cast:
		return &Cast{n.Span, f.expr(n.X), n.To, n.Try}
	case *Case:
		return &Case{n.Span, f.expr(n.Operand), lists.Map(n.Whens, func(w When) When { return When{f.expr(w.If), f.expr(w.Then)} }), f.expr(n.Else)}
	case *Field:
		return &Field{n.Span, f.expr(n.X), n.Name}
	case *Index:
		return &Index{n.Span, f.expr(n.X), f.expr(n.Key)}
	case *Lambda:
		return &Lambda{n.Span, n.Params, f.expr(n.Body)}
	case *Alias:
		return &Alias{n.Span, f.expr(n.X), n.Name}
	case *Subquery:
		return &Subquery{n.Span, n.Exists, mapChild(f, n.Query)}
	default:
		return rebuiltQuery(n, f)
	}
}

func rebuiltQuery(n Node, f mapper) Node {
	switch n := n.(type) {
	case *Query:
		with := lists.Map(n.With, func(cte CTE) CTE { return CTE{cte.Name, cte.Columns, mapChild(f, cte.Query)} })
		return &Query{n.Span, with, mapChild(f, n.Body), f.keys(n.OrderBy), f.expr(n.Limit), f.expr(n.Offset)}
	case *Select:
		return &Select{
			n.Span, n.Distinct, f.exprs(n.Items), mapChild(f, n.From), f.expr(n.Where), f.exprs(n.GroupBy), n.GroupByAll, f.expr(n.Having),
			lists.Map(n.Windows, func(w NamedWindow) NamedWindow { return NamedWindow{w.Name, f.window(w.Window)} }), f.expr(n.Qualify),
		}
	case *SetOperation:
		return &SetOperation{n.Span, n.Op, n.All, mapChild(f, n.Left), mapChild(f, n.Right)}
	case *Values:
		return &Values{n.Span, lists.Map(n.Rows, f.exprs)}
	case *Derived:
		return &Derived{n.Span, n.Lateral, mapChild(f, n.Query), n.Alias, n.Columns}
	case *TableFunction:
		return &TableFunction{n.Span, n.Lateral, mapChild(f, n.Call), n.Alias, n.Columns}
	case *Join:
		return &Join{n.Span, n.Kind, mapChild(f, n.Left), mapChild(f, n.Right), n.Natural, f.expr(n.On), n.Using}
	case *LateralView:
		return &LateralView{n.Span, mapChild(f, n.Input), n.Outer, mapChild(f, n.Generator), n.Alias, n.Columns}
	default:
		return n
	}
}
