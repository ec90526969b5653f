//go:build cgo

package e2e

import (
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"dqstudio/internal/sparktest"
)

const (
	admin    = "admin@example.com"
	steward  = "steward@example.com"
	approver = "approver@example.com"
)

func TestFromBrowsingToADeltaExportAsAnApp(t *testing.T) {
	for _, state := range []string{"lakebase", "delta"} {
		t.Run(state, func(t *testing.T) {
			findChromium(t)
			workspace := sparktest.New(t)
			workspace.Exec("CREATE SCHEMA main.sales", "CREATE SCHEMA main.quality",
				"CREATE TABLE main.sales.orders USING parquet AS SELECT id, CAST(id * 10 - 30 AS INT) AS amount, if(id % 2 = 0, 'EU', 'US') AS region FROM range(40)",
				"CREATE TABLE main.sales.salaries USING parquet AS SELECT 1 AS amount")
			workspace.Join(admin, "admins")
			workspace.Join(steward, "stewards")
			workspace.Join(approver, "approvers")
			workspace.Deny(steward, sparktest.Browse, "main.sales.salaries")
			workspace.Filter("main.sales.orders", steward, "region = 'EU'")
			grant := workspace.Deny(workspace.App, sparktest.Select, "main")
			env := []string{"DQX_LAKEBASE_ENDPOINT=-"}
			if state == "lakebase" {
				database, _ := workspace.AddLakebase()
				env = []string{"DQX_LAKEBASE_ENDPOINT=" + sparktest.LakebaseEndpoint, "DQX_LAKEBASE_DATABASE_NAME=" + database}
			}
			p := startOnPlatform(t, workspace, exec.Command(program, "serve"), env...)
			p.awaitPage(t, admin, "/admin/access", "Groups and their roles")
			b := newBrowser(t, p.site)
			// Each page is drawn alike on either store, so one of them is inspected.
			inspect := map[string]func(string){"lakebase": b.inspect, "delta": func(string) {}}[state]

			setUp(t, p, b, inspect)
			writeRule(p, b, inspect)
			approveAndExport(p, b, inspect, workspace.App)
			grant()
			checkIdentities(t, workspace)
			checkLayout(t, workspace)
			if state == "delta" {
				countStatements(t, p, workspace)
			}
			if log := p.stop(t); strings.Contains(log, "ERROR") || strings.Contains(log, "DATA RACE") {
				t.Errorf("the app logged:\n%s", log)
			}
		})
	}
}

func setUp(t *testing.T, p *platform, b *browser, inspect func(string)) {
	p.user.Store(admin)
	b.visit("/admin/access")
	b.fill("Group", "stew")
	await[bool](b, `document.querySelector("#workspace-groups").innerHTML === '<option value="stewards"></option>'`)
	b.fill("Group", "stewards")
	b.click("Give the role")
	b.sees("The group stewards has the role.")
	inspect("app-access")
	if err := p.call(sparktest.Token(admin), "POST /role-mappings", `{"role": "rule_approver", "group": "approvers"}`, &struct{}{}); err != nil {
		t.Fatal(err)
	}
	b.click("Set-up")
	b.sees("Keep its own tables in dqx.dq_studio Works", "No rule is live yet")
	b.seesNo("Missing")
	inspect("app-setup")
}

func writeRule(p *platform, b *browser, inspect func(string)) {
	p.user.Store(steward)
	b.visit("/tables")
	b.sees("main.sales.orders")
	for _, absent := range []string{"salaries", "dq_migrations", "Upload"} {
		b.seesNo(absent)
	}
	inspect("app-tables")
	b.click("main.sales.orders", "Add rule for amount")
	b.fill("What should be true?", "between")
	b.click("Is between")
	b.fill("Lowest", "0")
	b.fill("Highest", "500")
	b.sees("amount is between 0 and 500", "Rows judged 20", "-30")
	b.seesNo("US") // the row filter applies
	b.click("Submit for review")
	b.sees("In review")
}

func approveAndExport(p *platform, b *browser, inspect func(string), app string) {
	rule := b.location()
	p.user.Store(approver)
	b.visit("/exports")
	inspect("exports-empty")
	b.click("New target")
	b.fill("Location", "checks")
	b.click("Export at once when a rule is approved", "Save target")
	b.sees("Write the checks table as catalog.schema.table.")
	b.fill("Location", "main.quality.checks")
	inspect("export-target")
	b.click("Save target")
	b.sees("The target is saved.")

	b.visit(rule)
	b.sees("GRANT SELECT, READ METADATA ON TABLE `main`.`sales`.`orders` TO `" + app + "`;")
	inspect("app-rule")
	b.click("Approve")
	b.sees("Version 1 approved.")
	b.click("Exports")
	b.sees("Up to date", "main.quality.checks as main.sales.orders", "1 exported by "+approver)
	inspect("exports")
	b.click("Compare")
	b.sees("The target holds exactly the live rules.")
}

// checkIdentities holds every statement so far to the identity that may have run it.
func checkIdentities(t *testing.T, workspace *sparktest.Workspace) {
	ran := map[string]int{}
	for _, statement := range workspace.Statements() {
		var kind string
		var allowed []string
		switch sql := statement.SQL; {
		case strings.Contains(sql, "`column_tags`"):
			kind, allowed = "tags", []string{steward, approver}
		case strings.Contains(sql, "`quality`.`checks`"):
			kind, allowed = "export", []string{approver}
		case strings.Contains(sql, "`sales`.") && strings.HasSuffix(sql, "LIMIT 0\n)"):
			kind, allowed = "proof of a grant", []string{steward, approver, workspace.App}
		case strings.Contains(sql, "`sales`."):
			kind, allowed = "rows", []string{steward, approver}
		case sql == "SELECT 1":
			kind, allowed = "set-up", []string{admin, workspace.App}
		case strings.Contains(sql, "dq_"):
			kind, allowed = "own tables", []string{workspace.App}
		}
		ran[kind]++
		if !slices.Contains(allowed, statement.User) {
			t.Errorf("%s ran %.200s", statement.User, statement.SQL)
		}
	}
	if len(ran) != 6 {
		t.Errorf("the kinds of statement were %v", ran)
	}
	for _, request := range workspace.Requests() {
		browses := strings.Contains(request.Path, "/unity-catalog/table") || strings.HasSuffix(request.Path, "/catalogs")
		if browses && request.User == workspace.App || strings.HasSuffix(request.Path, "/Groups") && request.User != workspace.App || strings.Contains(request.Path, "connector-service") {
			t.Errorf("%s asked for %s", request.User, request.Path)
		}
	}
}

// checkLayout reads the export with plain Spark SQL.
func checkLayout(t *testing.T, workspace *sparktest.Workspace) {
	const layout = "[[name string ] [criticality string ] [check struct<function:string,for_each_column:array<string>,arguments:map<string,string>> ] " +
		"[filter string ] [run_config_name string ] [user_metadata map<string,string> ] [message_expr string ] [created_at timestamp ] " +
		"[rule_fingerprint string ] [rule_set_fingerprint string ]]"
	if got := fmt.Sprint(workspace.Query("DESCRIBE main.quality.checks")); got != layout {
		t.Errorf("the layout is %s", got)
	}
	const hashed = `{"arguments": {"column": "amount", "max_limit": 500, "min_limit": 0}, "criticality": "error", "filter": null, "for_each_column": null, "function": "is_in_range", "name": "`
	got := fmt.Sprint(workspace.Query(`SELECT check.function, size(check.for_each_column), check.arguments['column'], check.arguments['max_limit'], run_config_name,
		rule_fingerprint = sha2('` + hashed + `' || name || '"}', 256), rule_set_fingerprint = sha2('["' || rule_fingerprint || '"]', 256) FROM main.quality.checks`))
	if got != `[[is_in_range 0 "amount" 500 main.sales.orders true true]]` {
		t.Errorf("the rows are %s", got)
	}
}

func countStatements(t *testing.T, p *platform, workspace *sparktest.Workspace) {
	for _, path := range []string{"/", "/tables", "/rules", "/reviews", "/exports", "/contracts", "/schemas", "/pipelines", "/runs", "/schedules", "/incidents", "/insights", "/library", "/admin/audit", "/api/v1/rules"} {
		var counts []int
		var last []sparktest.Statement
		// A background duty, or the minute's reading of mappings and settings, can fall into one request.
		for len(counts) < 3 && (len(counts) == 0 || slices.Min(counts) > 3) {
			workspace.Statements()
			if status, body := p.get(admin, path); status != http.StatusOK {
				t.Errorf("%s gives %d: %.300s", path, status, body)
			}
			last = workspace.Statements()
			counts = append(counts, len(last))
		}
		t.Logf("%s takes %v statements", path, counts)
		if slices.Min(counts) > 3 {
			t.Errorf("%s takes too many: %.150v", path, last)
		}
	}
}
