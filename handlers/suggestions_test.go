//go:build cgo

package handlers_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"dqstudio/handlers"
	"dqstudio/internal/assist"
	"dqstudio/internal/studio"
	"dqstudio/rules"
)

// found polls a search for rules until it has ended.
func (r *rig) found(as string, started reply) handlers.SuggestionsResource {
	r.Helper()
	found := decode[handlers.SuggestionsResource](started)
	for found.Status == rules.RunRunning {
		time.Sleep(20 * time.Millisecond)
		found = decode[handlers.SuggestionsResource](r.api(as, "GET /suggestions/"+found.ID, ""))
	}
	return found
}

func (r *rig) accept(as string, found handlers.SuggestionsResource, body string) []handlers.RuleResource {
	r.Helper()
	return decode[handlers.List[handlers.RuleResource]](r.api(as, "POST /suggestions/"+found.ID+"/accept", body)).Items
}

func TestProfilesAreKeptComparedAndGuarded(t *testing.T) {
	r := newRig(t)
	r.finished(author, r.api(author, "POST /profiles", `{"tables": ["hr.people", "hr.gone"]}`))
	r.writeTable("hr/people.csv", "id,salary\n1,\n2,\n3,x\n")
	r.finished(author, r.api(author, "POST /profiles", `{"table_fqn": "hr.people"}`))
	history := decode[handlers.List[handlers.ProfileResource]](r.api(author, "GET /profiles?table=hr.people", "")).Items
	if len(history) != 2 || history[0].Rows != 3 {
		t.Fatalf("the history is %+v", history)
	}
	older, newer := history[1].ID, history[0].ID
	r.api(author, "GET /profiles/"+older, "").says(secretValue)
	r.api(author, "GET /profiles/"+newer+"/drift?from="+older, "").says(`"measure":"Missing","before":"0%","after":"66.7%"`)
	r.page(author, "GET /tables/local.hr.people/profile").says("Drifted", "66.7%")
	for _, route := range []string{"GET /profiles/" + older, "GET /profiles?table=hr.people", "GET /profiles/" + newer + "/drift?from=" + older} {
		r.api(salesAuthor, route, "").is(http.StatusForbidden).omits(secretValue)
	}
	r.page(salesAuthor, "GET /tables/local.sales.orders/profile?id="+older).omits(secretValue)
	r.api(salesAuthor, "POST /suggestions/profile", `{"profile_id": "`+older+`"}`).is(http.StatusForbidden)
	r.api(author, "POST /profiles", `{"table_fqn": "hr.people", "filter": "slary > 1"}`).is(http.StatusUnprocessableEntity).says("did you mean salary")
	r.api(author, "POST /profiles", `{"table_fqn": "hr.gone"}`).is(http.StatusNotFound)
}

func TestCandidatesAreSavedOnce(t *testing.T) {
	r := newRig(t)
	found := r.found(author, r.api(author, "POST /suggestions/profile", `{"tables": ["sales.customers", "hr.people", "hr.gone"]}`))
	if len(found.Omissions) != 1 || found.Candidates[1].Sentence != "no two rows have the same id" || found.Candidates[1].Checks[0].Status != rules.Passed {
		t.Fatalf("found %+v", found)
	}
	r.api(salesAuthor, "GET /suggestions/"+found.ID, "").is(http.StatusForbidden)
	r.api(author, "POST /suggestions/"+found.ID+"/accept", `{"candidates": [0, 999]}`).is(http.StatusUnprocessableEntity)
	if saved := r.accept(author, found, `{"candidates": [0, 1, 1], "submit": true}`); len(saved) != 2 || saved[0].Status != rules.StatusPending || saved[0].Source != rules.SourceProfiler {
		t.Errorf("saved %+v", saved)
	}
	if again := r.accept(author, found, `{"candidates": [0, 1]}`); len(again) != 0 {
		t.Errorf("saved again: %+v", again)
	}
	people := slices.IndexFunc(found.Candidates, func(c handlers.CandidateResource) bool { return c.Table == "local.hr.people" })
	if saved := r.accept(author, found, fmt.Sprintf(`{"candidates": [%d]}`, people)); len(saved) != 1 {
		t.Error("the same rule on another table counts as known")
	}
}

// withModel gives the studio a model that answers with rules in turn, and returns what it was last sent.
func withModel(t *testing.T, answers ...string) (*rig, *string) {
	prompt := new("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		*prompt = string(must(io.ReadAll(request.Body)))
		if len(answers) == 0 {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}]}`, must(json.Marshal(answers[0])))
		answers = answers[1:]
	}))
	t.Cleanup(server.Close)
	return newRigWith(t, t.TempDir(), handlers.Config{}, func(c *studio.Config) { c.Model = must(assist.New(assist.Config{URL: server.URL})) }), prompt
}

func TestAModelSeesValuesOnlyIfAnAdminAllowsIt(t *testing.T) {
	r, prompt := withModel(t, amountRule, amountRule)
	describe := func(more string) handlers.SuggestionsResource {
		return r.found(author, r.api(author, "POST /suggestions/describe", `{"table_fqn": "sales.orders", "text": "amount is at most 500"`+more+`}`))
	}
	if found := describe(""); found.Candidates[0].Checks[0].FailedRows != 2 || strings.Contains(*prompt, secretValue) || !strings.Contains(*prompt, "`Unit Price` double") {
		t.Errorf("found %+v from %s", found, *prompt)
	}
	r.api(admin, "PUT /model", `{"share_values": true}`).is(http.StatusOK)
	describe("")
	if !strings.Contains(*prompt, secretValue) {
		t.Error("the model was told no values")
	}
	r.page(admin, "GET /admin/audit").says("Allowed sending data values")
	if failed := describe(""); failed.Status != rules.RunFailed || !strings.Contains(failed.Error, "HTTP 500") {
		t.Errorf("a failing model gave %+v", failed)
	} else {
		r.page(author, "GET /suggestions/"+failed.ID).says("amount is at most 500</textarea>", "HTTP 500", "Use the built-in reader")
	}
	if found := describe(`, "built_in": true`); found.Model != "" || found.Candidates[0].Sentence != "amount is at most 500" {
		t.Errorf("the built-in reader gave %+v", found)
	}
}

func TestAModelChangesARuleAndWritesAQuery(t *testing.T) {
	query := func(table string) string {
		return `{"name": "known_customer", "check": {"function": "sql_query", "arguments": {"query": "SELECT * FROM local.sales.orders WHERE customer NOT IN (SELECT id FROM ` + table + `)"}}}`
	}
	r, prompt := withModel(t, strings.Replace(statusRule, `"paid"`, `"paid","refunded"`, 1), query("local.hr.people"), query("local.sales.customers"))
	id := strings.TrimPrefix(r.live("sales.orders", statusRule), "/rules/")
	change := r.found(author, r.api(author, "POST /suggestions/describe", `{"rule_id": "`+id+`", "text": "allow refunds too"}`))
	r.page(author, "GET /editor?suggestions="+change.ID+"&pick=0").is(http.StatusOK).says("refunded", id)
	if saved := r.accept(author, change, `{"candidates": [0]}`); saved[0].ID != id || saved[0].Version != 2 || *saved[0].LiveVersion != 1 || !strings.Contains(saved[0].Sentence, "refunded") {
		t.Errorf("saved %+v", saved)
	}

	found := r.found(salesAuthor, r.api(salesAuthor, "POST /suggestions/describe", `{"tables": ["sales.orders", "sales.customers"], "text": "every order has a customer"}`))
	if len(found.Candidates) != 1 || found.Candidates[0].Checks[0].FailedRows != 1 || !strings.Contains(*prompt, "may not read") {
		t.Fatalf("found %+v", found)
	}
	if saved := r.accept(salesAuthor, found, `{"candidates": [0]}`); saved[0].Table != "__sql_check__/known_customer" {
		t.Errorf("saved %+v", saved)
	}
}

func TestWithoutAModelChangesAreRefusedClearly(t *testing.T) {
	r := newRig(t)
	id := strings.TrimPrefix(r.draft(author, "sales.orders", statusRule), "/rules/")
	r.api(author, "POST /suggestions/describe", `{"rule_id": "`+id+`", "text": "allow refunds too"}`).is(http.StatusUnprocessableEntity).says("needs a language model")
	r.api(author, "POST /suggestions/describe", `{"table_fqn": "sales.orders", "text": "`+strings.Repeat("x", 30_000)+`"}`).is(http.StatusUnprocessableEntity)
	if found := r.found(author, r.api(author, "POST /suggestions/describe", `{"table_fqn": "sales.orders", "text": "customer must exist in customers"}`)); found.Candidates[0].Checks[0].FailedRows != 1 {
		t.Errorf("found %+v", found)
	}
}

func TestAChangeInTheLibraryReachesItsUsesThroughReview(t *testing.T) {
	r := newRig(t)
	template := func(limit, revision int) string {
		return fmt.Sprintf(`{"title": "Small", "revision": %d, "rule": {"check": {"function": "is_not_greater_than", "arguments": {"column": "id", "limit": %d}}}}`, revision, limit)
	}
	path := "/library/" + decode[handlers.TemplateResource](r.api(author, "POST /library", template(100, 0))).ID
	if mine := r.found(salesAuthor, r.api(salesAuthor, "POST "+path+"/apply", `{}`)); len(mine.Candidates) != 2 {
		t.Errorf("an author of sales found %+v", mine)
	}
	uses := r.accept(author, r.found(author, r.api(author, "POST "+path+"/apply", `{"slots": [{"name": "id", "pattern": "id", "type": "number"}]}`)), `{"candidates": [0, 1, 2]}`)
	people, customers := "/rules/"+uses[0].ID, "/rules/"+uses[1].ID
	r.approve(people, "1")
	r.approve(customers, "1")

	r.api(salesAuthor, "PUT "+path, template(3, 1)).is(http.StatusForbidden)
	r.api(otherAuthor, "DELETE "+path, "").is(http.StatusForbidden)
	// Of the three, one is someone's draft.
	changed := decode[handlers.TemplateResource](r.api(otherAuthor, "PUT "+path, template(3, 1)))
	if p := changed.Proposed; changed.Version != 2 || len(p) != 2 || len(changed.HeldBack) != 1 || p[0].Status != rules.StatusPending || *p[0].LiveVersion != 1 || p[0].Sentence != "id is at most 3" {
		t.Fatalf("changed %+v", changed)
	}
	r.api(author, "PUT "+path, template(4, 1)).is(http.StatusConflict).says("id is at most 3")
	r.page(author, "GET "+path).says("Bring them up to date", "Has v1")
	rest := r.found(author, r.api(author, "POST "+path+"/update", ""))
	if len(rest.Candidates) != 1 || rest.Candidates[0].Advised {
		t.Fatalf("the rest are %+v", rest)
	}
	r.accept(author, rest, `{"candidates": [0], "submit": true}`)
	r.page(author, "GET "+path).omits("Has v1")
	r.page(author, "GET /library/new?rule="+uses[0].ID).says("limit: 3").omits("library_version")
	r.api(author, "DELETE "+path, "").is(http.StatusNoContent)
	r.api(author, "GET "+path, "").is(http.StatusNotFound)
	r.api(author, "GET "+people, "").is(http.StatusOK)
}

func TestTheLibraryKeepsToEachAuthorsScope(t *testing.T) {
	r := newRig(t)
	const inPeople = `{"title": "Staff", "rule": {"check": {"function": "foreign_key", "arguments": {"columns": ["id"], "ref_columns": ["id"], "ref_table": "hr.people"}}}`
	r.api(salesAuthor, "POST /library", inPeople+"}").is(http.StatusForbidden)
	r.api(author, "POST /library", inPeople+`, "slots": [{"name": "di"}]}`).is(http.StatusUnprocessableEntity)
	r.api(author, "POST /library", inPeople+"}").is(http.StatusCreated)
	r.api(salesAuthor, "GET /library", "").omits("hr.people")
	r.api(author, "DELETE /library/iban", "").is(http.StatusForbidden)
	if found := r.found(author, r.api(author, "POST /library/iban/apply", `{"slots": [{"name": "iban", "tag": "pii"}]}`)); len(found.Omissions) != 1 {
		t.Errorf("a tag that nothing has found %+v", found)
	}
}

func TestEveryStarterRunsOnColumnsOfItsType(t *testing.T) {
	r := newRig(t)
	r.writeTable("all/things.csv", "text,more_text,number,more_number,time,more_time\nx,y,1.5,2,2024-01-01,2024-01-02 10:00:00\n")
	for _, starter := range decode[handlers.List[handlers.TemplateResource]](r.api(author, "GET /library", "")).Items {
		for i, slot := range starter.Slots {
			starter.Slots[i].Pattern = strings.Repeat("more_", i) + map[string]string{"": "text"}[slot.Type] + slot.Type
		}
		body := must(json.Marshal(handlers.TemplateApplication{Tables: "all.*", Slots: starter.Slots}))
		if found := r.found(author, r.api(author, "POST /library/"+starter.ID+"/apply", string(body))); len(found.Candidates) != 1 || !found.Candidates[0].Advised {
			t.Errorf("%s found %+v", starter.ID, found)
		}
	}
}
