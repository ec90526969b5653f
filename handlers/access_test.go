//go:build cgo

package handlers_test

import (
	"bytes"
	"errors"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/auth"
	"dqstudio/internal/studio"
	"dqstudio/rules"
	"dqstudio/views"
)

func TestAMappingIsLimitedToItsSchema(t *testing.T) {
	r := newRig(t)
	private := r.live("hr.people", `{"name":"pay_rule","check":{"function":"is_not_less_than","arguments":{"column":"salary","limit":0}}}`)
	run := r.finished(admin, r.api(admin, "POST /runs", `{"table_fqn": "hr.people"}`))
	for _, list := range []string{"/tables", "/rules", "/search?q=p", "/export", "/runs", "/editor", "/import", "/api/v1/rules", "/api/v1/runs"} {
		r.page(salesApprover, "GET "+list).is(http.StatusOK).omits("people", "pay_rule")
	}
	for _, path := range []string{
		private, private + "/impact", private + "/sql", "/tables/local.hr.people", "/tables/hr.people/rows", "/tables/hr.nothing",
		"/editor?table=hr.people", "/export?table=hr.people", "/runs/" + run.ID, "/api/v1" + private,
	} {
		r.page(salesApprover, "GET "+path).is(http.StatusForbidden).omits(secretValue, "pay_rule")
	}
	r.page(salesAuthor, "POST /ownership", "table", "hr.people", "owner", "me").is(http.StatusForbidden)
	r.api(salesAuthor, "PUT "+private, `{"version": 1, "table_fqn": "sales.orders", "rule": `+amountRule+`}`).is(http.StatusForbidden)
}

func TestARuleMayNameOnlyWhatItsPeopleCanRead(t *testing.T) {
	r := newRig(t)
	for _, rule := range []string{
		`{"check":{"function":"foreign_key","arguments":{"columns":["id"],"ref_columns":["id"],"ref_table":"local.hr.people"}}}`,
		`{"check":{"function":"foreign_key","arguments":{"columns":["id"],"ref_columns":["id"],"ref_df_name":"hr.people"}}}`,
		`{"check":{"function":"sql_expression","arguments":{"expression":"id IN (SELECT id FROM HR.People)"}}}`,
		`{"check":{"function":"is_not_null","arguments":{"column":"id"}},"filter":"EXISTS (SELECT 1 FROM hr.people)"}`,
		`{"check":{"function":"is_null","arguments":{"column":"id"}},"message_expr":"(SELECT max(salary) FROM hr.people)"}`,
		`{"check":{"function":"is_not_less_than","arguments":{"column":"id","limit":"(SELECT max(id) FROM hr.people)"}}}`,
	} {
		r.api(salesAuthor, "POST /rules", `{"table_fqn": "sales.orders", "rule": `+rule+`}`).is(http.StatusForbidden)
		r.api(salesAuthor, "POST /rules/import?table=sales.orders", "- "+rule).is(http.StatusForbidden)
		r.api(salesAuthor, "POST /dry-runs", `{"table_fqn": "sales.orders", "rules": [`+rule+`]}`).is(http.StatusForbidden)
		path := r.draft(author, "sales.orders", rule)
		r.api(author, "POST "+path+"/submit", `{"version": 1}`).is(http.StatusOK)
		r.api(salesApprover, "POST "+path+"/approve", `{"version": 1}`).is(http.StatusForbidden)
		r.page(salesApprover, "GET "+path+"/impact").is(http.StatusForbidden)
	}
}

func TestViewersSeeCountsButNoValues(t *testing.T) {
	r := newRig(t)
	r.live("sales.orders", statusRule)
	r.live("sales.orders", `{"check":{"function":"sql_expression","arguments":{"expression":"status NOT LIKE 's%' OR CAST(status AS INT) > 0"}}}`)
	run := r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.orders"}`))
	r.page(author, "GET /runs/"+run.ID).says(secretValue)
	for _, as := range []string{viewer, runner} {
		r.page(as, "GET /runs/"+run.ID).says("With an error", "Not evaluated").omits(secretValue)
		r.api(as, "GET /runs/"+run.ID, "").says(`"error_row_count":1`).omits(secretValue)
	}
}

func (r *rig) upload(as, filename, content string) reply {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", filename)).Write([]byte(content)))
	form.Close()
	return r.send(as, "POST /uploads", &body, "Content-Type", form.FormDataContentType())
}

func TestAnUploadIsItsAuthorsOwn(t *testing.T) {
	r := newRig(t)
	r.upload(salesAuthor, "notes.exe", "a").is(http.StatusUnprocessableEntity)
	r.upload(salesAuthor, "empty.csv", "").is(http.StatusUnprocessableEntity)
	table := r.upload(salesAuthor, `..\..\Q1 Größe (2).CSV`, "a;b\n1;x\n").is(http.StatusSeeOther).Header().Get("Location")
	r.page(salesAuthor, "GET "+table+"/rows").says("q1_größe_2", "2 columns")
	r.upload(salesAuthor, "q1 größe 2.json", `[{"a": 1, "b": 2, "c": 3}]`).is(http.StatusSeeOther)
	r.upload(salesAuthor, "q1 größe 2.parquet", "junk").is(http.StatusUnprocessableEntity)
	r.page(salesAuthor, "GET "+table).says("3 columns")
	r.page(salesApprover, "GET "+table).is(http.StatusForbidden)
	r.page(author, "POST "+table+"/delete").is(http.StatusForbidden)
	r.page(salesAuthor, "POST "+table+"/delete").is(http.StatusSeeOther)
	r.page(salesAuthor, "GET "+table).is(http.StatusNotFound)
	r.page(salesAuthor, "POST "+table+"/delete").is(http.StatusNotFound)
}

func TestAnUploadClearsAwayThoseThatACrashCutOff(t *testing.T) {
	var folder string
	r := newRigWith(t, t.TempDir(), handlers.Config{}, func(c *studio.Config) { folder = c.UploadDir })
	old, recent := filepath.Join(folder, ".receiving-1"), filepath.Join(folder, ".receiving-2")
	if err := errors.Join(os.WriteFile(old, nil, 0o600), os.WriteFile(recent, nil, 0o600), os.Chtimes(old, time.Time{}, time.Now().Add(-2*time.Hour))); err != nil {
		t.Fatal(err)
	}
	r.upload(author, "notes.csv", "a\n1\n").is(http.StatusSeeOther)
	if left, _ := filepath.Glob(filepath.Join(folder, ".receiving-*")); !slices.Equal(left, []string{recent}) {
		t.Errorf("left %v", left)
	}
}

func TestANewStudioShowsItsFirstStepsAndDoubtsAMistypedRole(t *testing.T) {
	r := newRig(t)
	r.page(admin, "GET /admin/first-steps").says("First steps", "Make a schedule")
	r.live("sales.orders", amountRule)
	r.api(admin, "POST /schedules", `{"name": "Nightly", "cron": "0 2 * * *"}`).is(http.StatusCreated)
	r.page(admin, "GET /admin/first-steps").is(http.StatusOK).omits("First steps")

	said := must(url.QueryUnescape(r.page(admin, "POST /admin/mappings", "group", "stewards", "role", "viewer", "scope", "sales").Header().Get("Set-Cookie")))
	if !strings.Contains(said, "Did you mean local.sales?") {
		t.Errorf("it says %s", said)
	}
}

func TestOddTableNamesHavePages(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"50% off", "a.b c", "what?#", "<b>&'"} {
		r.writeTable("odd/"+name+".csv", "x\n1\n")
		r.page(author, "GET "+views.TableURL(rules.TableName{Catalog: "local", Schema: "odd", Table: name})+"/rows").is(http.StatusOK).omits("<b>&'")
	}
}

var secretPattern = regexp.MustCompile(`dqs_\w+`)

func sessionOf(got reply) string {
	for _, cookie := range got.Result().Cookies() { //nolint:bodyclose // a recorder has nothing to close
		if cookie.Name == "dq_session" && cookie.HttpOnly {
			return cookie.Name + "=" + cookie.Value
		}
	}
	return ""
}

func TestLinksSessionsAndTokensEnd(t *testing.T) {
	r := newRig(t)
	first := must(r.server.Access.FirstAdminLink(t.Context(), "first@example.com"))
	adminSession := sessionOf(r.page(nobody, "GET "+handlers.LinkPath+first).is(http.StatusSeeOther))
	r.page(nobody, "GET "+handlers.LinkPath+first).is(http.StatusUnauthorized)
	r.send(nobody, "POST /admin/links?email=New@Example.com&groups=viewer", nil, "Cookie", adminSession).is(http.StatusOK)
	// A second link, with the groups left blank, keeps them.
	link := secretPattern.FindString(r.send(nobody, "POST /admin/links?email=new@example.com", nil, "Cookie", adminSession).omits("will see nothing").Body.String())
	r.tokens["link"] = link
	r.api("link", "GET /rules", "").is(http.StatusUnauthorized)
	r.page(nobody, "GET /sign-in/invitation/"+link).is(http.StatusOK)
	session := sessionOf(r.page(nobody, "POST /sign-in/invitation/"+link).is(http.StatusSeeOther))
	r.page(nobody, "POST /sign-in/invitation/"+link).is(http.StatusUnauthorized)
	r.send(nobody, "GET /api/v1/rules", nil, "Cookie", session).is(http.StatusUnauthorized)

	newToken := func(name string) {
		r.tokens[name] = secretPattern.FindString(r.send(nobody, "POST /account/tokens?label=ci&days=7", nil, "Cookie", session).Body.String())
		r.api(name, "GET /rules", "").is(http.StatusOK)
	}
	newToken("first")
	newToken("second")
	r.page(admin, "GET /admin/audit").says("new@example.com signed in").omits(link, r.tokens["first"])
	r.send(nobody, "POST /account/tokens/"+auth.Hash(r.tokens["first"])+"/revoke", nil, "Cookie", session).is(http.StatusSeeOther)
	r.api("first", "GET /rules", "").is(http.StatusUnauthorized)

	r.page(admin, "POST /admin/people", "email", "new@example.com", "groups", "").is(http.StatusSeeOther)
	r.api("second", "GET /rules", "").is(http.StatusForbidden)
	r.page(admin, "POST /admin/people/remove", "email", "new@example.com").is(http.StatusSeeOther)
	r.api("second", "GET /rules", "").is(http.StatusUnauthorized)
	r.page(admin, "POST /admin/people/remove", "email", viewer+"@example.com").is(http.StatusSeeOther)
	r.api(viewer, "GET /rules", "").is(http.StatusUnauthorized)
	if to := r.send(nobody, "GET /account", nil, "Cookie", session).Header().Get("Location"); !strings.HasPrefix(to, "/sign-in") {
		t.Errorf("a removed person's session leads to %q", to)
	}
}

func TestARoleEndsWithItsMapping(t *testing.T) {
	r := newRig(t)
	const mapping = `{"role": "viewer", "group": "stranger"}`
	for range 2 {
		id := decode[handlers.MappingResource](r.api(admin, "POST /role-mappings", mapping)).ID
		r.api(admin, "POST /role-mappings", mapping).says(id)
		r.api(stranger, "GET /rules", "").is(http.StatusOK)
		r.api(admin, "DELETE /role-mappings/"+id, "").is(http.StatusNoContent)
		r.api(stranger, "GET /rules", "").is(http.StatusForbidden)
	}
}

func TestALiveRuleStaysWithItsTableAndItsAuthor(t *testing.T) {
	r := newRig(t)
	const present = `{"check":{"function":"is_not_null","arguments":{"column":"id"}}}`
	rule := r.live("sales.orders", present)
	r.api(author, "PUT "+rule, `{"version": 1, "table_fqn": "hr.people", "rule": `+present+`}`).is(http.StatusUnprocessableEntity)
	r.api(author, "PUT "+rule, edit(1, amountRule)).is(http.StatusOK)
	r.api(otherAuthor, "POST "+rule+"/submit", `{"version": 2}`).is(http.StatusOK)
	r.api(otherAuthor, "POST "+rule+"/revoke", `{"version": 2}`).is(http.StatusOK)
	r.api(otherAuthor, "POST "+rule+"/discard", `{"version": 2}`).is(http.StatusForbidden)
	r.api(salesApprover, "POST "+rule+"/discard", `{"version": 2}`).says(`"version":1`, `"status":"approved"`)
}
