package studio

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// listedSchedule has a place, which orders it, and the words that find it.
type listedSchedule struct {
	rules.Schedule
	place, words string
}

var visibleSchedules = store.Derivation[[]listedSchedule]{From: []store.Part{store.Schedules, store.DocumentsOf(rules.KindContract)}, Kept: 16}

// listed returns, by name, the schedules that may reach what the caller may run. Callers must not change them.
func (s *Schedules) listed(ctx context.Context, caller rules.Caller) ([]listedSchedule, error) {
	return visibleSchedules.Get(ctx, s.state, caller.Scopes(rules.MayRun), func() ([]listedSchedule, error) {
		all, err := s.state.Schedules(ctx)
		if err != nil {
			return nil, err
		}
		all, err = s.visible(ctx, caller, all)
		listed := lists.Map(all, func(schedule rules.Schedule) listedSchedule {
			name := strings.ToLower(schedule.Name) + " "
			return listedSchedule{schedule, name + schedule.ID, name + strings.ToLower(schedule.Scope.String())}
		})
		slices.SortFunc(listed, func(a, b listedSchedule) int { return strings.Compare(a.place, b.place) })
		return listed, err
	})
}

// List returns a page of the caller's schedules. A search is for their names and scopes.
func (s *Schedules) List(ctx context.Context, caller rules.Caller, search rules.Search) (page rules.Page[rules.Schedule], err error) {
	cursor, err := base64.RawURLEncoding.DecodeString(search.Cursor)
	if err != nil {
		return page, rules.ErrBadCursor
	}
	all, err := s.listed(ctx, caller)
	words, last := wordsOf(search.Text), string(cursor)
	for i := range all {
		switch schedule := &all[i]; {
		case schedule.place <= last || !hasWords(schedule.words, words):
		case search.Limit > 0 && len(page.Items) == search.Limit:
			page.Next = base64.RawURLEncoding.EncodeToString([]byte(last))
			return page, err
		default:
			page.Items, last = append(page.Items, schedule.Schedule), schedule.place
		}
	}
	return page, err
}
