//go:build cgo

package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/rules"
)

// startEndlessRun starts a dry run that would take hours.
func (r *rig) startEndlessRun() string {
	r.writeTable("sales/many.csv", "n\n"+strings.Repeat("1\n2\n", 5000))
	const query = "SELECT sum(length(md5(concat(a.n, b.n, c.n)))) FROM sales.many a, sales.many b, sales.many c"
	run := decode[handlers.RunResource](r.api(author, "POST /dry-runs",
		`{"table_fqn": "__sql_check__/slow", "rules": [{"check": {"function": "sql_query", "arguments": {"query": "`+query+`"}}}]}`))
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
