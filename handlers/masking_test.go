//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// capture does all that stores values, and returns the ids of its dry runs and tasks.
func (r maskRig) capture(as string) (ids []string) {
	r.api(admin, "POST /runs/batch", `{}`)
	for table, list := range leakyRules {
		ids = append(ids, r.work(as, "POST /dry-runs", `{"table_fqn": "`+table+`", "rules": [`+strings.Join(list, ",")+`]}`))
	}
	const table = `{"table_fqn": "` + members + `"`
	ids = append(ids, r.work(as, "POST /profiles", table+`}`), r.work(as, "POST /profiles", table+`, "filter": "cast(pay AS tinyint) > 0"}`),
		r.work(as, "POST /profiles", `{"tables": ["crm.members", "crm.visits"], "filter": "cast(pay AS tinyint) > 0"}`),
		r.work(as, "POST /suggestions/profile", table+`}`))
	r.settled()
	return ids
}

// idsFor lists what a route's id may be: the records of its kind or, for any other route, a task.
func (r maskRig) idsFor(route string, tasks []string) (ids []string) {
	before, _, hasID := strings.Cut(route, "/:id")
	kind := path.Base(before)
	if !hasID {
		return []string{""}
	} else if !slices.Contains([]string{"runs", "incidents", "profiles", "rules", "contracts", "schemas"}, kind) {
		return tasks
	}
	query := map[string]string{"profiles": "?table=" + members}[kind]
	ids = lists.Map(items[struct{ ID string }](r.watchRig, admin, "GET /"+kind+query), func(item struct{ ID string }) string { return item.ID })
	if kind == "runs" {
		ids = append(ids, tasks...)
	}
	return ids
}

// crawl asks for every route that can be got and previews every rule. It returns those that show a marker.
func (r maskRig) crawl(as string, tasks []string) (marked []string) {
	for _, route := range r.server.Routes() {
		if !strings.HasPrefix(route, "GET ") {
			continue
		}
		route = strings.ReplaceAll(route, ":table", members)
		queries := []string{"", "?table=" + members + "&column=Nick&outcomes=true"}
		if strings.HasSuffix(route, "/quarantine") {
			queries = []string{"", "?format=csv", "?format=xlsx"}
		} else if strings.Contains(route, ":id") {
			queries = queries[:1]
		}
		for _, id := range r.idsFor(route, tasks) {
			for _, query := range queries {
				if got := r.page(as, strings.ReplaceAll(route, ":id", id)+query); got.marked() {
					marked = append(marked, route)
				}
			}
		}
	}
	for table, list := range leakyRules {
		for _, rule := range list {
			if r.preview(as, table, rule).is(http.StatusOK).marked() {
				marked = append(marked, "preview of "+rule)
			}
		}
	}
	return slices.Compact(marked)
}

func TestAMarkerInAPersonalColumnGetsOutNowhere(t *testing.T) {
	r := newMaskRig(t)
	r.keepLog()
	r.route("hook", rules.Webhook)
	r.api(admin, "PUT /model", `{"share_values": true}`).is(http.StatusOK)
	r.api(admin, "PUT /settings/runs", `{"custom_metrics": [{"name": "top", "expression": "max(nick)"}, {"name": "nicks", "expression": "count(nick)"},
		{"name": "broken", "expression": "count(cast(pay AS tinyint))"}]}`).is(http.StatusOK)
	for table, list := range leakyRules {
		for _, rule := range list {
			r.live(table, rule)
		}
	}
	ids := r.capture(admin)

	// Before the columns are classed, the crawl finds the markers by each way that it must later find shut.
	open := strings.Join(r.crawl(admin, ids), "\n") + "\n"
	for _, way := range []string{"/rows", "/file", "/profile", "/runs/:id", "/api/v1/runs/:id", "/runs/:id/quarantine", "/api/v1/runs/:id/rows",
		"/rules/:id/impact", "/api/v1/profiles/:id", "/api/v1/metrics", "/suggestions/:id", leakyRules[members][4], leakyRules["local.crm.visits"][1]} {
		if !strings.Contains(open, way+"\n") {
			t.Errorf("no marker is found at %s, only at:\n%s", way, open)
		}
	}

	// The schema classes one column, and the contract the other.
	r.liveMembersSchema()
	contract := r.liveContract(strings.Replace(membersContract, "pii: true, ", "", 1))
	r.grantUnmasking(otherAuthor, "")
	ids = append(ids, r.capture(otherAuthor)...)
	for _, builtIn := range []bool{true, false} {
		ids = append(ids, r.work(otherAuthor, "POST /suggestions/describe", fmt.Sprintf(`{"table_fqn": "crm.members", "text": "nick is one of its usual values", "built_in": %t}`, builtIn)))
	}
	for _, task := range []string{contract + "/try", "/tables/" + members + "/contract/draft"} {
		ids = append(ids, r.taskOf(r.page(otherAuthor, "POST "+task)))
	}
	if marked := r.crawl(admin, ids); len(marked) > 0 {
		t.Errorf("a marker is in:\n%s", strings.Join(marked, "\n"))
	}
	validated := r.send(nobody, "POST /contracts/validate", nil, "X-API-Key", r.tokens[admin]).is(http.StatusOK).says("result = 1", "masked")
	for name, text := range map[string]string{"prompts": r.prompts.String(), "log": r.log.String(), "alerts": fmt.Sprintf("%s", r.receiver.Got("hook")), "validation": validated.Body.String()} {
		if hasMarker(text) || len(text) < 100 {
			t.Errorf("the %s: %.2000s", name, text)
		}
	}
	if !strings.Contains(r.prompts.String(), "'blue'") {
		t.Error("the model was not told the other columns' values")
	}
}

func TestMaskingKeepsCountsAndAllThatIsNotPersonal(t *testing.T) {
	r := newMaskRig(t)
	for _, rule := range leakyRules[members] {
		r.live(members, rule)
	}
	before := r.run(members)
	r.pushed("", membersContract) // a draft masks at once
	after := r.run(members)
	for i, check := range after.Result.Checks {
		if was := before.Result.Checks[i]; check.Status != was.Status || check.FailedRows != was.FailedRows || check.CheckedRows != was.CheckedRows {
			t.Errorf("%+v has become %+v", was, check)
		}
	}
	r.api(author, "GET /runs/"+before.ID+"/rows", "").says(`"masked_columns":["Nick","pay"]`, `["61",null,"[masked]","green"]`, `\"green\"`, "pay is [masked]")
	r.api(author, "GET /runs/"+before.ID+"/quarantine", "").says(`{"id":0,"Nick":"[masked]","pay":"[masked]","team":"red"`)
	r.api(author, "GET /runs/"+before.ID, "").omits("detail_from")
	r.preview(author, "__sql_check__/renamed", leakyRules["__sql_check__/renamed"][0]).says("blue", "masked")
	r.api(author, "GET /suggestions/"+r.work(author, "POST /suggestions/profile", `{"table_fqn": "crm.members"}`), "").says("'blue'", `"column":"pay"`)
}

func TestUnmaskingIsGrantedAndAudited(t *testing.T) {
	r := newMaskRig(t)
	contract := r.liveContract(membersContract)
	sees := func(as string, want bool) {
		t.Helper()
		if got := r.page(as, "GET /tables/"+members+"/rows").is(http.StatusOK).marked(); got != want {
			t.Errorf("%s sees the values: %t", as, got)
		}
	}
	sees(admin, false)
	r.api(author, "POST /role-mappings", `{"role": "unmasker", "group": "rule_author"}`).is(http.StatusForbidden)
	r.grantUnmasking(author, "local.sales")
	sees(author, false)
	r.grantUnmasking(viewer, "")
	r.page(viewer, "GET /tables/"+members+"/rows").is(http.StatusForbidden)
	grant := r.grantUnmasking(author, "local.crm")
	sees(author, true)
	sees(author, true)
	r.page(admin, "GET /admin/audit").says("the role unmasker in local.crm")
	if uses := must(r.state.History(t.Context(), members)); len(uses) != 1 || uses[0].Actor != address(author) || uses[0].Summary != "Read local.crm.members unmasked (nick, pay)" {
		t.Errorf("the uses are %+v", uses)
	}
	r.api(admin, "DELETE /role-mappings/"+grant, "").is(http.StatusNoContent)
	sees(author, false)

	r.page(author, "POST /tables/"+members+"/file", "header_row", "2").is(http.StatusForbidden)
	r.page(author, "POST /tables/"+members+"/file", "last_row", "30").is(http.StatusSeeOther)

	r.api(author, "POST "+contract+"/retire", `{"version": 1}`).is(http.StatusOK)
	sees(author, false)
	r.api(approver, "POST "+contract+"/approve", `{"version": 2}`).is(http.StatusOK)
	sees(author, true)
}

func TestANestedFieldMasksItsColumn(t *testing.T) {
	r := newMaskRig(t)
	r.writeTable("crm/cards.jsonl", `{"id": 1, "holder": {"nick": "`+markedText+`", "age": 3}}`+"\n")
	r.pushed("", `{apiVersion: v3.1.0, kind: DataContract, id: cards, version: 1.0.0, status: active, schema: [{name: cards, physicalName: crm.cards,
  properties: [{name: holder, logicalType: object, properties: [{name: nick, classification: restricted}]}]}]}`)
	r.work(author, "POST /profiles", `{"table_fqn": "crm.cards"}`)
	for _, got := range []reply{
		r.page(author, "GET /tables/crm.cards/rows"), r.page(author, "GET /tables/crm.cards/profile"),
		r.preview(author, "crm.cards", `{"check": {"function": "is_in_list", "arguments": {"column": "holder.nick", "allowed": ["'x'"]}}}`),
	} {
		got.says("masked").omits(markedText)
	}
	caller, name := r.admin(), must(rules.ParseTableName("crm.cards"))
	if values := must(r.studio.Tables.Values(t.Context(), caller, name, "upper(HOLDER.nick)")); len(values) > 0 {
		t.Errorf("the editor is offered %v", values)
	}
}

func TestALargeRunsSQLKeepsProbedValuesMasked(t *testing.T) {
	r := newMaskRig(t)
	var file strings.Builder
	file.WriteString("id,Nick,pay,team\n")
	for i := range 60_000 {
		fmt.Fprintf(&file, "%d,%s-%c,%s%05d,red\n", i, markedText, 'a'+i%3, markedNumber, max(i, 1))
	}
	r.writeTable("crm/members.csv", file.String())
	r.live(members, `{"check": {"function": "is_unique", "arguments": {"columns": ["pay"]}}}`)
	r.live(members, `{"check": {"function": "foreign_key", "arguments": {"columns": ["nick"], "ref_columns": ["who"], "ref_table": "crm.visits"}}}`)
	run := "GET /runs/" + r.run(members).ID
	if !r.api(author, run, "").marked() {
		t.Error("no probe's value is in the SQL")
	}
	r.pushed("", membersContract)
	if r.api(author, run, "").marked() || r.page(author, run).marked() {
		t.Error("the SQL shows a masked value")
	}
}

func TestACatalogsTagMasksAColumn(t *testing.T) {
	r, fake := appWithOrders(t)
	fake.Exec("CREATE SCHEMA main.information_schema",
		"CREATE VIEW main.information_schema.table_tags AS SELECT 'sales' AS schema_name, 'orders' AS table_name, 'tier' AS tag_name, 'gold' AS tag_value",
		`CREATE VIEW main.information_schema.column_tags AS SELECT * FROM VALUES ('sales', 'orders', 'Status', 'class.name', NULL), ('sales', 'orders', 'amount', 'pii', 'false')
		t(schema_name, table_name, column_name, tag_name, tag_value)`)
	r.live("main.sales.orders", statusRule)
	run := decode[handlers.RunResource](r.api(admin, "POST /runs", `{"table_fqn": "main.sales.orders"}`)).ID
	r.finished(admin, r.api(admin, "GET /runs/"+run, ""))
	r.page(author, "GET /tables/main.sales.orders/rows").says("700", "masked").omits(secretValue)
	r.api(author, "GET /runs/"+run+"/quarantine?format=csv", "").says("2,[masked],700").omits(secretValue)
}

func TestAPersonalColumnUnderAnotherNameStaysMasked(t *testing.T) {
	r := newMaskRig(t)
	r.liveMembersSchema()
	r.writeTable("crm/members.csv", "id,alias\n77001,"+markedText+"\n")
	r.page(author, "GET /tables/crm.members/rows").says("77001", "masked").omits(markedText)
}

func TestADraftNeverLiftsTheMaskOnASuspect(t *testing.T) {
	const rows = "GET /tables/" + members + "/rows"
	t.Run("by inventing columns for another reading", func(t *testing.T) {
		r := newMaskRig(t)
		r.liveMembersSchema()
		invented := strings.NewReplacer("{name: id, type: bigint}", "{name: _c1, type: varchar}\n  - {name: _c2, type: varchar}", "name: nick", "name: _c0").Replace(membersSchema)
		r.importSchemas(author, handlers.SchemaImportRequest{Files: oneFile(invented)}).says(`"version":2`)
		r.page(author, "POST /tables/"+members+"/file", "header_row", "none").is(http.StatusForbidden)
		r.page(author, rows).is(http.StatusOK).omits(markedText)
	})
	t.Run("by declaring a renamed column plain", func(t *testing.T) {
		r := newMaskRig(t)
		r.liveMembersSchema()
		r.writeTable("crm/members.csv", strings.Replace(membersFile(), "Nick", "alias", 1))
		r.api(author, "POST /contracts", "contract: {id: renamed, version: 1.0.0, table: crm.members, columns: [{name: alias, type: text}]}").is(http.StatusOK)
		r.page(author, rows).is(http.StatusOK).omits(markedText)
		r.approve("/contracts/renamed", "1")
		r.page(author, rows).says(markedText)
	})
}
