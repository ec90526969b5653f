// Package schema is a table's declaration, in no engine's dialect, with its YAML and the rules that
// hold a live table to it. Package ddl prints it as SQL, and package dbsa reads it from Python.
package schema

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Module is what one file declares.
type Module struct {
	// Path is the file's name as it was given, and Name its stem.
	Path, Name string
	Comment    string
	// Tables holds the valid tables. Problems says why any others are left out, and has warnings.
	Tables   []Table
	Problems rules.Problems
	// Unread names the tables that are left out.
	Unread []string
}

// Table is a declared table.
type Table struct {
	// The warehouse knows it as Prefix and Name together, in Schema, which may be left to the caller.
	Name, Prefix, Schema string
	// Class is the Python class that it was read from, or "".
	Class   string
	Comment string
	// Columns includes the partitions.
	Columns    []Column
	Properties []Property
	// Classes defines the PII classes that columns name.
	Classes                  []PIIClass
	Retention, Anonymisation *Policy
	// ManualAnonymisation says that somebody else anonymises the table.
	ManualAnonymisation bool
	Line                int
}

// Column is a column or a partition.
type Column struct {
	Name      string
	Type      Type
	Comment   string
	Partition bool
	// PII names one of the table's Classes, or is "".
	PII string
	// Value is a partition's value unless the caller gives one. It and Default are raw SQL.
	Value, Default string
	// Encode and JSONPath are for Redshift.
	Encode, JSONPath string
	// Hidden leaves the column out of the Markdown dictionary.
	Hidden bool
	Line   int
}

// Moment is when a personal value is dropped.
type Moment string

// The moments. OnDelete is when a person's data is erased, or a partition is anonymised.
const (
	OnInsert Moment = "insert"
	OnDelete Moment = "delete"
)

// PIIClass is a kind of personal data, and how it is handled.
type PIIClass struct {
	Name   string
	DropOn Moment
	// The transforms are raw SQL, in which {quoted_name} is the column.
	TransformOnInsert, TransformOnDelete string
	// Unknown marks a class whose handling is in a file that was not supplied.
	Unknown bool
	// Unnamed marks a class whose Name was made up for it, and which the dictionary does not show.
	Unnamed bool
}

// Policy says how long partitions are kept, or kept with their personal data.
type Policy struct {
	// Days is the age at which it applies, or 0 if that is not said.
	Days int
	// Partition is the one that comes of age today.
	Partition []Assignment
}

// Assignment gives a column a value in raw SQL.
type Assignment struct{ Name, Value string }

// PropertyKind is one of the five table properties.
type PropertyKind string

// The properties, by their keys in YAML.
const (
	Format            PropertyKind = "format"
	Bucket            PropertyKind = "bucket"
	Sortkey           PropertyKind = "sortkey"
	DistributionKey   PropertyKind = "distribution_key"
	DistributionStyle PropertyKind = "distribution_style"
)

// Property says how an engine stores the table.
type Property struct {
	Kind PropertyKind
	// Value is a format or a distribution style.
	Value string
	// Columns are those of a bucket or a sort key, or the one of a distribution key.
	Columns []string
	// Count is the number of buckets.
	Count int
}

// FullName is the table's name in the warehouse.
func (t Table) FullName() string { return t.Prefix + t.Name }

// Called returns the tables of exactly that class or, failing any, of that class or name in any
// letter case. "" means them all.
func Called(tables []Table, name string) []Table {
	meant := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return name != "" && t.Class != name })
	if len(meant) > 0 {
		return meant
	}
	return slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return !lists.ContainsFold([]string{t.Class, t.Name, t.FullName()}, name) })
}

// Column finds a column without regard to case.
func (t Table) Column(name string) (Column, bool) {
	return find(t.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Partitions returns the partition columns.
func (t Table) Partitions() []Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return !c.Partition })
}

// ClassOf returns a column's PII class, or the zero class.
func (t Table) ClassOf(c Column) PIIClass {
	class, _ := find(t.Classes, func(class PIIClass) bool { return class.Name == c.PII })
	return class
}

// HandlingOf is ClassOf for statements, which never rewrite a partition.
func (t Table) HandlingOf(c Column) PIIClass {
	if c.Partition {
		return PIIClass{}
	}
	return t.ClassOf(c)
}

// Property finds the table's property of a kind.
func (t Table) Property(kind PropertyKind) (Property, bool) {
	return find(t.Properties, func(p Property) bool { return p.Kind == kind })
}

// Names lists the names of columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// ByName indexes columns by their names in lower case.
func ByName(columns []Column) map[string]Column {
	index := make(map[string]Column, len(columns))
	for _, c := range columns {
		index[strings.ToLower(c.Name)] = c
	}
	return index
}

func find[T any](items []T, matches func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return found, false
}
