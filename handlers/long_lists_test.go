//go:build cgo

package handlers_test

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules"
)

// eachOnce follows a page's "Next page" links that have an ending, and wants each of some names on one page only.
// "Previous page" must lead back through the same pages.
func (r *rig) eachOnce(as, path, ending, format string, count int) {
	r.Helper()
	next := regexp.MustCompile(`href="([^"#]+)` + ending + `">Next page`)
	previous := regexp.MustCompile(`href="([^"#]+)` + ending + `">Previous page`)
	var pages []string
	var before string
	for link := []string{"", path}; link != nil; link = next.FindStringSubmatch(pages[len(pages)-1]) {
		pages = append(pages, r.page(as, "GET "+html.UnescapeString(link[1])).is(http.StatusOK).Body.String())
		if back := append(previous.FindStringSubmatch(pages[len(pages)-1]), "", "")[1]; back != before {
			r.Errorf("%s leads back to %q, not %q", link[1], back, before)
		}
		before = link[1]
	}
	for i := range count {
		name := fmt.Sprintf(format, i)
		if on := slices.DeleteFunc(slices.Clone(pages), func(page string) bool { return !strings.Contains(page, name) }); len(on) != 1 || len(pages) < 2 {
			r.Fatalf("%s: %s is on %d of %d pages", path, name, len(on), len(pages))
		}
	}
}

// pagesAsAWhole wants a list of the API whole without a limit, and the same in pages with one.
func (r *rig) pagesAsAWhole(as, path string, count int) {
	r.Helper()
	type list = handlers.List[struct{ ID string }]
	whole, page := decode[list](r.api(as, "GET "+path, "")), decode[list](r.api(as, "GET "+path+"?limit=40", ""))
	paged := page.Items
	for page.NextCursor != nil {
		page = decode[list](r.api(as, "GET "+path+"?limit=40&cursor="+url.QueryEscape(*page.NextCursor), ""))
		paged = append(paged, page.Items...)
	}
	if len(whole.Items) != count || whole.NextCursor != nil || !slices.Equal(paged, whole.Items) || len(page.Items) > 40 {
		r.Errorf("%s has %d items, and %d in pages; want %d", path, len(whole.Items), len(paged), count)
	}
}

func TestAccessIsPagedAndSearched(t *testing.T) {
	r := newRig(t)
	caller := rules.NewCaller(rules.Person{Email: "admin@example.com", Groups: []string{admin}}, nil, admin)
	for i := range 105 {
		r.api(admin, "POST /role-mappings", fmt.Sprintf(`{"group": "Team-%03d", "role": "viewer", "scope": "local.hr"}`, i)).is(http.StatusCreated)
		must(r.studio.Access.SavePerson(t.Context(), caller, rules.Person{Email: fmt.Sprintf("p%03d@example.com", i), Groups: []string{"guests"}}))
	}
	for _, role := range []string{"runner", "rule_author", "rule_approver"} {
		r.api(admin, "POST /role-mappings", `{"group": "Team-031", "role": "`+role+`"}`).is(http.StatusCreated)
	}
	if body := r.page(admin, "GET /admin/access?q=team-031").Body.String(); !regexp.MustCompile(`(?s)Remove Approver.*Remove Author.*Remove Runner.*Remove Viewer`).MatchString(body) {
		t.Errorf("a group's roles are out of order: %s", regexp.MustCompile(`Remove [^"]+ from`).FindAllString(body, -1))
	}
	r.eachOnce(admin, "/admin/access", "#roles", "Team-%03d", 105)
	r.eachOnce(admin, "/admin/access", "#people", "p%03d@", 105)
	r.pagesAsAWhole(admin, "/role-mappings", 115)
	r.page(admin, "GET /admin/access?q=team-104").says("Team-104", "No token matches").omits("Team-103", "p104@")
	r.page(admin, "GET /admin/access?q=GUESTS+p104").says("p104@").omits("p103@", "Team-")
	r.page(admin, "GET /admin/access?q=%25").omits("Team-", "p104@")
	r.page(admin, "GET /admin/mapped-groups?q=m-10").says("Team-104").omits("Team-099")
	r.page(admin, "GET /admin/scopes?q=sal").says("local.sales").omits("local.hr")
}

func TestSchedulesArePagedWithinOnesScope(t *testing.T) {
	r := newWatchRig(t)
	r.api(admin, "POST /role-mappings", `{"group": "stranger", "role": "runner", "scope": "local.sales"}`).is(http.StatusCreated)
	add := func(name, schema string) {
		r.api(admin, "POST /schedules", `{"name": "`+name+`", "cron": "@daily", "schemas": ["local.`+schema+`"]}`).is(http.StatusCreated)
	}
	for i := range 105 {
		add(fmt.Sprintf("job-%03d", i), "sales")
	}
	r.pagesAsAWhole(admin, "/schedules", 105)
	add("job-050 of staff", "hr")
	r.pagesAsAWhole(admin, "/schedules", 106)
	r.pagesAsAWhole(stranger, "/schedules", 105)
	r.eachOnce(stranger, "/schedules", "", "job-%03d", 105)
	r.page(admin, "GET /schedules?q=JOB+local.hr").says("of staff").omits("job-049")
	r.page(stranger, "GET /schedules?q=local.hr").says("No schedule matches")
	r.api(admin, "GET /schedules?cursor=*", "").is(http.StatusUnprocessableEntity)
}

func TestManyTablesAreOfferedBySearch(t *testing.T) {
	r := newRig(t)
	for i := range 105 {
		r.writeTable(fmt.Sprintf("many/t%03d.csv", i), "id\n1\n")
	}
	template := "/library/" + decode[handlers.TemplateResource](r.api(author, "POST /library",
		`{"title": "Key", "rule": {"check": {"function": "is_not_null", "arguments": {"column": "id"}}}}`)).ID
	picked := make([]int, 105)
	for i := range picked {
		picked[i] = i
	}
	found := r.found(author, r.api(author, "POST "+template+"/apply", `{"tables": "many.*"}`))
	for _, use := range r.accept(author, found, `{"candidates": `+strings.ReplaceAll(fmt.Sprint(picked), " ", ",")+`}`) {
		r.approve("/rules/"+use.ID, "1")
	}
	r.eachOnce(author, template, "", "many.t%03d", 105)
	r.pagesAsAWhole(author, template+"/uses", 105)

	r.page(author, "GET /suggest?q=zzz").says("No table matches").omits("No tables yet")
	r.page(runner, "GET /runs/new").says("local.many.t000", "data-searches").omits("t104")
	r.page(runner, "GET /runs/new?q=T104+many&tables=local.many.t070").says("local.many.t104", "local.many.t070").omits("t000")
	r.api(admin, "POST /role-mappings", `{"group": "stranger", "role": "runner", "scope": "local.sales"}`).is(http.StatusCreated)
	r.page(stranger, "GET /runs/new?q=t104").is(http.StatusOK).omits("many.t104")
}

func TestAPagePastAListsEndDoesNotCallTheListEmpty(t *testing.T) {
	r := newRig(t)
	r.live("sales.orders", statusRule)
	pastTheEnd := base64.RawURLEncoding.EncodeToString([]byte(`{"g": "zzz", "t": 1}`))
	for path := range strings.FieldsSeq(`/reviews /rules /runs /incidents /inbox /admin/audit /contracts /schemas /pipelines`) {
		r.page(admin, "GET "+path+"?cursor="+pastTheEnd).is(http.StatusOK).says("Nothing is left on this page", "First page")
		r.page(admin, "GET "+path).omits("Nothing is left on this page")
	}
	r.page(admin, "GET /insights/coverage?of=columns&cursor=zzz").says("Nothing is left on this page")
}
