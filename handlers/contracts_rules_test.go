//go:build cgo

package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules"
)

func TestImportingAContractsRulesAgainKeepsWhatPeopleSet(t *testing.T) {
	r := newRig(t)
	r.pushed("as=rules", ordersContract)
	current := func() handlers.RuleResource {
		return decode[handlers.List[handlers.RuleResource]](r.api(author, "GET /rules?source=import&q=min_value", "")).Items[0]
	}
	first := current()
	edited := first.Rule.WithKey("criticality", rules.Text("warn")).WithKey("filter", rules.Text("id > 0")).WithMetadata("team", rules.Text("finance"))
	r.api(author, "PUT /rules/"+first.ID, asJSON(handlers.RuleEdit{Rule: handlers.Entry{Rule: edited}, Version: 1})).is(http.StatusOK)

	r.pushed("as=rules", strings.Replace(ordersContract, "1.0.0", "1.0.1", 1))
	if current().Version != 2 {
		t.Errorf("a new version number alone proposed %s", current().Rule)
	}
	r.pushed("as=rules", strings.NewReplacer("1.0.0", "1.1.0", "min: 0", "min: -10").Replace(ordersContract))
	r.api(author, "GET /rules/"+first.ID, "").says(`"version":3`, "-10", `"warn"`, "id ", "finance", "1.1.0")
}
