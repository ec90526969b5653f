//go:build cgo

package handlers_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/studio"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/duckdb"
	"dqstudio/rules"
	"dqstudio/store"
)

// secretValue is in a failing row of each table, to show where values travel.
const secretValue = "s3cr3t"

var testTables = map[string]string{
	"sales/orders.csv":    "id,status,amount,customer,Unit Price\n1,open,10,1,1.5\n2,paid,700,2,2.5\n3," + secretValue + ",-5,9,\n4,,20,1,4.5\n",
	"sales/customers.csv": "id,country\n1,DE\n2,FR\n",
	"hr/people.csv":       "id,salary\n1,100\n2," + secretValue + "\n",
}

// rig is a studio on real files, DuckDB and a real store, with a token for each of these people.
type rig struct {
	testing.TB
	server *handlers.Server
	studio *studio.Studio
	state  *store.State
	tables string
	tokens map[string]string
	// tokenHeader replaces Authorization if it is set.
	tokenHeader string
}

// The people. Those in sales have their role in local.sales only.
const (
	nobody        = ""
	stranger      = "stranger"
	viewer        = "viewer"
	runner        = "runner"
	author        = "rule_author"
	otherAuthor   = "other_author"
	approver      = "rule_approver"
	admin         = "admin"
	salesAuthor   = "sales_author"
	salesApprover = "sales_approver"
)

func newRig(t testing.TB) *rig { return newRigWith(t, t.TempDir(), handlers.Config{}) }

func newRigWith(t testing.TB, state string, config handlers.Config, adjust ...func(*studio.Config)) *rig {
	t.Helper()
	r := &rig{TB: t, tables: t.TempDir(), tokens: map[string]string{}}
	for name, content := range testTables {
		r.writeTable(name, content)
	}
	uploads := t.TempDir()
	stored := must(store.Open(t.Context(), state))
	engine := must(duckdb.New(duckdb.Config{Catalogs: map[string]string{"local": r.tables, "uploads": uploads}}))
	parts := studio.Config{
		State: stored.State, Results: stored.Results, UploadDir: uploads, AdminGroup: admin,
		Engines: map[string]warehouse.Engine{"local": engine, "uploads": engine},
	}
	for _, change := range adjust {
		change(&parts)
	}
	config.Studio = studio.New(parts)
	r.studio = config.Studio
	t.Cleanup(func() {
		config.Studio.Close()
		engine.Close()
		stored.Close()
	})
	r.server, r.state = handlers.New(config), stored.State
	for _, name := range []string{admin, stranger, viewer, runner, author, otherAuthor, approver, salesAuthor, salesApprover} {
		r.tokens[name] = must(studio.OperatorToken(t.Context(), r.state, rules.Person{Email: name + "@example.com", Groups: []string{name}}))
	}
	for group, mapping := range map[string]string{
		viewer: `"viewer"`, runner: `"runner"`, author: `"rule_author"`, otherAuthor: `"rule_author"`, approver: `"rule_approver"`,
		salesAuthor: `"rule_author", "scope": "local.sales"`, salesApprover: `"rule_approver", "scope": "LOCAL.Sales"`,
	} {
		r.api(admin, "POST /role-mappings", `{"group": "`+group+`", "role": `+mapping+`}`).is(http.StatusCreated)
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r *rig) writeTable(name, content string) {
	path := filepath.Join(r.tables, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.Fatal(err)
	}
}

// reply is a response, with assertions that name the request.
type reply struct {
	*httptest.ResponseRecorder
	t       testing.TB
	request string
}

// send makes a request given as "METHOD /path". Headers are pairs of name and value.
func (r *rig) send(as, route string, body io.Reader, headers ...string) reply {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequestWithContext(r.Context(), method, "http://localhost"+path, body)
	if as != nobody && r.tokenHeader != "" {
		request.Header.Set(r.tokenHeader, r.tokens[as])
	} else if as != nobody {
		request.Header.Set("Authorization", "Bearer "+r.tokens[as])
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
		if headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	recorder := httptest.NewRecorder()
	r.server.ServeHTTP(recorder, request)
	return reply{recorder, r.TB, route + " as " + as}
}

func (r *rig) api(as, route, body string) reply {
	contentType := "application/json"
	if strings.Contains(route, "/import") {
		contentType = "application/yaml"
	}
	return r.send(as, strings.Replace(route, " ", " /api/v1", 1), strings.NewReader(body), "Content-Type", contentType)
}

// page asks for a page, or posts a form given as pairs of name and value.
func (r *rig) page(as, route string, fields ...string) reply {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return r.send(as, route, strings.NewReader(form.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("%s: got %d, want %d: %.600s", r.request, r.Code, status, r.Body)
	}
	return r
}

func (r reply) says(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Body.String(), text) {
			r.t.Errorf("%s: %q is not in %.3000s", r.request, text, r.Body)
		}
	}
	return r
}

func (r reply) omits(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Body.String(), text) {
			r.t.Errorf("%s: the answer holds %q", r.request, text)
		}
	}
	return r
}

func decode[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body.Bytes(), &value); err != nil || r.Code >= 300 {
		r.t.Fatalf("%s: got %d, %v: %.600s", r.request, r.Code, err, r.Body)
	}
	return value
}

const (
	amountRule = `{"name":"amount_ok","check":{"function":"is_in_range","arguments":{"column":"amount","min_limit":0,"max_limit":500}}}`
	statusRule = `{"check":{"function":"is_in_list","arguments":{"column":"status","allowed":["open","paid"]}}}`
)

// draft saves a rule, and returns the path of its routes.
func (r *rig) draft(as, table, rule string) string {
	r.Helper()
	return "/rules/" + decode[handlers.RuleResource](r.api(as, "POST /rules", `{"table_fqn": "`+table+`", "rule": `+rule+`}`)).ID
}

func (r *rig) approve(path, version string) {
	r.Helper()
	r.api(author, "POST "+path+"/submit", `{"version": `+version+`}`).is(http.StatusOK)
	r.api(approver, "POST "+path+"/approve", `{"version": `+version+`}`).is(http.StatusOK)
}

func (r *rig) live(table, rule string) string {
	r.Helper()
	path := r.draft(author, table, rule)
	r.approve(path, "1")
	return path
}

// finished polls a run until it has ended.
func (r *rig) finished(as string, started reply) handlers.RunResource {
	r.Helper()
	run := decode[handlers.RunResource](started)
	for run.Status == rules.RunRunning {
		time.Sleep(20 * time.Millisecond)
		run = decode[handlers.RunResource](r.api(as, "GET /runs/"+run.ID, ""))
	}
	return run
}
