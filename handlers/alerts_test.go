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

func TestAPagerIsToldOnceSomeoneIsOnEachIncident(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.live("sales.orders", amountRule)
	r.route("pagerduty", rules.PagerDuty)
	r.route("hook", rules.Webhook)
	r.run("sales.orders")
	for i, incident := range r.incidents("") {
		r.heard("pagerduty", 1, `"trigger"`)
		r.api(author, "POST /incidents/"+incident.ID+"/"+[]string{"snooze", "acknowledge"}[i], `{"for": "4h"}`).is(http.StatusOK)
		r.tick(time.Now())
	}
	key := r.receiver.Got("pagerduty")[0].Body
	key = key[strings.Index(key, `"dedup_key"`):][:80]
	r.heard("pagerduty", 2, `"event_action":"acknowledge"`, key)
	r.heard("hook", 1)
}

func TestARouteMayNameASchemaOrACatalog(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", amountRule)
	heard := map[string]int{"sales": 1, "LOCAL.Sales": 1, "hr, local": 1, "local.hr": 0, "sale": 0}
	for pattern := range heard {
		r.route(rules.NewID(), rules.Webhook, `"table_pattern": "`+pattern+`"`)
	}
	r.run("sales.orders")
	for _, route := range items[rules.Route](r, admin, "GET /alerts/routes") {
		r.heard(strings.ToLower(route.Channel), heard[route.Table])
	}
}

func TestANameInAPathIsUnescapedOnce(t *testing.T) {
	r := newWatchRig(t)
	for name, escaped := range map[string]string{"R&D": "R%26D", "Sales (EU)": "Sales%20(EU)", "a%41": "a%2541"} {
		r.api(admin, "POST /alerts/channels", `{"name": "`+name+`", "kind": "email", "target": "a@example.com"}`).is(http.StatusOK)
		r.api(admin, "DELETE /alerts/channels/"+escaped, "").is(http.StatusNoContent)
	}
}

func TestSchedulesRunsAndIncidentsNameNothingOutsideAScope(t *testing.T) {
	r := newWatchRig(t)
	r.api(admin, "POST /role-mappings", `{"group": "`+salesAuthor+`", "role": "runner", "scope": "local.sales"}`).is(http.StatusCreated)
	people := r.draft(author, "hr.people", `{"check": {"function": "is_in_list", "arguments": {"column": "id", "allowed": [1]}}}`)
	r.approve(people, "1")
	both := decode[handlers.ScheduleResource](r.api(admin, "POST /schedules", `{"name": "both", "every": "1d", "tables": ["hr.people", "sales.orders"]}`))
	r.scheduleAt(time.Now(), rules.Schedule{Timing: rules.Timing{Every: time.Hour}, Scope: rules.RunScope{Documents: []string{strings.TrimPrefix(people, "/rules/")}}})
	if seen := items[handlers.ScheduleResource](r, salesAuthor, "GET /schedules"); len(seen) != 1 || seen[0].ID != both.ID {
		t.Errorf("got %+v", seen)
	}
	for _, path := range []string{"/schedules", "/schedules/" + both.ID, "/api/v1/schedules", "/api/v1/schedules/" + both.ID + "/history"} {
		r.page(salesAuthor, "GET "+path).is(http.StatusOK).omits("local.hr")
		r.page(runner, "GET "+path).says("local.hr.people")
	}
	r.api(salesAuthor, "GET /runs/"+r.run("hr.people").ID, "").is(http.StatusForbidden).omits("local.hr")
	r.api(salesAuthor, "GET /incidents/"+r.incidents("")[0].ID, "").is(http.StatusForbidden).omits("local.hr")
}
