package studio

import (
	"context"
	"encoding/base64"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// listedSchedule has a place, which orders it, and the words that find it.
type listedSchedule struct {
	place, words string
	rules.Schedule
}

func listSchedule(schedule rules.Schedule) listedSchedule {
	name := strings.ToLower(schedule.Name) + " "
	return listedSchedule{name + schedule.ID, name + strings.ToLower(schedule.Scope.String()), schedule}
}

var everySchedule = store.ListingOf([]store.Part{store.Schedules}, 1,
	func(s *listedSchedule) string { return s.ID }, func(a, b *listedSchedule) int { return strings.Compare(a.place, b.place) })

// listed returns all schedules, by name. Callers must not change them.
func (s *Schedules) listed(ctx context.Context) ([]*listedSchedule, error) {
	return everySchedule.Get(ctx, s.state, nil, func(ids []string) ([]listedSchedule, error) {
		all, err := s.state.Schedules(ctx, ids...)
		return lists.Map(all, listSchedule), err
	})
}

// List returns a page of the caller's schedules. A search is for their names and scopes.
func (s *Schedules) List(ctx context.Context, caller rules.Caller, search rules.Search) (page rules.Page[rules.Schedule], err error) {
	cursor, err := base64.RawURLEncoding.DecodeString(search.Cursor)
	if err != nil {
		return page, rules.ErrBadCursor
	}
	all, err := s.listed(ctx)
	view, words, last := s.viewOf(ctx, caller), wordsOf(search.Text), string(cursor)
	for _, listed := range all {
		if reached, err := view.reaches(listed.Scope); err != nil {
			return page, err
		} else if !reached || listed.place <= last {
			continue
		}
		if !view.seesAll {
			listed = new(listSchedule(view.shown(listed.Schedule))) // so that no search finds a hidden place
		}
		switch {
		case !hasWords(listed.words, words):
		case search.Limit > 0 && len(page.Items) == search.Limit:
			page.Next = base64.RawURLEncoding.EncodeToString([]byte(last))
			return page, err
		default:
			page.Items, last = append(page.Items, listed.Schedule), listed.place
		}
	}
	return page, err
}
