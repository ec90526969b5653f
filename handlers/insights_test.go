//go:build cgo

package handlers_test

import (
	"net/http"
	"testing"

	"dqstudio/rules"
)

func TestInsights(t *testing.T) {
	r := newWatchRig(t)
	r.own("sales.orders", "sales-data")
	r.live("sales.orders", statusRule)
	r.live("hr.people", `{"check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)
	r.route("unusual", rules.Webhook, `"alert_type": "anomaly"`)
	r.route("any", rules.Webhook)
	r.run("hr.people")
	r.writeTable("sales/orders.csv", cleanOrders)
	for range 5 {
		r.run("sales.orders")
	}
	r.writeTable("sales/orders.csv", testTables["sales/orders.csv"])
	r.run("sales.orders")
	r.heard("unusual", 1, "4 rows, where about 2 are usual", "25% of rows fail")
	r.heard("any", 1, "1 rule failed, 1 figure is unusual")
	r.api(viewer, "GET /insights", "").says(`"score":75,`, `"domains":[{"name":"Sales","score":50},{"name":"","score":100}]`,
		`{"name":"completeness","score":100}`, `"previous_status":"passed"`, `"measure":"row_count","value":4,"usual":2`)
	r.api(salesAuthor, "GET /insights", "").says(`"score":50,`).omits("people")
	r.page(viewer, "GET /insights?domain=sales").says("Newly failing", "Unusual").omits("people")
	r.page(viewer, "GET /insights?domain=sales&cursor=100&cursor_trail=.").says(`compact" href="/insights">`)
	r.page(viewer, "GET /tables/sales.orders/trends").says("which is unusual")
	r.api(viewer, "GET /coverage", "").says(`"table_count":3,"covered_count":2`, `"items":[{"table_fqn":"local.sales.customers"`)
	r.api(viewer, "GET /coverage?of=columns", "").says(`"columns_without_rule":["id","amount","customer","Unit Price"]`)
}

func TestACustomMetricIsAnAggregateOfItsOwnTable(t *testing.T) {
	r := newWatchRig(t)
	for line, want := range map[string]string{
		"amount as a": "is an aggregate", "avg(amount)": "needs a name", "sum(amount as a": "a:", "count(*) as input_row_count": "already",
		"(SELECT max(salary) FROM hr.people) as a": "another table", "no_such(amount) as a": "no_such",
	} {
		r.page(admin, "POST /admin/settings/runs", "retention_days", "90", "quarantine_retention_days", "30", "quarantine_rows", "5", "custom_metrics", line).
			is(http.StatusUnprocessableEntity).says(want)
	}
	r.page(admin, "POST /admin/settings/runs", "retention_days", "90", "quarantine_retention_days", "30", "quarantine_rows", "1,000",
		"custom_metrics", "sum(CAST(`Unit Price` AS DOUBLE)) AS total on sales.*\r\ncount(case when status = 'open' then 1 end) as open\r\n").is(http.StatusSeeOther)
	r.live("sales.orders", statusRule)
	r.api(author, "GET /runs/"+r.run("sales.orders").ID, "").says(`"metric_name":"total","metric_value":"8.5"`, `"metric_name":"open","metric_value":"1"`)
}

func TestOperations(t *testing.T) {
	r := newWatchRig(t)
	r.live("sales.orders", statusRule)
	r.run("sales.orders")
	r.page(nobody, "GET /metrics").says(`dqstudio_runs_total{outcome="not_passed",type="manual"} 1`, `route="POST /api/v1/runs",status="200"`).omits("orders", "@example.com")
	if got := r.send(nobody, "GET /readyz", nil, "X-Request-Id", "from-a-proxy").is(http.StatusOK).Header().Get("X-Request-Id"); got != "from-a-proxy" {
		t.Errorf("the request's id is %q", got)
	}
}
