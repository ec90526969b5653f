//go:build cgo

package main

import (
	"database/sql"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/studio"
	"dqstudio/migrations"
	"dqstudio/rules"
	"dqstudio/store"
)

func mustWork(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// usedState has some of everything that a rule, its review and its run leave.
func usedState(t *testing.T) string {
	state, tables := t.TempDir(), t.TempDir()
	mustWork(t, os.WriteFile(filepath.Join(tables, "t.csv"), []byte("n,word\n1,é\n,\"it's\"\n"), 0o600))
	stored, err := store.Open(t.Context(), state)
	mustWork(t, err)
	defer stored.Close()
	engines, err := engineFlags{Tables: tables}.openEngines(t.Context(), state)
	mustWork(t, err)
	defer engines.close()
	app := studio.New(studio.Config{State: stored.State, Results: stored.Results, Engines: engines.byCatalog, UploadDir: engines.uploadDir, AdminGroup: "admins"})
	defer app.Close()
	person := func(name string) rules.Caller {
		caller, err := app.Access.CallerOf(t.Context(), rules.Person{Email: name + "@example.com", Groups: []string{"admins"}})
		mustWork(t, err)
		return caller
	}
	table, rule := rules.TableName{Catalog: "local", Schema: "main", Table: "t"}, rules.NewRule("is_not_null", rules.Field{Key: "column", Value: rules.Text("n")})
	saved, err := studio.Only(app.Rules.Save(t.Context(), person("a"), []studio.RuleChange{{Table: table, Rule: rule}}, rules.SourceAPI, studio.Submission{Submit: true}))
	mustWork(t, err)
	_, err = studio.Only(app.Reviews.Act(t.Context(), person("b"), rules.ActionApprove, []studio.Target{{ID: saved.ID, Seen: 1}}, "Fine"))
	mustWork(t, err)
	_, err = app.Runs.RunLive(t.Context(), person("a"), table, 0)
	mustWork(t, err)
	_, err = app.Tables.Upload(t.Context(), person("a"), "mine.csv", strings.NewReader("n\n1\n"))
	mustWork(t, err)
	mustWork(t, app.CatchUp(t.Context()))
	return state
}

// whole is every cell of every table of a SQLite state, and every uploaded file.
func whole(t *testing.T, state string) map[string]string {
	db, err := sql.Open("sqlite", filepath.Join(state, store.SQLiteFile))
	mustWork(t, err)
	defer db.Close()
	found := map[string]string{}
	for _, migration := range migrations.All() {
		for _, statement := range migration.Statements {
			if table, isTable := migrations.TableOf(statement); isTable && !table.IsLocal() {
				var cells []string
				for _, column := range table.Columns {
					cells = append(cells, "quote("+column.Name+")")
				}
				var rows sql.NullString
				mustWork(t, db.QueryRow("SELECT group_concat("+strings.Join(cells, " || ',' || ")+" ORDER BY id) FROM "+table.Name).Scan(&rows))
				found[table.Name] = rows.String
			}
		}
	}
	uploads := os.DirFS(filepath.Join(state, "uploads"))
	names, _ := fs.Glob(uploads, "*/*")
	for _, name := range names {
		content, _ := fs.ReadFile(uploads, name)
		found[filepath.Base(name)] = string(content)
	}
	return found
}

func sameWhole(t *testing.T, original, restored string) {
	t.Helper()
	want, got := whole(t, original), whole(t, restored)
	for _, name := range []string{"dq_quality_rules", "dq_audit_log", "dq_quarantine_records", "dq_incidents", "mine.csv"} {
		if want[name] == "" {
			t.Errorf("the original has no %s to compare", name)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestARestoredBackupIsTheOriginal(t *testing.T) {
	original, backup, restored := usedState(t), filepath.Join(t.TempDir(), "backups", "first"), t.TempDir()
	says(t, exitFine, "1 uploaded files", "state", "backup", "--state", original, "--to", backup)
	says(t, exitUsage, "does not exist yet", "state", "backup", "--state", original, "--to", backup)
	says(t, exitUsage, "no state there", "state", "backup", "--state", restored, "--to", backup+"2")
	says(t, exitUsage, "no backup there", "state", "restore", "--from", restored, "--state", original)
	says(t, exitUsage, "nothing was restored", "state", "restore", "--from", backup, "--state", original)
	says(t, exitFine, "1 uploaded files", "state", "restore", "--from", backup, "--state", restored)
	sameWhole(t, original, restored)
	says(t, exitUsage, "--uploads", "state", "backup", "--state", original, "--to", backup+"2", "--uploads", filepath.Join(original, "typo"))
	says(t, exitFine, "keeps as they were: 1", "state", "restore", "--from", backup, "--state", t.TempDir(), "--uploads", filepath.Join(backup, "uploads"))
	sameWhole(t, original, backup)

	t.Run("through Postgres and pg_dump", func(t *testing.T) {
		first, second, uploads, again := pgtest.URL(t), pgtest.URL(t), t.TempDir(), filepath.Join(t.TempDir(), "again")
		says(t, exitFine, "Restored", "state", "restore", "--from", backup, "--state", first, "--uploads", uploads)
		dump := filepath.Join(t.TempDir(), "dq.dump")
		for _, command := range [][]string{{"pg_dump", "--format=custom", "--schema=dq_studio", "--file", dump, first}, {"pg_restore", "--no-owner", "--dbname", second, dump}} {
			if output, err := exec.Command(pgtest.Program(command[0]), command[1:]...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
		}
		says(t, exitFine, "Backed up", "state", "backup", "--state", second, "--uploads", uploads, "--to", again)
		sameWhole(t, original, again)
	})
}

func TestACopyIsOfOneMomentAndHoldsUpNoWriter(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"sqlite": testing.TB.TempDir, "postgres": pgtest.URL} {
		t.Run(name, func(t *testing.T) {
			source, copied := location(t), t.TempDir()
			live, err := store.Open(t.Context(), source)
			mustWork(t, err)
			defer live.Close()
			write := func(store.Copied) {
				_, err := studio.OperatorToken(t.Context(), live.State, rules.Person{Email: "a@example.com"})
				mustWork(t, err)
			}
			write(store.Copied{})
			if rows, err := copyState(t.Context(), source, copied, write); err != nil || rows != 2 {
				t.Errorf("want the first token and its audit entry, got %d rows, %v", rows, err)
			}
		})
	}
}
