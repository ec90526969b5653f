package export

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/sparktest"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

const approver = "approver@example.com"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func set(yaml string) []rules.Rule { return must(dqx.Parse("checks.yml", []byte(yaml))) }

var (
	first  = set("- {check: {function: is_not_null, arguments: {column: vat}}}")
	second = set(`
- {name: größe, criticality: warn, filter: "day >= '2024-01-01'", check: {function: is_in_range, arguments: {column: size, min_limit: 1.0, max_limit: {__decimal__: "9.50"}}}}
- {filter: live, check: {function: is_unique, for_each_column: [[a, b]]}}
- {check: {function: is_not_null, arguments: {column: vat}}, user_metadata: {owner: "it's \\ ${x} ?"}, message_expr: "'no VAT'"}`)
)

// secondFingerprint is the one that DQX gives that set.
const secondFingerprint = "700514f5579d195de7bf9b4e925ea3c33af6e1d53c2b10bcfcf1e91ae4eb41e9"

// checksTable is a table in one engine, read with plain SQL.
type checksTable struct {
	ctx    context.Context
	places Places
	to     rules.Destination
	name   string
	query  func(statement string) string
}

func (c checksTable) save(t *testing.T, runConfig string, mode rules.ExportMode, list []rules.Rule) {
	t.Helper()
	c.to.RunConfigName = runConfig
	storage := must(c.places.Open(c.to))
	if err := storage.Save(c.ctx, list, mode); err != nil {
		t.Fatal(err)
	}
	if before, after, err := storage.Compare(c.ctx, list); err != nil || before != after {
		t.Errorf("after a save, the table has\n%s\nand not\n%s(%v)", before, after, err)
	}
}

// loads describes what DQX would load, as the count of rows and the start of their set's fingerprint.
func (c checksTable) loads(runConfig string) string {
	return c.query(fmt.Sprintf(`SELECT concat(count(*), ' ', substr(min(rule_set_fingerprint), 1, 8)) FROM %s WHERE run_config_name = '%s' AND rule_set_fingerprint =
		(SELECT rule_set_fingerprint FROM %[1]s WHERE run_config_name = '%[2]s' ORDER BY created_at DESC NULLS LAST, rule_set_fingerprint DESC NULLS LAST LIMIT 1) HAVING count(*) > 0`, c.name, runConfig))
}

func deltaChecks(t *testing.T) (checksTable, *sparktest.Workspace) {
	spark := sparktest.New(t)
	spark.Exec("CREATE SCHEMA main.quality")
	return checksTable{spark.As(t.Context(), approver), Places{Workspace: spark.Connect()}, rules.Destination{Kind: rules.DeltaStorage, Location: "main.quality.checks"}, "main.quality.checks",
		func(statement string) string { return strings.Join(slices.Concat(spark.Query(statement)...), ",") }}, spark
}

func lakebaseChecks(t *testing.T) checksTable {
	t.Setenv("PGSSLMODE", "disable")
	workspace := sparktest.NewWithoutWarehouse(t)
	database, address := workspace.AddLakebase()
	conn := must(pgx.Connect(t.Context(), address))
	t.Cleanup(func() { conn.Close(context.Background()) })
	must(conn.Exec(t.Context(), "GRANT CREATE ON SCHEMA public TO PUBLIC"))
	to := rules.Destination{Kind: rules.PostgresStorage, Connection: sparktest.LakebaseEndpoint, Location: database + ".public.checks"}
	return checksTable{workspace.As(t.Context(), approver), Places{Workspace: workspace.Connect()}, to, "checks", func(statement string) string {
		return strings.Join(must(pgx.CollectRows(must(conn.Query(t.Context(), statement)), pgx.RowTo[string])), ",")
	}}
}

func TestAPipelineLoadsWhatWasSavedLast(t *testing.T) {
	for name, open := range map[string]func(*testing.T) checksTable{
		"lakebase": lakebaseChecks,
		"delta":    func(t *testing.T) checksTable { c, _ := deltaChecks(t); return c },
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t)
			one, three := "1 "+check.SetFingerprint(first)[:8], "3 "+secondFingerprint[:8]
			c.save(t, "other", rules.ExportAppend, second)
			c.save(t, "orders", rules.ExportAppend, first)
			c.query("UPDATE " + c.name + " SET created_at = TIMESTAMP '2099-01-01 00:00:00' WHERE run_config_name = 'orders'") // a clock that is ahead
			for _, step := range []struct {
				what        string
				mode        rules.ExportMode
				list        []rules.Rule
				loads, rows string
			}{
				{"a change", rules.ExportAppend, second, three, "7"},
				{"a rollback", rules.ExportAppend, first, one, "7"},
				{"a change of metadata alone", rules.ExportAppend, []rules.Rule{first[0].WithMetadata("owner", rules.Text("new"))}, one, "7"},
				{"an overwrite", rules.ExportOverwrite, second, three, "6"},
				{"the last retirement", rules.ExportAppend, nil, "", "6"},
			} {
				c.save(t, "orders", step.mode, step.list)
				if loads, rows := c.loads("orders"), c.query("SELECT concat(count(*)) FROM "+c.name); loads != step.loads || rows != step.rows {
					t.Errorf("after %s a pipeline loads %q of %s rows, want %q of %s", step.what, loads, rows, step.loads, step.rows)
				}
			}
			c.save(t, "orders.retired", rules.ExportOverwrite, nil)
			if c.loads("other") != three || c.loads("orders.retired") != "" {
				t.Errorf("another run config has %q", c.loads("other"))
			}
			got := c.query("SELECT concat(coalesce(name, '-'), ' ', substr(rule_fingerprint, 1, 8)) FROM " + c.name + " ORDER BY 1")
			if want := map[string]string{
				"delta":    "größe cd5ac6a6,struct_a_b_is_not_unique 67d9eb7f,vat_is_null 574a0f2c",
				"lakebase": "größe cd5ac6a6",
			}[name]; !strings.HasSuffix(got, want) {
				t.Errorf("the rows are %s", got)
			}
		})
	}
}

func TestAPipelineNeverLoadsPartOfASet(t *testing.T) {
	c := lakebaseChecks(t)
	c.save(t, "orders", rules.ExportAppend, first)
	c.to.RunConfigName = "orders"
	var writers sync.WaitGroup
	for _, mode := range []rules.ExportMode{rules.ExportAppend, rules.ExportOverwrite} {
		writers.Go(func() {
			for i := range 6 {
				if err := must(c.places.Open(c.to)).Save(c.ctx, [][]rules.Rule{second, first}[i%2], mode); err != nil {
					t.Error(err)
				}
			}
		})
	}
	written := make(chan struct{})
	go func() { writers.Wait(); close(written) }()
	for done := false; !done; {
		select {
		case <-written:
			done = true
		default:
		}
		if loads := c.loads("orders"); loads != "1 "+check.SetFingerprint(first)[:8] && loads != "3 "+secondFingerprint[:8] {
			t.Fatalf("a pipeline loads %q", loads)
		}
	}
}

func TestDeltaTablesThatAreThereAlready(t *testing.T) {
	c, spark := deltaChecks(t)
	spark.Exec("CREATE TABLE main.quality.orders (id INT) USING DELTA", "CREATE TABLE main.quality.checks ("+deltaColumns(columns[:firstLaterColumn])+", note STRING) USING DELTA",
		"INSERT INTO main.quality.checks (name, run_config_name) VALUES ('old', 'orders')")
	giveBack := spark.Deny(approver, sparktest.Modify, "main.quality")
	c.to.RunConfigName = "orders"
	if err := must(c.places.Open(c.to)).Save(c.ctx, first, rules.ExportAppend); !errors.Is(err, rules.ErrForbidden) {
		t.Errorf("without the approver's own grant: %v", err)
	}
	giveBack()
	// The older table gains its columns, and then the set in a single commit.
	c.save(t, "orders", rules.ExportAppend, second)
	if c.loads("orders") != "3 "+secondFingerprint[:8] || len(spark.Query("DESCRIBE HISTORY main.quality.checks")) != 4 {
		t.Errorf("an older table loads %q, after %v", c.loads("orders"), spark.Query("DESCRIBE HISTORY main.quality.checks"))
	}
	c.to.Location = "main.quality.orders"
	if err := must(c.places.Open(c.to)).Save(c.ctx, first, rules.ExportOverwrite); err == nil || !strings.Contains(err.Error(), "not a checks table") {
		t.Errorf("a table of data gives %v", err)
	}
}

func TestFiles(t *testing.T) {
	workspace := sparktest.NewWithoutWarehouse(t)
	places := Places{Workspace: workspace.Connect(), Folder: t.TempDir()}
	save := func(location string) error {
		storage, err := places.Open(rules.Destination{Kind: rules.FileStorage, Location: location})
		if err != nil {
			return err
		}
		return storage.Save(workspace.As(t.Context(), approver), second, rules.ExportAppend)
	}
	const inVolume = "/Volumes/main/quality/files/a b#.yml"
	if err := errors.Join(save("uat/orders.yml"), save("uat/orders.yml"), save(inVolume)); err != nil {
		t.Fatal(err)
	}
	onDisk := must(os.ReadFile(filepath.Join(places.Folder, "uat", "orders.yml")))
	if check.SetFingerprint(set(string(onDisk))) != secondFingerprint || workspace.File(inVolume) != string(onDisk) || len(must(os.ReadDir(filepath.Join(places.Folder, "uat")))) != 1 {
		t.Errorf("the folder has\n%s\nand the volume\n%s", onDisk, workspace.File(inVolume))
	}

	outside := t.TempDir()
	if err := errors.Join(os.Symlink(outside, filepath.Join(places.Folder, "link")), os.WriteFile(filepath.Join(places.Folder, "kit.yml"), []byte("alerts: []\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	workspace.Deny(approver, sparktest.Modify, "prod")
	for _, location := range []string{"../x.yml", outside + "/x.yml", "link/x.yml", "kit.yml", "/Volumes/main/x.yml", "/Volumes/main/quality/files/../../x.yml", "/Volumes/prod/quality/files/x.yml"} {
		if _, forUsers := errors.AsType[*rules.Error](save(location)); !forUsers || len(must(os.ReadDir(outside))) > 0 {
			t.Errorf("%s was not refused", location)
		}
	}
}

func TestATargetCannotNameTheStudiosOwnCredentials(t *testing.T) {
	places := Places{Getenv: func(string) string { return "postgres://me:hunter2@127.0.0.1:notaport/db" }}
	for connection, allowed := range map[string]bool{"DQX_STATE": false, "DATABRICKS_CLIENT_SECRET": false, "postgres://host/db": false, "DQX_EXPORT_POSTGRES_PROD": true} {
		storage, err := places.Open(rules.Destination{Kind: rules.PostgresStorage, Connection: connection, Location: "db.public.checks"})
		if (err == nil) != allowed {
			t.Errorf("%s gives %v", connection, err)
		} else if allowed {
			if err := storage.Save(t.Context(), first, rules.ExportAppend); err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("a broken URL gives %v", err)
			}
		}
	}
}
