//go:build cgo

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/rules"
	"dqstudio/store"
)

// watched is a state and a folder of tables, with a receiver that the servers on them can reach.
type watched struct {
	t             *testing.T
	state, tables string
	token         string
	receiver      *alerttest.Receiver
}

func newWatched(t *testing.T) watched {
	w := watched{t: t, state: t.TempDir(), tables: t.TempDir(), receiver: alerttest.New(t)}
	t.Setenv("DQX_ALERT_HOOK", w.receiver.Getenv("DQX_ALERT_HOOK"))
	t.Setenv("DQX_LOG_LEVEL", "error") // a refused alert is a warning
	return w
}

func (w *watched) serve() *server {
	s := serve(w.t, "--state", w.state, "--tables", w.tables)
	w.token, _ = command("token", "create", "--state", w.state, "--user", "a@example.com", "--group", "admins")
	return s
}

func ask[T any](w watched, s *server, route, body string) (answer T) {
	w.t.Helper()
	if err := s.call(w.token, route, body, &answer); err != nil {
		w.t.Fatal(err)
	}
	return answer
}

func (w watched) approve(s *server, table, check string) {
	path := "POST /rules/" + ask[ruleAnswer](w, s, "POST /rules", `{"table_fqn": "`+table+`", "rule": {"name": "`+table+`_rule", "check": `+check+`}}`).ID
	ask[ruleAnswer](w, s, path+"/submit", `{"version": 1}`)
	w.token, _ = command("token", "create", "--state", w.state, "--user", "b@example.com", "--group", "admins")
	ask[ruleAnswer](w, s, path+"/approve", `{"version": 1}`)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (w watched) hears(text string) {
	w.t.Helper()
	eventually(w.t, text, func() bool { return strings.Contains(fmt.Sprint(w.receiver.Got("hook")), text) })
}

const knownStatus = `{"function": "is_in_list", "arguments": {"column": "status", "allowed": ["open", "paid"]}}`

func TestFromAScheduleToAClosedIncident(t *testing.T) {
	findChromium(t)
	w := newWatched(t)
	orders := writeFile(t, filepath.Join(w.tables, "orders.csv"), "id,status\n1,open\n2,mislaid\n3,paid\n")
	s := w.serve()
	w.approve(s, "orders", knownStatus)
	b := newBrowser(t, s.site)
	b.visit(s.link)

	b.click("Alerts")
	b.fill("Name", "Data team")
	b.choose("Kind", "Webhook")
	b.fill("Variable with its address", w.receiver.URL)
	b.click("Add channel")
	b.sees("not its value")
	b.fill("Variable with its address", "DQX_ALERT_HOOK")
	b.click("Add channel", "Add route")
	b.sees("Every alert to Data team")
	b.click("Send a test")
	w.hears("A test from DQ Studio")

	b.click("Schedules", "New schedule")
	b.fill("Name", "Often")
	b.choose("Repeat", "On days of the week")
	b.click("Fri")
	b.sees("At 06:00, on Monday and Friday")
	b.inspect("schedule-form")
	b.choose("Repeat", "At an interval")
	b.fill("Interval", "2s")
	b.sees("Every 2 seconds")
	b.click("Save schedule")
	b.sees("Each time, it starts 1 run: local.main.orders")

	w.hears("orders_rule (1 of 3 rows)")
	b.click("Pause")
	b.sees("Paused")
	alert := w.receiver.Got("hook")[1].Body
	if strings.Contains(alert, "mislaid") {
		t.Errorf("the alert holds a value: %s", alert)
	}
	b.visit(strings.Split(address.FindString(alert), `"`)[0])
	b.sees("Did not pass")
	b.fill("Comment on the run", "Asked the warehouse.")
	b.click("Comment")
	b.sees("Asked the warehouse.")
	b.click("its failing rows")
	if marked := b.textOf("mark"); marked != "mislaid" {
		t.Errorf("the marked cell is %q", marked)
	}
	b.inspect("quarantine")

	b.click("Incidents", "orders_rule", "Acknowledge")
	b.sees("Acknowledged")
	b.click("Try it again now")
	b.sees("mislaid")
	b.inspect("incident")
	incident := b.location()
	if err := os.Rename(writeFile(t, filepath.Join(t.TempDir(), "orders.csv"), "id,status\n1,open\n2,paid\n3,paid\n"), orders); err != nil {
		t.Fatal(err)
	}
	b.click("Schedules", "Often", "Resume")
	w.hears("1 incident is resolved")
	b.click("Pause")
	b.sees("Paused")
	b.inspect("schedule")
	b.visit(incident)
	b.sees("Resolved", "Closed by a run that passed")
	b.click("Alerts")
	b.inspect("alerts")
}

func TestTheDemoHasAHistory(t *testing.T) {
	b := openDemo(t)
	for _, page := range []struct{ name, path, text string }{
		{"insights", "/insights", "Worst rules"}, {"coverage", "/insights/coverage?of=columns", "columns covered"},
		{"trends", "/tables/local.sales.orders/runs", "Unusual"}, {"incidents", "/incidents?status=all", "Resolved"}, {"inbox", "/inbox", "rules failed"},
	} {
		b.visit(page.path)
		b.sees(page.text)
		b.inspect(page.name)
	}
}

// A run is killed once it has stored some failing rows, while an earlier run's alert is being refused.
func TestAKillDuringARunLeavesNoHalfResultAndLosesNoAlert(t *testing.T) {
	w := newWatched(t)
	writeFile(t, filepath.Join(w.tables, "orders.csv"), "id,status\n1,mislaid\n")
	writeFile(t, filepath.Join(w.tables, "events.csv"), "n,status\n"+strings.Repeat("1,mislaid\n2,mislaid\n", 10_000))
	s := w.serve()
	w.approve(s, "orders", knownStatus)
	w.approve(s, "events", knownStatus)
	w.approve(s, "events", `{"function": "sql_query", "arguments": {"sql_query": "SELECT sum(length(md5(concat(a.n, b.n, c.n)))) FROM events a, events b, events c"}}`)
	ask[rules.Channel](w, s, "POST /alerts/channels", `{"name": "hook", "kind": "webhook", "address_variable": "DQX_ALERT_HOOK"}`)
	ask[rules.Route](w, s, "POST /alerts/routes", `{"channel": "hook"}`)
	w.receiver.Refuse("hook", http.StatusServiceUnavailable)
	ask[handlers.RunResource](w, s, "POST /runs", `{"table_fqn": "orders"}`)
	eventually(t, "a refused alert", func() bool {
		return len(ask[handlers.List[handlers.DeliveryResource]](w, s, "GET /alerts/deliveries?troubled=true", "").Items) == 1
	})
	killed := ask[handlers.RunResource](w, s, "POST /runs", `{"table_fqn": "events"}`)
	stored := must(store.Open(t.Context(), w.state))
	defer stored.Close()
	hasRows := func() bool { return len(must(stored.Results.Blocks(t.Context(), killed.ID, 0, nil, 1))) > 0 }
	eventually(t, "stored rows", hasRows)
	if err := s.process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	must(s.process.Process.Wait())

	w.receiver.Refuse("hook", 0)
	s = w.serve()
	w.hears("orders: 1 rule failed")
	w.hears("events: the run could not be done")
	if run := ask[handlers.RunResource](w, s, "GET /runs/"+killed.ID, ""); run.Status != rules.RunFailed || run.Result != nil || hasRows() || len(w.receiver.Got("hook")) != 2 {
		t.Errorf("the killed run is %+v, with rows: %t; the alerts are %v", run, hasRows(), w.receiver.Got("hook"))
	}

	stopped := ask[handlers.RunResource](w, s, "POST /runs", `{"table_fqn": "events"}`)
	asked := time.Now()
	if err := s.process.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if end := must(s.process.Process.Wait()); !end.Success() || time.Since(asked) > 15*time.Second {
		t.Errorf("it ended with %v after %v", end, time.Since(asked))
	}
	if run := ask[handlers.RunResource](w, w.serve(), "GET /runs/"+stopped.ID, ""); run.Status != rules.RunFailed {
		t.Errorf("the stopped run is %+v", run)
	}
}
