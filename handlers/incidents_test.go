//go:build cgo

package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/alert/alerttest"
	"dqstudio/rules"
)

func (r watchRig) own(table, owner string) {
	r.Helper()
	r.page(admin, "POST /ownership", "table", table, "owner", owner, "domain", "Sales").is(http.StatusSeeOther)
}

// heard checks how many messages a receiver has had, and what the last one says.
func (r watchRig) heard(name string, count int, last ...string) {
	r.Helper()
	got := r.receiver.Got(name)
	if len(got) != count {
		r.Fatalf("%s has had %d messages, want %d: %v", name, len(got), count, got)
	}
	for _, text := range last {
		if body := got[count-1].Body; !strings.Contains(body, text) || strings.Contains(body, secretValue) {
			r.Errorf("%s: want %q and no value in %s", name, text, body)
		}
	}
}

func TestAnIncidentFromItsFailureToItsFix(t *testing.T) {
	r := newWatchRig(t)
	r.own("sales.orders", "producer@example.com")
	r.live("sales.orders", statusRule)
	r.live("sales.orders", `{"user_metadata": {"owner": "viewer"}, `+amountRule[1:])
	r.route("hook", rules.Webhook)

	first := r.run("sales.orders")
	r.run("sales.orders")
	r.heard("hook", 1, "2 rules failed", "amount_ok (2 of 4 rows)", "https://dq.example.com/runs/"+first.ID)
	r.heard("producer@example.com", 1, "2 rules failed")
	r.api(viewer, "GET /inbox", "").says("2 rules failed")
	r.api(author, "GET /inbox", "").omits("rules failed")
	mine, others := r.incidents("mine=true"), r.incidents("owner=producer@example.com")
	if len(mine) != 1 || len(others) != 1 || mine[0].Runs != 2 || mine[0].Title != "amount_ok" {
		t.Fatalf("got %+v and %+v", mine, others)
	}
	r.api(viewer, "POST /incidents/"+mine[0].ID+"/acknowledge", "").says(`"status":"acknowledged"`)
	r.api(viewer, "POST /incidents/"+others[0].ID+"/acknowledge", "").is(http.StatusForbidden)
	r.api(author, "POST /incidents/"+others[0].ID+"/snooze", `{"for": "4h", "note": "Asked the producer"}`).says(`"status":"snoozed"`, "Asked the producer")
	r.api(viewer, "POST /incidents/"+mine[0].ID+"/retry", "").is(http.StatusForbidden)
	retry := r.finished(author, r.api(author, "POST /incidents/"+others[0].ID+"/retry", ""))
	r.page(author, "GET /runs/"+retry.ID).says(secretValue).omits("amount_ok")

	r.writeTable("sales/orders.csv", cleanOrders)
	r.run("sales.orders")
	r.heard("hook", 2, "2 incidents are resolved")
	r.api(author, "POST /incidents/"+mine[0].ID+"/reopen", "").is(http.StatusConflict)
	r.writeTable("sales/orders.csv", "id,amount\n1,1\n")
	r.run("sales.orders")
	r.heard("hook", 3, "1 rule was not evaluated")
	r.writeTable("sales/orders.csv", "")
	r.run("sales.orders")
	r.heard("hook", 4, "the run could not be done")
}

func TestRoutes(t *testing.T) {
	r := newWatchRig(t)
	r.own("sales.orders", "sales-data")
	r.live("sales.orders", statusRule)
	r.live("sales.orders", `{"criticality": "warn", `+amountRule[1:])
	r.live("hr.people", `{"check": {"function": "is_in_range", "arguments": {"column": "id", "min_limit": 5, "max_limit": 6}}}`)
	r.route("pattern", rules.Slack, `"table_pattern": "sales.*"`)
	r.route("pattern", rules.Slack, `"domain": "sales"`)
	r.route("warnings", rules.Teams, `"severity": "warn"`, `"owner": "SALES-DATA"`)
	r.route("broken", rules.Discord, `"alert_type": "run_broke"`)
	r.route("rest", rules.Webhook, `"fallback": true`)
	r.run("sales.orders")
	r.run("hr.people")
	r.heard("pattern", 1, "2 rules failed")
	r.heard("warnings", 1, "1 rule failed", "amount_ok")
	r.heard("broken", 0)
	r.heard("rest", 1, "hr.people")
	r.api(admin, "POST /alerts/channels/broken/test", "").is(http.StatusOK)
	r.heard("broken", 1, "A test from DQ Studio")
	r.page(admin, "GET /admin/alerts").says("Delivered").omits(r.receiver.URL)
}

func TestWarnModeObservesInSilence(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.route("hook", rules.Webhook)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"warn_only": true}`).is(http.StatusOK)
	r.run("sales.orders")
	r.heard("hook", 0)
	r.api(viewer, "GET /insights", "").says(`"score":50`)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"new_rows_column": "id"}`).says(`"warn_only":true`)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"warn_only": false}`).says(`"new_rows_column":"id"`)
	r.run("sales.orders")
	r.heard("hook", 1)
}

func TestAPagerIsStoodDownByAFalseAlarmOrAFixInWarnMode(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.route("pagerduty", rules.PagerDuty)
	r.route("chat", rules.Slack)
	r.run("sales.orders")
	r.api(author, "POST /incidents/"+r.incidents("")[0].ID+"/false-alarm", "").is(http.StatusOK)
	r.run("sales.orders")
	r.heard("pagerduty", 2, `"resolve"`)
	r.writeTable("sales/orders.csv", "id,status\n"+strings.Repeat("1,lost\n", 50))
	r.run("sales.orders")
	r.heard("pagerduty", 3, `"trigger"`)
	r.api(approver, "PUT /tables/sales.orders/watch", `{"warn_only": true}`).is(http.StatusOK)
	r.writeTable("sales/orders.csv", cleanOrders)
	r.run("sales.orders")
	r.heard("pagerduty", 4, `"resolve"`)
	r.heard("chat", 2)
}

func TestDeliveryIsRetriedInOrderAcrossARestart(t *testing.T) {
	state, receiver := t.TempDir(), alerttest.New(t)
	r := watchRigOn(t, state, receiver)
	r.live("sales.orders", statusRule)
	r.route("pagerduty", rules.PagerDuty)
	r.route("gone", rules.Webhook)
	receiver.Refuse("pagerduty", http.StatusServiceUnavailable)
	receiver.Refuse("gone", http.StatusGone)
	r.run("sales.orders")
	r.writeTable("sales/orders.csv", cleanOrders)
	r.run("sales.orders")
	r.page(admin, "GET /admin/alerts?troubled=true").says("Retrying", "answered 503", "Failed", "answered 410")
	r.page(admin, "GET /admin/alerts/notice").says("has not been delivered")
	r.studio.Close()

	receiver.Refuse("pagerduty", 0)
	receiver.Refuse("gone", 0)
	r = watchRigOn(t, state, receiver)
	r.tick(time.Now().Add(time.Hour))
	r.heard("pagerduty", 2, `"event_action":"resolve"`)
	r.heard("gone", 0)
	r.api(admin, "POST /alerts/deliveries/"+items[handlers.DeliveryResource](r, admin, "GET /alerts/deliveries?troubled=true")[0].ID+"/resend", "").is(http.StatusOK)
	r.tick(time.Now())
	r.heard("gone", 1)
}

func TestRetiringARuleClosesItsIncident(t *testing.T) {
	r := newWatchRig(t)
	rule := r.live("sales.orders", statusRule)
	r.route("pagerduty", rules.PagerDuty)
	r.run("sales.orders")
	r.api(author, "POST "+rule+"/retire", `{"version": 1, "comment": "No longer true"}`).is(http.StatusOK)
	r.api(approver, "POST "+rule+"/approve", `{"version": 2}`).is(http.StatusOK)
	r.tick(time.Now())
	r.heard("pagerduty", 2, `"event_action":"resolve"`)
	r.api(viewer, "GET /incidents?status=resolved", "").says("no longer runs here")
	r.api(viewer, "GET /insights", "").says(`"tables":[]`)
}

func TestInboxes(t *testing.T) {
	r := newWatchRig(t)
	r.api(salesApprover, "PUT /inbox/email", `{"topics": ["review"]}`).is(http.StatusOK)
	r.api(author, "PUT /inbox/email", `{"topics": ["reply"]}`).is(http.StatusOK)
	r.api(author, "POST "+r.draft(author, "hr.people", `{"name": "id_there", "check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)+"/submit", `{"version": 1}`)
	rule := r.draft(author, "sales.orders", amountRule)
	r.api(author, "POST "+rule+"/submit", `{"version": 1}`)
	r.api(salesApprover, "GET /inbox", "").says("asks for a review of “amount_ok”").omits("id_there")
	r.api(approver, "POST "+rule+"/approve", `{"version": 1}`)
	r.page(viewer, "POST "+rule+"/comments", "version", "1", "body", "Is "+secretValue+" fine?")
	r.tick(time.Now())

	r.api(salesApprover, "GET /inbox", "").omits("asks for")
	r.api(author, "GET /inbox?unread=true", "").says("approved “amount_ok”", "viewer@example.com commented").omits("asks for")
	r.api(viewer, "GET /inbox", "").says(`"items":[]`)
	r.heard("sales_approver@example.com", 1, "amount_ok")
	r.heard("rule_author@example.com", 1, "commented")
	r.heard("rule_approver@example.com", 0)
	r.api(author, "POST /inbox/read", "").is(http.StatusNoContent)
	r.api(author, "GET /inbox?unread=true", "").says(`"items":[]`)
}

func TestAnImportReplacesItsOwnChannelsAndKeepsSecretsInMemory(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.route("own", rules.Webhook)
	for _, name := range []string{"first", "second", "second"} {
		imported := rules.Alerting{Channels: []rules.Channel{{Name: name, Kind: rules.Slack, AddressVariable: "KIT_ALERT_1"}}, Routes: []rules.Route{{Channel: name}}}
		if err := r.studio.Alerts.Import(t.Context(), "kit.yml", imported, map[string]string{"KIT_ALERT_1": r.receiver.URL + "/" + name}); err != nil {
			t.Fatal(err)
		}
	}
	r.run("sales.orders")
	r.heard("own", 1)
	r.heard("second", 1)
	if audit := r.page(admin, "GET /admin/audit").omits(r.receiver.URL); strings.Count(audit.Body.String(), "Imported") != 2 {
		t.Error("an import that changed nothing was stored")
	}
}
