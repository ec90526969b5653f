package sqlexpr

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"dqstudio/rules"
)

// Build makes a tree from constant Spark SQL in which $1, $2… stand for the holes. A hole keeps its
// shape, so it needs no brackets. Build panics on a malformed template: never pass a user's text.
func Build(template string, holes ...Expr) Expr {
	built, err := parse(template, holes, (*parser).namedExpression)
	if err != nil {
		panic(fmt.Sprintf("sqlexpr: template %q: %v", template, err))
	}
	return built
}

// Column refers to a column, or to a field inside one.
func Column(parts ...string) Expr { return &ColumnRef{Parts: parts} }

// String is a text literal.
func String(s string) Expr { return &Literal{Type: stringType, Value: s} }

// Int is an INT literal, or a BIGINT if it has to be.
func Int(n int64) Expr {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return &Literal{Type: bigintType, Value: strconv.FormatInt(n, 10)}
	}
	return &Literal{Type: intType, Value: strconv.FormatInt(n, 10)}
}

// Double is a DOUBLE literal.
func Double(f float64) Expr {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return &Cast{X: String(strings.Replace(strings.TrimPrefix(fmt.Sprint(f), "+"), "Inf", "Infinity", 1)), To: doubleType}
	}
	return &Literal{Type: doubleType, Value: strconv.FormatFloat(f, 'g', -1, 64)}
}

// Number is the literal that Spark reads from text: 12 is an INT, 19.99 a DECIMAL, 1e3 a DOUBLE.
func Number(text string) (Expr, error) {
	parsed, err := Parse(strings.TrimPrefix(text, "+"))
	if literal, ok := parsed.(*Literal); err == nil && ok && isNumber(literal.Type) {
		return &Literal{Type: literal.Type, Value: literal.Value}, nil
	}
	return nil, errorAt(Syntax, Span{}, "%q is not a number of at most 38 digits", text)
}

// Bool is TRUE or FALSE.
func Bool(b bool) Expr { return &Literal{Type: booleanType, Value: strconv.FormatBool(b)} }

// Date is the day that t shows, in its own zone.
func Date(t time.Time) Expr { return &Literal{Type: dateType, Value: t.Format(time.DateOnly)} }

// Timestamp is the instant t, to the microsecond.
func Timestamp(t time.Time) Expr {
	return &Literal{Type: timestampType, Value: t.UTC().Format(timestampLayout)}
}

// Null is NULL.
func Null() Expr { return &Literal{Type: voidType} }

// Call calls a Spark function.
func Call(name string, args ...Expr) Expr { return &FuncCall{Name: strings.ToLower(name), Args: args} }

// And joins conditions, leaving out the nil ones. With none it is TRUE.
func And(conditions ...Expr) Expr { return chain(OpAnd, conditions) }

// Or joins conditions, leaving out the nil ones. With none it is FALSE.
func Or(conditions ...Expr) Expr { return chain(OpOr, conditions) }

func chain(op Operator, conditions []Expr) Expr {
	var joined Expr
	for _, condition := range conditions {
		if joined == nil {
			joined = condition
		} else if condition != nil {
			joined = &Binary{Op: op, Left: joined, Right: condition}
		}
	}
	if joined == nil {
		return Bool(op == OpAnd)
	}
	return joined
}

// Not negates a condition.
func Not(condition Expr) Expr { return &Unary{Op: OpNot, X: condition} }

// In is x IN (items). With no items it is FALSE.
func In(x Expr, items ...Expr) Expr {
	if len(items) == 0 {
		return Bool(false)
	}
	return &InList{X: x, Items: items}
}

// Raw is SQL that the program wrote for the engine, such as the name of a column that it computed.
// It is printed as it is, so never pass a user's text.
func Raw(sql string, t rules.Type) Expr { return &RawSQL{SQL: sql, Type: t} }

// Unalias returns e without its trailing "AS name".
func Unalias(e Expr) Expr {
	if alias, ok := e.(*Alias); ok {
		return alias.X
	}
	return e
}

// Terms splits a chain of one operator, such as a AND b AND c, into its operands.
func Terms(e Expr, op Operator) []Expr { return appendTerms(nil, e, op) }

func appendTerms(terms []Expr, e Expr, op Operator) []Expr {
	if binary, ok := e.(*Binary); ok && binary.Op == op {
		return appendTerms(appendTerms(terms, binary.Left, op), binary.Right, op)
	}
	return append(terms, e)
}
