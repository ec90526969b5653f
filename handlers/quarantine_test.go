//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
)

func TestQuarantineIsOnlyForThoseWhoMayReadEveryTable(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.live("sales.orders", `{"check": {"function": "foreign_key", "arguments": {"columns": ["id"], "ref_columns": ["id"], "ref_table": "hr.people"}}}`)
	r.api(admin, "PUT /settings/runs", `{"custom_metrics": [{"name": "last_status", "expression": "max(status)"}]}`).is(http.StatusOK)
	run := "/runs/" + r.run("sales.orders").ID
	r.api(author, "GET "+run+"/quarantine?format=jsonl", "").says(`"status":"`+secretValue+`"`, `"_errors":[{"name":"status_is_not_in_the_list"`, `"_warnings":null`)
	r.api(author, "GET "+run, "").says(`"metric_value":"`+secretValue+`"`, `"sql":["`, `"version":1`)
	for _, as := range []string{viewer, runner, salesAuthor} {
		r.api(as, "GET "+run+"/quarantine?format=csv", "").is(http.StatusForbidden)
		r.page(as, "GET "+run+"/quarantine").is(http.StatusForbidden)
		r.page(as, "GET "+run).is(http.StatusOK).omits(secretValue)
		r.api(as, "GET "+run, "").omits(secretValue, `"sql"`)
		r.api(as, "GET /metrics", "").says(`"metric_name":"error_row_count","metric_value":"2"`, `\"check_name\":\"status_is_not_in_the_list\",\"error_count\":1`).omits(secretValue)
	}
}

func TestQuarantineIsPagedByRuleAndSaysWhenItIsCapped(t *testing.T) {
	r := newWatchRig(t)
	var orders strings.Builder
	orders.WriteString("id,status,amount\n")
	for id := range 5000 {
		fmt.Fprintf(&orders, "%d,=1+%[1]d,%d\n", id, map[bool]int{true: -1}[id%100 == 7])
	}
	r.writeTable("sales/orders.csv", orders.String())
	r.live("sales.orders", statusRule)
	amount := strings.TrimPrefix(r.live("sales.orders", amountRule), "/rules/")
	r.api(admin, "PUT /settings/runs", `{"quarantine_rows": 4000}`).is(http.StatusOK)
	run := "/runs/" + r.run("sales.orders").ID
	r.api(viewer, "GET "+run, "").says(`"failing_rows":5000,"stored_rows":4000,"capped":true`, `"error_row_count":5000`)
	r.page(author, "GET "+run+"/quarantine?rule="+amount).says("5,000 rows failed, and this run kept 4,000", `<mark class="bad">-1`)

	for filter, want := range map[string]int{"limit=700": 4000, "limit=7&rule=" + amount: 40, "check=amount_ok": 40} {
		seen := map[string]bool{}
		for cursor := new(""); cursor != nil; {
			page := decode[handlers.FailingRows](r.api(author, "GET "+run+"/rows?"+filter+"&cursor="+*cursor, ""))
			for _, row := range page.Items {
				if seen[*row.Values[0]] {
					t.Fatalf("%s: the row %s came twice", filter, *row.Values[0])
				}
				seen[*row.Values[0]] = true
			}
			cursor = page.NextCursor
		}
		if len(seen) != want {
			t.Errorf("%s: got %d rows, want %d", filter, len(seen), want)
		}
	}
	file := r.api(author, "GET "+run+"/quarantine?format=csv", "").says("\n7,'=1+7,-1,")
	if lines := strings.Count(file.Body.String(), "\n"); lines != 4001 || !strings.Contains(file.Header().Get("Content-Disposition"), "capped_at_4000_of_5000.csv") {
		t.Errorf("got %d lines, with %v", lines, file.Header())
	}
	r.api(author, "GET "+run+"/quarantine?check=nothing", "").is(http.StatusUnprocessableEntity)
	r.page(author, "GET "+run+"/quarantine?format=pdf").is(http.StatusUnprocessableEntity)
}

func TestARunWithNoFailuresExportsItsHeader(t *testing.T) {
	r := newWatchRig(t)
	r.writeTable("sales/orders.csv", cleanOrders)
	r.live("sales.orders", statusRule)
	run := "/runs/" + r.run("sales.orders").ID
	if got := r.api(author, "GET "+run+"/quarantine?format=csv", "").Body.String(); got != "id,status,amount,customer,Unit Price,_errors,_warnings\n" {
		t.Errorf("got %q", got)
	}
	r.page(author, "GET "+run+"/quarantine").says("No failing rows")
}

func TestRetentionIsDueAtStartAndSparesWhatIsInHand(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	run := "/runs/" + r.run("sales.orders").ID
	last := "/runs/" + r.run("sales.orders").ID
	r.api(viewer, "POST "+run+"/comments", `{"body": "Known since Monday"}`).is(http.StatusCreated)
	sweepAfter := func(days int) {
		for _, duty := range r.studio.Duties() {
			must(duty.Do(studio.At(t.Context(), time.Now().AddDate(0, 0, days))))
		}
	}
	sweepAfter(29)
	r.page(author, "GET "+run).says(secretValue, "Known since Monday")
	sweepAfter(31)
	r.page(author, "GET "+run).says("have been deleted").omits(secretValue)
	r.api(author, "GET "+run+"/quarantine?check=status_is_not_in_the_list", "").is(http.StatusNotFound)
	sweepAfter(91)
	r.api(author, "GET "+run, "").is(http.StatusNotFound)
	r.api(author, "GET "+last, "").says(`"error_row_count":1`)
	r.page(admin, "GET /admin/audit").says("Known since Monday")
	if open := r.incidents(""); len(open) != 1 {
		t.Errorf("the open incidents are %+v", open)
	}
}
