//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/internal/pgtest"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func startTimes(runs []handlers.RunResource) string {
	slices.Reverse(runs)
	return strings.Join(lists.Map(runs, func(run handlers.RunResource) string { return run.StartedAt.Format("02 15:04") }), ", ")
}

func TestClockChangesNeitherSkipNorDoubleARun(t *testing.T) {
	for from, want := range map[string]string{
		"2027-03-27T00:00:00Z": "27 01:30, 28 01:00, 29 00:30",
		"2027-10-30T00:00:00Z": "30 00:30, 31 00:30, 01 01:30",
	} {
		r, start := newWatchRig(t), moment(from)
		r.live("sales.orders", statusRule)
		r.scheduleAt(start, rules.Schedule{Timing: rules.Timing{Cron: "30 2 * * *", Zone: "Europe/Paris"}})
		for at := start; at.Sub(start) < 72*time.Hour; at = at.Add(30 * time.Minute) {
			r.tick(at)
		}
		if got := startTimes(r.runs("type=scheduled")); got != want {
			t.Errorf("from %s: got %s, want %s", from, got, want)
		}
	}
}

func TestMissedTimesBecomeOneRunAtRestart(t *testing.T) {
	state, receiver, start := t.TempDir(), alerttest.New(t), moment("2027-01-01T00:10:00Z")
	before := watchRigOn(t, state, receiver)
	before.live("sales.orders", statusRule)
	id := before.scheduleAt(start, rules.Schedule{Timing: rules.Timing{Cron: "@hourly"}})
	before.tick(start.Add(50 * time.Minute))
	before.studio.Close()

	after := watchRigOn(t, state, receiver)
	for _, later := range []time.Duration{55 * time.Minute, 30 * time.Hour, 30*time.Hour + time.Minute} {
		after.tick(start.Add(later))
	}
	if got := startTimes(after.runs("")); got != "01 01:00, 02 06:10" {
		t.Errorf("it ran at %s", got)
	}
	after.api(runner, "GET /schedules/"+id, "").says(`"next_run_at":"2027-01-02T07:00:00Z"`)
}

func TestTwoProcessesFireEachTimeOnceAndAlertOnce(t *testing.T) {
	state, receiver, start := pgtest.URL(t), alerttest.New(t), time.Now()
	processes := []watchRig{watchRigOn(t, state, receiver), watchRigOn(t, state, receiver)}
	r := processes[0]
	r.live("sales.orders", statusRule)
	r.route("hook", rules.Webhook)
	for range 2 {
		r.scheduleAt(start, rules.Schedule{Timing: rules.Timing{Every: time.Minute}})
	}
	const times = 10
	for i := range times {
		var both sync.WaitGroup
		for _, process := range processes {
			both.Go(func() { process.tick(start.Add(time.Duration(i+1)*time.Minute + time.Second)) })
		}
		both.Wait()
	}
	if all, done := len(r.runs("")), len(r.runs("status=success")); all != 2*times || done != all {
		t.Errorf("%d runs, of which %d finished", all, done)
	}
	if incidents, alerts := len(r.incidents("status=all")), len(receiver.Got("hook")); incidents != 1 || alerts != 1 {
		t.Errorf("%d incidents and %d alerts", incidents, alerts)
	}
}

func TestAScheduledRunThatWaitedInADeadProcessIsTakenOn(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	table := must(rules.ParseTableName("sales.orders"))
	left := rules.Run{
		ID: "left", Type: rules.ScheduledRun, Status: rules.RunRunning, Table: table, Tables: rules.NamedTables{table}, Suite: rules.Suite{Table: table, Kind: rules.KindRule},
		Process: "dead", LeaseUntil: time.Now().Add(-time.Second),
	}
	if err := r.state.AddRun(t.Context(), left); err != nil {
		t.Fatal(err)
	}
	r.api(viewer, "GET /runs/left", "").says(`"status":"running"`, `"waiting":true`)
	r.tick(time.Now())
	r.api(viewer, "GET /runs/left", "").says(`"status":"success"`)
}

func TestAStopHandsScheduledRunsOn(t *testing.T) {
	r := newWatchRig(t)
	r.api(author, "POST "+r.startEndlessRun()+"/cancel", "")
	r.live("__sql_check__/slow", endlessRule)
	run := items[handlers.RunResource](r, runner, "POST /schedules/"+r.scheduleAt(time.Now(), rules.Schedule{Timing: rules.Timing{Every: time.Hour}})+"/run")[0]
	r.studio.Close()
	r.api(viewer, "GET /runs/"+run.ID, "").says(`"status":"running"`, `"waiting":true`)
}

func TestABrokenRunDoesNotMoveTheMark(t *testing.T) {
	r, at := newWatchRig(t), time.Now()
	r.live("sales.orders", amountRule)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"new_rows_column": "nothing"}`).is(http.StatusUnprocessableEntity)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"new_rows_column": "ID"}`).is(http.StatusOK)
	r.scheduleAt(at, rules.Schedule{Timing: rules.Timing{Every: time.Hour}, NewRowsOnly: true})
	next := func(want string, open int) {
		t.Helper()
		at = at.Add(time.Hour + time.Second)
		r.tick(at)
		r.api(author, "GET /runs/"+r.runs("")[0].ID, "").says(want)
		if got := r.incidents(""); len(got) != open {
			t.Errorf("after %s, the incidents are %+v", want, got)
		}
	}
	next(`"input_row_count":4,"error_row_count":2`, 1)
	next(`"input_row_count":0`, 1)
	orders := testTables["sales/orders.csv"] + "5,open,1,1,1\n"
	r.writeTable("sales/orders.csv", orders)
	next(`"input_row_count":1,"error_row_count":0`, 0)
	if err := os.Remove(filepath.Join(r.tables, "sales/orders.csv")); err != nil {
		t.Fatal(err)
	}
	next(`"status":"failed"`, 1)
	r.writeTable("sales/orders.csv", orders+"6,open,900,1,1\n7,open,1,1,1\n")
	next(`"input_row_count":2,"error_row_count":1`, 1)
}

func TestScopes(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", `{"user_metadata": {"tier": "gold"}, `+statusRule[1:])
	r.live("sales.orders", amountRule)
	for _, table := range []string{"sales.customers", "hr.people"} {
		r.live(table, `{"check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)
	}
	r.page(admin, "POST /ownership", "catalog", "local", "schema", "hr", "domain", "People", "owner", "")
	for i, tt := range []struct{ scope, want string }{
		{`"tables": []`, "people customers orders"}, {`"catalogs": ["LOCAL"]`, "people customers orders"}, {`"schemas": ["sales"]`, "customers orders"},
		{`"tables": ["hr.people", "sales.orders"]`, "people orders"}, {`"labels": ["tier=gold"]`, "orders"}, {`"domains": ["people"]`, "people"},
	} {
		schedule := decode[handlers.ScheduleResource](r.api(admin, "POST /schedules", fmt.Sprintf(`{"name": "s%d", "every": "1d", %s}`, i, tt.scope)))
		tables := lists.Map(items[handlers.RunResource](r, runner, "POST /schedules/"+schedule.ID+"/run"), func(run handlers.RunResource) string {
			return run.Table[strings.LastIndex(run.Table, ".")+1:]
		})
		if got := strings.Join(tables, " "); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.scope, got, tt.want)
		}
	}
}

func TestAScheduleThroughTheAPI(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	for body, field := range map[string]string{
		`"cron": "every day"`: "cron", `"every": "soon"`: "every", `"cron": "@daily", "timezone": "Paris"`: "timezone", `"every": "1h", "tables": ["ordrs"]`: "tables",
		`"every": "1h", "schemas": ["local.sals"]`: "tables", `"every": "1h", "sample": 5, "new_rows_only": true`: "sample",
		`"every": "0d"`: "every", `"every": "1h", "table": "sales.orders"`: "table",
	} {
		r.api(admin, "POST /schedules", `{"name": "a", `+body+`}`).is(http.StatusUnprocessableEntity).says(`"field":"` + field + `"`)
	}
	const body = `{"name": "Nightly", "cron": "0 6 * * 1-5", "timezone": "Asia/Tokyo", "tables": ["sales.orders"], "sample": 2, "revision": 1}`
	made := decode[handlers.ScheduleResource](r.api(admin, "POST /schedules", body).is(http.StatusCreated).says("At 06:00, on Monday to Friday (Asia/Tokyo)"))
	path := "/schedules/" + made.ID
	r.api(admin, "POST /schedules", body).is(http.StatusConflict)
	r.api(admin, "POST "+path+"/pause", "").says(`"next_run_at":null`)
	r.api(admin, "PUT "+path, body).is(http.StatusConflict)
	r.api(admin, "PUT "+path, r.api(admin, "GET "+path, "").Body.String()).says(`"reaches":["local.sales.orders"]`)
	r.tick(made.NextRunAt.Add(time.Hour))
	if runs := r.runs(""); len(runs) > 0 {
		t.Errorf("it ran while paused: %+v", runs)
	}
	r.api(admin, "POST "+path+"/resume", "").says(`"paused":false`)
	r.tick(made.NextRunAt.Add(time.Hour))
	r.api(viewer, "GET /runs/"+r.runs("schedule=" + made.ID)[0].ID, "").says(`"type":"scheduled"`, `"input_row_count":2`)
	r.api(runner, "GET "+path+"/history", "").says("Made the schedule", "Paused", "Resumed")
	r.api(admin, "DELETE "+path, "").is(http.StatusNoContent)
	r.api(admin, "GET "+path, "").is(http.StatusNotFound)
}
