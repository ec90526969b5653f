//go:build cgo

package handlers_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/schema/declared"
)

const signupsSchema = `# Comments are kept.
table: signups
schema: sales
comment: One row for each signup.
columns:
  - {name: id, type: bigint}
  - {name: email, type: varchar, pii: EMAIL, comment: Where we write to.}
  - {name: ip, type: varchar, pii: ADDRESS}
  - {name: ds, type: date, partition: true}
pii:
  EMAIL: {drop_on: delete}
  ADDRESS: {drop_on: insert}
retention: {days: 30}
`

const shopPython = `import dbsa
from common import pii

class Orders(dbsa.Table):
    id = dbsa.Bigint()
    status = dbsa.Varchar(pii=pii.FREE_TEXT)

class Generated(dbsa.Table):
    total = dbsa.Decimal(precision=width(), scale=2)

class Refunds(dbsa.Table):
    at = dbsa.Time()
`

const commonPython = "import dbsa\npii = dbsa.PII(FREE_TEXT=dbsa.DataType(drop_on=dbsa.PII.INSERT))\n"

func asJSON[T any](value T) string { return string(must(json.Marshal(value))) }

func oneFile(text string) []handlers.SchemaFile { return []handlers.SchemaFile{{Text: text}} }

func (r *rig) importSchemas(as string, request handlers.SchemaImportRequest) reply {
	return r.api(as, "POST /schemas", asJSON(request))
}

// liveSignups gives the table an old row and an address, and returns the path of its schema's routes.
func (r *rig) liveSignups() string {
	r.Helper()
	r.writeTable("sales/signups.csv", "id,email,ip,ds\n1,"+secretValue+"@example.com,,"+time.Now().Format(time.DateOnly)+"\n2,b@example.com,host-b,2020-01-01\n")
	imported := decode[handlers.SchemaImportResult](r.importSchemas(author, handlers.SchemaImportRequest{Files: oneFile(signupsSchema)}))
	path := "/schemas/" + imported.Items[0].Schema.ID
	r.approve(path, "1")
	return path
}

func (r *rig) editSchema(path, text string, version int) reply {
	return r.api(author, "PUT "+path, asJSON(handlers.SchemaEdit{Text: text, Version: version}))
}

func TestImportingSchemasProposesOnlyWhatHasChanged(t *testing.T) {
	r := newRig(t)
	request := handlers.SchemaImportRequest{Files: []handlers.SchemaFile{{Path: "shop.py", Text: shopPython}, {Path: "common.py", Text: commonPython}}}
	expect := func(as string, orders, refunds registry.Outcome) handlers.SchemaImportResult {
		t.Helper()
		got := decode[handlers.SchemaImportResult](r.importSchemas(as, request))
		if len(got.Items) != 2 || got.Items[0].Outcome != orders || got.Items[1].Outcome != refunds {
			t.Fatalf("got %s, want %s and %s", asJSON(got), orders, refunds)
		}
		return got
	}
	request.DryRun = true
	first := expect(author, registry.Added, registry.Refused)
	if p := first.Problems.Blocking(); len(p) != 1 || p[0].Line != 9 || p[0].Field != "shop.py" || !strings.Contains(first.Items[1].Reason, "which schema") {
		t.Errorf("got %s", asJSON(first))
	}
	r.api(viewer, "GET /schemas", "").says(`"items":[]`)

	request.DryRun, request.Schema = false, "hr"
	r.importSchemas(salesAuthor, request).is(http.StatusForbidden)
	request.Schema = "local.sales"
	expect(salesAuthor, registry.Added, registry.Added)
	expect(author, registry.Unchanged, registry.Unchanged)
	request.Submit = true
	if orders := expect(author, registry.Changed, registry.Changed).Items[0].Schema; orders.Version != 1 || orders.Status != rules.StatusPending {
		t.Errorf("submitting a draft gave %+v", orders)
	}
	r.api(approver, "POST /schemas/sales.orders/approve", `{"version": 1}`).is(http.StatusOK)
	request.Files[0].Text = strings.Replace(shopPython, "    id = dbsa.Bigint()\n", "", 1)
	if changes := expect(author, registry.Changed, registry.Unchanged).Items[0].Changes; !rules.Breaks(changes) {
		t.Errorf("losing a column gave %+v", changes)
	}
	request.Files[0].Text = shopPython
	expect(otherAuthor, registry.Unchanged, registry.Unchanged)
	expect(author, registry.Changed, registry.Unchanged)
	r.importSchemas(author, handlers.SchemaImportRequest{Files: oneFile("import dbsa\n")}).is(http.StatusUnprocessableEntity).says("No table")
}

func TestASchemaChangesByReview(t *testing.T) {
	r := newRig(t)
	path := r.liveSignups()
	r.api(viewer, "GET "+path, "").says("# Comments are kept.")
	changed := strings.Replace(signupsSchema, "  - {name: id, type: bigint}\n", "  - {name: source, type: varchar}\n", 1)
	r.editSchema(path, strings.Replace(changed, "bigint", "x", 1)+"colour: red\n", 1).is(http.StatusUnprocessableEntity).says("line 14")
	r.editSchema(path, strings.Replace(changed, "table: signups", "table: other", 1), 1).is(http.StatusUnprocessableEntity).says("keeps its table")
	r.editSchema(path, changed, 1).is(http.StatusOK).says(`"breaking":true`)
	r.editSchema(path, changed, 1).is(http.StatusConflict)
	r.page(author, "POST /schemas", "mode", "yaml", "text", signupsSchema).is(http.StatusConflict).says("has a schema already")
	r.page(viewer, "GET "+path).is(http.StatusOK).says("breaking change", "Changes from v1 to v2")
	r.page(viewer, "GET "+path+"/alter?from=1&to=2&dialect=postgres").says("DROP COLUMN", "ADD COLUMN", "Destructive")

	r.page(author, "GET "+path+"/impact").says("matches_declared_schema fails", "source")

	r.writeTable("sales/signups.csv", "id,email,ds\n1,a,2020-01-01\n")
	fromLive := decode[handlers.AlterationResource](r.api(viewer, "POST /schemas/alter", `{"to": {"id": "sales.signups"}}`))
	if len(fromLive.Steps) != 1 || !strings.Contains(fromLive.Steps[0].SQL, `ADD COLUMN "ip"`) || fromLive.Steps[0].Destructive {
		t.Errorf("from the live table: %+v", fromLive)
	}
	r.api(author, "POST "+path+"/submit", `{"version": 2}`).is(http.StatusOK)
	r.page(approver, "GET /reviews").says("signups", "1 schema")
	r.page(viewer, "GET /search?q=signups").says(path)
}

func TestALiveSchemaOffersRulesAndTheDictionaryShowsTheirResults(t *testing.T) {
	r := newRig(t)
	path := r.liveSignups()
	adopt := func() []handlers.RuleResource {
		return decode[handlers.List[handlers.RuleResource]](r.api(author, "POST "+path+"/rules", `{}`)).Items
	}
	r.page(author, "GET "+path+"/rules?brief=true").says("3 rules behind")
	r.page(author, "GET "+path+"/impact").says("masked").omits("b@example.com", "host-b")
	adopted := adopt()
	if len(adopted) != 3 || len(adopt()) != 0 {
		t.Fatalf("adopted %+v, or adopted again", adopted)
	}
	for _, rule := range adopted {
		r.approve("/rules/"+rule.ID, "1")
	}
	r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.signups"}`))
	search := func(query string) []handlers.DictionaryTable {
		return decode[handlers.List[handlers.DictionaryTable]](r.api(viewer, "GET /schemas/dictionary?"+query, "")).Items
	}
	table := search("")[0]
	if len(table.Rules) != 1 || table.Rules[0].Status != rules.Passed {
		t.Errorf("the table's own rules: %+v", table.Rules)
	}
	for _, c := range table.Columns[2:] {
		if len(c.Rules) != 1 || c.Rules[0].Status != rules.Failed || c.Rules[0].FailedRows != 1 {
			t.Errorf("%s: %+v", c.Name, c.Rules)
		}
	}
	for query, columns := range map[string]int{"q=signups": 4, "q=signups+WRITE": 1, "personal=true": 2} {
		if found := search(query); len(found) != 1 || len(found[0].Columns) != columns {
			t.Errorf("%s: %+v", query, found)
		}
	}
	r.page(viewer, "GET /schemas/dictionary").says("Where we write to.", "Failed · 1").omits(secretValue)
	r.page(viewer, "GET /schemas/dictionary.md?dialect=hive").says("| email | `STRING` | EMAIL | Where we write to. |")
	r.page(viewer, "GET /schemas/dictionary.md?dialect=redshift").says("## Left out", "signups")

	r.editSchema(path, strings.NewReplacer("days: 30", "days: 60", "drop_on: insert", "drop_on: delete").Replace(signupsSchema), 1).is(http.StatusOK)
	r.approve(path, "2")
	r.page(author, "GET "+path+"/rules").says("Changed", "No longer asked for")
	if again := adopt(); len(again) != 1 || again[0].ID != adopted[1].ID || again[0].Version != 2 {
		t.Errorf("a longer retention gave %+v", again)
	}
}

func TestASchemaPrintsStatements(t *testing.T) {
	r := newRig(t)
	path := r.liveSignups()
	r.page(viewer, "GET "+path+"?tab=sql&dialect=presto&partition:ds=DATE+'2024-05-17'").says("DELETE FROM", "DATE &#39;2024-05-17&#39;")
	r.page(viewer, "GET "+path+"?tab=sql&dialect=redshift").says("Redshift").omits("CREATE TABLE")
	r.page(viewer, "GET "+path+"?tab=sql&set="+url.QueryEscape("email = 'a;b'; id = 0")).says("&#39;a;b&#39; AS &#34;email&#34;", "0 AS &#34;id&#34;")
	request := handlers.SchemaSQLRequest{Dialect: "presto", Statement: "drop_table"}
	request.Files, request.Class, request.Options.Schema = oneFile(shopPython), "Refunds", "shop"
	got := decode[handlers.List[declared.Printed]](r.api(viewer, "POST /schemas/sql", asJSON(request))).Items
	if len(got) != 1 || got[0].SQL != `DROP TABLE IF EXISTS "shop"."refunds"` || !got[0].Destructive {
		t.Errorf("got %+v", got)
	}
	request.Dialect = "hive"
	r.api(viewer, "POST /schemas/sql", asJSON(request)).is(http.StatusUnprocessableEntity).says("Hive")
	r.api(viewer, "POST /schemas/sql", `{"id": "sales.signups", "statement": "delete_current_partition"}`).is(http.StatusUnprocessableEntity).says("ds")
	r.api(viewer, "POST /schemas/markdown", asJSON(handlers.MarkdownRequest{Files: []handlers.SchemaFile{{Path: "shop.py", Text: shopPython}}})).says("### shop.orders", `"line":9`)
	r.api(viewer, "GET /schemas/from-table?table=sales.orders", "").says("Unit Price")
}

func TestOnlyASchemaWithCommentsOpensAsYAML(t *testing.T) {
	r := newRig(t)
	path := r.liveSignups()
	r.page(author, "GET "+path+"/edit").says(`id="schema-text"`)
	r.editSchema(path, strings.NewReplacer("# Comments are kept.\n", "", "Where we write to.", `"Address #1"`).Replace(signupsSchema), 1).is(http.StatusOK)
	r.page(author, "GET "+path+"/edit").says("Address #1").omits(`id="schema-text"`)
}

func TestASchemaIsSeenOnlyWithinItsScope(t *testing.T) {
	r := newRig(t)
	text := decode[handlers.SchemaFile](r.api(author, "GET /schemas/from-table?table=hr.people", "")).Text
	r.page(salesAuthor, "POST /schemas", "mode", "yaml", "text", text).is(http.StatusForbidden)
	r.page(author, "POST /schemas", "mode", "yaml", "text", text).is(http.StatusSeeOther)
	r.approve("/schemas/hr.people", "1")
	for _, page := range []string{"/schemas", "/schemas/dictionary", "/schemas/dictionary.md", "/api/v1/schemas/dictionary"} {
		r.page(viewer, "GET "+page).says("people")
		r.page(salesAuthor, "GET "+page).is(http.StatusOK).omits("people")
	}
	r.api(salesAuthor, "POST /schemas/sql", `{"id": "hr.people"}`).is(http.StatusForbidden)
	r.api(salesAuthor, "POST /schemas/alter", asJSON(handlers.AlterationRequest{To: handlers.DeclaredTable{Files: oneFile(text)}})).is(http.StatusForbidden)
}
