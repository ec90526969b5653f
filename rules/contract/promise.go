package contract

import (
	"time"

	"dqstudio/rules"
)

// Promise is what a clause holds to be true. It is one of the types in this file.
type Promise interface{ isPromise() }

// Shape promises that columns exist and have their types.
type Shape struct {
	Columns []Column
	// Closed allows no other columns, and ExactCase no other spelling of a name.
	Closed, ExactCase bool
	// AnyWidth lets a file, which only stands in for the warehouse's table, hold a number in another
	// width than is declared. The values must then fit, as they must a declared length or precision.
	AnyWidth bool
	// TypesOnly leaves it to another clause to find a column missing.
	TypesOnly bool
}

// Present promises that a value is never NULL.
type Present struct{}

// Unique promises that no two rows share a key. A Limit on it counts the keys that repeat, not rows.
type Unique struct {
	Columns []Path
	// NullsRepeat counts two NULLs as a repeat.
	NullsRepeat bool
}

// OneOf promises that a value is among some, or with Not, that it is none of them.
type OneOf struct {
	Values []rules.Value
	Not    bool
}

// Range promises bounds on a value or on its size.
type Range struct {
	Of       Quantity
	Min, Max Bound
	// Format is the pattern in which text spells a date or a time, unless that is ISO 8601.
	Format string
}

// Quantity is what a Range bounds.
type Quantity string

// The quantities.
const (
	OfValue  Quantity = "value"
	OfLength Quantity = "length"
	OfItems  Quantity = "number of items"
)

// Bound is one end of a range. The zero Bound is no bound.
type Bound struct {
	// Value is a number, a time or text.
	Value rules.Value
	// Strict leaves the value itself out. IsSQL marks a Value that is Spark SQL.
	Strict, IsSQL bool
}

// Pattern promises that text holds a match for a regular expression, or with Not, that it holds none.
type Pattern struct {
	Regex string
	Not   bool
}

// Condition promises that a piece of Spark SQL is not false. Subject stands for the value in it.
type Condition struct {
	// Aspect names a standard term, for comparing versions, and Words completes "The column …". Both
	// are "" for SQL of the author's own.
	Aspect, SQL, Words string
}

// All promises two things of a value, and counts a row that breaks either once.
type All [2]Promise

// Subject stands for a value in a Condition, and for a table in a Measure.
const Subject = "{{ input_view }}"

// Reference promises that a key is found in another table.
type Reference struct {
	Columns []Path
	Table   string
	To      []Path
}

// Check promises what a DQX rule does.
type Check struct {
	// Aspect is set where the rule stands for a standard term, such as "format".
	Aspect string
	Rule   rules.Rule
}

// RowCount promises how many rows the table has.
type RowCount struct{ Assertion }

// Age promises how old the newest value of a column is, or with Oldest, the oldest.
type Age struct {
	Under  time.Duration
	Oldest bool
}

// Measure promises the value of a Spark SQL query on the table, which Words names.
type Measure struct {
	SQL, Words string
	Assertion
	// NullPasses is for measures, such as a total, that no rows give no value to.
	NullPasses bool
}

// Query promises the first value of a query in the warehouse's own dialect.
type Query struct {
	SQL string
	Assertion
	// NullIsZero reads no row, and NULL, as 0.
	NullIsZero bool
}

// Unsupported is a promise that cannot be evaluated.
type Unsupported struct {
	// Text is the promise as it was written.
	Text, Reason string
}

// Note describes something, and promises nothing about the rows.
type Note struct {
	Text, Reason string
	// InWords marks a rule in plain language, from which a person may write one that can be run.
	InWords bool
}

func (Shape) isPromise()       {}
func (Present) isPromise()     {}
func (Unique) isPromise()      {}
func (OneOf) isPromise()       {}
func (Range) isPromise()       {}
func (Pattern) isPromise()     {}
func (Condition) isPromise()   {}
func (All) isPromise()         {}
func (Reference) isPromise()   {}
func (Check) isPromise()       {}
func (RowCount) isPromise()    {}
func (Age) isPromise()         {}
func (Measure) isPromise()     {}
func (Query) isPromise()       {}
func (Unsupported) isPromise() {}
func (Note) isPromise()        {}

// IsSet reports whether there is a bound.
func (b Bound) IsSet() bool { return b.Value.IsSet() }
