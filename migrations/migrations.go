// Package migrations holds the studio's own schema, as goose migrations.
package migrations

import (
	"embed"
	"io/fs"
)

//go:embed sql/*.sql
var files embed.FS

// SQL returns the migrations for SQLite and Postgres, which share them.
func SQL() (fs.FS, error) { return fs.Sub(files, "sql") }
