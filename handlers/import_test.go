//go:build cgo

package handlers_test

import (
	"archive/zip"
	"bytes"
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

const (
	importOrders = "POST /rules/import?table=local.sales.orders"
	checksFile   = `
- check: {function: is_in_list, arguments: {column: status, allowed: [open, paid]}}
- check: {function: is_not_null, arguments: {column: Unit Price}}
- name: kept
  criticality: warn
  team_note: {since: 2024-01-31, sure: yes}
  check: {function: is_not_greater_than, arguments: {column: amount, limit: 500.0}, extra: 1}
  user_metadata: {tier: 1}
- name: kept
  criticality: warn
  filter: id > 1
  check: {function: is_not_greater_than, arguments: {column: amount, limit: 500.0}}
- check: {function: our_own_check, arguments: {column: status, allowed: [open]}}
`
)

func (r *rig) importAndApprove(route, file string) []handlers.RuleResource {
	r.Helper()
	drafts := decode[handlers.List[handlers.RuleResource]](r.api(author, route, file)).Items
	for _, draft := range drafts {
		r.approve("/rules/"+draft.ID, "1")
	}
	return drafts
}

func TestImportThenExportLosesNothing(t *testing.T) {
	r := newRig(t)
	r.importAndApprove(importOrders, checksFile)
	exported := r.api(viewer, "GET /rules/export?table=sales.orders", "").Body.String()
	quoted := strings.NewReplacer("[open, paid]", `["'open'", "'paid'"]`, "Unit Price", "'`Unit Price`'").Replace(checksFile)
	if got, want := dqx.YAML(must(dqx.Parse("", []byte(exported)))), dqx.YAML(must(dqx.Parse("", []byte(quoted)))); !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for _, again := range []string{checksFile, exported, "# nothing\n", strings.ReplaceAll("\ufeff"+checksFile, "\n", "\r\n")} {
		r.api(author, importOrders, again).says(`"items":[]`)
	}
	zipped := r.api(viewer, "GET /rules/export?format=zip", "").Body.Bytes()
	if files := must(zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))).File; len(files) != 1 || files[0].Name != "local.sales.orders.yaml" {
		t.Errorf("the zip holds %v", files)
	}
}

func TestAnImportIsNotUndoneByRepeatingItAfterAnEdit(t *testing.T) {
	r := newRig(t)
	id := decode[handlers.List[handlers.RuleResource]](r.api(author, importOrders, "- "+amountRule)).Items[0].ID
	r.api(author, "PUT /rules/"+id, edit(1, statusRule)).is(http.StatusOK)
	r.api(author, importOrders, "- "+amountRule).says(`"items":[]`)
	r.api(author, "POST /rules/"+id+"/discard", `{"version": 2}`).is(http.StatusOK)
	r.api(author, importOrders, "- "+amountRule).says("amount_ok")
}

func TestOneBadRuleRefusesTheFileByRuleAndLine(t *testing.T) {
	r := newRig(t)
	bad := "- " + amountRule + "\n- check:\n    function: is_not_null\n    arguments:\n      column: amuont\n"
	r.api(author, importOrders, bad).is(http.StatusUnprocessableEntity).says("line 5", "rule 2", `"field":"arguments.column"`, "amount")
	r.api(author, "GET /rules", "").says(`"items":[]`)
}

func TestAnUnknownFunctionStopsARunUntilItIsPipelineOnly(t *testing.T) {
	r := newRig(t)
	const own = `{"check":{"function":"our_own_check","arguments":{"column":"id"}}`
	rule := r.live("sales.orders", own+"}")
	r.live("sales.orders", `{"check":{"function":"is_not_null","arguments":{"column":"id"}}}`)
	run := func() handlers.RunResource {
		return r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.orders"}`))
	}
	if got := run(); *got.Passed || got.Result.Checks[0].Status != rules.NotEvaluated || got.Result.Checks[1].Status != rules.Passed {
		t.Errorf("got %+v", got.Result)
	}
	r.api(author, "PUT "+rule, edit(1, own+`,"user_metadata":{"pipeline_only":"true"}}`)).is(http.StatusOK)
	if *run().Passed {
		t.Error("the mark took effect before it was approved")
	}
	r.approve(rule, "2")
	if got := run(); !*got.Passed || !got.Result.Checks[0].PipelineOnly {
		t.Errorf("got %+v", got.Result)
	}
}

func TestADryRunCounts(t *testing.T) {
	r := newRig(t)
	missing := `{"check":{"function":"is_not_null","arguments":{"column":"ghost"}}}`
	run := r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "sales.orders", "sample": 0, "rules": [`+amountRule+","+statusRule+","+missing+`]}`))
	got := run.Result
	if run.Type != rules.DryRun || got.InputRows != 4 || got.ErrorRows != 2 || got.ValidRows != 2 ||
		got.Checks[0].FailedRows != 2 || got.Checks[1].FailedRows != 1 || got.Checks[2].Status != rules.NotEvaluated {
		t.Errorf("got %+v", got)
	}
	r.api(viewer, "GET /runs/"+run.ID, "").is(http.StatusForbidden)
	sampled := r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "sales.orders", "sample": 2, "rules": [`+amountRule+`]}`)).Result
	if sampled.InputRows != 2 || sampled.Sample == nil || sampled.Sample.TableRows != 4 {
		t.Errorf("a sampled run gives %+v", sampled)
	}
}

func TestACrossTableRule(t *testing.T) {
	r := newRig(t)
	const orphans = `{"check":{"function":"sql_query","arguments":{"query":"SELECT o.id FROM sales.orders o LEFT ANTI JOIN sales.customers c ON o.customer = c.id"}}}`
	r.live("__sql_check__/orphans", orphans)
	dry := r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "__sql_check__/orphans", "rules": [`+orphans+`]}`))
	real := r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "__sql_check__/orphans"}`))
	if dry.Result.Checks[0].FailedRows != 1 || real.Result.Checks[0].FailedRows != 1 || real.Result.Checks[0].Name != "orphans" {
		t.Errorf("got %+v and %+v", dry.Result, real.Result)
	}
	r.page(salesAuthor, "GET /rules?cross=true").says("Cross-table rules", "orphans")
	exported := r.api(viewer, "GET /rules/export?table=__sql_check__/orphans", "").says("condition", "name: orphans").Body.String()
	r.api(author, "POST /rules/import?table=__sql_check__/orphans", exported).says(`"items":[]`)
}

func TestAnExportSaysThatDQXIgnoresTolerances(t *testing.T) {
	r := newRig(t)
	r.live("sales.orders", strings.TrimSuffix(amountRule, "}")+`,"user_metadata":{"tolerance_rows":"2"}}`)
	r.api(viewer, "GET /rules/export", "").says("# Some rules have a tolerance")
	if notice := r.api(viewer, "GET /rules/export?format=json", "").Header().Get("DQ-Notice"); !strings.Contains(notice, "DQX ignores") {
		t.Errorf("the notice is %q", notice)
	}
}

func TestVariablesAreFilledInForRunsAndKeptForExports(t *testing.T) {
	r := newRig(t)
	const file = `
- check: {function: is_not_greater_than, arguments: {column: amount, limit: "{{ most }}"}}
- check: {function: foreign_key, arguments: {columns: [customer], ref_columns: [id], ref_table: "{{catalog}}.sales.customers"}}`
	r.api(author, importOrders, file).is(http.StatusUnprocessableEntity).says("{{ most }}, which has no value")
	r.page(admin, "POST /admin/settings", "sample_rows", "100", "timezone", "UTC", "variables", "most: 15\r\n\r\ncatalog : local").is(http.StatusSeeOther)
	r.importAndApprove(importOrders, file)
	checks := r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.orders"}`)).Result.Checks
	if checks[0].FailedRows != 2 || checks[1].FailedRows != 1 {
		t.Errorf("got %+v", checks)
	}
	r.api(viewer, "GET /rules/export?format=json", "").says(`"{{ most }}"`, `"{{catalog}}.sales.customers"`)
}
