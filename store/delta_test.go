package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"dqstudio/internal/sparktest"
	"dqstudio/migrations"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var deltaSchema = rules.Scope{Catalog: "dqx", Schema: DefaultSchema}

// sharedDelta is migrated once, since making a table takes a second.
var sharedDelta struct {
	spark *sparktest.Workspace
	store *Store
}

// emptyDelta returns a store on real Delta, behind a warehouse that runs every write twice.
func emptyDelta(t *testing.T) *Store {
	t.Helper()
	sparktest.Require(t)
	if sharedDelta.store == nil {
		spark := sparktest.New(sparktest.Lasting{TB: t})
		spark.Exec("CREATE SCHEMA " + deltaSchema.String())
		sharedDelta.spark, sharedDelta.store = spark, must(OpenDelta(t.Context(), spark.Connect().App().OpenSQL(deltaSchema)))
		spark.Statements()
	}
	spark, db := sharedDelta.spark, sharedDelta.store.State.db
	spark.RepeatWrites(false)
	var written []string
	for _, statement := range spark.Statements() {
		if name := tableNames.FindString(statement.SQL); strings.HasPrefix(statement.SQL, "MERGE") || strings.HasPrefix(statement.SQL, "INSERT") {
			written = append(written, name)
		}
	}
	slices.Sort(written)
	for _, name := range slices.Compact(written) {
		if err := db.exec(t.Context(), "DELETE FROM "+name); err != nil {
			t.Fatal(err)
		}
	}
	spark.RepeatWrites(true)
	return newStore(db, db)
}

// anotherProcess shares nothing with a store but its tables.
func anotherProcess(s *Store) *Store {
	db := s.State.db
	db.session, db.recent = &deltaSession{pool: db.pool}, newRecent()
	return newStore(db, db)
}

func TestEveryMigrationHasASpellingForDelta(t *testing.T) {
	for _, m := range migrations.All() {
		for _, statement := range m.Statements {
			if _, err := forDelta(statement); err != nil {
				t.Error(err)
			}
			if table, ok := migrations.TableOf(statement); ok && table.Columns[0] != (migrations.Column{Name: "id", Type: "TEXT"}) {
				t.Errorf("%s does not start with an id", table.Name)
			}
		}
	}
}

func TestProcessesThatRaceOnDeltaHaveOneWinner(t *testing.T) {
	s := emptyDelta(t)
	sharedDelta.spark.RepeatWrites(false)
	race := func(from rules.Document) rules.Document {
		var racers sync.WaitGroup
		var winners sync.Map
		for i := range 3 {
			change := must(from.Propose(content("orders", fmt.Sprint("by ", i)), rules.Step{Actor: "ann", At: tick(), Seen: from.Current.Number}))
			racers.Go(func() {
				if lost, err := anotherProcess(s).State.CommitDocuments(t.Context(), []rules.Document{change}); err != nil {
					t.Error(err)
				} else if _, second := winners.LoadOrStore(len(lost), change.Current.ID); second && len(lost) == 0 {
					t.Error("two changes won")
				}
			})
		}
		racers.Wait()
		stored := must(s.State.Documents(t.Context(), DocumentQuery{Kind: rules.KindRule, Scopes: []rules.Scope{{}}})).Items
		if winner, _ := winners.Load(0); len(stored) != 1 || stored[0].Current.ID != winner {
			t.Fatalf("%v won, and the heads are %+v", winner, stored)
		}
		return stored[0]
	}
	// First to add the same id, then to replace the same revision.
	last := race(race(rules.Document{Head: rules.Head{ID: rules.NewID()}, Kind: rules.KindRule}))
	if history := must(s.State.History(t.Context(), last.ID)); len(history) != 2 {
		t.Errorf("the log has %d entries for two changes", len(history))
	}
}

func TestABatchPastTheLimitsOnParametersKeepsItsText(t *testing.T) {
	s := emptyDelta(t)
	sharedDelta.spark.RepeatWrites(false)
	const awkward = "it's \\d+ \"?\" ${env:HOME} -- /* main.sales.orders \n\t\\u0041 größe 🙂 "
	var batch []rules.Document
	for i := range 500 {
		batch = append(batch, propose(rules.Document{}, "ann", content("orders", fmt.Sprint(awkward, i))))
	}
	batch[0].Current.Body = strings.Repeat(awkward, 20_000)
	sharedDelta.spark.Statements()
	defer func() { // the statements are counted here, so the next test would not know of them
		for _, name := range []string{documents.name, versions.name, auditLog.name} {
			sharedDelta.spark.Exec("DELETE FROM " + deltaSchema.String() + "." + name)
		}
	}()
	if lost, err := s.State.CommitDocuments(t.Context(), batch); err != nil || len(lost) > 0 {
		t.Fatal(lost, err)
	}
	if sent := len(sharedDelta.spark.Statements()); sent > 6 {
		t.Errorf("500 changes took %d statements", sent)
	}
	stored := must(s.State.DocumentsByID(t.Context(), lists.Map(batch, func(d rules.Document) string { return d.ID })))
	for _, d := range batch {
		if got := stored[d.ID].Current; got.Body != d.Current.Body || got.Title != d.Current.Title {
			t.Fatalf("%.200q came back as %.200q", d.Current.Body, got.Body)
		}
	}
}

func TestARecentAnswerIsReusedUntilThisProcessWrites(t *testing.T) {
	s, session := openUnreliable(t)
	s.State.db.recent = newRecent()
	recently := Recent(t.Context())
	statementsOf := func(ctx context.Context) (rules.Settings, int64) {
		before := session.statements.Load()
		return must(s.State.Settings(ctx)), session.statements.Load() - before
	}
	settings, _ := statementsOf(recently)
	if _, again := statementsOf(recently); again != 0 {
		t.Errorf("the second read took %d statements", again)
	}
	if _, exact := statementsOf(t.Context()); exact != 1 {
		t.Errorf("an exact read took %d statements", exact)
	}
	settings.SelfApproval = true
	settings.Record(rules.AuditEntry{At: tick()})
	if err := s.State.SaveSettings(t.Context(), settings); err != nil {
		t.Fatal(err)
	}
	if after, _ := statementsOf(recently); !after.SelfApproval {
		t.Error("the change does not show")
	}
}

func TestLakebaseOutlivesSleepAndItsPassword(t *testing.T) {
	spark := sparktest.New(t)
	t.Setenv("PGSSLMODE", "disable")
	name, _ := spark.AddLakebase()
	spark.Exec("CREATE SCHEMA " + deltaSchema.String())
	app := spark.Connect().App()
	config, logIn, err := app.Lakebase(t.Context(), sparktest.LakebaseEndpoint, name)
	if err != nil {
		t.Fatal(err)
	}
	s := must(OpenLakebase(t.Context(), Lakebase{config, logIn, "chosen"}, app.OpenSQL(deltaSchema)))
	defer s.Close()
	d := commit(t, s, propose(rules.Document{}, "ann", content("orders", "kept")))
	spark.SuspendLakebase()
	if found, err := s.State.DocumentsByID(t.Context(), []string{d.ID}); err != nil || len(found) != 1 {
		t.Errorf("after the sleep: %v, %v", found, err)
	}
	schemas := must(query(t.Context(), s.State.db, itself[string], "SELECT table_schema FROM information_schema.tables WHERE table_name IN ('dq_quality_rules', 'dq_run_results')"))
	inDelta := fmt.Sprint(spark.Query("SHOW TABLES IN " + deltaSchema.String()))
	if !slices.Equal(schemas, []string{"chosen"}) || strings.Contains(inDelta, "dq_quality_rules") || !strings.Contains(inDelta, "dq_run_results") || !strings.Contains(inDelta, migrationsTable) {
		t.Errorf("Postgres has %v, and Delta has %s", schemas, inDelta)
	}

	spark.Deny(spark.App, sparktest.Select, "dqx")
	if _, err := query(t.Context(), s.Results.db, itself[int], "SELECT 1 FROM dqx.dq_studio.dq_run_results"); !errors.Is(err, rules.ErrBusy) {
		t.Errorf("a grant that the app lacks gives %v", err)
	}
}
