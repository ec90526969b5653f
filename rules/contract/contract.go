// Package contract is the one model that every format of data contract is read into: tables, their
// columns, and clauses that each make one promise. The formats are the packages below it.
package contract

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Format is the language that a contract was written in.
type Format string

// The formats.
const (
	ObservaKit Format = "observakit"
	ODCS       Format = "odcs"
	DBT        Format = "dbt"
)

// Title is the format's name as its makers spell it.
func (f Format) Title() string {
	return map[Format]string{ObservaKit: "ObservaKit", ODCS: "ODCS", DBT: "dbt"}[f]
}

// Contract is a versioned promise from the producer of some tables to their consumers.
type Contract struct {
	Format Format
	// ID stays the same from version to version. Version is the contract's own, such as 1.2.0.
	ID, Name, Version  string
	Owner, Description string
	Consumers          []string
	// Standard is the version of ODCS that the contract names.
	Standard string
	// SQL is the dialect of the SQL in its clauses, or "" if that is whatever the warehouse speaks.
	SQL    rules.Dialect
	Tables []Table
	// Notes are the descriptive clauses that belong to no table.
	Notes []Clause
	// Model is set for dbt.
	Model *Model
	// Problems holds what makes the document invalid, and warnings. The other clauses still stand.
	Problems rules.Problems
}

// Model is what dbt knows of a model beyond its promises.
type Model struct {
	// Checksum is dbt's digest of the columns and constraints.
	Checksum   string
	AliasTypes bool
	// DependsOn names the tables that the model is built from.
	DependsOn []string
}

// Table is one table of a contract.
type Table struct {
	// Name is what the contract calls it. Location is its name in the warehouse, in up to three parts.
	Name, Location string
	Description    string
	Columns        []Column
	Clauses        []Clause
}

// Column is a column, a field of one, or the items of a list.
type Column struct {
	Name        string
	Type        Type
	Description string
	// PII is the class of personal or confidential data that the contract gives it, or "".
	PII    string
	Fields []Column
	Items  *Column
}

// Clause is one thing that a contract says.
type Clause struct {
	// Name is unique in its table, and is the name of its check in results.
	Name string
	// Origin is the key of the document that it comes from, and Line where that stands, or 0.
	Origin string
	Line   int
	// On is the column that it is about; nil for the table.
	On      Path
	Promise Promise
	// Filter is the Spark SQL that picks the rows to judge.
	Filter string
	// Limit, if set, judges the number of failing rows. Otherwise one is too many.
	Limit       *Limit
	Criticality rules.Criticality
	Dimension   rules.Dimension
	Description string
}

// Limit is what a count has to satisfy.
type Limit struct {
	Assertion
	// Percent judges the count as a share of the rows, from 0 to 100.
	Percent bool
	// Quiet, if set, is a second assertion, and a count that breaks only this one is a warning.
	Quiet *Assertion
}

// IsDescriptive reports whether the clause says nothing that data could break.
func (c Clause) IsDescriptive() bool {
	_, isNote := c.Promise.(Note)
	return isNote
}

// Title is what lists call the contract.
func (c Contract) Title() string {
	if c.Name != "" {
		return c.Name
	}
	return c.ID
}

// Answers reports whether a name in SQL or on a command line means this table: it is the
// contract's name for it, its location, or the end of that.
func (t Table) Answers(name string) bool {
	given, location := rules.SplitName(name), rules.SplitName(t.Location)
	if len(given) == 1 && strings.EqualFold(given[0], t.Name) {
		return true
	}
	return len(given) > 0 && len(given) <= len(location) && slices.EqualFunc(given, location[len(location)-len(given):], strings.EqualFold)
}

// TableCalled finds the table that a name means. A location counts for more than a logical name.
func (c Contract) TableCalled(name string) (int, bool) {
	i := slices.IndexFunc(c.Tables, func(t Table) bool { return Table{Location: t.Location}.Answers(name) })
	if i < 0 {
		i = slices.IndexFunc(c.Tables, func(t Table) bool { return t.Answers(name) })
	}
	return i, i >= 0
}

// Requires reports whether the table promises that a column is never NULL.
func (t Table) Requires(column Path) bool {
	return slices.ContainsFunc(t.Clauses, func(c Clause) bool { return c.isRequirement() && slices.Equal(c.On, column) })
}

func (c Clause) isRequirement() bool {
	_, present := c.Promise.(Present)
	return present && c.Limit == nil && c.Filter == "" && c.Criticality == rules.CriticalityError
}

// Walk visits every column of the table, each before what is nested in it.
func (t Table) Walk(visit func(Path, Column)) {
	for _, column := range t.Columns {
		column.walk(Path{column.Name}, visit)
	}
}

func (c Column) walk(path Path, visit func(Path, Column)) {
	visit(path, c)
	for _, field := range c.Fields {
		field.walk(path.With(field.Name), visit)
	}
	if c.Items != nil {
		c.Items.walk(path.With(Items), visit)
	}
}

// Path leads from a table to a column, and on through its fields and items.
type Path []string

// Items is the step of a Path from a list to each of its items. No field can have this name.
const Items = "\x00"

// With returns the path with one more step.
func (p Path) With(step string) Path { return append(slices.Clip(p), step) }

// String spells the path for people: lines[].sku.
func (p Path) String() string {
	return strings.ReplaceAll(strings.Join(p, "."), "."+Items, "[]")
}

// SQL spells a path that passes through no list.
func (p Path) SQL() string {
	quoted := make([]string, len(p))
	for i, step := range p {
		quoted[i] = sqlexpr.QuoteName(step)
	}
	return strings.Join(quoted, ".")
}

// InList reports whether the path passes through the items of a list.
func (p Path) InList() bool { return slices.Contains(p, Items) }

func either[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
