//go:build cgo

package duckdb

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// rig is an engine on an empty folder, which is the catalog "local".
type rig struct {
	*Engine
	dir string
}

func newRig(t *testing.T, config Config) rig {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "it's [my] k=v folder")
	config.Catalogs, config.CacheDir = map[string]string{"local": dir}, t.TempDir()
	engine, err := New(config)
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return rig{engine, dir}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r rig) write(t *testing.T, name, content string) {
	t.Helper()
	path := filepath.Join(r.dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
}

// writeParquet writes the result of a query, run on a DuckDB that is not locked down.
func (r rig) writeParquet(t *testing.T, name, query string) {
	t.Helper()
	r.write(t, name, "")
	db, err := sql.Open("duckdb", "")
	must(t, err)
	defer db.Close()
	_, err = db.Exec("SET TimeZone = 'UTC'; COPY (" + query + ") TO " + warehouse.QuoteText(filepath.Join(r.dir, name)) + " (FORMAT parquet, USE_TMP_FILE false)")
	must(t, err)
}

func (r rig) tryOpen(t *testing.T, name string, options rules.ReadOptions) (warehouse.Table, error) {
	t.Helper()
	parsed, err := rules.ParseTableName(name)
	must(t, err)
	return r.Open(t.Context(), parsed, options)
}

func (r rig) open(t *testing.T, name string) warehouse.Table {
	t.Helper()
	table, err := r.tryOpen(t, name, rules.ReadOptions{})
	must(t, err)
	return table
}

// texts runs a query of one column of text.
func (r rig) texts(t *testing.T, query string) []string {
	t.Helper()
	var texts []string
	must(t, r.Query(t.Context(), query, func(row warehouse.Scanner) error {
		texts = append(texts, "")
		return row.Scan(&texts[len(texts)-1])
	}))
	return texts
}

// rowsOf writes a table as "1|a / 2|∅", where ∅ is NULL.
func (r rig) rowsOf(t *testing.T, table warehouse.Table) string {
	t.Helper()
	return strings.Join(r.texts(t, "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, '∅') FROM "+table.Relation+")"), " / ")
}

func columnsOf(table warehouse.Table) string {
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, column.Name+" "+column.Type.String())
	}
	return strings.Join(columns, ", ")
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// wantError also checks that the error gives away no folder.
func (r rig) wantError(t *testing.T, err, kind error, part string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), part) {
		t.Fatalf("got the error %v, want %v with %q", err, kind, part)
	}
	if strings.Contains(err.Error(), filepath.Base(filepath.Dir(filepath.Dir(r.dir)))) {
		t.Errorf("the error shows a path: %v", err)
	}
}
