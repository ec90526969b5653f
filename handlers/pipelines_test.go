//go:build cgo

package handlers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules/pipeline"
)

const (
	ordersSpec = `data_flow_id: orders
data_flow_group: shop
data_flow_type: nodespec
nodes:
  - {name: v_customers, node_type: source, source_type: delta, config: {table: customers}}
  - name: orders
    node_type: target
    config:
      table: orders
      input_flows: [v_customers]
      data_quality: {expectations_path: e.json, quarantine: {mode: table, target: {table: bad}}}
  - {name: totals, node_type: target, config: {table: totals, table_type: mv, sql_statement: SELECT * FROM live.orders}}
`
	ordersExpectations = `{"expect": [{"name": "known", "constraint": "status = 'open' OR status = 'paid'"}],
		"expect_or_drop": [{"name": "small", "constraint": "amount < {most}"}, {"name": "off", "constraint": "false", "enabled": false}]}`
)

func pipelineBody(spec, expectations string, version int) string {
	return string(must(json.Marshal(handlers.PipelineEdit{Version: version, PipelineText: handlers.PipelineText{
		Schema: "local.sales", Tokens: map[string]string{"most": "500"},
		PipelineFiles: handlers.PipelineFiles{Files: pipeline.Files{"dataflowspec/o_main.yaml": spec, "expectations/e.json": expectations}},
	}})))
}

func (r *rig) pipeline(spec, expectations string) string {
	r.Helper()
	return "/pipelines/" + decode[handlers.PipelineDetails](r.api(author, "POST /pipelines", pipelineBody(spec, expectations, 0))).ID
}

func (r *rig) tally(path string) pipeline.Tally {
	r.Helper()
	counted := decode[handlers.TallyResource](r.api(author, "POST "+path+"/targets/orders/counts", ""))
	for counted.Status == "running" {
		counted = decode[handlers.TallyResource](r.api(author, "GET /pipeline-counts/"+counted.ID, ""))
	}
	return *counted.Counts
}

func TestAPipelineIsReviewedWithItsRenamedFlows(t *testing.T) {
	r := newRig(t)
	r.api(author, "POST /pipelines", pipelineBody(strings.Replace(ordersSpec, "[v_customers]", "[v_customer]", 1), "{}", 0)).says("line 10: orders", "v_customer")
	r.api(salesAuthor, "POST /pipelines", pipelineBody(strings.Replace(ordersSpec, "table: totals", "database: hr, table: totals", 1), "{}", 0)).is(http.StatusForbidden)
	path := r.pipeline(ordersSpec, ordersExpectations)
	r.api(author, "POST /pipelines", pipelineBody(ordersSpec, "{}", 0)).is(http.StatusConflict)
	r.approve(path, "1")

	renamed := pipelineBody(strings.ReplaceAll(ordersSpec, "v_customers", "v_people"), ordersExpectations, 1)
	r.api(author, "PUT "+path, renamed).says(`"before":"f_v_customers_0","after":"f_v_people_0"`, `"v_customers":"removed"`)
	r.api(author, "PUT "+path, renamed).is(http.StatusConflict)
	r.page(viewer, "GET "+path).says("forces a full refresh", "{view: v_people, flow: f_v_customers_0}")
	r.page(viewer, "GET /search?q=orders").says(path)

	archive := r.api(viewer, "GET "+path+"/export?lowered=true", "").is(http.StatusOK).Body.Bytes()
	live := must(pipeline.Dataflow{}.With([]pipeline.Upload{{Name: "a.zip", Content: archive}}))
	if paths := fmt.Sprint(live.Paths()); paths != "[dataflowspec/orders_1_main.json dataflowspec/orders_2_main.json expectations/e.json]" ||
		!strings.Contains(live.Files[live.SpecFile()], "f_v_customers_0") || !strings.Contains(live.Files["expectations/e.json"], "{most}") {
		t.Errorf("the live version's download holds %v", live.Files)
	}
}

func TestExpectationsAreCountedAsAPipelineWould(t *testing.T) {
	for name, c := range map[string]struct{ spec, expectations, want string }{
		"a NULL breaks one, and a table takes all that do": {ordersSpec, ordersExpectations, "{3 1 3 false} [{known expect 2 {4 0 2 false} } {small expect_or_drop 1 {3 1 1 false} }]"},
		"a flag drops nothing": {
			strings.Replace(ordersSpec, "table, target: {table: bad}", "flag", 1), ordersExpectations, "{4 0 3 false} [{known expect 2 {4 0 2 false} } {small expect_or_drop 1 {4 0 1 false} }]",
		},
		"one that must hold stops the update": {ordersSpec, `{"expect_or_fail": [{"name": "a", "constraint": "amount > 0"}]}`, "{0 0 0 true} [{a expect_or_fail 1 {0 0 0 true} }]"},
	} {
		r := newRig(t)
		if tally := r.tally(r.pipeline(c.spec, c.expectations)); fmt.Sprint(tally.Fate, tally.Expectations) != c.want {
			t.Errorf("%s: got %v", name, tally)
		}
	}
}

func TestExpectationsBecomeDraftsOnce(t *testing.T) {
	r := newRig(t)
	route := "POST " + r.pipeline(ordersSpec, ordersExpectations) + "/targets/orders/rules"
	r.api(author, route, "").says(`"name":"known"`, `"criticality":"warn"`, "IS TRUE", "500").omits(`"off"`)
	r.api(author, route, "").says(`"items":[]`)
}

func TestLiveRulesExportWithTheirVerdictOnNull(t *testing.T) {
	r := newRig(t)
	r.page(viewer, "GET /tables/local.sales.orders/expectations?download=true").is(http.StatusNotFound)
	list := []string{
		amountRule, statusRule, `{"check":{"function":"is_not_null","arguments":{"column":"Unit Price"}}}`,
		`{"filter":"status = 'paid'","check":{"function":"sql_expression","arguments":{"expression":"amount < 100"}}}`,
		`{"check":{"function":"regex_match","arguments":{"column":"status","regex":"^\\w{4}$"}}}`,
	}
	for _, rule := range list {
		r.live("local.sales.orders", rule)
	}
	r.live("local.sales.orders", `{"name":"one_each","check":{"function":"is_unique","arguments":{"columns":["id"]}}}`)
	exported := decode[handlers.TableExpectations](r.api(viewer, "GET /expectations?table=local.sales.orders", ""))
	if len(exported.LeftOut) != 1 || exported.LeftOut[0].Name != "one_each" {
		t.Errorf("left out: %v", exported.LeftOut)
	}
	run := r.finished(author, r.api(author, "POST /dry-runs", `{"table_fqn": "local.sales.orders", "rules": [`+strings.Join(list, ",")+`]}`))
	path := r.pipeline(ordersSpec, string(exported.File))
	r.api(author, "POST "+path+"/targets/orders/rules", "").says(`"items":[]`)
	counts := r.tally(path).Expectations
	for i, check := range run.Result.Checks {
		if counts[i].Breaking != check.FailedRows || check.FailedRows == 0 {
			t.Errorf("%s fails %d rows, and its expectation %+v", check.Name, check.FailedRows, counts[i])
		}
	}
}

const dbtManifest = `{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": "duckdb"},
	"sources": {"source.s.totals": {"resource_type": "source", "name": "totals", "identifier": "totals", "database": "local", "schema": "sales"}},
	"nodes": {"model.s.people": {"resource_type": "model", "name": "people", "alias": "people", "database": "local", "schema": "hr",
		"config": {"materialized": "table", "contract": {"enforced": true}}, "contract": {"enforced": true},
		"columns": {"id": {"name": "id", "data_type": "bigint"}}, "depends_on": {"nodes": ["source.s.totals"]}}}}`

func TestLineageFollowsWhatIsLiveAndMayBeSeen(t *testing.T) {
	r := newRig(t)
	const downstream = "GET /lineage/downstream?table=local.sales.customers"
	path := r.pipeline(ordersSpec, "{}")
	r.page(viewer, downstream).omits("local.sales.orders")
	r.approve(path, "1")
	r.api(author, "POST /contracts", dbtManifest).is(http.StatusOK)
	r.approve("/contracts/model.s.people", "1")
	r.live("local.sales.orders", amountRule)
	r.finished(admin, r.api(admin, "POST /runs", `{"table_fqn": "local.sales.orders"}`))

	r.page(viewer, downstream).says("4 tables downstream", "local.sales.bad", "local.hr.people")
	r.page(salesAuthor, downstream).says("3 tables downstream", "may not see").omits("people")
	r.api(admin, "GET /lineage?table=local.hr.people", "").says(`"upstream":[{"table_fqn":"local.sales.totals"},{"table_fqn":"local.sales.orders","passed":false,"score":`)
	r.page(admin, "GET /tables/local.sales.totals/lineage").is(http.StatusOK).says("2 tables upstream, 1 downstream", `class="node bad"`)
	r.page(admin, "GET /tables/local.sales.nothing/lineage").is(http.StatusNotFound)
}

func TestSpecsAreCheckedLoweredAndMigratedWithoutSaving(t *testing.T) {
	r := newRig(t)
	r.api(viewer, "POST /pipelines/lower", pipelineBody(ordersSpec, "{}", 0)).says(`"valid":true`, `"flowGroupId":"nodespec_main"`)
	r.api(viewer, "POST /pipelines/validate", pipelineBody("a: [", "{}", 0)).says(`"valid":false`, `"code":"syntax"`)
	legacy := "{dataFlowId: a, dataFlowGroup: g, dataFlowType: materialized_view, materializedViews: {m: {sqlStatement: SELECT 1}}}"
	r.api(viewer, "POST /pipelines/migrate", pipelineBody(legacy, "{}", 0)).says(`"table_type":"mv"`)
	r.api(author, "POST /pipelines", pipelineBody(legacy, "{}", 0)).says("Migrate it")
}

func TestATargetIsRemovedOnlyByThoseWhoHaveItsSchema(t *testing.T) {
	r := newRig(t)
	path := r.pipeline(strings.Replace(ordersSpec, "table: totals", "database: hr, table: totals", 1), "{}")
	r.approve(path, "1")
	r.api(salesAuthor, "PUT "+path, pipelineBody(ordersSpec, "{}", 1)).is(http.StatusForbidden)
	r.api(salesAuthor, "GET /lineage?table=local.hr.totals", "").omits("local.sales")
	r.api(author, "PUT "+path, pipelineBody(ordersSpec, "{}", 1)).is(http.StatusOK)
	r.api(author, "POST "+path+"/submit", `{"version": 2}`).is(http.StatusOK)
	r.api(salesApprover, "POST "+path+"/approve", `{"version": 2}`).is(http.StatusForbidden)
}

func TestADraftDoesNotReorderLineage(t *testing.T) {
	r := newRig(t)
	model := func(name, alias, source string) string {
		return strings.NewReplacer("model.s.people", "model.s."+name, `"name": "people", "alias": "people"`, `"name": "`+name+`", "alias": "`+alias+`"`, "totals", source).Replace(dbtManifest)
	}
	for name, source := range map[string]string{"m1": "a", "m2": "b"} {
		r.api(author, "POST /contracts", model(name, "people", source)).is(http.StatusOK)
		r.approve("/contracts/model.s."+name, "1")
	}
	r.api(author, "POST /contracts", model("m1", "z", "a")).is(http.StatusOK)
	r.api(admin, "GET /lineage?table=local.hr.people", "").says(`"upstream":[{"table_fqn":"local.sales.a"},{"table_fqn":"local.sales.b"}]`)
}
