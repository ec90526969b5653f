package store

import (
	"slices"
	"testing"
	"time"

	"dqstudio/rules"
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
		var got []string
		for paging, more := (rules.Paging{Limit: 2}), true; more; more = paging.Cursor != "" {
			page := must(s.State.Notices(t.Context(), reader, time.Time{}, paging))
			for _, notice := range page.Items {
				got = append(got, notice.ID)
			}
			paging.Cursor = page.Next
		}
		if !slices.Equal(got, []string{"of a table", "awaiting", "both"}) {
			t.Errorf("got %q", got)
		}
	})
}
