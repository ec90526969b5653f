//go:build cgo

package runner

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/sparktest"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/internal/warehouse/postgres"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// rig is an engine in which a test can make tables.
type rig struct {
	t      *testing.T
	engine *spy
	// One of these is set: the folder of DuckDB's files, the connection to Postgres, or Spark.
	dir    string
	server *pgx.Conn
	spark  *sparktest.Workspace
}

// spy records the statements that an engine runs.
type spy struct {
	warehouse.Engine
	statements []string
}

func (s *spy) Query(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	s.statements = append(s.statements, statement)
	return s.Engine.Query(ctx, statement, each)
}

func (s *spy) ran(fragment string) bool {
	return slices.ContainsFunc(s.statements, func(statement string) bool { return strings.Contains(statement, fragment) })
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func duckRig(t *testing.T) *rig {
	dir := t.TempDir()
	engine := must(duckdb.New(duckdb.Config{Catalogs: map[string]string{"local": dir}, CacheDir: t.TempDir()}))(t)
	t.Cleanup(func() { engine.Close() })
	return &rig{t: t, engine: &spy{Engine: engine}, dir: dir}
}

func postgresRig(t *testing.T) *rig {
	url := pgtest.URL(t)
	server := must(pgx.Connect(t.Context(), url))(t)
	engine := must(postgres.New(t.Context(), "local", url, 0))(t)
	t.Cleanup(func() { engine.Close(); server.Close(context.Background()) })
	must(server.Exec(t.Context(), "CREATE SCHEMA main; SET search_path = main; SET TimeZone = 'UTC'"))(t)
	return &rig{t: t, engine: &spy{Engine: engine}, server: server}
}

func sparkRig(t *testing.T) *rig {
	spark := sparktest.New(t)
	spark.Exec("CREATE SCHEMA main.main")
	t.Setenv("DATABRICKS_TOKEN", sparktest.Token("tester@example.com"))
	connection := must(workspace.New(workspace.Config{Host: spark.URL, WarehouseID: sparktest.WarehouseID}))(t)
	engine := databricks.New(connection, databricks.Config{})
	engine.Serve("local", "main")
	t.Cleanup(func() { engine.Close() })
	return &rig{t: t, engine: &spy{Engine: engine}, spark: spark}
}

func onEachEngine(t *testing.T, test func(*testing.T, *rig)) {
	onEnginesThatProbe(t, test)
	t.Run("spark", func(t *testing.T) { test(t, sparkRig(t)) })
}

func onEnginesThatProbe(t *testing.T, test func(*testing.T, *rig)) {
	t.Run("duckdb", func(t *testing.T) { test(t, duckRig(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, postgresRig(t)) })
}

// scratchDuckDB is unrestricted, for making and reading files.
func scratchDuckDB(t *testing.T) *sql.DB {
	db := must(sql.Open("duckdb", ""))(t)
	t.Cleanup(func() { db.Close() })
	must(db.Exec("SET GLOBAL TimeZone = 'UTC'"))(t)
	return db
}

// create makes or replaces a table from a query that both engines understand.
func (r *rig) create(name, query string) {
	r.t.Helper()
	if r.server != nil {
		must(r.server.Exec(r.t.Context(), fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s AS %s; ANALYZE %[1]s", name, query)))(r.t)
		return
	}
	path := filepath.Join(r.dir, name+".parquet")
	if r.spark != nil {
		path = filepath.Join(r.t.TempDir(), name+".parquet")
		defer r.attach(name, path)
	}
	must(scratchDuckDB(r.t).Exec(fmt.Sprintf("COPY (%s) TO '%s'", query, path)))(r.t)
}

// attach gives Spark a Parquet file as a table.
func (r *rig) attach(name, path string) {
	r.t.Helper()
	r.spark.Exec(fmt.Sprintf("CREATE OR REPLACE VIEW main.main.%s AS SELECT * FROM parquet.`%s`", name, must(filepath.Abs(path))(r.t)))
}

// values makes a table of constants, such as values("t", "id, a", "(1, 'x'), (2, NULL)").
func (r *rig) values(name, columns, rows string) {
	r.t.Helper()
	r.create(name, fmt.Sprintf("SELECT * FROM (VALUES %s) t(%s)", rows, columns))
}

func (r *rig) file(name, content string) {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) open(ctx context.Context, text string) (warehouse.Table, error) {
	name, err := rules.ParseTableName(text)
	if err != nil {
		return warehouse.Table{}, err
	}
	table, err := r.engine.Open(ctx, name, rules.ReadOptions{})
	table.Engine = r.engine
	return table, err
}

// request asks for every failing row. Without a table, the rules are cross-table ones.
func (r *rig) request(table, yaml string) Request {
	r.t.Helper()
	request := Request{Rules: parseRules(r.t, yaml), Open: r.open, Examples: 1 << 20}
	if table != "" {
		request.Table = must(r.open(r.t.Context(), table))(r.t)
	}
	return request
}

func parseRules(t *testing.T, yaml string) []rules.Rule {
	t.Helper()
	return must(dqx.Parse("checks.yml", []byte(yaml)))(t)
}

// rule spells a file of one rule. More keys may follow, such as "filter: a > 1".
func rule(function, arguments string, keys ...string) string {
	return fmt.Sprintf("- {check: {function: %s, arguments: {%s}}, %s}\n", function, arguments, strings.Join(keys, ", "))
}

// outcome is a run's result and its failing rows.
type outcome struct {
	rules.Result
	rows rules.Rows
}

func (r *rig) run(request Request) outcome {
	r.t.Helper()
	return runWith(r.t, New(), request)
}

func runWith(t *testing.T, runner *Runner, request Request) outcome {
	t.Helper()
	result, rows, err := runner.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{result, rows}
}

// ids returns, in order, the column id of the rows that fail a check.
func (o outcome) ids(check int) (ids []int) {
	for _, row := range o.rows.Rows {
		if slices.ContainsFunc(row.Failures, func(f rules.Failure) bool { return f.Check == check }) {
			id, _ := strconv.Atoi(row.Cells[placeOf(o.rows.Columns, "id")].Text)
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// verdict sums a check up, as in "failed 2/5 [1 4]".
func (o outcome) verdict(check int) string {
	c := o.Checks[check]
	if c.Status == rules.NotEvaluated {
		return "not_evaluated: " + c.Reason
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %d/%d %v", c.Status, c.FailedRows, c.CheckedRows, o.ids(check)), " []")
}

// expect runs pairs of a rule and its verdict as one file. Of a reason, any part will do.
func (r *rig) expect(table string, pairs ...string) outcome {
	r.t.Helper()
	var file string
	for pair := range slices.Chunk(pairs, 2) {
		file += pair[0]
	}
	got := r.run(r.request(table, file))
	for i := range len(pairs) / 2 {
		want, verdict := pairs[2*i+1], got.verdict(i)
		if reason, isRefusal := strings.CutPrefix(want, "not_evaluated: "); verdict != want && (!isRefusal || !strings.HasPrefix(verdict, "not_evaluated") || !strings.Contains(verdict, reason)) {
			r.t.Errorf("%sgave %s %s\nwant %s", pairs[2*i], verdict, got.Checks[i].Detail, want)
		}
	}
	return got
}
