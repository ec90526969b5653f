package sqlexpr

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// compiler holds the state of one call of Compile or CompileQuery.
type compiler struct {
	scope Scope
	// postgres picks Postgres's SQL over DuckDB's. For Spark, DuckDB's is made for its types alone.
	postgres bool
	engine   string
	frame    *frame
	ctes     []compiledCTE
	// names counts the names made up so far, and work the bytes of SQL.
	names, work int
	// at and subject are the user's expression in hand, for errors. Templates leave them alone.
	at         Span
	subject    string
	inTemplate bool
	// barred are the kinds of function that may not stand here, and place says where that is.
	barred traits
	place  string
	// openIn is for the expression in hand, and outermost is the body of the query that is compiled.
	openIn    openIn
	outermost QueryBody
	// forSpark holds what replaces a node when the tree is printed for Spark.
	forSpark map[Node]Node
}

func (c *compiler) fail(kind ErrorKind, format string, args ...any) abort {
	return abort{errorAt(kind, c.at, format, args...)}
}

func (c *compiler) unsupported(what string) abort {
	return c.fail(Unsupported, "%s cannot be evaluated on %s", what, c.engine)
}

// within bars windows or aggregates, until the function that it returns is called.
func (c *compiler) within(place string, barred traits) func() {
	restorePlace, restoreBarred := set(&c.place, place), set(&c.barred, barred)
	return func() { restorePlace(); restoreBarred() }
}

func (c *compiler) exprs(list []Expr) []value { return lists.Map(list, c.expr) }

func (c *compiler) expr(e Expr) value {
	if !c.inTemplate {
		defer set(&c.at, e.Place())()
		defer set(&c.subject, subjectOf(e))()
		if key, ok := c.groupKey(e); ok {
			return key
		}
	}
	defer set(&c.openIn, c.openIn.inside(e))()
	v := c.translate(e)
	if c.work += len(v.sql); c.work > maxWork {
		panic(c.tooComplex())
	}
	return v
}

func (c *compiler) translate(e Expr) value {
	switch e := e.(type) {
	case *RawSQL:
		return rawValue(e)
	case *Literal:
		return c.literal(e)
	case *Interval:
		return c.interval(e)
	case *ColumnRef:
		return c.column(e)
	case *Alias:
		return c.expr(e.X)
	case *Unary:
		return c.unary(e.Op, c.expr(e.X))
	case *Binary:
		return c.binary(e)
	case *InList:
		return c.negatedIf(e.Not, c.in(e))
	case *Between:
		return c.negatedIf(e.Not, c.spark("$1 >= $2 AND $1 <= $3", c.expr(e.X), c.expr(e.Low), c.expr(e.High)))
	case *Like:
		return c.negatedIf(e.Not, c.like(e))
	case *Is:
		return c.is(e)
	case *Cast:
		return c.castOrTry(c.expr(e.X), e.To, e.Try)
	case *Case:
		return c.caseOf(e)
	case *Field:
		return c.field(c.expr(e.X), e.Name)
	case *Index:
		return c.index(c.expr(e.X), c.expr(e.Key))
	case *FuncCall:
		return c.call(e)
	case *Subquery:
		return c.subquery(e)
	default:
		panic(c.fail(Mismatch, "%.40s cannot stand here", Format(e)))
	}
}

// subjectOf names an expression's operator or function in a message.
func subjectOf(e Expr) string {
	switch e := e.(type) {
	case *FuncCall:
		return e.Name + "()"
	case *Unary:
		return string(e.Op)
	case *Binary:
		return string(e.Op)
	case *Like:
		return string(e.Op)
	case *InList:
		return "IN"
	case *Between:
		return "BETWEEN"
	case *Case:
		return "CASE"
	case *Cast:
		return "a cast to " + e.To.String()
	default:
		return "this expression"
	}
}

func rawValue(raw *RawSQL) value {
	switch {
	case raw.compiled != nil:
		return *raw.compiled
	case strings.ContainsAny(raw.SQL, "( "):
		return value{sql: "(" + raw.SQL + ")", typ: raw.Type, traits: hasRawCall}
	default:
		return value{sql: raw.SQL, typ: raw.Type}
	}
}

// condition compiles what has to be true, false or NULL.
func (c *compiler) condition(e Expr) value {
	v := c.expr(e)
	if !v.is(rules.TypeBoolean, rules.TypeVoid) {
		panic(abort{errorAt(Mismatch, e.Place(), "%.60s is of type %s, but a condition has to be true or false", Format(e), v.typ)})
	}
	return c.cast(v, booleanType)
}

func (c *compiler) negatedIf(not bool, v value) value {
	if not {
		return c.sql(booleanType, "NOT $1", v)
	}
	return v
}

func (c *compiler) is(e *Is) value {
	x := c.expr(e.X)
	if e.Test != IsNull {
		x = c.coerce(x, boolean)
	}
	return c.sql(booleanType, "$1 IS "+optional(e.Not, "NOT ")+string(e.Test), x)
}

func (c *compiler) caseOf(e *Case) value {
	if e.Operand == nil {
		return c.branches(e, c.condition)
	}
	// The branches are compiled once, since let may call its function twice.
	compiled := &Case{Whens: lists.Map(e.Whens, func(w When) When { return When{c.expr(w.If).asExpr(), c.expr(w.Then).asExpr()} })}
	if e.Else != nil {
		compiled.Else = c.expr(e.Else).asExpr()
	}
	return c.let(c.expr(e.Operand), func(operand value) value {
		defer set(&c.inTemplate, true)()
		return c.branches(compiled, func(option Expr) value { return c.compare(OpEqual, operand, c.expr(option)) })
	})
}

func (c *compiler) branches(e *Case, condition func(Expr) value) value {
	conditions := lists.Map(e.Whens, func(w When) value { return condition(w.If) })
	results := lists.Map(e.Whens, func(w When) value { return c.expr(w.Then) })
	if e.Else != nil {
		results = append(results, c.expr(e.Else))
	}
	results, t := c.common(results, true)
	var sql strings.Builder
	for i, result := range results {
		if i < len(conditions) {
			sql.WriteString(" WHEN " + conditions[i].sql + " THEN " + result.sql)
		} else {
			sql.WriteString(" ELSE " + result.sql)
		}
	}
	return c.made(t, "(CASE"+sql.String()+" END)", append(conditions, results...)...)
}
