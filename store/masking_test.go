package store

import (
	"slices"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func TestLiveAndProposedVersionsStand(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		live := commit(t, s, take(propose(rules.Document{}, "ann", content("t", "live")), "ann", rules.ActionSubmit, rules.ActionApprove))
		must(s.State.CommitDocuments(t.Context(), []rules.Document{
			propose(live, "bob", content("t", "draft")),
			take(propose(rules.Document{}, "ann", content("t", "gone")), "ann", rules.ActionDiscard),
		}))
		standing := must(s.State.VersionsInUse(t.Context(), []rules.Kind{rules.KindRule, rules.KindContract}, live.Current.Table))
		found := must(s.State.VersionsByID(t.Context(), lists.Map(standing, func(v VersionInUse) string { return v.ID })))
		got := lists.Map(found, func(v rules.Version) string { return v.Title })
		slices.Sort(got)
		if !slices.Equal(got, []string{"draft", "live"}) {
			t.Errorf("got %v", got)
		}
	})
}
