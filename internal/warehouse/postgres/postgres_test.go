package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func execute(t *testing.T, address, script string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), script)
	must(t, err)
}

func connect(t *testing.T, address string, timeout time.Duration) *Engine {
	t.Helper()
	engine, err := New(t.Context(), "shop", address, timeout)
	must(t, err)
	t.Cleanup(func() { engine.Close() })
	return engine
}

func engineWith(t *testing.T, script string) *Engine {
	address := pgtest.URL(t)
	execute(t, address, script)
	return connect(t, address, time.Minute)
}

func open(t *testing.T, e *Engine, schema, table string) (warehouse.Table, error) {
	return e.Open(t.Context(), rules.TableName{Catalog: "SHOP", Schema: schema, Table: table}, rules.ReadOptions{})
}

func text(t *testing.T, e *Engine, query string) (answer string) {
	t.Helper()
	must(t, e.Query(t.Context(), query, func(row warehouse.Scanner) error { return row.Scan(&answer) }))
	return answer
}

func ignoreRows(warehouse.Scanner) error { return nil }

func TestOnlyUsersTablesAreListedOrOpened(t *testing.T) {
	e := engineWith(t, `
		CREATE TABLE orders (n int); CREATE VIEW "Big ""one""" AS SELECT 1 n; CREATE TABLE dq_results (n int);
		CREATE TABLE parted (n int) PARTITION BY LIST (n); CREATE TABLE part PARTITION OF parted DEFAULT;
		CREATE SCHEMA dq_studio; CREATE TABLE dq_studio.tokens (n int);
		CREATE SCHEMA app; CREATE TABLE app.dq_migrations (n int); CREATE TABLE app.dq_tokens (n int); CREATE TABLE app.items (n int)`)
	entries, err := e.Tables(t.Context())
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name.String()+" "+entry.Format)
	}
	want := []string{"shop.app.items table", "shop.public.`Big \"one\"` view", "shop.public.dq_results table", "shop.public.orders table", "shop.public.parted table"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[[2]string]error{
		{"PUBLIC", `big "ONE"`}: nil, {"", "Orders"}: nil, {"", "items"}: rules.ErrNotFound, {"", "pg_authid"}: rules.ErrNotFound,
		{"pg_catalog", "pg_authid"}: rules.ErrNotFound, {"information_schema", "tables"}: rules.ErrNotFound,
		{"dq_studio", "tokens"}: rules.ErrNotFound, {"app", "DQ_TOKENS"}: rules.ErrNotFound, {"public", "a\x00"}: rules.ErrNotFound,
	} {
		if _, err := open(t, e, name[0], name[1]); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", name, err, want)
		}
	}
}

func TestAStampHoldsUntilATableComes(t *testing.T) {
	address := pgtest.URL(t)
	e := connect(t, address, time.Minute)
	stamp, err := e.ListingStamp(t.Context())
	for try := 0; err == nil && !stamp(t.Context(), nil); try++ { // the server may be writing for someone else
		if stamp, err = e.ListingStamp(t.Context()); try == 100 {
			t.Fatal("no stamp holds")
		}
	}
	must(t, err)
	execute(t, address, "CREATE TABLE new (id int)")
	if stamp(t.Context(), nil) {
		t.Error("the stamp holds after a table has come")
	}
}

func TestNamesThatDifferByCase(t *testing.T) {
	e := engineWith(t, `CREATE TABLE "Ab" (n int); CREATE TABLE ab (n int)`)
	if table, err := open(t, e, "public", "Ab"); err != nil || table.Name.Table != "Ab" {
		t.Errorf("the exact name gave %s, %v", table.Name, err)
	}
	if _, err := open(t, e, "public", "AB"); !errors.Is(err, rules.ErrInvalid) {
		t.Errorf("a name that fits both gave %v", err)
	}
}

func TestColumnsHaveSparkTypes(t *testing.T) {
	e := engineWith(t, `
		CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN price AS numeric(6,2); CREATE DOMAIN prices AS price[];
		CREATE TABLE t (a int2 NOT NULL, gone int, b varchar(5), c char(3), d numeric, e price, f prices, g mood[], h jsonb, i timestamptz, j timestamp,
			k money, l uuid, m text COLLATE "C", n float4[], o time, p point);
		ALTER TABLE t DROP gone;
		INSERT INTO t (a, c, e, f, g, i, k) VALUES (1, 'x', 1.5, '{2}', '{ok}', '2024-01-31 10:00+01', 3)`)
	table, err := open(t, e, "public", "t")
	must(t, err)
	var columns []string
	for _, column := range table.Columns {
		columns = append(columns, column.Name+" "+column.Type.String())
	}
	want := "a smallint, b string, c string, d decimal(38,18), e decimal(6,2), f array<decimal(6,2)>, g array<string>, h string, i timestamp, j timestamp_ntz, " +
		"k decimal(19,2), l string, m string, n array<float>, o string, p string"
	if got := strings.Join(columns, ", "); got != want || !table.Columns[0].NotNull || table.Columns[1].NotNull {
		t.Errorf("got %s, want %s", got, want)
	}
	got := text(t, e, "SELECT concat_ws(' ', c, e, f, pg_typeof(f), pg_typeof(g), pg_typeof(h), i, k) FROM "+table.Relation+" x")
	if want := "x 1.50 {2.00} numeric[] text[] text 2024-01-31 09:00:00+00 3.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAddressesReadAsPostgresPrintsThem(t *testing.T) {
	e := engineWith(t, `CREATE DOMAIN host AS inet; CREATE TABLE t (a inet, b inet, c host, d inet[], e cidr, f inet);
		INSERT INTO t VALUES ('10.0.0.1', '10.0.0.1/8', '::1', '{10.0.0.1,NULL}', '10.0.0.0/8', NULL)`)
	table, err := open(t, e, "public", "t")
	must(t, err)
	if got, want := text(t, e, "SELECT x::text FROM "+table.Relation+" x"), `(10.0.0.1,10.0.0.1/8,::1,"{10.0.0.1,NULL}",10.0.0.0/8,)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// Any other type is cast to text by its output function.
	const ownCasts = "SELECT string_agg(typname, ' ' ORDER BY typname) FROM pg_cast JOIN pg_type t ON t.oid = castsource WHERE casttarget = 'text'::regtype"
	if got := text(t, e, ownCasts); got != "bool bpchar char cidr inet name pg_dependencies pg_mcv_list pg_ndistinct pg_node_tree varchar xml" {
		t.Errorf("the types with a cast of their own are %s", got)
	}
}

func TestOnlyWhatTheRoleMayReadIsShown(t *testing.T) {
	address := pgtest.URL(t)
	parsed, _ := url.Parse(address)
	role := "reader_" + strings.TrimPrefix(parsed.Path, "/")
	execute(t, address, fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD 'x'; CREATE TABLE hidden (n int); CREATE TABLE staff (id int, salary int);
		INSERT INTO staff SELECT n, n FROM generate_series(1, 50) n; GRANT SELECT (id) ON staff TO %[1]s`, role))
	parsed.User = url.UserPassword(role, "x")
	e := connect(t, parsed.String(), 0)
	if _, err := open(t, e, "public", "hidden"); !errors.Is(err, rules.ErrNotFound) {
		t.Errorf("a table without a grant gave %v", err)
	}
	staff, err := open(t, e, "public", "staff")
	must(t, err)
	sample, err := e.Sample(t.Context(), staff, 5)
	must(t, err)
	if got := text(t, e, "SELECT count(*)::text FROM "+sample.Relation+" x"); len(staff.Columns) != 1 || got != "5" {
		t.Errorf("got the columns %v and %s rows", staff.Columns, got)
	}
}

func TestQueryOnlyReads(t *testing.T) {
	e := engineWith(t, "CREATE TABLE t AS SELECT 1 n; CREATE SEQUENCE s")
	for _, statement := range []string{
		"DELETE FROM t", "WITH d AS (DELETE FROM t RETURNING n) SELECT 1", "SELECT 1); COMMIT; DELETE FROM t; (SELECT 1", "SELECT 1 INTO u",
		"SELECT nextval('s')", "SELECT * FROM t FOR UPDATE", "SHOW data_directory", "COPY t TO STDOUT", "SELECT set_config('transaction_read_only', 'off', false)",
	} {
		if err := e.Query(t.Context(), statement, ignoreRows); !errors.Is(err, rules.ErrInvalid) {
			t.Errorf("%s: got %v, want a refusal", statement, err)
		}
	}
	if got := text(t, e, "SELECT count(*)::text FROM t -- still there"); got != "1" {
		t.Errorf("%s rows are left", got)
	}
}

func TestRaisedErrorsKeepOnlyTheirWords(t *testing.T) {
	err := connect(t, pgtest.URL(t), 0).Query(t.Context(), "SELECT (SELECT 'error: ' || 'too big')::integer", ignoreRows)
	if !errors.Is(err, rules.ErrInvalid) || err.Error() != "too big" {
		t.Errorf("got %v", err)
	}
}

func TestSettingsOverrideTheAddress(t *testing.T) {
	e := connect(t, pgtest.URL(t)+"&TimeZone=Asia/Tokyo&standard_conforming_strings=off&DateStyle=German", 0)
	if got, want := text(t, e, `SELECT timestamptz '2024-01-31 10:00' || ' a\n'`), `2024-01-31 10:00:00+00 a\n`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestQueriesRunInParallel(t *testing.T) {
	address := pgtest.URL(t)
	execute(t, address, "CREATE TABLE t AS SELECT n FROM generate_series(1, 1000) n")
	e := connect(t, address+"&parallel_setup_cost=0&parallel_tuple_cost=0&min_parallel_table_scan_size=0&parallel_leader_participation=off", 0)
	execute(t, address, "CREATE FUNCTION worker() RETURNS int PARALLEL SAFE LANGUAGE plpgsql AS 'BEGIN RETURN pg_backend_pid(); END'")
	if got := text(t, e, "SELECT count(*)::text FROM t WHERE worker() <> (SELECT pg_backend_pid()) + 0 * n"); got != "1000" {
		t.Error("the scan ran in the connection's own process")
	}
}

func TestQueryStopsOnTheServer(t *testing.T) {
	address := pgtest.URL(t)
	const sleep = "SELECT pg_sleep(600)"
	if err := connect(t, address, 100*time.Millisecond).Query(t.Context(), sleep, ignoreRows); !errors.Is(err, rules.ErrTooLarge) {
		t.Errorf("past the time limit: %v", err)
	}
	e := connect(t, address, 0)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	if err := e.Query(ctx, sleep, ignoreRows); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	enough := errors.New("enough")
	if err := e.Query(t.Context(), "SELECT generate_series(1, 1e12)", func(warehouse.Scanner) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("after the caller stopped: %v", err)
	}
	if got := text(t, e, "SELECT count(*)::text FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"); got != "0" {
		t.Errorf("%s statements are still running", got)
	}
}

func TestSample(t *testing.T) {
	e := engineWith(t, `
		CREATE TABLE small AS SELECT n FROM generate_series(1, 1000) n;
		CREATE TABLE medium AS SELECT n FROM generate_series(1, 50000) n;
		CREATE VIEW viewed AS TABLE medium;
		CREATE TABLE parted (n int) PARTITION BY HASH (n);
		CREATE TABLE part0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
		CREATE TABLE part1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
		INSERT INTO parted TABLE medium;
		CREATE TABLE large AS SELECT n FROM generate_series(1, 600000) n; ANALYZE large;
		CREATE TABLE shrunk AS TABLE large; ANALYZE shrunk; DELETE FROM shrunk WHERE n % 200 <> 0`)
	for name, highest := range map[string]int{"small": 1000, "medium": 50000, "viewed": 50000, "parted": 50000, "large": 600000, "shrunk": 600000} {
		table, err := open(t, e, "public", name)
		must(t, err)
		table.Name = rules.TableName{Schema: "main", Table: "alias"} // as the command line renames it
		sample, err := e.Sample(t.Context(), table, 1000)
		must(t, err)
		if (sample.Sample == nil) != (name == "small") {
			t.Errorf("%s: the sample is %v", name, sample.Sample)
		}
		summary := fmt.Sprintf("SELECT concat_ws(' ', count(DISTINCT n), avg(n) / %d BETWEEN 0.3 AND 0.7, sum(n)) FROM %s x", highest, sample.Relation)
		if got := text(t, e, summary); !strings.HasPrefix(got, "1000 t ") || got != text(t, e, summary) {
			t.Errorf("%s: the sample is not 1000 evenly spread rows, the same each time: %s", name, got)
		}
	}
}

func TestPasswordReachesNoError(t *testing.T) {
	server, _ := url.Parse(pgtest.URL(t))
	valid := *server
	valid.Path = "/hunter2"
	for _, address := range []string{
		"postgres://postgres:hunter2@" + server.Host + server.Path,
		"postgres://postgres:hunter2%zz@" + server.Host,
		"postgres://" + server.Host + "?password=hunter2&sslmode=odd",
		"postgres://postgres:hunter2@" + server.Host + "?sslmode=require",
		valid.String(),
	} {
		if _, err := New(t.Context(), "shop", address, 0); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}
