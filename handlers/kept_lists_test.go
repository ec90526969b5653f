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
