package store

import (
	"slices"
	"testing"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func TestANoticeReachesAReaderOnceUnderAnyOfTheirNames(t *testing.T) {
	onEveryBackend(t, func(t *testing.T, s *Store) {
		pending := commit(t, s, take(propose(rules.Document{}, "bob", content("t", "new")), "bob", rules.ActionSubmit))
		succeed(t, s.State.AddNotices(t.Context(),
			rules.Notice{ID: "both", To: []string{"others", "Team", "ann@example.com"}, At: tick()},
			rules.Notice{ID: "lapsed", To: []string{"team"}, Awaits: "gone", At: tick()},
			rules.Notice{ID: "awaiting", To: []string{"team"}, Awaits: pending.ID, At: tick()},
			rules.Notice{ID: "of a table", To: []string{"ann@example.com"}, Awaits: pending.Current.Table.Key(), At: tick()},
		))
		reader := rules.NewCaller(rules.Person{Email: "ann@example.com", Groups: []string{"team"}}, nil, "team")
		told := func() []string {
			return lists.Map(everyPage(2, func(paging rules.Paging) (rules.Page[rules.Notice], error) {
				return s.State.Notices(t.Context(), reader, time.Time{}, paging)
			}), func(notice rules.Notice) string { return notice.ID })
		}
		if got := told(); !slices.Equal(got, []string{"of a table", "awaiting", "both"}) {
			t.Errorf("got %q", got)
		}
		other := commit(t, s, take(propose(rules.Document{}, "bob", content("t", "other")), "bob", rules.ActionSubmit))
		commit(t, s, take(pending, "ann", rules.ActionApprove))
		if got := told(); !slices.Equal(got, []string{"of a table", "both"}) {
			t.Errorf("with one of the table's changes left in review, got %q", got)
		}
		commit(t, s, take(other, "ann", rules.ActionReject))
		if got := told(); !slices.Equal(got, []string{"both"}) {
			t.Errorf("with none left, got %q", got)
		}
	})
}
