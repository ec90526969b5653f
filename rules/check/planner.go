package check

import (
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/check/jsonshape"
	"dqstudio/rules/sqlexpr"
)

// Test says, for any engine, which rows a check judges and which of them fail.
type Test struct {
	// Scope picks the rows that are judged; nil picks all. A row fails where Fails is true as well.
	Scope, Fails sqlexpr.Expr
	// Message is what a failing row is told.
	Message sqlexpr.Expr
	// Redacted gives it without the row's values.
	Redacted func() string
	// Field is the part of the rule to blame if the test cannot be compiled.
	Field string
	// OfSchema marks a test that the columns settle, and Differences says why it fails.
	OfSchema    bool
	Differences []rules.SchemaDifference
	// Cautions warns of what is evaluated here, but may stop a pipeline.
	Cautions rules.Problems
}

// Planner is what a declaration uses to look beyond the row that it judges. Package plan decides
// how each answer is computed. A method without an error result keeps its error for the planner
// to report, and returns something harmless.
type Planner interface {
	// Table describes the table that is checked.
	Table() rules.Table
	// Rows is all of its rows, even when only a sample is judged.
	Rows() Relation
	// Reference opens another table.
	Reference(name string) (Relation, error)
	// Query is the result of a user's query, in which {{ placeholder }} is input.
	Query(q *sqlexpr.Query, placeholder string, input Relation) (Relation, error)

	// Written is the file's own text for e, if e is a column whose type was inferred from it, or else e.
	Written(e sqlexpr.Expr) sqlexpr.Expr
	// OverTable makes the windows in e see every row of the table.
	OverTable(e sqlexpr.Expr) sqlexpr.Expr
	// Lookup finds the row of r whose keys equal the judged row's. Its values are NULL if there is
	// none. Without keys, r must have at most one row. Where several rows match, the judged row is
	// repeated for each.
	Lookup(r Relation, key Key) Found
	// Repeats says whether the judged row's key is on several of the rows that meet a condition.
	Repeats(key Key, among sqlexpr.Expr) sqlexpr.Expr
	// Lacks says whether no row of r has the judged row's key in the given expressions.
	Lacks(r Relation, its []sqlexpr.Expr, key Key) sqlexpr.Expr
	// AddUnmatched adds a row to the table for each row of r whose key the table lacks. Such a row
	// holds only its key, and is the only kind for which the result is true.
	AddUnmatched(r Relation, its []sqlexpr.Expr, key Key) sqlexpr.Expr
	// Among says whether text is one of many words, none of which holds a space.
	Among(text sqlexpr.Expr, words []string) sqlexpr.Expr
	// FitsJSON says whether text is JSON of a shape.
	FitsJSON(text sqlexpr.Expr, shape jsonshape.Shape) sqlexpr.Expr
}

// Key is the values by which the judged row is matched with others.
type Key struct {
	Parts []sqlexpr.Expr
	// NullSafe makes NULL equal NULL. Otherwise a key with a NULL part matches nothing.
	NullSafe bool
}

// Found gives the values, by name, of the row that Lookup found.
type Found func(name string) sqlexpr.Expr

// Relation is a set of rows. In those that Select and Group return, the keys are the columns
// KeyColumn(0), KeyColumn(1) and so on, and the values follow by their names.
type Relation interface {
	Columns() []rules.Column
	// Type checks an expression on one row, which may hold windows but no aggregate.
	Type(e sqlexpr.Expr) (rules.Type, error)
	// Where keeps the rows that meet a condition. A nil one keeps all.
	Where(condition sqlexpr.Expr) Relation
	// Select gives a row for each row.
	Select(keys []sqlexpr.Expr, values ...Named) Relation
	// Group gives a row for each distinct key, or one row in all if there are no keys.
	Group(keys []sqlexpr.Expr, aggregates ...Named) Relation
}

// Named is a value that a Relation computes.
type Named struct {
	Name string
	Expr sqlexpr.Expr
}

// KeyColumn names a Relation's key, counted from 0.
func KeyColumn(i int) string { return "key" + strconv.Itoa(i) }

// keyColumns refers to the first n keys of a Relation.
func keyColumns(n int) []sqlexpr.Expr {
	columns := make([]sqlexpr.Expr, n)
	for i := range columns {
		columns[i] = sqlexpr.Column(KeyColumn(i))
	}
	return columns
}

func named(name, template string, holes ...sqlexpr.Expr) Named {
	return Named{name, sqlexpr.Build(template, holes...)}
}

// Complete is the condition that no part of the key is NULL, or nil if that does not matter.
func (k Key) Complete() sqlexpr.Expr {
	if k.NullSafe {
		return nil
	}
	present := make([]sqlexpr.Expr, len(k.Parts))
	for i, part := range k.Parts {
		present[i] = sqlexpr.Build("$1 IS NOT NULL", part)
	}
	return sqlexpr.And(present...)
}

// Both joins two conditions, either of which may be nil for "always".
func Both(a, b sqlexpr.Expr) sqlexpr.Expr {
	if a == nil && b == nil {
		return nil
	}
	return sqlexpr.And(a, b)
}
