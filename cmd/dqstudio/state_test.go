package main

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/sparktest"
	"dqstudio/rules"
	"dqstudio/store"
)

// says runs a command, and checks its status and part of what it prints.
func says(t *testing.T, status int, text string, args ...string) {
	t.Helper()
	var printed strings.Builder
	if got := run(t.Context(), args, console{&printed, &printed}); got != status || !strings.Contains(printed.String(), text) {
		t.Fatalf("%v gave %d:\n%s\nwant %d and %q", args, got, &printed, status, text)
	}
}

// originalRules are rows of DQX Studio's dq_quality_rules, in SQL that Postgres and Spark share.
const originalRules = `SELECT * FROM (VALUES
	('a1', 'main.sales.orders', '{"name": "vat", "weight": 3, "check": {"function": "is_not_null", "arguments": {"column": "vat"}}}', 'approved', 'Ann@example.com', 'bob@example.com', 1),
	('a2', 'main.sales.orders', '{"check": {"function": "is_unique", "arguments": {"columns": ["id"]}}}', 'pending_approval', 'ann@example.com', NULL, 2),
	('a3', '__sql_check__/orphans', '{"check": {"function": "sql_query", "arguments": {"query": "SELECT * FROM main.sales.lines"}}}', 'approved', NULL, NULL, 3),
	('a4', 'main.sales.orders', '{"check": {"function": "is_in_range", "arguments": {}}}', 'approved', NULL, NULL, 4),
	('a5', 'main.sales.orders', '[]', 'draft', NULL, NULL, 5)) t(rule_id, table_fqn, entry, status, created_by, updated_by, created_at)`

const originalMappings = "dqx_studio.dq_role_mappings %s AS SELECT 'rule_author' AS role, 'stewards' AS group_name"

func originalInPostgres(t *testing.T) string {
	address := pgtest.URL(t)
	conn, err := pgx.Connect(t.Context(), address)
	if err == nil {
		defer conn.Close(context.Background())
		_, err = conn.Exec(t.Context(), `CREATE SCHEMA dqx_studio; CREATE TABLE dqx_studio.dq_quality_rules AS SELECT *, entry::jsonb AS "check" FROM (`+originalRules+
			") o; CREATE TABLE "+fmt.Sprintf(originalMappings, ""))
	}
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// contents sums up the rules, mappings and log of a state.
func contents(t *testing.T, location string) (summary string) {
	t.Helper()
	stored, err := openState(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	page, _ := stored.State.Documents(t.Context(), store.DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{{}}})
	for _, d := range page.Items {
		summary += fmt.Sprintln(d.Current.Table, d.Status, d.Current.Author, d.Current.Labels, d.Current.Tables)
	}
	mappings, _ := stored.State.Mappings(t.Context())
	log, _ := stored.State.Audit(t.Context(), rules.AuditFilter{})
	return summary + fmt.Sprint(len(mappings), " mapping, ", len(log.Items), " entries")
}

const imported = `__sql_check__/orphans approved command line [] [main.sales.lines]
main.sales.orders approved ann@example.com [{weight 3}] [main.sales.orders]
main.sales.orders pending_approval ann@example.com [] [main.sales.orders]
main.sales.orders draft command line [] [main.sales.orders]
1 mapping, 10 entries`

func TestImportADQXStudioAndCopyIt(t *testing.T) {
	original, laptop, server := originalInPostgres(t), t.TempDir(), pgtest.URL(t)
	says(t, exitNo, "Imported 2 live rules, 2 other rules and 1 role mappings.", "state", "import", "--from", original, "--to", laptop)
	says(t, exitNo, "4 rules were there already.\nThe rule a5 on main.sales.orders was left out", "state", "import", "--from", original, "--to", laptop)
	says(t, exitFine, "dq_quality_rules: 4 copied", "state", "copy", "--from", laptop, "--to", server)
	says(t, exitFine, "Copied 0 rows", "state", "copy", "--from", laptop, "--to", server)
	if got := contents(t, server); got != imported {
		t.Errorf("the copy has\n%s", got)
	}
	other := t.TempDir()
	says(t, exitUsage, "there is no state", "state", "copy", "--from", server+"&search_path=mistyped", "--to", other)
	says(t, exitUsage, "there is no state", "state", "copy", "--from", other, "--to", server)
	says(t, exitNo, "Imported", "state", "import", "--from", original, "--to", other)
	says(t, exitUsage, "nothing was copied", "state", "copy", "--from", other, "--to", server)
}

func TestCopyLooksAtItsSource(t *testing.T) {
	folder := t.TempDir()
	running, err := store.Open(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	says(t, exitUsage, "the same store", "state", "copy", "--from", folder, "--to", folder+"/./")
	says(t, exitUsage, "give its folder", "state", "copy", "--from", filepath.Join(folder, store.SQLiteFile), "--to", t.TempDir())
	says(t, exitFine, "A studio seems to be using", "state", "copy", "--from", folder, "--to", t.TempDir())
	running.Close()
	var warned strings.Builder
	if status := run(t.Context(), []string{"state", "copy", "--from", folder, "--to", t.TempDir()}, console{io.Discard, &warned}); status != exitFine || warned.Len() > 0 {
		t.Errorf("a stopped studio gives %d: %s", status, &warned)
	}
}

func useWorkspace(t *testing.T) (*sparktest.Workspace, string) {
	fake := sparktest.New(t)
	t.Setenv("DATABRICKS_HOST", fake.URL)
	t.Setenv("DATABRICKS_TOKEN", sparktest.Token("me@example.com"))
	host, _ := url.Parse(fake.URL)
	return fake, "databricks://" + host.Host + "/sql/1.0/warehouses/" + sparktest.WarehouseID
}

func TestImportFromDeltaAndCopyThroughIt(t *testing.T) {
	fake, address := useWorkspace(t)
	fake.Exec("CREATE SCHEMA dqx.dqx_studio", "CREATE TABLE dqx.dqx_studio.dq_quality_rules USING DELTA AS SELECT *, parse_json(entry) AS check FROM ("+originalRules+")",
		"CREATE TABLE dqx."+fmt.Sprintf(originalMappings, "USING parquet"))
	laptop, back := t.TempDir(), t.TempDir()
	says(t, exitNo, "Imported 2 live rules", "state", "import", "--from", address, "--to", laptop)
	says(t, exitFine, "dq_quality_rules: 4 copied", "state", "copy", "--from", laptop, "--to", address+"?catalog=main")
	says(t, exitFine, "dq_quality_rules: 4 copied", "state", "copy", "--from", address+"?catalog=main", "--to", back)
	if got := contents(t, back); got != imported {
		t.Errorf("the copy has\n%s", got)
	}
}

func TestCheckATableInDatabricks(t *testing.T) {
	fake, address := useWorkspace(t)
	fake.Exec("CREATE SCHEMA main.sales", "CREATE TABLE main.sales.orders USING DELTA AS SELECT id, id % 4 AS customer FROM range(8)", "CREATE VIEW main.sales.customers AS SELECT id FROM range(3)")
	checks := filepath.Join(t.TempDir(), "checks.yml")
	if err := os.WriteFile(checks, []byte("- check: {function: foreign_key, arguments: {columns: [customer], ref_columns: [id], ref_table: main.sales.customers}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	check := []string{"check", "--rules", checks, "--format", "json", "--table", "main.sales.customers", "--source"}
	says(t, exitNo, `"failed_rows": 2`, append([]string{"check", "--table", "sales.orders"}, append(check[1:], address+"?catalog=main")...)...)
	says(t, exitUsage, "write catalog.schema.table", append([]string{"check", "--table", "orders"}, append(check[1:], address)...)...)
	says(t, exitUsage, "leave the credentials", append(check, "databricks://token:hunter2@host/x")...)
	t.Setenv("DATABRICKS_TOKEN", "expired")
	says(t, exitUsage, "has expired", append(check, address)...)
}
