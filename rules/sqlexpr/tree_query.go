package sqlexpr

import "dqstudio/rules"

// Query is a whole SELECT statement, or one in brackets.
type Query struct {
	Span
	With          []CTE
	Body          QueryBody
	OrderBy       []SortKey
	Limit, Offset Expr
}

// CTE is one named query of a WITH clause.
type CTE struct {
	Name    string
	Columns []string
	Query   *Query
}

// QueryBody is a *Select, a *SetOperation, a *Values or a *Query in brackets.
type QueryBody interface {
	Node
	isQueryBody()
}

// Select is one SELECT. An item may be an *Alias or a *Star, and From may be nil.
type Select struct {
	Span
	Distinct   bool
	Items      []Expr
	From       Relation
	Where      Expr
	GroupBy    []Expr
	GroupByAll bool
	Having     Expr
	Windows    []NamedWindow
	Qualify    Expr
}

// NamedWindow is one entry of a WINDOW clause.
type NamedWindow struct {
	Name   string
	Window *Window
}

// SetOperation is Left UNION, INTERSECT or EXCEPT Right.
type SetOperation struct {
	Span
	Op          string
	All         bool
	Left, Right QueryBody
}

// Values is a table of constants.
type Values struct {
	Span
	Rows [][]Expr
}

// Relation is what follows FROM: a *TableRef, a *Derived, a *TableFunction, a *Join or a *LateralView.
type Relation interface {
	Node
	isRelation()
}

// TableRef names a table or a CTE. Its Span covers the name alone.
type TableRef struct {
	Span
	Parts []string
	// Placeholder marks a name written as {{ name }}.
	Placeholder bool
	Alias       string
	Columns     []string
	// relation is set where the tree is printed for Spark, and replaces the name.
	relation string
}

// Name is the table's name as a rule would write it, without braces.
func (t *TableRef) Name() string {
	if t.Placeholder {
		return t.Parts[0]
	}
	return rules.JoinName(t.Parts...)
}

// Derived is a query that stands for a table.
type Derived struct {
	Span
	Lateral bool
	Query   *Query
	Alias   string
	Columns []string
}

// TableFunction is a call that stands for a table, such as range(10) or explode(xs).
type TableFunction struct {
	Span
	Lateral bool
	Call    *FuncCall
	Alias   string
	Columns []string
}

// JoinKind is the words before JOIN.
type JoinKind string

// The kinds of join. A comma is a CrossJoin.
const (
	InnerJoin JoinKind = "INNER"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
	CrossJoin JoinKind = "CROSS"
	SemiJoin  JoinKind = "LEFT SEMI"
	AntiJoin  JoinKind = "LEFT ANTI"
)

// Join joins two relations, by at most one of Natural, On and Using.
type Join struct {
	Span
	Kind        JoinKind
	Left, Right Relation
	Natural     bool
	On          Expr
	Using       []string
}

// LateralView is Input LATERAL VIEW [OUTER] Generator Alias AS Columns.
type LateralView struct {
	Span
	Input     Relation
	Outer     bool
	Generator *FuncCall
	Alias     string
	Columns   []string
}

func (*Query) isQueryBody()        {}
func (*Select) isQueryBody()       {}
func (*SetOperation) isQueryBody() {}
func (*Values) isQueryBody()       {}

func (*TableRef) isRelation()      {}
func (*Derived) isRelation()       {}
func (*TableFunction) isRelation() {}
func (*Join) isRelation()          {}
func (*LateralView) isRelation()   {}
