// Package warehouse puts the engines that hold users' tables behind one read-only interface.
package warehouse

import (
	"context"

	"dqstudio/rules"
)

// Engine reads tables. It is safe for concurrent use, and every call stops when its context does.
type Engine interface {
	Dialect() rules.Dialect
	// Tables lists every table, sorted by name, without opening any.
	Tables(ctx context.Context) ([]rules.TableEntry, error)
	// Open finds a table without regard to case. The errors that a user can act on are
	// rules.ErrNotFound, and rules.ErrInvalid for a file that cannot be read. Opening a table that
	// has not changed since the last call is cheap. Only text files and sheets use the options.
	Open(ctx context.Context, name rules.TableName, options rules.ReadOptions) (Table, error)
	// Sample returns n rows of a table, the same ones for as long as its Version stays, or the table
	// itself if it has no more than n.
	Sample(ctx context.Context, table Table, n int64) (Table, error)
	// Query runs one SELECT over the relations of opened tables and calls each for every row. The
	// engine refuses anything else, and stops a statement that passes its time limit.
	Query(ctx context.Context, statement string, each func(Scanner) error) error
	Close() error
}

// Scanner reads the current row, as sql.Rows does.
type Scanner interface {
	Scan(destinations ...any) error
}

// Table is an opened table and the means to query it.
type Table struct {
	rules.Table
	Engine Engine
	// Relation is the engine's SQL for the table, fit to follow FROM and to take an alias. Its
	// columns have the names in Columns, and the engine's closest match for each Spark type.
	Relation string
	// Stored is what a database calls the table, whatever Name it is given afterwards.
	Stored rules.TableName
	// Sample is set on a table that Engine.Sample cut down.
	Sample *rules.Sample
	// Written is set if Reading lists Respelled columns. It returns a Relation of the same rows that
	// ends in a rules.WrittenColumn for each. The first call reads the file again.
	Written func(ctx context.Context) (relation string, err error)
}

// Opener opens a table by the name that a rule gives it. The app's checks permissions; the command
// line's knows the --table flags.
type Opener func(ctx context.Context, name string) (Table, error)
