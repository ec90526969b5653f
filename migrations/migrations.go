// Package migrations holds the studio's own schema, as goose migrations. They are written once, for
// SQLite and Postgres, in SQL that is plain enough to be respelled for Delta.
package migrations

import (
	"embed"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
)

//go:embed sql/*.sql
var files embed.FS

// SQL returns the migrations' files.
func SQL() (fs.FS, error) { return fs.Sub(files, "sql") }

// Migration is one file.
type Migration struct {
	Version int64
	// OfResults marks a file whose name ends in _results. The others belong to the state.
	OfResults  bool
	Statements []string
}

var comment = regexp.MustCompile(`--.*`)

// All returns the migrations in order.
func All() (all []Migration) {
	// Reading embedded files cannot fail.
	entries, _ := files.ReadDir("sql")
	for _, entry := range entries {
		content, _ := files.ReadFile("sql/" + entry.Name())
		number, _, _ := strings.Cut(entry.Name(), "_")
		migration := Migration{OfResults: strings.HasSuffix(entry.Name(), "_results.sql")}
		migration.Version, _ = strconv.ParseInt(number, 10, 64) // goose refuses any other name
		for statement := range strings.SplitSeq(comment.ReplaceAllString(string(content), ""), ";") {
			if statement = strings.TrimSpace(statement); statement != "" {
				migration.Statements = append(migration.Statements, statement)
			}
		}
		all = append(all, migration)
	}
	return all
}

// Table is a table that a migration makes. Its first column is its id.
type Table struct {
	Name    string
	Columns []Column
}

// IsLocal reports whether the table only tells processes what has changed, so that a copy of the state goes without it.
func (t Table) IsLocal() bool { return t.Name == "dq_generations" || t.Name == "dq_changes" }

// Column has the type TEXT, BIGINT, BOOLEAN or DOUBLE, and is never NULL.
type Column struct{ Name, Type string }

var (
	createTable = regexp.MustCompile(`(?s)^CREATE TABLE (\w+) \((.*)\)$`)
	column      = regexp.MustCompile(`^\s*(\w+)\s+(TEXT|BIGINT|BOOLEAN|DOUBLE)(?: PRECISION)? (?:NOT NULL|PRIMARY KEY)\s*$`)
)

// TableOf reads a statement that makes a table in the plain way.
func TableOf(statement string) (Table, bool) {
	found := createTable.FindStringSubmatch(statement)
	if found == nil {
		return Table{}, false
	}
	table := Table{Name: found[1]}
	for definition := range strings.SplitSeq(found[2], ",") {
		parts := column.FindStringSubmatch(definition)
		if parts == nil {
			return table, false
		}
		table.Columns = append(table.Columns, Column{parts[1], parts[2]})
	}
	return table, true
}
