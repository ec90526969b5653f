//go:build cgo

package handlers_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// A studio keeps what sums up the workspace, and mends it after each change. One that has just started is the judge.
func TestWhatIsKeptIsWhatANewStudioFinds(t *testing.T) {
	folder, state := t.TempDir(), t.TempDir()
	var parts studio.Config
	r := newRigWith(t, state, handlers.Config{}, func(c *studio.Config) { c.Exports.Folder = folder; parts = *c })
	r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "all"}`).is(http.StatusCreated)
	r.api(admin, "POST /role-mappings", `{"group": "sales_approver", "role": "runner", "scope": "local.sales"}`).is(http.StatusCreated)
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	table := func() string { return pick("sales.orders", "sales.customers", "hr.people") }
	rule := func() string {
		return fmt.Sprintf(`{"check": {"function": "is_not_greater_than", "arguments": {"column": "id", "limit": 1.%d}}}`, random.IntN(1e6))
	}
	paths := []string{r.live("sales.orders", amountRule), r.liveContract(ordersContract), r.pipeline(ordersSpec, ordersExpectations)}
	r.approve(paths[2], "1")
	// A step that the document's state does not allow is refused, and that is all.
	take := func(as, path, step string) {
		version := decode[struct{ Version int }](r.api(admin, "GET "+path, "")).Version
		r.api(as, "POST "+path+"/"+step, fmt.Sprintf(`{"version": %d, "to": 1, "comment": "why", "acknowledge": true}`, version))
	}
	steps := []func(){
		func() { paths = append(paths, r.live(table(), rule())) },
		func() {
			path := r.draft(author, table(), rule())
			r.api(author, "PUT "+path, `{"version": 1, "table_fqn": "`+table()+`", "rule": `+rule()+`}`).is(http.StatusOK)
			paths = append(paths, path)
		},
		func() {
			path := pick(paths...)
			take(author, path, pick("submit", "retire", "rollback"))
			take(approver, path, pick("approve", "approve", "reject"))
		},
		func() {
			path := pick(paths[1:3]...)
			take(author, path, "retire")
			take(author, path, "rollback")
			take(approver, path, "approve")
		},
		func() {
			if started := r.api(admin, "POST /runs", `{"table_fqn": "`+table()+`"}`); started.Code < 300 {
				r.finished(admin, started)
			}
		},
		func() { r.api(approver, "POST /exports", `{"target": "uat", "table_fqn": "`+table()+`"}`) },
		func() { r.page(admin, "POST /ownership", "table", table(), "domain", pick("east", "west", "")) },
		func() {
			r.page(admin, "POST /ownership", "catalog", "local", "schema", "sales", "domain", pick("east", "north"))
		},
		func() {
			r.api(admin, "POST /schedules", fmt.Sprintf(`{"name": "s%d", "every": "1d", "tables": [%q, %q]}`, random.IntN(1e6), table(), table())).is(http.StatusCreated)
		},
	}
	for n := range 3 * len(steps) {
		steps[n%len(steps)]()
		if err := r.studio.CatchUp(t.Context()); err != nil {
			t.Fatal(err)
		}
		stored := must(store.Open(t.Context(), state))
		parts.State, parts.Results = stored.State, stored.Results
		judge := *r
		judge.studio = studio.New(parts)
		judge.server = handlers.New(handlers.Config{Studio: judge.studio})
		r.writeTable("hr/people.csv", "number\n1\n") // so that there is something to repair
		for path := range strings.FieldsSeq(`/api/v1/exports /exports/review /api/v1/insights /api/v1/insights?domain=east /api/v1/coverage?of=columns
			/api/v1/lineage?table=sales.orders /api/v1/schedules /repairs?table=hr.people /reviews`) {
			for _, as := range []string{admin, salesApprover} {
				if got, want := r.page(as, "GET "+path).is(http.StatusOK).Body.String(), judge.page(as, "GET "+path).Body.String(); got != want {
					t.Fatalf("after step %d, %s as %s is\n%s\nwant\n%s", n, path, as, got, want)
				}
			}
		}
		r.writeTable("hr/people.csv", testTables["hr/people.csv"])
		judge.studio.Close()
		stored.Close()
	}
}

func TestKeptListsFollowWhatNamesSeveralTables(t *testing.T) {
	r := newRig(t)
	const downstream = "GET /lineage/downstream?table=local.sales.totals"
	counts := func(want string) {
		t.Helper()
		listed := decode[handlers.CoverageResource](r.api(admin, "GET /coverage?of=columns", "")).Items
		if got := fmt.Sprint(lists.Map(listed, func(gap handlers.TableGap) string { return fmt.Sprint(gap.Table, " ", gap.Rules) })); got != want {
			t.Errorf("the live documents are %s, want %s", got, want)
		}
	}
	r.live("sales.customers", `{"check": {"function": "is_not_null", "arguments": {"column": "country"}}}`)
	counts("[local.sales.customers 1]")
	r.live("sales.orders", `{"check": {"function": "foreign_key", "arguments": {"columns": ["customer"], "ref_columns": ["id"], "ref_table": "local.sales.customers"}}}`)
	r.liveContract(`{apiVersion: v3.1.0, kind: DataContract, id: both, version: 1.0.0, status: active,
		schema: [{name: orders, properties: [{name: id, required: true}]}, {name: customers, properties: [{name: id, required: true}]}]}`)
	counts("[local.sales.customers 2 local.sales.orders 2]")

	r.approve(r.pipeline(ordersSpec, "{}"), "1")
	r.page(admin, downstream).omits("local.hr.people")
	r.api(author, "POST /contracts", dbtManifest).is(http.StatusOK)
	r.approve("/contracts/model.s.people", "1")
	r.page(admin, downstream).says("local.hr.people")

	r.writeTable("sales/customers.csv", "number,country\n1,DE\n")
	r.page(admin, "GET /repairs?table=sales.customers").says("local.sales.orders")
}

func TestAScheduleIsFoundOnlyByWhatItsViewerMaySee(t *testing.T) {
	r := newRig(t)
	r.api(admin, "POST /role-mappings", `{"group": "stranger", "role": "runner", "scope": "local.sales"}`).is(http.StatusCreated)
	r.api(admin, "POST /schedules", `{"name": "Of both", "every": "1d", "tables": ["sales.orders", "hr.people"]}`).is(http.StatusCreated)
	r.page(admin, "GET /schedules?q=people").says("Of both")
	r.page(stranger, "GET /schedules?q=orders").says("Of both")
	r.page(stranger, "GET /schedules?q=people").omits("Of both")
	r.live("hr.people", `{"check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)
	reach := "GET /schedules/" + decode[handlers.List[handlers.ScheduleResource]](r.api(admin, "GET /schedules", "")).Items[0].ID + "/reach"
	r.page(admin, reach).says("it starts 1 run")
	r.page(stranger, reach).says("none of the tables that your role covers")
	for _, id := range []string{"first", "second"} {
		r.page(admin, "POST "+r.liveContract(strings.Replace(ordersContract, "id: orders", "id: "+id, 1))+"/schedule", "every", "24h").is(http.StatusSeeOther)
		r.page(stranger, "GET /schedules").says("Contract " + id)
	}
}
