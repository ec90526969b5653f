//go:build cgo

package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/observakit"
	"dqstudio/rules/contract/registry"
)

const ordersContract = `# Comments are kept.
contract:
  id: orders
  version: "1.0.0"
  table: sales.orders
  owner: checkout@example.com
  consumers: [finance]
  columns:
    - {name: id, type: integer, nullable: false, unique: true}
    - {name: status, allowed_values: [open, paid]}
    - {name: amount, min: 0}
  volume: {min_rows: 2}
  rules:
    - name: known customers
      sql: SELECT COUNT(*) FROM sales.orders o LEFT JOIN customers c ON o.customer = c.id WHERE c.id IS NULL
    - {name: last status, sql: SELECT MAX(status) FROM sales.orders, assert: result == 'paid'}
`

func (r *rig) push(as, query, text string) reply { return r.api(as, "POST /contracts?"+query, text) }

func (r *rig) pushed(query, text string) []handlers.ContractImportItem {
	r.Helper()
	return decode[handlers.ContractImportResult](r.push(author, query, text)).Items
}

// liveContract returns the path of its routes.
func (r *rig) liveContract(text string) string {
	r.Helper()
	path := "/contracts/" + r.pushed("submit=true", text)[0].Contract.ID
	r.api(approver, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusOK)
	return path
}

func (r *rig) standings(as, path string) map[string]contract.Standing {
	standings := map[string]contract.Standing{}
	for _, entry := range decode[handlers.List[handlers.LedgerEntry]](r.api(as, "GET "+path+"/ledger", "")).Items {
		standings[entry.Name] = entry.Standing
	}
	return standings
}

func TestAContractGoesThroughReviewAndIsRunClauseByClause(t *testing.T) {
	r := newRig(t)
	path := "/contracts/" + r.pushed("submit=true", ordersContract)[0].Contract.ID
	r.api(author, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusForbidden)
	r.page(approver, "GET /reviews").says(path, "1 contract")
	r.page(approver, "POST "+path+"/comments", "version", "1", "anchor", "field:clause.orders.min_rows", "body", "Why 2?").says("the number of rows is at least 2")
	r.api(approver, "POST /contracts/orders/approve", `{"version": 1}`).is(http.StatusOK)
	if got := r.api(viewer, "GET "+path+"/export", "").Body.String(); got != ordersContract {
		t.Errorf("it comes back as %s", got)
	}
	if got := r.standings(viewer, path)["min_rows"]; got != contract.Unchecked {
		t.Errorf("before any run, a clause is %s", got)
	}
	run := decode[handlers.List[handlers.StartedRun]](r.api(runner, "POST "+path+"/runs", "")).Items[0]
	r.finished(runner, r.api(runner, "GET /runs/"+run.ID, ""))
	standings := r.standings(viewer, path)
	for name, want := range map[string]contract.Standing{
		"unique:id": contract.Passing, "min_rows": contract.Passing, "allowed_values:status": contract.Failing, "min_value:amount": contract.Failing,
		"known customers": contract.Failing, "last status": contract.Failing, "owner": contract.Descriptive,
	} {
		if standings[name] != want {
			t.Errorf("%s is %s, want %s", name, standings[name], want)
		}
	}
	r.page(author, "GET "+path).says("1 of 4 rows", "See the failing rows", secretValue)
	r.page(author, "GET /runs/"+run.ID+"/quarantine?rule=allowed_values:status").says(secretValue)
	for _, route := range []string{"GET " + path, "GET /tables/local.sales.orders/contract", "GET /api/v1" + path + "/ledger", "GET /contracts/results"} {
		r.page(viewer, route).is(http.StatusOK).says("known customers").omits(secretValue)
	}
	r.page(viewer, "GET /contracts?q=finance").says("4 clauses not passing")
	r.page(viewer, "GET /search?q=finance").says(path)
	r.api(viewer, "GET /incidents", "").says("allowed_values:status", "checkout@example.com")
	if to := r.page(viewer, "GET "+strings.Replace(path, "contracts", "rules", 1)).Header().Get("Location"); to != path {
		t.Errorf("a link by its id alone leads to %q", to)
	}
	r.api(author, "PUT "+strings.Replace(path, "contracts", "rules", 1), `{"version": 1, "rule": `+amountRule+`}`).is(http.StatusNotFound)
}

func TestABreakingChangeNeedsANewMajorVersion(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(ordersContract)
	narrower := strings.Replace(ordersContract, "[open, paid]", "[paid]", 1)
	r.push(author, "submit=true", narrower).is(http.StatusUnprocessableEntity).says("2.0.0", "no longer allows open", "finance")
	r.pushed("", narrower)
	r.page(author, "GET "+path).says("1 breaking change", "Consumers affected", "finance")
	r.api(author, "POST "+path+"/submit", `{"version": 2}`).is(http.StatusUnprocessableEntity).says("new major version")
	r.pushed("submit=true", strings.Replace(narrower, "1.0.0", "2.0.0", 1))
	r.page(approver, "GET "+path+"/impact").says("Rows that newly fail")
	r.api(approver, "POST "+path+"/approve", `{"version": 3}`).is(http.StatusOK)
	edit := string(must(json.Marshal(handlers.ContractEdit{Text: ordersContract, Version: 2, WarnOnly: true})))
	r.api(author, "PUT "+path, edit).is(http.StatusConflict)
	r.api(author, "PUT "+path, strings.NewReplacer(`"version":2`, `"version":3`, "id: orders", "id: other").Replace(edit)).is(http.StatusUnprocessableEntity).says("keeps its id")
	r.api(author, "PUT "+path, strings.Replace(edit, `"version":2`, `"version":3`, 1)).says(`"warn_only":true`, "values_widened")
	r.api(author, "POST "+path+"/rollback", `{"version": 4, "to": 1}`).is(http.StatusUnprocessableEntity).says("cannot go back")
}

func TestAChangeOfSettingsIsAcknowledgedAndARevertWithdrawn(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(ordersContract)
	r.pushed("submit=true&table=orders=sales.customers&table=customers=hr.people", ordersContract)
	r.page(approver, "GET "+path).says("moves from local.sales.orders to local.sales.customers", "finance")
	r.page(approver, "GET "+path+"/impact").says("status is missing")
	r.api(approver, "POST "+path+"/approve", `{"version": 2}`).is(http.StatusUnprocessableEntity).says("acknowledge")
	const back = "submit=true&table=orders=sales.orders&table=customers=sales.customers"
	r.push(otherAuthor, back, ordersContract).says(`"outcome":"unchanged"`, "is still open")
	r.push(author, back, ordersContract).says(`"outcome":"withdrawn"`, `"status":"approved"`)
}

func manifestOf(models ...string) string {
	return `{"metadata": {"dbt_schema_version": "v12", "project_name": "shop"}, "nodes": {` + strings.Join(models, ",") + `}}`
}

func modelNode(name, enforced, idType string) string {
	return `"model.shop.` + name + `": {"resource_type": "model", "name": "` + name + `", "database": "prod", "schema": "sales",
		"config": {"contract": {"enforced": ` + enforced + `}}, "columns": {"id": {"name": "id", "data_type": "` + idType + `"}}}`
}

func TestImportingAManifestAgainProposesOnlyWhatChanged(t *testing.T) {
	r := newRig(t)
	outcomes := func(items []handlers.ContractImportItem) (all []registry.Outcome) {
		for _, item := range items {
			all = append(all, item.Outcome)
		}
		return all
	}
	first := manifestOf(modelNode("customers", "true", "int"), modelNode("orders", "true", "bigint"), modelNode("later", "true", "int"), modelNode("staged", "false", "int"))
	r.push(author, "dry_run=true", first).says(`"models_without_contract":["staged"]`, `"missing_tables":["prod.sales.later"]`)
	r.push(author, "ingest_contracts=false", first).says(`"items":[]`)
	for _, item := range r.pushed("submit=true", first) {
		r.api(approver, "POST /contracts/"+item.ContractID+"/approve", `{"version": 1}`).is(http.StatusOK)
	}
	second := manifestOf(modelNode("customers", "true", "int"), modelNode("orders", "true", "int"), modelNode("later", "false", "int"))
	if got := outcomes(r.pushed("submit=true", second)); !slices.Equal(got, []registry.Outcome{registry.Unchanged, registry.Changed, registry.Dropped}) {
		t.Errorf("the outcomes are %v", got)
	}
	if got := outcomes(r.pushed("submit=true", second)); !slices.Equal(got, []registry.Outcome{registry.Unchanged, registry.Unchanged}) {
		t.Errorf("the outcomes of the same file again are %v", got)
	}
	inCI := strings.NewReplacer(`"prod"`, `"ci"`, `"sales"`, `"pr_12"`).Replace(second)
	if got := outcomes(r.pushed("submit=true", inCI)); !slices.Equal(got, []registry.Outcome{registry.Unchanged, registry.Unchanged}) {
		t.Errorf("the outcomes of the same project for another target are %v", got)
	}
	const orders = "/contracts/model.shop.orders"
	r.api(viewer, "GET "+orders, "").says(`"tables":["local.sales.orders"]`, "type_narrowed")
	r.api(approver, "POST "+orders+"/approve", `{"version": 2}`).is(http.StatusUnprocessableEntity).says("acknowledge")
	r.api(approver, "POST "+orders+"/approve", `{"version": 2, "acknowledge": true}`).is(http.StatusOK)
	r.page(admin, "GET /admin/audit").says("Breaking changes acknowledged: 1.")
}

func TestAContractStaysWithinItsAuthorsScope(t *testing.T) {
	r := newRig(t)
	prying := strings.Replace(ordersContract, "JOIN customers", "JOIN hr.people", 1)
	r.push(salesAuthor, "table=hr.people=local.hr.people", prying).is(http.StatusForbidden)
	path := "/contracts/" + decode[handlers.ContractImportResult](r.push(salesAuthor, "submit=true", prying)).Items[0].Contract.ID
	r.api(salesApprover, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusOK)
	r.page(runner, "POST /contracts/validate").says("not evaluated: the table hr.people is not mapped")
	r.liveContract("contract: {id: people, table: hr.people, columns: [{name: salary}]}")
	r.push(salesAuthor, "", "contract: {id: people, table: sales.orders}").is(http.StatusForbidden).omits("salary")
	r.page(salesAuthor, "GET /contracts").omits("hr.people")
}

func TestAContractImportsAsRulesOnce(t *testing.T) {
	r := newRig(t)
	saved := func(text string) (names []string) {
		for _, rule := range r.pushed("as=rules", text)[0].Rules {
			if rule.Saved {
				names = append(names, rule.Rule.Name())
			}
		}
		return names
	}
	if got := saved(ordersContract); len(got) != 8 {
		t.Errorf("it gives the rules %v", got)
	}
	changed := strings.NewReplacer("1.0.0", "1.1.0", "min: 0", "min: -10").Replace(ordersContract)
	if got := saved(changed); !slices.Equal(got, []string{"min_value:amount"}) {
		t.Errorf("a new version gives the rules %v", got)
	}
	if list := decode[handlers.List[handlers.RuleResource]](r.api(viewer, "GET /rules", "")); len(list.Items) != 8 {
		t.Errorf("there are %d rules", len(list.Items))
	}
}

func TestALimitOnFailingRowsHoldsInARecordedRun(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(`{apiVersion: v3.1.0, kind: DataContract, id: "urn:shop:orders", version: 1.0.0, status: active, schema: [{name: orders, properties: [
		{name: status, quality: [{id: some, metric: nullValues, mustBeLessOrEqualTo: 25, unit: percent}, {id: few, metric: nullValues, mustBeLessThan: 25, unit: percent}]},
		{name: customer, relationships: [{to: customers.id}]}]}, {name: customers, properties: [{name: id, required: true}]}]}`)
	r.page(runner, "POST /contracts/validate").says(`"contracts_validated":2`)
	got := r.standings(viewer, path)
	if got["some"] != contract.Passing || got["few"] != contract.Failing || got["customer_foreign_key"] != contract.Failing || got["id_is_null"] != contract.Passing {
		t.Errorf("the ledger is %v", got)
	}
	r.page(viewer, "GET /tables/local.sales.customers/contract").says("urn:shop:orders")
	r.api(viewer, "GET /contracts/"+url.PathEscape("urn:shop:orders"), "").is(http.StatusOK)
}

func TestAFolderOfContractsIsLiveAndAnswersAsObservaKitDoes(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	r := newRigWith(t, t.TempDir(), handlers.Config{}, func(config *studio.Config) {
		config.Contracts = studio.ContractConfig{Folder: studio.ContractFolder{Path: folder}, APIKey: "key"}
	})
	call := func(route string) reply { return r.send(nobody, route, nil, "X-API-Key", "key") }
	call("POST /contracts/validate").is(http.StatusOK).says(`"message"`)
	r.send(nobody, "POST /contracts/validate", nil).is(http.StatusForbidden).says(`{"detail":`)
	r.send(nobody, "GET /contracts/results", nil, "X-API-Key", "wrong").is(http.StatusForbidden)
	r.send(nobody, "GET /contracts/results", nil, "X-API-Key", r.tokens[viewer]).is(http.StatusOK).says("[]")
	call("GET /contracts/results?limit=x").is(http.StatusUnprocessableEntity)

	write("a.yaml", "contract: {table: sales.customers, columns: [{name: ID, nullable: false}, {name: country, type: int, unique: true}]}")
	write("gone.yml", "contract: {id: gone, table: sales.gone, columns: [{name: id, unique: true}]}")
	write("orders.yml", ordersContract)
	write("broken.yml", "contract: [")
	write("notes.yml", "about: nothing")
	fresh := decode[struct{ Results []observakit.Result }](call("POST /contracts/validate")).Results
	want := map[string]string{
		"a.yaml": "column_exists:ID column_type:country", "gone": "schema_fetch column_exists:id", "broken.yml": "contract_file",
		"orders": "allowed_values:status min_value:amount known customers last status",
	}
	for _, result := range fresh {
		var failed []string
		for _, entry := range result.Violations {
			failed = append(failed, entry.Rule)
		}
		if strings.Join(failed, " ") != want[result.ContractID] || result.Passed || (result.Version == nil) != (result.ContractID != "orders") {
			t.Errorf("the result is %s", must(json.Marshal(result)))
		}
	}
	call("POST /contracts/validate?contract_id=none").says(`{"contracts_validated":0,"results":[]}`)
	stored := decode[[]observakit.Result](call("GET /contracts/results?table_name=sales.orders&contract_id=orders"))
	if _, err := time.Parse("2006-01-02T15:04:05.000000", stored[0].ValidatedAt); len(fresh) != 4 || len(stored) != 1 || err != nil || stored[0].TotalRules != 7 || stored[0].PassedRules != 3 {
		t.Errorf("of %d results, those stored are %+v", len(fresh), stored)
	}
	if all := decode[[]observakit.Result](call("GET /contracts/results?limit=2")); len(all) != 2 || all[0].ID <= all[1].ID {
		t.Errorf("the newest two results are %+v", all)
	}
	r.page(admin, "GET /contracts").says("broken.yml", "not valid YAML")
	r.push(author, "", strings.Replace(ordersContract, "min: 0", "min: -1", 1)).is(http.StatusConflict).says("orders.yml")

	write("orders.yml", strings.Replace(ordersContract, "contract:", "contrat:", 1))
	write("a.yaml", "contract: {table: sales.customers, columns: [{name: id, nullable: false}]}")
	if err := os.Remove(filepath.Join(folder, "gone.yml")); err != nil {
		t.Fatal(err)
	}
	call("POST /contracts/validate").says(`"contracts_validated":3`, `"table":"sales.customers","passed":true,"total_rules":1`, `"contract_id":"orders","version":null,"table":"","passed":false`)
	r.api(viewer, "GET /contracts/orders", "").says(`"status":"approved"`)
	r.api(viewer, "GET /contracts/gone", "").says(`"status":"retired"`)
}

func TestAContractIsDraftedFromATableOrADictionary(t *testing.T) {
	r := newRig(t)
	r.live("sales.orders", amountRule)
	r.live("sales.orders", statusRule)
	exported := r.api(viewer, "GET /contracts/from-rules?table=sales.orders", "").says("maximum: 500", "validValues: [open, paid]").omits("engine: dqx").Body.String()
	r.pushed("", exported)
	run := r.finished(author, r.api(author, "POST /contracts/from-table", `{"table_fqn": "sales.customers"}`))
	r.page(author, "GET /import/contract?draft="+run.ID).says("physicalName: local.sales.customers", "required: true")

	r.writeTable("sales/dictionary.csv", "Our orders;;;;\nField name;Data Type;Mandatory (Y/N);Allowed values;Max\nid;Integer;Y;;1,000\nstatus;Text;maybe;open, paid;\n")
	r.page(author, "GET /import/dictionary?dictionary=sales.dictionary&name=sales.orders").says("Confirm and edit", "neither yes nor no", "“1,000” is left out")
	drafted := decode[studio.ContractFile](r.api(author, "POST /contracts/from-dictionary", `{"dictionary": "sales.dictionary", "name": "sales.orders"}`))
	r.liveContract(drafted.Text)
	r.page(runner, "POST /contracts/validate").says(`"total_rules":3,"passed_rules":2`, "status_allowed_values")
}

func TestAKitGivesAScheduleAndRoutes(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(ordersContract)
	const kit = `
contracts: {enabled: true, schedule_minutes: 30}
alerts:
  routing:
    - {match: {alert_type: contract, table_pattern: "sales.*", severity: fail}, channel: slack, slack_channel: "#orders"}
    - {channel: webhook, webhook_url: "https://hooks.example.com/` + secretValue + `"}`
	for range 2 {
		r.api(admin, "POST /contracts/kit", kit).is(http.StatusOK).says("KIT_ALERT_1").omits(secretValue)
	}
	if routes := decode[handlers.List[struct{}]](r.api(admin, "GET /alerts/routes", "").says(`"table_pattern":"sales.*"`)); len(routes.Items) != 3 {
		t.Errorf("there are %d routes", len(routes.Items))
	}
	r.page(viewer, "GET "+path).says("Next on")
	r.api(admin, "POST /contracts/kit", "alerts: {routing: [{match: {}}]}").is(http.StatusUnprocessableEntity).says("line 1: a route needs a channel")
}
