package store

import (
	"slices"
	"testing"

	"dqstudio/rules"
)

func TestTheRulesAndStandingsOfSomeTables(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		live := func(table, title string) rules.Document {
			return take(propose(rules.Document{}, "a", content(table, title)), "a", rules.ActionSubmit, rules.ActionApprove)
		}
		must(s.State.CommitDocuments(t.Context(), []rules.Document{
			live("sales.orders", "live"), live("hr.people", "elsewhere"), propose(rules.Document{}, "a", content("sales.orders", "draft")),
		}))
		keys := []string{"local.sales.orders"}
		if got := titles(must(s.State.LiveRulesOn(t.Context(), keys))); !slices.Equal(got, []string{"live"}) {
			t.Errorf("the live rules are %v", got)
		}

		ofRules, ofContract := runOn("rules", rules.ManualRun, "sales.orders"), runOn("contract", rules.ManualRun, "sales.orders")
		ofContract.Suite.DocumentID = "contract"
		for _, run := range []rules.Run{ofRules, ofContract} {
			standing := must(s.State.Standing(t.Context(), run.Suite))
			standing.Suite, standing.Home, standing.RunID = run.Suite, run.Tables.Home(), run.ID
			succeed(t, s.State.SaveStanding(t.Context(), standing))
		}
		if got := must(s.State.StandingsOn(t.Context(), []rules.Scope{{}}, keys)); len(got) != 1 || got[0].RunID != ofRules.ID {
			t.Errorf("the standings are %+v", got)
		}
	})
}
