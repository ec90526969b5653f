//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"dqstudio/handlers"
	"dqstudio/internal/pgtest"
)

func onBothStores(t *testing.T, test func(*rig)) {
	t.Run("sqlite", func(t *testing.T) { test(newRig(t)) })
	t.Run("postgres", func(t *testing.T) { test(newRigWith(t, pgtest.URL(t), handlers.Config{})) })
}

func edit(version int, rule string) string {
	return fmt.Sprintf(`{"version": %d, "rule": %s}`, version, rule)
}

func target(path, version string) string { return strings.TrimPrefix(path, "/rules/") + ":" + version }

func TestARuleFromDraftToRetirement(t *testing.T) {
	onBothStores(t, func(r *rig) {
		const export = "GET /rules/export?table=local.sales.orders&format=json"
		rule := r.draft(author, "SALES.Orders", amountRule)
		r.api(viewer, "GET "+rule, "").says(`"table_fqn":"local.sales.orders"`, `"status":"draft"`, `"live_version":null`, amountRule)
		r.api(viewer, export, "").says("[]")
		r.api(approver, "POST "+rule+"/approve", `{"version": 1}`).is(http.StatusConflict)
		r.approve(rule, "1")

		r.api(otherAuthor, "PUT "+rule, edit(1, strings.Replace(amountRule, "500", "900", 1))).says(`"version":2`, `"live_version":1`)
		r.api(author, "PUT "+rule, edit(1, amountRule)).is(http.StatusConflict).says(otherAuthor, `"max_limit":900`)
		r.api(otherAuthor, "POST "+rule+"/submit", `{"version": 2}`).is(http.StatusOK)
		r.api(viewer, export, "").says("500").omits("900")
		r.api(author, "POST "+rule+"/revoke", `{"version": 2}`).is(http.StatusForbidden)
		r.api(approver, "POST "+rule+"/approve", `{"version": 1}`).is(http.StatusConflict)
		r.api(approver, "POST "+rule+"/reject", `{"version": 2}`).is(http.StatusUnprocessableEntity)
		r.api(approver, "POST "+rule+"/reject", `{"version": 2, "comment": "too lax"}`).says(`"status":"rejected"`, `"live_version":1`)
		r.page(otherAuthor, "GET /").says("Came back to you", "too lax")

		r.api(author, "PUT "+rule, edit(2, strings.Replace(amountRule, "500", "800", 1))).is(http.StatusOK)
		r.approve(rule, "3")
		r.api(author, "POST "+rule+"/rollback", `{"version": 3, "to": 1}`).says(`"version":4`, `"status":"pending_approval"`, `"live_version":3`)
		r.api(approver, "POST "+rule+"/approve", `{"version": 4}`).says(`"max_limit":500`)
		r.api(author, "POST "+rule+"/retire", `{"version": 4}`).says(`"live_version":4`)
		r.api(viewer, export, "").says("amount_ok")
		r.api(approver, "POST "+rule+"/approve", `{"version": 5}`).says(`"status":"retired"`, `"live_version":null`)
		r.api(viewer, export, "").says("[]")
		if versions := decode[handlers.List[handlers.VersionResource]](r.api(viewer, "GET "+rule+"/versions", "")); len(versions.Items) != 5 {
			r.Errorf("%d versions", len(versions.Items))
		}
	})
}

func TestOfRacingRequestsExactlyOneWins(t *testing.T) {
	onBothStores(t, func(r *rig) {
		race := func(request func(i int) reply) (won []reply) {
			replies := make([]reply, 10)
			var racers sync.WaitGroup
			for i := range replies {
				racers.Go(func() { replies[i] = request(i) })
			}
			racers.Wait()
			for _, got := range replies {
				if got.Code == http.StatusOK && !strings.Contains(got.Body.String(), `"items":[]`) {
					won = append(won, got)
				} else if got.Code != http.StatusOK {
					got.is(http.StatusConflict)
				}
			}
			if len(won) != 1 {
				r.Fatalf("%s: %d won", replies[0].request, len(won))
			}
			return won
		}
		rule := r.draft(author, "sales.orders", amountRule)
		won := race(func(i int) reply {
			return r.api(author, "PUT "+rule, edit(1, strings.Replace(amountRule, "500", fmt.Sprint(i+1), 1)))
		})
		r.api(author, "GET "+rule, "").says(won[0].Body.String())
		r.api(author, "POST "+rule+"/submit", `{"version": 2}`).is(http.StatusOK)
		race(func(i int) reply {
			return r.api([]string{approver, admin}[i%2], "POST "+rule+[]string{"/approve", "/reject"}[i/5], `{"version": 2, "comment": "so"}`)
		})
		race(func(int) reply { return r.api(author, "POST /rules/import?table=sales.orders", "- "+statusRule) })
	})
}

func TestSelfApprovalNeedsTheSettingAndIsAudited(t *testing.T) {
	r := newRig(t)
	rule := r.draft(admin, "sales.orders", amountRule)
	r.api(author, "POST "+rule+"/submit", `{"version": 1}`).is(http.StatusOK)
	r.api(admin, "POST "+rule+"/approve", `{"version": 1}`).is(http.StatusForbidden)
	r.page(admin, "POST /admin/settings", "self_approval", "true", "sample_rows", "100", "timezone", "UTC").is(http.StatusSeeOther)
	r.api(admin, "POST "+rule+"/approve", `{"version": 1}`).is(http.StatusOK)
	r.page(admin, "GET /admin/audit?q=self-approval").says("Turned self-approval on", "approved (self-approval)")
}

func TestImpactShowsTheRowsThatChange(t *testing.T) {
	r := newRig(t)
	rule := r.live("sales.orders", amountRule)
	r.api(author, "PUT "+rule, edit(1, strings.NewReplacer(":0", ":15", "500", "900").Replace(amountRule))).is(http.StatusOK)
	failing, passing, _ := strings.Cut(r.page(approver, "GET "+rule+"/impact").Body.String(), "Rows that newly pass")
	if !strings.Contains(failing, ">10</mark>") || strings.Contains(failing+passing, ">-5<") || !strings.Contains(passing, ">700</mark>") {
		t.Errorf("got %s\n%s", failing, passing)
	}
}

func TestAThreadStaysWithItsVersion(t *testing.T) {
	r := newRig(t)
	rule := r.draft(author, "sales.orders", amountRule)
	r.page(viewer, "POST "+rule+"/comments", "version", "1", "anchor", "line:99", "body", "?").is(http.StatusUnprocessableEntity)
	r.page(viewer, "POST "+rule+"/comments", "version", "1", "anchor", "field:arguments.max_limit", "body", "<script>why</script>").is(http.StatusOK)
	r.api(author, "PUT "+rule, edit(1, strings.Replace(amountRule, "500", "900", 1))).is(http.StatusOK)
	r.page(author, "GET "+rule).says("On v1", ": 500", "Earlier version", "&lt;script&gt;why").omits("<script>why")
}

func TestRulesFollowARenamedColumnAndTable(t *testing.T) {
	r := newRig(t)
	key := r.live("sales.orders", `{"check":{"function":"foreign_key","arguments":{"columns":["customer"],"ref_columns":["id"],"ref_table":"local.sales.customers"}},"filter":"amount > 0"}`)
	amount := r.live("sales.orders", amountRule)

	r.writeTable("sales/orders.csv", "id,net amount,customer\n1,10,1\n")
	r.page(author, "GET /repairs").says("has lost 1 column", "2 rules affected")
	r.page(viewer, "GET /rules").says("The column amount is gone")
	r.page(author, "POST /repairs", "from", "sales.orders", "to", "sales.orders", "old", "amount", "new", "net amount",
		"target", target(key, "1"), "target", target(amount, "1")).is(http.StatusSeeOther)
	r.api(author, "GET "+key, "").says("`net amount` ", `"live_version":1`, `"status":"draft"`)

	if err := os.Remove(filepath.Join(r.tables, "sales/customers.csv")); err != nil {
		t.Fatal(err)
	}
	r.writeTable("sales/clients.csv", "client_id\n1\n")
	r.api(author, "POST "+key+"/submit", `{"version": 2}`).is(http.StatusUnprocessableEntity)
	r.page(author, "GET /repairs?table=sales.customers&to=sales.clients").says("local.sales.customers is gone", "<code>id</code> is now")
	r.page(author, "POST /repairs", "from", "sales.customers", "to", "sales.clients", "old", "id", "new", "client_id", "target", target(key, "2"), "submit", "true").is(http.StatusSeeOther)
	r.api(author, "GET "+key, "").says(`"ref_columns":["client_id"],"ref_table":"local.sales.clients"`, `"status":"draft"`)
	r.page(author, "GET /repairs").says("Nothing needs repair")
}

func TestARepairMendsOnlyTheName(t *testing.T) {
	r := newRig(t)
	key := r.live("sales.orders", `{"check":{"function":"foreign_key","arguments":{"columns":["id"],"ref_columns":["id"],"ref_table":"sales.customers"}}}`)
	const floor = `{"check":{"function":"is_not_less_than","arguments":{"column":"id","limit":%d}}}`
	rejected, mended := r.live("sales.orders", fmt.Sprintf(floor, 0)), r.live("sales.orders", fmt.Sprintf(floor, 1))
	r.api(author, "PUT "+rejected, edit(1, fmt.Sprintf(floor, 999))).is(http.StatusOK)
	r.api(author, "POST "+rejected+"/submit", `{"version": 2}`).is(http.StatusOK)
	r.api(approver, "POST "+rejected+"/reject", `{"version": 2, "comment": "no"}`).is(http.StatusOK)
	r.api(author, "PUT "+mended, edit(1, amountRule)).is(http.StatusOK)
	twiceBroken := r.live("sales.orders", `{"check":{"function":"sql_expression","arguments":{"expression":"id != customer"}}}`)

	r.writeTable("sales/orders.csv", "key,amount\n1,1\n")
	r.writeTable("sales/customers.csv", "key\n1\n")
	r.page(viewer, "GET "+mended).says("the live version cannot be evaluated")
	r.page(author, "POST /repairs", "from", "sales.orders", "to", "sales.orders", "old", "id", "new", "key", "submit", "true",
		"target", target(key, "1"), "target", target(rejected, "2"), "target", target(twiceBroken, "1")).is(http.StatusSeeOther)
	r.api(author, "GET "+key, "").says(`"columns":["key"],"ref_columns":["key"]`, "pending_approval")
	r.api(author, "GET "+rejected, "").says(`"column":"key","limit":0`, "pending_approval")
	r.api(author, "GET "+twiceBroken, "").says(`"version":1`)
}

func TestAListDoesNotTakeALostColumnForAValue(t *testing.T) {
	r := newRig(t)
	r.writeTable("sales/games.csv", "pick,home\na,a\n")
	r.live("sales.games", `{"check":{"function":"is_not_in_list","arguments":{"column":"pick","forbidden":["home"]}}}`)
	r.writeTable("sales/games.csv", "pick,host team\na,a\n")
	if run := r.finished(runner, r.api(runner, "POST /runs", `{"table_fqn": "sales.games"}`)); *run.Passed {
		t.Errorf("got %+v", run.Result)
	}
}

func TestAComparisonShowsWhatWasRemoved(t *testing.T) {
	r := newRig(t)
	rule := r.live("sales.orders", strings.Replace(amountRule, "{", `{"filter":"status = 'open'","team_note":"keep",`, 1))
	r.api(author, "PUT "+rule, edit(1, amountRule)).is(http.StatusOK)
	r.page(approver, "GET "+rule).says(`<del class="prose">status is open`, `<del class="prose">keep</del>`).omits("<ins")
}
