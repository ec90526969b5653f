package sqlexpr

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

// The functions here tell which columns a value may come from, for masking. They go by names alone,
// in lower case, and err towards too many: a name may also be a table's, an alias or a field.

// EveryName stands among names for all the columns of whatever is read.
const EveryName = "*"

// Mentioned lists every name in n, subqueries included. An engine's error may quote any of them.
func Mentioned(n Node) []string { return namesIn(n, func(Node) bool { return false }) }

// Carried is Mentioned without the names that are only counted or tested for being there.
func Carried(n Node) []string {
	return namesIn(n, func(n Node) bool {
		switch n := n.(type) {
		case *FuncCall:
			return isCount(n)
		case *Subquery:
			return n.Exists
		case *Is:
			return true
		}
		return false
	})
}

func isCount(call *FuncCall) bool {
	return call.Name == "count" || call.Name == "count_if" || call.Name == "approx_count_distinct"
}

func namesIn(root Node, skip func(Node) bool) (names []string) {
	Walk(root, func(n Node) bool {
		switch n := n.(type) {
		case *ColumnRef:
			names = append(names, lists.Map(n.Parts, strings.ToLower)...)
		case *Join:
			names = append(names, lists.Map(n.Using, strings.ToLower)...)
		case *Star:
			names = append(names, EveryName)
		case *TableRef:
			if len(n.Columns) > 0 {
				names = append(names, EveryName)
			}
		case *FuncCall:
			if isCount(n) && len(n.Args) == 1 && n.Filter == nil && isStar(n.Args[0]) {
				return n.Over != nil
			}
		}
		return !skip(n)
	})
	return names
}

func isStar(e Expr) bool {
	_, ok := e.(*Star)
	return ok
}

// Flow is how values pass from the tables of a query to its result.
type Flow struct {
	// into holds the names from which each name is made, anywhere in the query.
	into map[string][]string
	// loose holds those that reach the result by position or under a name that the engine chooses.
	loose []string
	// relations holds the names and aliases of its tables.
	relations []string
	query     *Query
}

// FlowOf follows a query's aliases, through its CTEs and the queries that it selects from.
func FlowOf(q *Query) Flow {
	f := Flow{into: map[string][]string{}, query: q}
	Walk(q, f.noteRelation)
	Walk(q, f.noteWholeRows)
	Walk(q, f.follow)
	return f
}

func (f *Flow) noteRelation(n Node) bool {
	switch n := n.(type) {
	case *TableRef:
		f.relations = append(f.relations, n.Alias, n.Parts[len(n.Parts)-1])
	case *Derived:
		f.relations = append(f.relations, n.Alias)
	}
	return true
}

// noteWholeRows finds the ways, in DuckDB's and Postgres's SQL, to read columns without naming them.
func (f *Flow) noteWholeRows(n Node) bool {
	column, isColumn := n.(*ColumnRef)
	call, isCall := n.(*FuncCall)
	if isColumn && len(column.Parts) == 1 && lists.ContainsFold(f.relations, column.Parts[0]) || isCall && call.Name == "columns" {
		f.loose = append(f.loose, EveryName)
	}
	return true
}

func (f *Flow) follow(n Node) bool {
	switch n := n.(type) {
	case Expr:
		return false // the item that holds it has been followed
	case *Select:
		for _, item := range n.Items {
			f.followItem(item)
		}
	case *Query:
		for _, cte := range n.With {
			if len(cte.Columns) > 0 {
				f.loosen(cte.Query)
			}
		}
	case *Derived:
		if len(n.Columns) > 0 {
			f.loosen(n.Query)
		}
	case *SetOperation:
		if n.Op == "UNION" {
			f.loosen(n.Right)
		}
	case *LateralView:
		f.loose = append(f.loose, Carried(n.Generator)...)
	case *TableRef, *TableFunction, *Values:
		f.loose = append(f.loose, Carried(n)...)
	}
	return true
}

func (f *Flow) followItem(item Expr) {
	name := ""
	switch item := item.(type) {
	case *Star:
		if len(item.Qualifier) > 1 || len(item.Qualifier) == 1 && !lists.ContainsFold(f.relations, item.Qualifier[0]) {
			f.loose = append(f.loose, lists.Map(item.Qualifier, strings.ToLower)...) // a struct's fields
		}
		return
	case *Alias:
		name = strings.ToLower(item.Name)
	case *ColumnRef:
		name = strings.ToLower(item.Parts[len(item.Parts)-1])
	default:
		f.loose = append(f.loose, Carried(item)...)
		return
	}
	f.into[name] = append(f.into[name], Carried(item)...)
}

// loosen lets what a query returns reach any column, since its columns are matched by position.
func (f *Flow) loosen(body QueryBody) { f.loose = append(f.loose, returned(body)...) }

func returned(body QueryBody) (names []string) {
	switch body := body.(type) {
	case *Query:
		return returned(body.Body)
	case *SetOperation:
		return append(returned(body.Left), returned(body.Right)...)
	case *Select:
		for _, item := range body.Items {
			names = append(names, Carried(item)...)
		}
	}
	return names
}

// repeatSuffix is what distinctNames adds to a name that is taken.
var repeatSuffix = regexp.MustCompile(`_\d+$`)

// Column lists the names from which a column of the compiled query may come.
func (f Flow) Column(name string) []string {
	if name = strings.ToLower(name); len(name) > longestStem-4 { // it may have been cut
		return f.Result()
	}
	return f.reaching([]string{name, repeatSuffix.ReplaceAllString(name, "")})
}

// Result lists the names from which any of the query's columns may come.
func (f Flow) Result() []string { return f.reaching(returned(f.query)) }

func (f Flow) reaching(from []string) (names []string) {
	seen := map[string]bool{}
	for queue := slices.Concat(from, f.loose); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name], names, queue = true, append(names, name), append(queue, f.into[name]...)
		}
	}
	return names
}
