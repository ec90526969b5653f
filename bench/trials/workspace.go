//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
)

// The people work on this many tables of orders, each larger than a preview's sample.
const (
	tableCount = 10
	tableRows  = 50_000
)

func onSQLite(run func(*server)) func(*trial) {
	return func(t *trial) { run(t.prepare(t.path("state"))) }
}

func onPostgres(run func(*server)) func(*trial) {
	return func(t *trial) { run(t.prepare(t.postgres().URL("postgres"))) }
}

// postgres starts a server of the trial's own, whose commits outlast its own crash.
func (t *trial) postgres() *pgtest.Server {
	server, err := pgtest.Start("synchronous_commit=on")
	if errors.Is(err, pgtest.ErrNotInstalled) {
		t.skip("Postgres is not installed")
	}
	t.must(err)
	t.cleanup(server.Stop)
	return server
}

func (t *trial) connect(address string) *pgx.Conn {
	conn, err := pgx.Connect(t.ctx, address)
	t.must(err)
	t.cleanup(func() { conn.Close(t.ctx) })
	return conn
}

func (t *trial) execute(conn *pgx.Conn, statement string, args ...any) {
	_, err := conn.Exec(t.ctx, fmt.Sprintf(statement, args...))
	t.must(err)
}

// source makes the tables of orders in Postgres, as the catalog "pg".
func (s *server) source(database *pgtest.Server) {
	conn := s.connect(database.URL("postgres"))
	for i := range tableCount {
		s.execute(conn, "CREATE TABLE orders%d AS SELECT n AS id, n * 7919 %% 100000 AS amount FROM generate_series(1, %d) n", i, tableRows)
	}
	s.flags = append(s.flags, "--source", "pg="+database.URL("postgres"))
}

func orders(rows int) string {
	var text strings.Builder
	text.WriteString("id,amount,status,email\n")
	for n := range rows {
		fmt.Fprintf(&text, "%d,%d,%s,customer%d@example.com\n", n, n*7919%100_000, []string{"open", "paid", "shipped"}[n%3], n)
	}
	return text.String()
}

func (t *trial) writeTables() {
	t.must(os.Mkdir(t.path("tables"), 0o700))
	content := orders(tableRows)
	for i := range tableCount {
		t.writeTable(fmt.Sprint("orders", i), content)
	}
}

// writeTable replaces a table in one step, as a careful job would.
func (t *trial) writeTable(name, content string) {
	t.must(os.WriteFile(t.path("next"), []byte(content), 0o600))
	t.must(os.Rename(t.path("next"), t.path("tables", name+".csv")))
}

func inRange(most int) string {
	return fmt.Sprintf(`{"check": {"function": "is_in_range", "arguments": {"column": "amount", "min_limit": 0, "max_limit": %d}}}`, most)
}

// heavy compares each row with every other whose id is below a number, and so takes as long as is wanted.
func heavy(others int) string {
	query := fmt.Sprintf("SELECT max((a.id * 31 + b.amount) %% 1000003) < 0 AS condition FROM {{ input_view }} a CROSS JOIN {{ input_view }} b WHERE b.id < %d", others)
	return fmt.Sprintf(`{"check": {"function": "sql_query", "arguments": {"query": %q}}}`, query)
}

func (s *server) makeLive(table, rule string) {
	saved := s.admin.call("POST /rules", `{"table_fqn": %q, "rule": %s}`, table, rule)
	s.admin.call("POST /rules/"+saved.ID+"/submit", `{"version": 1}`)
	s.approver.call("POST /rules/"+saved.ID+"/approve", `{"version": 1}`)
}

func (s *server) run(table string) resource {
	return s.admin.call("POST /runs", `{"table_fqn": %q}`, table)
}

// furnish gives the stewards their role, and each table of a schema a rule that some rows fail and a
// schedule. The schedules are spread over their interval.
func (s *server) furnish(schema string, every time.Duration) {
	s.admin.call("POST /role-mappings", `{"group": "stewards", "role": "rule_approver"}`)
	for i := range tableCount {
		table := fmt.Sprint(schema, ".orders", i)
		s.makeLive(table, inRange(99_900))
		s.admin.call("POST /schedules", `{"name": %q, "every": %q, "tables": [%[1]q]}`, table, every.String())
		s.sleep(every / tableCount)
	}
}

// schedulesResume returns how long it takes from now until a scheduled run has begun and succeeded.
func (s *server) schedulesResume() time.Duration {
	from := time.Now()
	return s.await("a schedule to run", 30*time.Second, func() bool {
		newest := s.admin.call("GET /runs?limit=1&status=success", "").Items
		return len(newest) > 0 && newest[0].StartedAt.After(from)
	})
}

// runsEnd returns how long it takes from now until no run that began before is running.
func (s *server) runsEnd() time.Duration {
	from := time.Now()
	return s.await("the runs to end", time.Minute, func() bool {
		running := s.admin.runs("status=running")
		return len(running) == 0 || running[len(running)-1].StartedAt.After(from)
	})
}

// brokenRuns counts the runs that could not be done, and fails the trial for any but the given cause.
func (s *server) brokenRuns(cause string) int {
	broken := s.admin.runs("status=failed")
	for _, run := range broken {
		why := s.admin.call("GET /runs/"+run.ID, "").Error
		s.expect(cause != "" && strings.Contains(why, cause), "a run broke: %s", why)
	}
	return len(broken)
}
