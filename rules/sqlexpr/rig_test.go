//go:build cgo

package sqlexpr_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/internal/warehouse/postgres"
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lines reads a file of testdata without its comments and empty lines.
func lines(name string) []string {
	all := strings.Split(string(must(os.ReadFile(filepath.Join("testdata", name)))), "\n")
	return slices.DeleteFunc(all, func(line string) bool { return line == "" || line[0] == '#' })
}

const separator = " ¦ "

// table returns the columns of the table t that keep allows, and Spark SQL for its rows.
func table(keep func(rules.Type) bool) (columns []rules.Column, query string) {
	var rows [][]string
	var names []string
	for _, line := range lines("table.txt") {
		declaration, list, _ := strings.Cut(line, " = ")
		column, values := must(sqlexpr.ParseSchema(declaration))[0], strings.Split(list, separator)
		if rows == nil {
			rows = make([][]string, len(values))
		}
		if keep(column.Type) {
			columns, names = append(columns, column), append(names, column.Name)
			for i := range rows {
				rows[i] = append(rows[i], fmt.Sprintf("CAST(%s AS %s)", values[i%len(values)], column.Type))
			}
		}
	}
	tuples := make([]string, len(rows))
	for i, row := range rows {
		tuples[i] = "(" + strings.Join(row, ", ") + ")"
	}
	return columns, "SELECT * FROM VALUES " + strings.Join(tuples, ", ") + " AS v (" + strings.Join(names, ", ") + ")"
}

func everyType(rules.Type) bool { return true }

// scopeOn has the table t as its input, and as its only table.
func scopeOn(dialect rules.Dialect, relation string) sqlexpr.Scope {
	columns, _ := table(everyType)
	return sqlexpr.Scope{Dialect: dialect, Columns: columns, Alias: "t", Now: time.Now(), Table: func(ref *sqlexpr.TableRef) (sqlexpr.Source, error) {
		if ref.Name() != "t" {
			return sqlexpr.Source{}, rules.ErrNotFound
		}
		return sqlexpr.Source{Columns: columns, Relation: relation}, nil
	}}
}

// engine is one of the product's engines, holding the table t.
type engine struct {
	warehouse.Engine
	scope    sqlexpr.Scope
	relation string
	// lacks are the columns that it cannot hold.
	lacks []string
}

func tableSQL(dialect rules.Dialect, keep func(rules.Type) bool) string {
	_, query := table(keep)
	return must(sqlexpr.Scope{Dialect: dialect}.CompileQuery(must(sqlexpr.ParseQuery(query)))).SQL
}

func openDuckDB(t *testing.T) engine {
	path := filepath.Join(t.TempDir(), "t.parquet")
	writer := must(sql.Open("duckdb", ""))
	defer writer.Close()
	must(writer.Exec("COPY (" + tableSQL(rules.DuckDB, everyType) + ") TO " + warehouse.QuoteText(path)))
	opened := must(duckdb.New(duckdb.Config{Files: map[string]string{"t": path}, CacheDir: t.TempDir()}))
	t.Cleanup(func() { opened.Close() })
	relation := must(opened.Open(t.Context(), must(rules.ParseTableName("t")), rules.ReadOptions{})).Relation
	return engine{opened, scopeOn(rules.DuckDB, relation), relation, nil}
}

func execute(t *testing.T, address, statement string) {
	conn := must(pgx.Connect(t.Context(), address))
	defer conn.Close(t.Context())
	must(conn.Exec(t.Context(), statement))
}

// openPostgres makes a database that sorts text as a dictionary does, like most that people have.
func openPostgres(t *testing.T) engine {
	address := must(url.Parse(pgtest.URL(t)))
	execute(t, address.String(), "CREATE DATABASE "+address.Path[1:]+"_en TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'")
	address.Path += "_en"
	flat := func(t rules.Type) bool { return t.Key == nil && !strings.Contains(t.String(), "struct") }
	execute(t, address.String(), "CREATE TABLE t AS "+tableSQL(rules.Postgres, flat)+"; ANALYZE t")
	opened := must(postgres.New(t.Context(), "pg", address.String(), time.Minute))
	t.Cleanup(func() { opened.Close() })
	return engine{opened, scopeOn(rules.Postgres, "public.t"), "public.t", []string{"m", "st", "sts"}}
}

// cell is a value as Spark prints it, or the error that it raised.
type cell struct {
	Text  string
	Null  bool
	Error string
}

func (c cell) String() string {
	switch {
	case c.Error != "":
		return "error: " + c.Error
	case c.Null:
		return "NULL"
	}
	return fmt.Sprintf("%q", c.Text)
}

func (e engine) rows(t *testing.T, statement string, width int) (rows [][]cell, err error) {
	err = e.Query(t.Context(), statement, func(row warehouse.Scanner) error {
		texts, targets := make([]sql.NullString, width), make([]any, width)
		for i := range texts {
			targets[i] = &texts[i]
		}
		err := row.Scan(targets...)
		cells := make([]cell, width)
		for i, text := range texts {
			cells[i] = cell{Text: text.String, Null: !text.Valid}
		}
		rows = append(rows, cells)
		return err
	})
	return rows, err
}

func asText(e sqlexpr.Expr) sqlexpr.Expr { return sqlexpr.Call("string", e) }

// textOf runs a query and prints its values as Spark does.
func (e engine) textOf(t *testing.T, query sqlexpr.CompiledQuery) ([][]cell, error) {
	output := sqlexpr.Scope{Dialect: e.scope.Dialect, Columns: query.Columns}
	var items []string
	for _, column := range query.Columns {
		items = append(items, must(output.Compile(asText(sqlexpr.Column(column.Name)))).SQL)
	}
	return e.rows(t, "SELECT "+strings.Join(items, ", ")+" FROM ("+query.SQL+") AS q", len(items))
}

type question struct {
	SQL     string
	IsQuery bool
}

// answer is what Spark makes of a question. An expression has one row for each of the table's.
type answer struct {
	Refused string
	Types   []string
	Rows    [][]cell
}

func askSpark(t *testing.T, questions []question) map[question]answer {
	python := os.Getenv("DQ_SPARK_PYTHON")
	if python == "" && os.Getenv("DQ_REQUIRE_RIGS") != "1" {
		t.Skip("skipped: set DQ_SPARK_PYTHON to a Python that has pyspark")
	}
	_, query := table(everyType)
	dir := t.TempDir()
	script := exec.CommandContext(t.Context(), python, must(filepath.Abs("testdata/spark.py")), "answers.json")
	script.Dir, script.Env = dir, append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	script.Stdin = bytes.NewReader(must(json.Marshal(struct {
		Table     string
		Questions []question
	}{query, questions})))
	if output, err := script.CombinedOutput(); err != nil {
		t.Fatalf("running Spark: %v\n%s", err, output)
	}
	var list []answer
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "answers.json"))), &list); err != nil {
		t.Fatal(err)
	}
	answers := map[question]answer{}
	for i, asked := range questions {
		answers[asked] = list[i]
	}
	return answers
}
