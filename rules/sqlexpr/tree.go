package sqlexpr

import "dqstudio/rules"

// Span is where a node stands in its source text, in bytes. It is zero for a constructed node.
type Span struct{ Start, End int }

// Place returns the span of the node that embeds it.
func (s Span) Place() Span { return s }

// Node is any part of a tree: an Expr, a *Query, a QueryBody or a Relation. Trees share nodes, so
// never change one.
type Node interface{ Place() Span }

// Expr is an expression. Brackets leave no node.
type Expr interface {
	Node
	isExpr()
}

// Operator is the one spelling of an operator: == is read as =, <> as != and ! as NOT.
type Operator string

// The operators of Unary, Binary and Like.
const (
	OpOr            Operator = "OR"
	OpAnd           Operator = "AND"
	OpNot           Operator = "NOT"
	OpEqual         Operator = "="
	OpNotEqual      Operator = "!="
	OpNullSafeEqual Operator = "<=>"
	OpLess          Operator = "<"
	OpLessEqual     Operator = "<="
	OpGreater       Operator = ">"
	OpGreaterEqual  Operator = ">="
	OpPlus          Operator = "+"
	OpMinus         Operator = "-"
	OpTimes         Operator = "*"
	OpDivide        Operator = "/"
	OpRemainder     Operator = "%"
	OpDiv           Operator = "DIV"
	OpConcat        Operator = "||"
	OpBitAnd        Operator = "&"
	OpBitOr         Operator = "|"
	OpBitXor        Operator = "^"
	OpBitNot        Operator = "~"
	OpShiftLeft     Operator = "<<"
	OpShiftRight    Operator = ">>"
	OpShiftUnsigned Operator = ">>>"
	OpLike          Operator = "LIKE"
	OpILike         Operator = "ILIKE"
	OpRLike         Operator = "RLIKE"
)

// ColumnRef is a dotted name: a column, which a table may precede and struct fields may follow.
type ColumnRef struct {
	Span
	Parts []string
}

// Literal is a constant. Value is the text itself for a string, the bytes for binary, "true" or
// "false", a number with its sign and no suffix, "2024-01-31", or "2024-01-31 10:00:00.5" in UTC.
// NULL has the type void.
type Literal struct {
	Span
	Type  rules.Type
	Value string
}

// Interval is an interval literal, the sum of its parts.
type Interval struct {
	Span
	Parts []IntervalPart
}

// IntervalPart is an amount, whole except for seconds, of a unit in the singular: "YEAR", "DAY".
type IntervalPart struct{ Amount, Unit string }

// Unary is NOT, -, + or ~. A minus before a number is part of the Literal.
type Unary struct {
	Span
	Op Operator
	X  Expr
}

// Binary is an operator between two operands. IS [NOT] DISTINCT FROM is read as <=>.
type Binary struct {
	Span
	Op          Operator
	Left, Right Expr
}

// InList is X [NOT] IN (Items), or X [NOT] IN (Query).
type InList struct {
	Span
	X     Expr
	Not   bool
	Items []Expr
	Query *Query
}

// Between is X [NOT] BETWEEN Low AND High.
type Between struct {
	Span
	X         Expr
	Not       bool
	Low, High Expr
}

// Like is X [NOT] LIKE, ILIKE or RLIKE Pattern. Escape is "" for the default, a backslash.
// LIKE ANY and LIKE ALL are read as OR and AND.
type Like struct {
	Span
	Op      Operator
	X       Expr
	Not     bool
	Pattern Expr
	Escape  string
}

// Test is what follows IS.
type Test string

// The tests of Is. UNKNOWN is read as NULL.
const (
	IsNull  Test = "NULL"
	IsTrue  Test = "TRUE"
	IsFalse Test = "FALSE"
)

// Is is X IS [NOT] NULL, TRUE or FALSE.
type Is struct {
	Span
	X    Expr
	Not  bool
	Test Test
}

// FuncCall is a call, its Name in lower case. Special forms are read as plain calls:
// EXTRACT(YEAR FROM d) is date_part('YEAR', d), and (a, b) is struct(a, b).
type FuncCall struct {
	Span
	Name        string
	Args        []Expr
	Distinct    bool
	IgnoreNulls bool
	WithinGroup []SortKey
	Filter      Expr
	Over        *Window
}

// Window is what follows OVER. Name refers to a SELECT's WINDOW clause.
type Window struct {
	Name        string
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame
}

// Frame is ROWS or RANGE BETWEEN From AND To.
type Frame struct {
	Range    bool
	From, To FrameBound
}

// FrameBound is one end of a Frame. Side is "PRECEDING", "FOLLOWING" or "CURRENT ROW"; with the
// first two, a nil Offset means UNBOUNDED.
type FrameBound struct {
	Side   string
	Offset Expr
}

// SortKey is one key of an ORDER BY. Unless told, Spark sorts NULL as the smallest value.
type SortKey struct {
	X          Expr
	Descending bool
	NullsLast  bool
}

// Cast is CAST(X AS To), X::To or TRY_CAST(X AS To).
type Cast struct {
	Span
	X   Expr
	To  rules.Type
	Try bool
}

// Case is CASE [Operand] WHEN … THEN … [ELSE …] END.
type Case struct {
	Span
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct{ If, Then Expr }

// Field is X.Name where X is no plain name.
type Field struct {
	Span
	X    Expr
	Name string
}

// Index is X[Key].
type Index struct {
	Span
	X, Key Expr
}

// Lambda is (Params) -> Body, an argument of a higher-order function.
type Lambda struct {
	Span
	Params []string
	Body   Expr
}

// Subquery is (Query) with one value, or EXISTS (Query).
type Subquery struct {
	Span
	Exists bool
	Query  *Query
}

// Star is *, Qualifier.* or * EXCEPT (Except).
type Star struct {
	Span
	Qualifier []string
	Except    []string
}

// Alias is X AS Name.
type Alias struct {
	Span
	X    Expr
	Name string
}

// RawSQL is SQL that the program wrote for the engine. Parse never gives one.
type RawSQL struct {
	Span
	SQL  string
	Type rules.Type
	// compiled is set where the compiler passes one of its values through a tree, and column is that
	// value's name if it is a column that * stood for.
	compiled *value
	column   string
}

func (*ColumnRef) isExpr() {}
func (*Literal) isExpr()   {}
func (*Interval) isExpr()  {}
func (*Unary) isExpr()     {}
func (*Binary) isExpr()    {}
func (*InList) isExpr()    {}
func (*Between) isExpr()   {}
func (*Like) isExpr()      {}
func (*Is) isExpr()        {}
func (*FuncCall) isExpr()  {}
func (*Cast) isExpr()      {}
func (*Case) isExpr()      {}
func (*Field) isExpr()     {}
func (*Index) isExpr()     {}
func (*Lambda) isExpr()    {}
func (*Subquery) isExpr()  {}
func (*Star) isExpr()      {}
func (*Alias) isExpr()     {}
func (*RawSQL) isExpr()    {}
