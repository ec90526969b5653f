//go:build cgo

package handlers_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

const endlessRule = `{"check": {"function": "sql_query", "arguments": {"query":
	"SELECT sum(length(md5(concat(a.n, b.n, c.n)))) FROM sales.many a, sales.many b, sales.many c"}}}`

// startEndlessRun starts a dry run that would take hours.
func (r *rig) startEndlessRun() string {
	r.writeTable("sales/many.csv", "n\n"+strings.Repeat("1\n2\n", 5000))
	run := decode[handlers.RunResource](r.api(author, "POST /dry-runs", `{"table_fqn": "__sql_check__/slow", "rules": [`+endlessRule+`]}`))
	if run.Status != rules.RunRunning {
		r.Fatalf("got %+v", run)
	}
	return "/runs/" + run.ID
}

func TestARunIsCancelledFromAnotherProcess(t *testing.T) {
	state := t.TempDir()
	working, other := newRigWith(t, state, handlers.Config{}), newRigWith(t, state, handlers.Config{})
	run := working.startEndlessRun()
	other.api(otherAuthor, "POST "+run+"/cancel", "").is(http.StatusForbidden)
	other.api(author, "POST "+run+"/cancel", "").says(`"status":"canceled"`)
	working.server.Close()
	working.api(author, "GET "+run, "").says(`"status":"canceled"`, `"result":null`)
}

func TestARunThatItsProcessLeftIsMarked(t *testing.T) {
	r := newRig(t)
	stopped := r.startEndlessRun()
	r.server.Close()
	r.api(author, "GET "+stopped, "").says(`"status":"failed"`, "The studio stopped")

	table := must(rules.ParseTableName("sales.orders"))
	died := rules.Run{ID: "died", Type: rules.ManualRun, Status: rules.RunRunning, Table: table, Tables: rules.NamedTables{table}, LeaseUntil: time.Now().Add(-time.Second)}
	if err := r.state.AddRun(t.Context(), died); err != nil {
		t.Fatal(err)
	}
	r.api(author, "GET /runs", "").says(`"status":"failed"`)
}

func TestAFullQueueHoldsUpNeitherPreviewsNorSchedules(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.api(author, "POST "+r.startEndlessRun()+"/cancel", "")
	r.live("__sql_check__/slow", endlessRule)
	var first handlers.RunResource
	var starting sync.WaitGroup
	for i := range 4 {
		starting.Go(func() {
			if run := decode[handlers.RunResource](r.api(runner, "POST /runs", `{"table_fqn": "__sql_check__/slow"}`)); i == 0 {
				first = run
			}
		})
	}
	starting.Wait()
	r.page(nobody, "GET /metrics").says("dqstudio_runs_working 2", "dqstudio_runs_waiting 2")

	table, rule := must(rules.ParseTableName("sales.orders")), must(dqx.ParseRule(amountRule))
	if preview := must(r.studio.Rules.Preview(t.Context(), r.admin(), table, []rules.Rule{rule})); preview.Result.ErrorRows != 2 {
		t.Errorf("the preview is %+v", preview.Result)
	}
	schedule := r.scheduleAt(time.Now(), rules.Schedule{Timing: rules.Timing{Every: time.Hour}, Scope: rules.RunScope{Places: []rules.TableName{table}}})
	scheduled := items[handlers.RunResource](r, runner, "POST /schedules/"+schedule+"/run")[0]
	if run := r.finished(runner, r.api(runner, "GET /runs/"+scheduled.ID, "")); run.Status != rules.RunSuccess {
		t.Errorf("the scheduled run is %+v", run)
	}
	r.page(runner, "POST /runs/cancel", "batch", first.BatchID).is(http.StatusSeeOther)
	r.api(runner, "GET /runs/"+first.ID, "").says(`"status":"canceled"`)
}
