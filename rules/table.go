package rules

import (
	"strings"
	"time"
)

// Dialect names an engine's SQL.
type Dialect string

// The engines' dialects.
const (
	DuckDB   Dialect = "duckdb"
	Postgres Dialect = "postgres"
	Spark    Dialect = "spark"
)

// UnknownCount stands for a number of rows that an engine cannot give cheaply.
const UnknownCount int64 = -1

// TableEntry is what a listing knows about a table without opening it.
type TableEntry struct {
	Name TableName
	// Format is "csv", "tsv", "parquet", "json", "xlsx", "table" or "view".
	Format   string
	Bytes    int64
	Modified time.Time
}

// Table is an opened table.
type Table struct {
	TableEntry
	Columns []Column
	// Rows is exact, or UnknownCount.
	Rows int64
	// Version changes whenever the data may have. It is "" where the engine cannot tell, and then
	// no result may be reused.
	Version string
	// Reading says how a text file or sheet was read; nil for typed sources.
	Reading *Reading
}

// Column is a column of a table, or a field of a struct.
type Column struct {
	Name    string
	Type    Type
	NotNull bool
	// From is set in rows that were read, and Masked by a Mask that hides it.
	From   []Origin `json:",omitempty"`
	Masked bool     `json:",omitempty"`
}

// Column finds a column as Spark does, without regard to case. An exact match wins, and one that only
// looks alike comes last.
func (t Table) Column(name string) (Column, bool) {
	var found Column
	for _, column := range t.Columns {
		if column.Name == name {
			return column, true
		}
		if found.Name == "" && strings.EqualFold(column.Name, name) {
			found = column
		}
	}
	for i := 0; found.Name == "" && i < len(t.Columns); i++ {
		if LookAlike(t.Columns[i].Name, name) {
			found = t.Columns[i]
		}
	}
	return found, found.Name != ""
}

// Rows is a few rows of a table, as text, for showing.
type Rows struct {
	Columns []Column
	Rows    []Row
}

// Row is one row, with the checks that it failed, if any were run.
type Row struct {
	Cells    []Cell
	Failures []Failure
}

// Cell is one value as Spark would print it.
type Cell struct {
	Text string
	Null bool
}

// ValueCount is a value of a column and the number of rows that hold it.
type ValueCount struct {
	Text string
	Rows int64
}

// ManyTables is the number above which looking at each table on every request would be felt, and a
// picker searches instead of listing them.
const ManyTables = 200
