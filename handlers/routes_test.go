//go:build cgo

package handlers_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/auth"
)

var (
	everyone  = []string{nobody, stranger, viewer, runner, author, approver, admin}
	known     = everyone[1:]
	watchers  = []string{viewer, runner, author, approver, admin}
	viewers   = []string{viewer, author, approver, admin}
	authors   = []string{author, approver, admin}
	approvers = []string{approver, admin}
	runners   = []string{runner, admin}
	admins    = []string{admin}
)

// whoMay is written out by hand, apart from the routes' own declarations, so that the two must agree.
var whoMay = slices.Concat(whoMayMonitor, whoMaySuggest, whoMayContract, whoMayPipeline, whoMayDeclare, []permitted{
	{everyone, `GET /healthz, HEAD /healthz, GET /sign-in/invitation/:secret, GET /static/:version/:file, GET /sign-in, GET /api/v1/openapi.json`},
	{known, `GET /, GET /attention, GET /table-names, GET /account, POST /sign-out`},
	{viewers, `GET /search, GET /checks, GET /tables, GET /tables/:table, GET /tables/:table/runs, GET /rules, GET /rules/:id,
		GET /export, GET /reviews, POST /rules/:id/comments,
		GET /api/v1/tables, GET /api/v1/rules, GET /api/v1/rules/:id, GET /api/v1/rules/:id/versions, GET /api/v1/rules/export`},
	{authors, `GET /tables/:table/rows, GET /tables/:table/file, POST /ownership, POST /uploads,
		GET /editor, POST /editor, POST /editor/preview, POST /editor/run, POST /editor/sql,
		GET /rules/:id/sql, GET /rules/:id/impact, POST /rules/:id/impact, POST /rules/bulk, POST /rules/:id/decide,
		POST /rules/:id/retire, POST /rules/:id/rollback, GET /repairs, GET /repairs/notice, POST /repairs,
		GET /import, POST /import, POST /import/file, POST /import/preview, POST /import/run,
		POST /api/v1/rules, PUT /api/v1/rules/:id, POST /api/v1/rules/import, POST /api/v1/dry-runs,
		POST /api/v1/rules/:id/submit, POST /api/v1/rules/:id/revoke, POST /api/v1/rules/:id/discard,
		POST /api/v1/rules/:id/retire, POST /api/v1/rules/:id/rollback`},
	{viewers, `GET /exports, GET /tables/:table/exports, GET /rules/:id/service, GET /api/v1/exports, GET /api/v1/export-targets`},
	{approvers, `GET /exports/review, GET /exports/diff, POST /exports, GET /exports/targets/new, GET /exports/targets/:id,
		POST /exports/targets, POST /exports/targets/:id/delete, GET /api/v1/exports/diff, POST /api/v1/exports,
		POST /api/v1/export-targets, PUT /api/v1/export-targets/:id, DELETE /api/v1/export-targets/:id`},
	// The table has a live rule.
	{approvers, `POST /tables/:table/file`},
	{approvers, `POST /api/v1/rules/:id/approve, POST /api/v1/rules/:id/reject`},
	{admins, `GET /admin/first-steps, GET /admin/access, GET /admin/scopes, GET /admin/mapped-groups, POST /admin/mappings, POST /admin/mappings/:id/delete, POST /admin/people, POST /admin/people/remove,
		GET /admin/settings, POST /admin/settings, GET /admin/audit,
		GET /api/v1/role-mappings, POST /api/v1/role-mappings, DELETE /api/v1/role-mappings/:id`},
	// The token that is named is someone else's.
	{admins, `POST /account/tokens/:id/revoke`},
	// These need a browser's session, a real link, or an upload of one's own. Other tests give them one.
	{nil, `POST /account/tokens, POST /admin/links, GET /sign-in/link/:secret, POST /sign-in/invitation/:secret,
		 POST /tables/:table/delete`},
})

// permitted lists routes, and the roles that they do not refuse.
type permitted struct {
	roles  []string
	routes string
}

func TestEveryRouteAsEveryRole(t *testing.T) {
	r := newRig(t)
	ruleID := strings.TrimPrefix(r.live("sales.orders", statusRule), "/rules/")
	runID := r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.orders"}`)).ID
	untested := r.server.Routes()
	for _, group := range whoMay {
		for route := range strings.SplitSeq(group.routes, ",") {
			route = strings.TrimSpace(route)
			if !slices.Contains(untested, route) {
				t.Errorf("%s is no route, or is listed twice", route)
			}
			untested = slices.DeleteFunc(untested, func(other string) bool { return other == route })
			request := strings.NewReplacer("/rules/:id", "/rules/"+ruleID, "/runs/:id", "/runs/"+runID,
				"/tokens/:id", "/tokens/"+auth.Hash(r.tokens[otherAuthor]), ":table", "local.sales.orders", ":file", "app.css").Replace(route)
			for _, role := range everyone {
				got := r.page(role, request)
				if strings.Contains(route, "/api/") {
					got = r.send(role, request, strings.NewReader(`{"version": 1}`), "Content-Type", "application/json")
				}
				refused := got.Code == http.StatusUnauthorized || got.Code == http.StatusForbidden || strings.HasPrefix(got.Header().Get("Location"), "/sign-in?")
				if refused == slices.Contains(group.roles, role) || got.Code >= http.StatusInternalServerError {
					t.Errorf("%s: got %d: %.200s", got.request, got.Code, got.Body)
				}
				if !slices.Contains(authors, role) {
					got.omits(secretValue)
				}
			}
		}
	}
	if len(untested) > 0 {
		t.Errorf("say who may use %v", untested)
	}
}

func TestErrorsOfTheAPIAreProblems(t *testing.T) {
	r := newRig(t)
	for _, tt := range []struct {
		as, route, body string
		status          int
	}{
		{nobody, "GET /rules", "", http.StatusUnauthorized},
		{stranger, "GET /rules", "", http.StatusForbidden},
		{viewer, "GET /nothing", "", http.StatusNotFound},
		{viewer, "GET /rules/0000000000000000", "", http.StatusNotFound},
		{viewer, "GET /rules?status=odd", "", http.StatusUnprocessableEntity},
		{viewer, "GET /rules?cursor=odd", "", http.StatusUnprocessableEntity},
		{author, "POST /rules", `{"table_fqn": `, http.StatusUnprocessableEntity},
		{author, "POST /rules", `{"table_fqn": "sales.nothing", "rule": ` + amountRule + `}`, http.StatusNotFound},
		{viewer, "GET /rules/export?table=sales.ordrs", "", http.StatusNotFound},
		{runner, "POST /runs", `{"table_fqn": "sales.ordrs"}`, http.StatusNotFound},
		{author, "POST /rules", `{"table_fqn": "sales.orders", "rule": {}}`, http.StatusUnprocessableEntity},
		{author, "POST /rules", `{"table_fqn": "sales.orders", "rule": {"a": ` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + `}}`, http.StatusUnprocessableEntity},
		{author, "POST /rules/import?table=sales.orders", strings.Repeat("#", 17<<20), http.StatusRequestEntityTooLarge},
		{admin, "POST /role-mappings", `{"role": "king", "group": "g"}`, http.StatusUnprocessableEntity},
		{admin, "POST /role-mappings", `{"role": "viewer", "group": "g", "scoop": "local"}`, http.StatusUnprocessableEntity},
	} {
		if got := r.api(tt.as, tt.route, tt.body).is(tt.status).says(`"detail"`); got.Header().Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s: the type is %s", got.request, got.Header().Get("Content-Type"))
		}
	}
}

var pathParameter = regexp.MustCompile(`:(\w+)`)

func TestEveryRouteOfTheAPIIsDescribed(t *testing.T) {
	r := newRig(t)
	described := decode[struct {
		Paths map[string]map[string]struct{ Summary string }
	}](r.api(nobody, "GET /openapi.json", ""))
	for _, route := range r.server.Routes() {
		method, path, isAPI := strings.Cut(route, " /api/v1")
		if isAPI && path != "/openapi.json" && described.Paths[pathParameter.ReplaceAllString(path, "{$1}")][strings.ToLower(method)].Summary == "" {
			t.Errorf("%s is not described", route)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	r := newRigWith(t, t.TempDir(), handlers.Config{Hosts: []string{"dq.test"}})
	r.send(admin, "GET /rules", nil, "Host", "rebound.test:8080").is(http.StatusForbidden)
	r.send(nobody, "GET /healthz", nil, "Host", "rebound.test").is(http.StatusOK)
	r.send(admin, "POST /admin/mappings?role=admin&group=x", nil, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
	r.send(admin, "POST /admin/mappings?role=admin&group=x", nil, "Origin", "http://localhost:9999").is(http.StatusForbidden)
	policy := r.send(admin, "GET /rules", nil, "Host", "DQ.test:8080").is(http.StatusOK).Header().Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'self'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}
