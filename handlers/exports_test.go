//go:build cgo

package handlers_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

type exportRig struct {
	*rig
	folder, state string
}

func newExportRig(t *testing.T) exportRig {
	folder, state := t.TempDir(), t.TempDir()
	return exportRig{newRigWith(t, state, handlers.Config{}, func(c *studio.Config) { c.Exports.Folder = folder }), folder, state}
}

func (r exportRig) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(content)
}

// settled returns how a table stands at a target, once no export of it is under way.
func (r exportRig) settled(target, table string) handlers.ExportResource {
	r.Helper()
	for ; ; time.Sleep(20 * time.Millisecond) {
		listed := decode[handlers.List[handlers.ExportResource]](r.api(viewer, "GET /exports?target="+target+"&table="+table, "")).Items
		if len(listed) != 1 {
			r.Fatalf("%s at %s is listed %d times", table, target, len(listed))
		} else if listed[0].State != rules.ExportRunning {
			return listed[0]
		}
	}
}

func TestApprovalsRollbacksAndRetirementsReachATarget(t *testing.T) {
	r := newExportRig(t)
	r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "all", "on_approval": true}`).is(http.StatusCreated)
	r.api(salesApprover, "POST /export-targets", `{"name": "UAT", "applies_to": "local.sales.orders", "kind": "file", "location": "orders.yml", "on_approval": true}`).is(http.StatusCreated)
	holds := func(text string) {
		t.Helper()
		if status := r.settled("uat", "sales.orders"); status.State != rules.ExportCurrent || !strings.Contains(r.file("orders.yml"), text) {
			t.Errorf("want %q, got %+v and\n%s", text, status, r.file("orders.yml"))
		}
	}
	path := r.live("sales.orders", amountRule)
	holds("max_limit: 500")
	r.api(author, "PUT "+path, `{"version": 1, "rule": `+strings.Replace(amountRule, "500", "600", 1)+`}`).is(http.StatusOK)
	holds("max_limit: 500")
	r.approve(path, "2")
	holds("max_limit: 600")
	r.api(author, "POST "+path+"/rollback", `{"version": 2, "to": 1}`).is(http.StatusOK)
	r.api(approver, "POST "+path+"/approve", `{"version": 3}`).is(http.StatusOK)
	holds("max_limit: 500")
	r.api(author, "POST "+path+"/retire", `{"version": 3, "comment": "upstream"}`).is(http.StatusOK)
	r.api(approver, "POST "+path+"/approve", `{"version": 4}`).is(http.StatusOK)
	holds("[]")

	r.live("hr.people", `{"check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)
	r.settled("uat", "hr.people")
	if !strings.Contains(r.file("all/local.hr.people.yml"), "is_not_null") || r.file("all/local.sales.orders.yml") != "" {
		t.Error("the default target was not taken by the one table that has no other")
	}
	r.api(salesApprover, "GET /exports", "").is(http.StatusOK).omits("hr.people")
	r.api(salesApprover, "POST /exports", `{"target": "uat", "table_fqn": "hr.people"}`).is(http.StatusNotFound)
	r.page(admin, "GET /admin/audit?subject=export").says("Exported the live rules of local.sales.orders (1) to orders.yml")
}

func TestAPromotionIsMappedAndWritesOnlyWhatWasSeen(t *testing.T) {
	r := newExportRig(t)
	r.page(admin, "POST /admin/settings", "sample_rows", "1000", "timezone", "UTC", "variables", "most: 500\nstate: open").is(http.StatusSeeOther)
	r.live("sales.orders", `{"check": {"function": "foreign_key", "arguments": {"columns": ["customer"], "ref_columns": ["id"], "ref_table": "customers"}}}`)
	r.live("sales.orders", `{"filter": "amount < {{ most }}", "check": {"function": "is_in_list", "arguments": {"column": "status", "allowed": ["{{ state }}"]}}}`)
	r.page(approver, "POST /exports/targets", "name", "production", "kind", "file", "location", "prod/", "renames", "local.sales: prod.retail\n", "variables", "most: 9000\nstate: paid").is(http.StatusSeeOther)
	diff := decode[handlers.ExportResource](r.api(approver, "GET /exports/diff?target=production&table=sales.orders", ""))
	for _, want := range []string{"+      ref_table: prod.retail.customers\n", "amount < 9000", `'paid'`} {
		if !strings.Contains(*diff.Diff, want) || diff.State != rules.ExportNever || r.file(diff.Location) != "" {
			t.Errorf("%q is not in %+v\n%s", want, diff, *diff.Diff)
		}
	}
	r.page(approver, "GET /exports/diff?target=production&table=sales.orders").says("prod.retail.customers", "Export 2 live rules")

	r.live("sales.orders", amountRule)
	r.api(approver, "POST /exports", `{"target": "production", "table_fqn": "sales.orders", "digest": "`+string(diff.Digest)+`"}`).is(http.StatusConflict)
	r.page(approver, "POST /exports", "export", "production "+string(r.settled("production", "sales.orders").Digest)+" local.sales.orders").is(http.StatusSeeOther)
	if status := r.settled("production", "sales.orders"); status.ExportedRules != 3 || !strings.Contains(r.file("prod/prod.retail.orders.yml"), "amount_ok") {
		t.Errorf("got %+v", status)
	}
	path := r.live("sales.orders", statusRule)
	r.page(author, "GET "+path+"/service").says("does not have this table")
	if r.settled("production", "sales.orders").State != rules.ExportBehind {
		t.Error("a later approval does not show")
	}
}

func TestAFailedExportIsShownAndRetried(t *testing.T) {
	r := newExportRig(t)
	obstacle := filepath.Join(r.folder, "checks")
	if err := os.WriteFile(obstacle, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "checks", "run_config_name": "{table}", "on_approval": true}`).is(http.StatusCreated)
	r.live("sales.orders", amountRule)
	if status := r.settled("uat", "sales.orders"); status.State != rules.ExportFailed || !strings.Contains(status.Error, "not a directory") {
		t.Errorf("got %+v", status)
	}
	r.page(approver, "GET /exports").says("Failed", "Retry")
	if err := os.Remove(obstacle); err != nil {
		t.Fatal(err)
	}
	r.api(approver, "POST /exports", `{"target": "uat", "table_fqn": "sales.orders"}`).is(http.StatusOK)
	if status := r.settled("uat", "sales.orders"); status.State != rules.ExportCurrent || status.Error != "" {
		t.Errorf("got %+v", status)
	}

	// A namesake in another schema would get the same file.
	r.writeTable("hr/orders.csv", "id\n1\n")
	r.live("hr.orders", `{"check": {"function": "is_not_null", "arguments": {"column": "id"}}}`)
	if status := r.settled("uat", "hr.orders"); !strings.Contains(status.Error, "rules of another table") || !strings.Contains(r.file("checks/orders.yml"), "amount_ok") {
		t.Errorf("got %+v", status)
	}
}

func TestATargetIsChecked(t *testing.T) {
	r := newExportRig(t)
	const valid = `"name": "uat", "kind": "file", "location": "checks"`
	made := decode[handlers.TargetResource](r.api(approver, "POST /export-targets", "{"+valid+"}"))
	for body, says := range map[string]string{
		valid: "already",
		`"name": "a b", "kind": "file", "location": "checks"`:                 "short name",
		`"name": "x", "kind": "file", "location": "one.yml"`:                  "Give a folder",
		`"name": "x", "kind": "file", "location": "../up"`:                    "plain path",
		`"name": "x", "kind": "delta", "location": "a.b.c"`:                   "needs Databricks",
		`"name": "x", "kind": "postgres", "location": "a.b.c"`:                "DQX_EXPORT_POSTGRES",
		valid + `, "applies_to": "local", "run_config_name": "default"`:       "Put {table}",
		valid + `, "applies_to": "local", "renames": {"local": "prod.sales"}`: "Map a catalog",
		valid + `, "applies_to": "local.*"`:                                   "Write a catalog",
	} {
		r.api(approver, "POST /export-targets", "{"+body+"}").is(http.StatusUnprocessableEntity).says(says)
	}
	r.api(salesApprover, "PUT /export-targets/"+made.ID, `{"revision": 1, `+valid+"}").is(http.StatusForbidden)
	r.api(salesApprover, "DELETE /export-targets/"+made.ID, "").is(http.StatusForbidden)
	r.api(approver, "PUT /export-targets/"+made.ID, `{"revision": 1, "on_approval": true, `+valid+"}").is(http.StatusOK).says(`"revision":2`)
	r.api(approver, "PUT /export-targets/"+made.ID, `{"revision": 1, `+valid+"}").is(http.StatusConflict)
	r.api(approver, "DELETE /export-targets/"+made.ID, "").is(http.StatusNoContent)
	r.api(approver, "POST /export-targets", "{"+valid+"}").is(http.StatusCreated)
}

func TestTwoTargetsNeverShareAPlace(t *testing.T) {
	r := newExportRig(t)
	r.api(approver, "POST /export-targets", `{"name": "production", "kind": "file", "location": "checks", "on_approval": true}`).is(http.StatusCreated)
	r.live("sales.orders", amountRule)
	r.settled("production", "sales.orders")
	r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "checks"}`).is(http.StatusUnprocessableEntity).says("The target production writes")
	r.api(approver, "POST /export-targets", `{"name": "uat", "applies_to": "local", "kind": "file", "location": "checks"}`).is(http.StatusCreated)
	r.api(approver, "POST /exports", `{"target": "uat", "table_fqn": "sales.orders"}`).is(http.StatusOK)
	if status := r.settled("uat", "sales.orders"); !strings.Contains(status.Error, "The target production writes to") {
		t.Errorf("got %+v", status)
	}
}
