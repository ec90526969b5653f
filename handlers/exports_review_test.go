//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

const (
	ordersTarget = `{"name": "uat", "applies_to": "local.sales.orders", "kind": "file", "location": "orders.yml", "on_approval": true}`
	ordersDiff   = "GET /exports/diff?target=uat&table=sales.orders"
	handWritten  = "- {name: by_hand, check: {function: is_not_null, arguments: {column: id}}}\n"
)

func (r exportRig) put(name, content string) {
	if err := os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

func (r exportRig) diff() handlers.ExportResource {
	return decode[handlers.ExportResource](r.api(approver, ordersDiff, "").is(http.StatusOK))
}

// export sends the orders to uat, and returns how they then stand.
func (r exportRig) export(digest rules.ExportDigest, status int) handlers.ExportResource {
	r.Helper()
	r.api(approver, "POST /exports", fmt.Sprintf(`{"target": "uat", "table_fqn": "sales.orders", "digest": %q}`, digest)).is(status)
	return r.settled("uat", "sales.orders")
}

func TestHandWrittenChecksGoOnlyOnceTheyWereSeen(t *testing.T) {
	r := newExportRig(t)
	r.put("orders.yml", handWritten)
	r.api(approver, "POST /export-targets", ordersTarget).is(http.StatusCreated).omits(`"mode"`)
	r.live("sales.orders", amountRule)
	approved := r.settled("uat", "sales.orders")
	for _, status := range []handlers.ExportResource{approved, r.export(approved.Digest, http.StatusOK), r.export("", http.StatusOK)} {
		if !strings.Contains(status.Error, "Review it first") || r.file("orders.yml") != handWritten {
			t.Fatalf("got %+v", status)
		}
	}
	r.page(approver, ordersDiff).says("The studio did not write", "by_hand")

	seen := r.diff().Digest
	r.put("orders.yml", handWritten+handWritten)
	r.export(seen, http.StatusConflict)
	if r.file("orders.yml") != handWritten+handWritten {
		t.Error("a line that nobody saw is gone")
	}
	if status := r.export(r.diff().Digest, http.StatusOK); status.State != rules.ExportCurrent || strings.Contains(r.file("orders.yml"), "by_hand") {
		t.Errorf("got %+v", status)
	}

	r.put("orders.yml", r.file("orders.yml")+handWritten)
	r.live("sales.orders", statusRule)
	if status := r.settled("uat", "sales.orders"); status.State != rules.ExportFailed || !strings.Contains(r.file("orders.yml"), "by_hand") {
		t.Errorf("an approval undid an edit: %+v", status)
	}
}

func TestDriftThatWasSeenIsRemembered(t *testing.T) {
	r := newExportRig(t)
	r.api(approver, "POST /export-targets", ordersTarget).is(http.StatusCreated)
	r.live("sales.orders", amountRule)
	r.settled("uat", "sales.orders")
	for _, content := range []string{"[]\n", handWritten} {
		if diff := r.diff(); diff.State != rules.ExportCurrent || len(diff.Warnings) > 0 {
			t.Fatalf("got %+v", diff)
		}
		r.put("orders.yml", content)
		if diff := r.diff(); diff.State != rules.ExportBehind || !strings.Contains(fmt.Sprint(diff.Warnings), "changed outside the studio") {
			t.Errorf("got %+v", diff)
		}
		r.page(approver, "GET /exports?state=behind").says("Changed outside the studio")
		r.page(approver, "GET /exports/review").says("local.sales.orders")
		r.export("", http.StatusOK)
	}
	r.put("orders.yml", "password: hunter2\n")
	r.page(approver, ordersDiff).says("not a checks file").omits("hunter2", "checkbox")
}

func TestAnotherExportFolderIsBehind(t *testing.T) {
	r := newExportRig(t)
	r.api(approver, "POST /export-targets", ordersTarget).is(http.StatusCreated)
	r.live("sales.orders", amountRule)
	r.settled("uat", "sales.orders")
	moved := exportRig{newRigWith(t, r.state, handlers.Config{}, func(c *studio.Config) { c.Exports.Folder = t.TempDir() }), "", r.state}
	if status := moved.settled("uat", "sales.orders"); status.State != rules.ExportBehind {
		t.Errorf("got %+v", status)
	}
}

func TestATargetsValuesMustSuitTheRules(t *testing.T) {
	r := newExportRig(t)
	r.page(admin, "POST /admin/settings", "sample_rows", "1000", "timezone", "UTC", "variables", "least: 5\nmost: 500\ncat: local").is(http.StatusSeeOther)
	r.live("sales.orders", `{"check": {"function": "sql_expression", "arguments": {"expression": "amount > {{ least }}"}}}`)
	r.live("sales.orders", `{"check": {"function": "is_not_greater_than", "arguments": {"column": "amount", "limit": "{{ most }}"}}}`)
	r.live("sales.orders", `{"check": {"function": "foreign_key", "arguments": {"columns": ["customer"], "ref_columns": ["id"], "ref_table": "{{ cat }}.sales.customers"}}}`)
	for _, c := range []struct{ variables, says string }{
		{`"least": "1,000 EUR"`, "value of least"},
		{`"most": "1,000 EUR"`, "value of most"},
		{`"most": "EUR"`, "value of most"},
		{`"most": "1000", "cat": "prod"`, "must give them one: least."},
	} {
		made := decode[handlers.TargetResource](r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "checks", "variables": {`+c.variables+`}}`))
		r.page(approver, ordersDiff).says(c.says)
		if status, broken := r.export("", http.StatusOK), strings.Contains(c.variables, "EUR"); broken != (status.State == rules.ExportFailed) || broken != (r.file(status.Location) == "") {
			t.Errorf("%s gives %+v", c.variables, status)
		}
		r.api(approver, "DELETE /export-targets/"+made.ID, "").is(http.StatusNoContent)
	}
}

func TestSettingsThatDoNothingArePointedOut(t *testing.T) {
	r := newExportRig(t)
	r.live("sales.orders", amountRule)
	r.api(approver, "POST /export-targets", `{"name": "uat", "kind": "file", "location": "a", "renames": {"locl": "prod"}, "variables": {"spare": "1"}}`).
		is(http.StatusCreated).says("names a table in locl", "uses the variable spare")
	r.api(approver, ordersDiff, "").says("renames applies to these rules")
	r.api(approver, "POST /export-targets", `{"name": "prod", "kind": "file", "location": "b", "renames": {"local": "prod"}}`).is(http.StatusCreated).omits("warnings")
	r.api(approver, "POST /export-targets", `{"name": "typo", "applies_to": "nope.nope", "kind": "file", "location": "c"}`).says("nope.nope has no live rule")
	for query, says := range map[string]string{"nope&table=sales.orders": "no export target called", "typo&table=sales.orders": "is not for", "uat&table=hr.people": "has no live rules"} {
		r.api(approver, "GET /exports/diff?target="+query, "").is(http.StatusNotFound).says(says)
	}
}

func TestNullInAListIsAWordOrAWarning(t *testing.T) {
	r := newExportRig(t)
	const rule = `{"check": {"function": "is_in_list", "arguments": {"column": "status", "allowed": [%s, "null"]}}}`
	r.api(author, importOrders, "["+fmt.Sprintf(rule, `"no"`)+"]").says(`"'null'"`).omits("lets every value pass")
	r.page(author, "POST /import/preview", "table", "sales.orders", "checks", "["+fmt.Sprintf(rule, `"'on'"`)+"]").says("lets every value pass")
}
