package sqlexpr

import (
	"time"

	"dqstudio/rules"
)

// Scope is what the names in a piece of SQL can mean, and the engine that it is compiled for.
type Scope struct {
	Dialect rules.Dialect
	// Columns are the input's, which an expression reads. A query has no input.
	Columns []rules.Column
	// Alias is the input's alias in the statement that will hold the SQL. Without one, columns are
	// printed bare and a subquery cannot refer to them. Names that start with "_dq" are taken.
	Alias string
	// Table looks up a table that a query or subquery names. Its error is passed on, except that
	// rules.ErrNotFound becomes UnknownTable. If it is nil, there are no tables.
	Table func(*TableRef) (Source, error)
	// Now is the value of current_timestamp(), and gives current_date().
	Now time.Time
}

// Source is a table as a query reads it.
type Source struct {
	Columns []rules.Column
	// Relation is the engine's SQL for it, fit to follow FROM and to take an alias.
	Relation string
}

// Compiled is an expression in an engine's SQL.
type Compiled struct {
	// SQL is safe as the operand of any operator: it is in brackets if it needs them.
	SQL  string
	Type rules.Type
	// Window, Aggregate and Subquery say what the expression holds. What is inside a subquery does
	// not count, and an aggregate with OVER is a Window.
	Window, Aggregate, Subquery bool
}

// CompiledQuery is a query in an engine's SQL.
type CompiledQuery struct {
	// SQL is a SELECT without brackets around it.
	SQL string
	// Columns are its output columns, by the names that they have in SQL. A name that repeats an
	// earlier one gets a suffix.
	Columns []rules.Column
}

// Compile resolves an expression's names and prints it for the engine, ignoring a trailing alias.
func (s Scope) Compile(e Expr) (Compiled, error) {
	return Compiled{}, errorAt(Unsupported, e.Place(), "SQL cannot be compiled for %s", s.Dialect)
}

// CompileCondition is Compile for an expression that has to be true, false or NULL.
func (s Scope) CompileCondition(e Expr) (Compiled, error) { return s.Compile(e) }

// CompileQuery resolves a query's names and prints it for the engine.
func (s Scope) CompileQuery(q *Query) (CompiledQuery, error) {
	return CompiledQuery{}, errorAt(Unsupported, q.Span, "SQL cannot be compiled for %s", s.Dialect)
}
