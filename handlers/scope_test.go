//go:build cgo

package handlers_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

func crossTableRule(query string) string {
	return fmt.Sprintf(`{"check": {"function": "sql_query", "arguments": {"query": %q}}}`, query)
}

func TestACrossTableNameBelongsToOneSchema(t *testing.T) {
	r := newRig(t)
	const name = "__sql_check__/orphans"
	ofSales := r.draft(salesAuthor, name, crossTableRule("SELECT id FROM sales.orders WHERE id < 0"))
	r.api(salesAuthor, "POST "+ofSales+"/submit", `{"version": 1}`).is(http.StatusOK)
	r.live(name, crossTableRule("SELECT id FROM hr.people WHERE id < 0"))

	r.api(salesApprover, "POST "+ofSales+"/approve", `{"version": 1}`).is(http.StatusUnprocessableEntity).says("Choose another name").omits("hr")
	r.api(salesAuthor, "POST /rules", `{"table_fqn": "`+name+`", "rule": `+crossTableRule("SELECT id FROM sales.orders")+`}`).is(http.StatusUnprocessableEntity)
	r.live(name, crossTableRule("SELECT id FROM hr.people WHERE id > 9"))
}

func TestATypoInACrossTableDryRunIsNamed(t *testing.T) {
	r := newRig(t)
	r.api(salesAuthor, "POST /dry-runs", `{"table_fqn": "__sql_check__/x", "rules": [`+crossTableRule("SELECT * FROM sales.ordrs")+`]}`).
		is(http.StatusUnprocessableEntity).says("ordrs")
}

const twoSchemas = `apiVersion: v3.0.2
kind: DataContract
id: two
version: 1.0.0
status: active
schema:
  - name: orders
    physicalName: sales.orders
    properties: [{name: id, required: true}]
  - name: people
    physicalName: hr.people
    properties: [{name: salary, classification: pii}]
`

func TestAContractChangesOnlyWithRightsOnAllItsTables(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(twoSchemas)
	onlySales, _, _ := strings.Cut(strings.Replace(twoSchemas, "1.0.0", "2.0.0", 1), "  - name: people")
	edit := asJSON(handlers.ContractEdit{Text: onlySales, Version: 1})
	r.api(salesAuthor, "PUT "+path, edit).is(http.StatusForbidden)
	r.api(author, "PUT "+path, edit).is(http.StatusOK)
	r.api(author, "POST "+path+"/submit", `{"version": 2}`).is(http.StatusOK)
	r.api(salesApprover, "POST "+path+"/approve", `{"version": 2}`).is(http.StatusForbidden)
}

func TestAnAuthorCannotWithdrawSomeoneElsesProposedClass(t *testing.T) {
	r := newRig(t)
	const plain = "table: orders\nschema: sales\ncolumns:\n  - {name: status, type: varchar}\n"
	classed := strings.Replace(plain, "varchar", "varchar, pii: NAME", 1) + "pii:\n  NAME: {drop_on: insert}\n"
	r.importSchemas(otherAuthor, handlers.SchemaImportRequest{Files: oneFile(classed)}).is(http.StatusOK)
	const path = "/schemas/sales.orders"
	edit := func(as, text string, version int) reply {
		return r.api(as, "PUT "+path, asJSON(handlers.SchemaEdit{Text: text, Version: version}))
	}
	edit(author, plain, 1).is(http.StatusForbidden).says("unmask status")
	edit(author, "# Theirs now.\n"+classed, 1).is(http.StatusOK)
	r.api(author, "POST "+path+"/discard", `{"version": 2}`).is(http.StatusForbidden)
	r.page(author, "GET /tables/local.sales.orders/rows").is(http.StatusOK).omits(secretValue)

	edit(approver, plain, 2).is(http.StatusOK)
	r.page(author, "GET /tables/local.sales.orders/rows").is(http.StatusOK).says(secretValue)
}

func TestAMovedRuleLeavesItsPastBehind(t *testing.T) {
	r := newRig(t)
	path := r.draft(author, "hr.people", `{"check": {"function": "is_in_list", "arguments": {"column": "salary", "allowed": ["'zqvalue'"]}}}`)
	r.page(author, "POST "+path+"/comments", "version", "1", "body", "zqcomment").is(http.StatusOK)
	r.api(author, "PUT "+path, `{"version": 1, "table_fqn": "sales.orders", "rule": `+amountRule+`}`).is(http.StatusOK)

	r.api(salesAuthor, "GET "+path+"/versions", "").is(http.StatusOK).says("amount_ok").omits("zqvalue", "hr.people")
	r.page(salesAuthor, "GET "+path).is(http.StatusOK).omits("zqcomment", "hr.people", "salary")
	r.page(salesAuthor, "GET "+path+"?from=1").is(http.StatusNotFound)
	r.page(author, "GET "+path+"?from=1").is(http.StatusOK).says("zqvalue", "zqcomment")
}

func TestATasksResultIsOnlyForWhoeverStartedIt(t *testing.T) {
	r := newRig(t)
	started := decode[struct{ ID string }](r.api(author, "POST /suggestions/profile", `{"tables": ["sales.orders"]}`))
	r.api(author, "GET /suggestions/"+started.ID, "").is(http.StatusOK)
	r.api(salesAuthor, "GET /suggestions/"+started.ID, "").is(http.StatusNotFound)
}

func TestASchemasNameDoesNotShowWhetherItExists(t *testing.T) {
	r := newRig(t)
	r.api(salesAuthor, "GET /schemas/local.hr.nothing", "").is(http.StatusForbidden)
	r.api(salesAuthor, "GET /schemas/local.sales.nothing", "").is(http.StatusNotFound)
}

func TestEachKindsRoutesTakeOnlyThatKind(t *testing.T) {
	r := newRig(t)
	contractID := r.pushed("submit=true", ordersContract)[0].Contract.ID
	ruleID := strings.TrimPrefix(r.draft(author, "sales.orders", amountRule), "/rules/")
	for _, path := range []string{"/rules/" + contractID, "/schemas/" + contractID, "/pipelines/" + contractID, "/contracts/" + ruleID} {
		r.api(approver, "GET "+path, "").is(http.StatusNotFound)
		r.api(approver, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusNotFound)
	}
	r.api(approver, "GET /rules/"+contractID+"/versions", "").is(http.StatusNotFound)
	r.page(author, "GET /editor?rule="+contractID).is(http.StatusNotFound)
	r.page(author, "GET /rules/"+contractID).is(http.StatusSeeOther)
}

const classedContract = "contract: {id: classed, version: 1.0.0, table: sales.orders, columns: [{name: status, pii: true}]}\n"

func TestARetiredContractDoesNotStandInForAProposedClass(t *testing.T) {
	r := newRig(t)
	path := r.liveContract(classedContract)
	r.api(author, "POST "+path+"/retire", `{"version": 1}`).is(http.StatusOK)
	r.api(approver, "POST "+path+"/approve", `{"version": 2}`).is(http.StatusOK)
	r.push(otherAuthor, "", classedContract).is(http.StatusOK)
	r.push(author, "", strings.Replace(classedContract, "1.0.0", "1.0.1", 1)).is(http.StatusOK)
	r.api(author, "POST "+path+"/discard", `{"version": 4}`).is(http.StatusForbidden)
}

func TestAnAuthorMayDiscardTheirOwnClassAfterSomeoneElsesDiscard(t *testing.T) {
	r := newRig(t)
	r.push(otherAuthor, "", strings.Replace(classedContract, "pii: true", "nullable: false", 1)).is(http.StatusOK)
	r.api(otherAuthor, "POST /contracts/classed/discard", `{"version": 1}`).is(http.StatusOK)
	r.push(author, "", classedContract).is(http.StatusOK)
	r.api(author, "POST /contracts/classed/discard", `{"version": 2}`).is(http.StatusOK)
}

// downSource is an engine that cannot be listed.
type downSource struct{ warehouse.Engine }

func (downSource) Tables(context.Context) ([]rules.TableEntry, error) { return nil, errors.New("down") }

func TestASourceThatIsDownTroublesOnlyThoseWhoAskForIt(t *testing.T) {
	r := newRigWith(t, t.TempDir(), handlers.Config{}, func(c *studio.Config) { c.Engines["zqsource"] = downSource{} })
	r.api(salesAuthor, "GET /tables", "").is(http.StatusOK).says("local.sales.orders").omits("hr.people")
	r.page(salesAuthor, "GET /tables").omits("zqsource")
	r.api(admin, "GET /tables?catalog=local&q=people", "").is(http.StatusOK).says("local.hr.people").omits("orders")
	r.api(admin, "GET /tables", "").is(http.StatusTooManyRequests).says("zqsource")
}
