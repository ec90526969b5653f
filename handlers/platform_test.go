//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/sparktest"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/store"
)

const forwardedToken = "X-Forwarded-Access-Token"

func address(name string) string { return name + "@example.com" }

// newAppRig is a studio inside a Databricks App, with its state in SQLite to save time.
func newAppRig(t *testing.T, fake *sparktest.Workspace) *rig {
	connection, own := fake.Connect(), rules.Scope{Catalog: "dqx", Schema: "dq_studio"}
	stored := must(store.Open(t.Context(), t.TempDir()))
	r := &rig{TB: t, state: stored.State, tokens: map[string]string{}, tokenHeader: forwardedToken}
	r.studio = studio.New(studio.Config{
		State: stored.State, Results: stored.Results, AdminGroup: admin, Workspace: connection,
		Platform: &studio.Platform{Workspace: connection, AdminGroup: admin, Installation: workspace.Installation{Name: "dq", Schema: own}},
		Engines:  map[string]warehouse.Engine{studio.AnyCatalog: databricks.Governed{Engine: databricks.New(connection, databricks.Config{Own: own})}},
	})
	t.Cleanup(func() { r.studio.Close(); stored.Close() })
	r.server = handlers.New(handlers.Config{Studio: r.studio})
	for _, name := range []string{admin, stranger, author, otherAuthor, approver} {
		fake.Join(address(name), name)
		r.tokens[name] = sparktest.Token(address(name))
	}
	for group, role := range map[string]string{author: author, otherAuthor: author, approver: approver} {
		r.api(admin, "POST /role-mappings", `{"group": "`+group+`", "role": "`+role+`"}`).is(http.StatusCreated)
	}
	return r
}

func TestOnlyAForwardedTokenSignsInToAnApp(t *testing.T) {
	fake := sparktest.NewWithoutWarehouse(t)
	r := newAppRig(t, fake)
	own := must(studio.OperatorToken(t.Context(), r.state, rules.Person{Email: address(admin), Groups: []string{admin}}))
	before := len(fake.Requests())
	r.send(nobody, "GET /tables", nil, "X-Forwarded-Email", address(admin), "Authorization", "Bearer "+own).is(http.StatusUnauthorized).says("user authorization")
	r.send(nobody, "GET /api/v1/rules", nil).is(http.StatusUnauthorized).says("user authorization")
	if asked := fake.Requests()[before:]; len(asked) > 0 {
		t.Errorf("without a token, the workspace was asked %v", asked)
	}
	r.send(nobody, "GET /tables", nil, forwardedToken, "expired").is(http.StatusUnauthorized).says("has expired")
	r.send(stranger, "GET /admin/access", nil, "X-Forwarded-Email", address(admin)).is(http.StatusForbidden)
	r.api(stranger, "GET /rules", "").is(http.StatusOK) // everyone is a viewer
	r.page(admin, "POST /account/tokens", "label", "x", "days", "7").is(http.StatusNotFound)
	r.send(admin, "POST /admin/mappings?role=viewer&group=x", nil, "X-Forwarded-Host", "dq.test", "Origin", "https://dq.test").is(http.StatusSeeOther)
	r.send(admin, "POST /admin/mappings?role=viewer&group=x", nil, "X-Forwarded-Host", "dq.test", "Origin", "https://other.test").is(http.StatusForbidden)
	for _, path := range []string{"/admin/setup", "/admin/setup/checks", "/admin/setup/grants", "/admin/groups"} {
		r.page(approver, "GET "+path).is(http.StatusForbidden)
	}

	newRig(t).send(nobody, "GET /api/v1/rules", nil, forwardedToken, sparktest.Token(address(admin)), "X-Forwarded-Email", address(admin)).is(http.StatusUnauthorized)
}

func TestTenThousandTablesAreListedForEachUserAlone(t *testing.T) {
	fake := sparktest.NewWithoutWarehouse(t)
	for i := range 10_000 {
		fake.List(fmt.Sprintf("main.schema_%d.table_%d", i%200, i))
	}
	fake.List("prod.hr.salaries", "dqx.dq_studio.dq_quality_rules", "main.information_schema.tables")
	fake.Deny(address(author), sparktest.Browse, "prod")
	r := newAppRig(t, fake)
	r.page(admin, "GET /tables?q=salar").says("prod.hr.salaries")
	r.page(author, "GET /tables?q=salar").is(http.StatusOK).omits("prod.hr.salaries", "could not be listed")
	r.page(admin, "GET /tables?catalog=dqx").omits("dq_quality_rules", "information_schema")
	r.page(admin, "GET /tables/dqx.dq_studio.dq_quality_rules").is(http.StatusNotFound)
	before := len(fake.Requests())
	r.page(author, "GET /table-names?q=_9999").says("main.schema_199.table_9999").omits("table_999<")
	r.page(author, "GET /search?q=table_4321").says("main.schema_121.table_4321")
	for _, path := range []string{"/tables", "/rules", "/editor", "/import", "/runs"} {
		if size := r.page(author, "GET "+path).is(http.StatusOK).Body.Len(); size > 150_000 {
			t.Errorf("%s has %d bytes", path, size)
		}
	}
	if asked := fake.Requests()[before:]; len(asked) > 0 {
		t.Errorf("a second listing asked for %v", asked)
	}
}

func TestEachFaultOfTheRESTAPIIsRetriedOrExplained(t *testing.T) {
	for status, says := range map[int]string{
		http.StatusUnauthorized: "has expired", http.StatusForbidden: "Databricks refused this", http.StatusInternalServerError: "not available at the moment",
		http.StatusTooManyRequests: "main.sales.orders", http.StatusServiceUnavailable: "main.sales.orders",
	} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			fake := sparktest.NewWithoutWarehouse(t)
			fake.List("main.sales.orders")
			r := newAppRig(t, fake)
			fake.Fail("/api/2.1/unity-catalog/catalogs", status, 1)
			r.page(author, "GET /tables").is(http.StatusOK).says(says)
			r.page(author, "GET /tables").says("main.sales.orders") // a failure is not remembered
		})
	}
	fake := sparktest.NewWithoutWarehouse(t)
	r := newAppRig(t, fake)
	fake.WithholdScopes("catalog.tables:read")
	fake.Fail("/sql/", http.StatusForbidden, 100)
	r.page(author, "GET /tables").says("required scopes: catalog.tables:read")
	checks := must(r.studio.Platform.Checks(fake.As(t.Context(), address(admin)), rules.NewCaller(rules.Person{Groups: []string{admin}}, nil, admin)))
	for _, check := range checks {
		if strings.Contains(check.Title, "catalog.") && (check.Fix != "") != strings.Contains(check.Title, "catalog.tables:read") {
			t.Errorf("the set-up page says %+v", check)
		}
	}
}

func appWithOrders(t *testing.T) (*rig, *sparktest.Workspace) {
	fake := sparktest.New(t)
	fake.Exec("CREATE SCHEMA main.sales", "CREATE TABLE main.sales.customers USING parquet AS SELECT 1 AS id",
		"CREATE TABLE main.sales.orders USING parquet AS SELECT * FROM VALUES (1, 'open', 10), (2, '"+secretValue+"', 700) t(id, status, amount)")
	return newAppRig(t, fake), fake
}

func TestEachFaultOfTheWarehouseIsRetriedOrExplained(t *testing.T) {
	r, fake := appWithOrders(t)
	const rows = "GET /tables/main.sales.orders/rows"
	for status, says := range map[int]string{
		http.StatusUnauthorized: "has expired", http.StatusForbidden: "CAN USE", http.StatusTooManyRequests: secretValue, http.StatusServiceUnavailable: secretValue,
	} {
		fake.Fail("/sql/", status, 1)
		r.page(author, rows).says(says)
	}

	fake.SetStarting(true)
	waiting := decode[handlers.RunResource](r.api(author, "POST /dry-runs", `{"table_fqn": "main.sales.orders", "rules": [`+amountRule+`]}`))
	if page := r.page(author, rows).is(http.StatusServiceUnavailable).says("warehouse is starting"); page.Header().Get("Refresh") == "" {
		t.Error("the page does not reload")
	}
	r.page(nobody, "GET /warehouse").says(`"starting":true`)
	fake.SetStarting(false)
	if run := r.finished(author, r.api(author, "GET /runs/"+waiting.ID, "")); run.Status != rules.RunSuccess {
		t.Errorf("a run that waited for the warehouse ended as %+v", run)
	}
	r.page(nobody, "GET /warehouse").says(`"starting":false`)
}

func TestCancellingARunCancelsItsStatement(t *testing.T) {
	r, fake := appWithOrders(t)
	fake.Exec("CREATE VIEW main.sales.endless AS SELECT id AS amount FROM range(0, 100000, 1, 1) WHERE reflect('java.lang.Thread', 'sleep', 100L + id * 0) IS NOT NULL")
	run := decode[handlers.RunResource](r.api(author, "POST /dry-runs", `{"table_fqn": "main.sales.endless", "rules": [`+amountRule+`]}`))
	for fake.Calls("GetOperationStatus") == 0 { // until the driver holds the statement's handle
		time.Sleep(100 * time.Millisecond)
	}
	r.api(author, "POST /runs/"+run.ID+"/cancel", "").is(http.StatusOK).says("canceled")
	for start := time.Now(); fake.Calls("CancelOperation") == 0; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("the statement was left running")
		}
	}
}

func TestUnityCatalogDecidesWhoSavesAndApproves(t *testing.T) {
	r, fake := appWithOrders(t)
	const key = `{"check": {"function": "foreign_key", "arguments": {"columns": ["id"], "ref_columns": ["id"], "ref_table": "sales.customers"}}}`
	fake.Deny(address(otherAuthor), sparktest.Select, "main.sales.customers")
	fake.Deny(address(approver), sparktest.Select, "main.sales.customers")
	fake.Deny(fake.App, sparktest.Select, "main.sales.customers")
	r.api(otherAuthor, "POST /rules", `{"table_fqn": "main.sales.orders", "rule": `+key+`}`).is(http.StatusForbidden).says("may not read main.sales.customers")
	path := r.draft(author, "main.sales.orders", key)
	r.api(author, "POST "+path+"/submit", `{"version": 1}`).is(http.StatusOK)
	r.api(approver, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusForbidden)
	const grant = "ON TABLE `main`.`sales`.`customers` TO `"
	r.api(admin, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusOK).says(grant + fake.App).omits("`orders`")
	r.page(admin, "GET /admin/setup/grants").says(grant)
	r.api(admin, "POST /schedules", `{"name": "nightly", "every": "24h", "tables": ["main.sales.orders"]}`).says(grant)
}

func TestCapturedRowsAreShownOnlyToThoseWhoWouldSeeThemNow(t *testing.T) {
	r, fake := appWithOrders(t)
	r.live("main.sales.orders", statusRule)
	fake.Statements()
	run := "GET /runs/" + r.finished(admin, r.api(admin, "POST /runs", `{"table_fqn": "main.sales.orders"}`)).ID
	if slices.ContainsFunc(fake.Statements(), func(s sparktest.Statement) bool { return s.User != address(admin) }) {
		t.Error("a manual run did not read as its starter")
	}
	sees := func(who string, want bool) {
		t.Helper()
		seen := r.page(who, run).is(http.StatusOK).Body.String() + r.api(who, run, "").Body.String() + r.api(who, run+"/quarantine?format=csv", "").Body.String()
		if strings.Contains(seen, secretValue) != want {
			t.Errorf("%s sees the rows: %t", who, !want)
		}
	}
	sees(author, true)
	sees(stranger, false)
	for _, denial := range []struct {
		who       string
		privilege sparktest.Privilege
	}{{address(author), sparktest.Select}, {fake.App, sparktest.ReadMetadata}} {
		giveBack := fake.Deny(denial.who, denial.privilege, "main.sales")
		sees(author, false)
		giveBack()
	}
	fake.Filter("main.sales.orders", address(author), "id = 1")
	sees(author, false)
	sees(admin, true) // they were read with the admin's own rights
	r.page(author, run).says("row filter")
}
