//go:build cgo

package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/sparktest"
	"dqstudio/rules"
)

func TestAScheduledRunInAnAppKeepsItsRowsInTheWarehouse(t *testing.T) {
	workspace := sparktest.New(t)
	workspace.Exec("CREATE SCHEMA main.sales", `CREATE TABLE main.sales.orders USING parquet AS
		SELECT id, if(id % 2 = 0, 'it''s "lost"?\n', 'open') AS status, CAST(NULL AS INT) AS nothing, array(id) AS ids FROM range(900)`)
	workspace.Join(admin, "admins")
	workspace.Join(approver, "admins")
	database, _ := workspace.AddLakebase()
	p := startOnPlatform(t, workspace, exec.Command(program, "serve"), "DQX_LAKEBASE_ENDPOINT="+sparktest.LakebaseEndpoint, "DQX_LAKEBASE_DATABASE_NAME="+database)
	p.awaitPage(t, admin, "/runs", "No runs yet")
	w, second := watched{t: t, token: sparktest.Token(admin)}, watched{t: t, token: sparktest.Token(approver)}
	for _, check := range []string{
		`{"function": "is_not_null", "arguments": {"column": "id"}}`,
		`{"function": "regex_match", "arguments": {"column": "status", "regex": "^opens?$"}}`,
		`{"function": "is_not_less_than", "arguments": {"column": "id", "limit": 4}}`,
	} {
		path := "POST /rules/" + ask[ruleAnswer](w, p.server, "POST /rules", `{"table_fqn": "main.sales.orders", "rule": {"check": `+check+`}}`).ID
		ask[ruleAnswer](w, p.server, path+"/submit", `{"version": 1}`)
		ask[ruleAnswer](second, p.server, path+"/approve", `{"version": 1}`)
	}

	workspace.Statements()
	workspace.RepeatWrites(true)
	schedule := ask[handlers.ScheduleResource](w, p.server, "POST /schedules", `{"name": "Soon", "every": "1s"}`)
	var runs []handlers.RunResource
	list := func() bool {
		runs = ask[handlers.List[handlers.RunResource]](w, p.server, "GET /runs", "").Items
		return len(runs) > 0
	}
	eventually(t, "a run", list)
	ask[handlers.ScheduleResource](w, p.server, "POST /schedules/"+schedule.ID+"/pause", "")
	eventually(t, "its end", func() bool { return list() && runs[0].Status != rules.RunRunning })
	for _, statement := range workspace.Statements() {
		if strings.Contains(statement.SQL, "cell0") != strings.HasPrefix(statement.SQL, "INSERT INTO dq_quarantine_records") || statement.User != workspace.App {
			t.Errorf("%s ran %.300s", statement.User, statement.SQL)
		}
	}

	path := "GET /runs/" + runs[0].ID + "/rows?limit=1000"
	all, low := ask[handlers.FailingRows](w, p.server, path, ""), ask[handlers.FailingRows](w, p.server, path+"&check=id_less_than_limit", "")
	if len(all.Items) != 452 || all.Stored != 452 || len(low.Items) != 4 {
		t.Fatalf("%d rows were kept of %d, and %d for the last rule", len(all.Items), all.Failing, len(low.Items))
	}
	row := low.Items[slices.IndexFunc(low.Items, func(row handlers.FailingRow) bool { return *row.Values[0] == "2" })]
	if *row.Values[1] != "it's \"lost\"?\n" || row.Values[2] != nil || *row.Values[3] != "[2]" || len(row.Failures) != 2 || row.Failures[0].Columns[0] != "status" {
		t.Errorf("the row came back as %q, with %+v", *row.Values[1], row.Failures)
	}
	if log := p.stop(t); strings.Contains(log, "ERROR") {
		t.Errorf("the app logged:\n%s", log)
	}
}
