package studio

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

var contractTables = store.ListingOf([]store.Part{store.DocumentsOf(rules.KindContract)}, 1,
	func(n *store.Naming) string { return n.TableKey }, func(a, b *store.Naming) int { return cmp.Compare(a.ID, b.ID) })

// scheduleView shows schedules to one caller.
type scheduleView struct {
	seesAll   bool
	scopes    []rules.Scope
	contracts func() ([]*store.Naming, error)
}

func (s *Schedules) viewOf(ctx context.Context, caller rules.Caller) scheduleView {
	return scheduleView{caller.Can(rules.MayRun, everywhere), caller.Scopes(rules.MayRun), sync.OnceValues(func() ([]*store.Naming, error) {
		return contractTables.Get(ctx, s.state, nil, func(tableKeys []string) ([]store.Naming, error) {
			return s.state.Namings(ctx, rules.KindContract, tableKeys...)
		})
	})}
}

func (v scheduleView) touches(place rules.TableName) bool {
	return slices.ContainsFunc(v.scopes, place.Scope().Overlaps)
}

// reaches reports whether a scope may reach what the caller may run.
func (v scheduleView) reaches(scope rules.RunScope) (bool, error) {
	switch {
	case v.seesAll:
		return true, nil
	case len(v.scopes) == 0 || len(scope.Places) > 0 && !slices.ContainsFunc(scope.Places, v.touches):
		return false, nil
	case len(scope.Documents) == 0:
		return true, nil
	}
	contracts, err := v.contracts()
	return slices.ContainsFunc(scope.Documents, func(id string) bool {
		found := lists.Run(contracts, id, func(n *store.Naming) string { return n.ID })
		return len(found) > 0 && slices.ContainsFunc(found[0].Tables, v.touches)
	}), err
}

// shown is a schedule without the names of the places that lie outside what the caller may run.
func (v scheduleView) shown(schedule rules.Schedule) rules.Schedule {
	if all := schedule.Scope.Places; !v.seesAll {
		schedule.Scope.Places = slices.DeleteFunc(slices.Clone(all), func(place rules.TableName) bool { return !v.touches(place) })
		schedule.HiddenPlaces = len(all) - len(schedule.Scope.Places)
	}
	return schedule
}

// History returns the changes to a schedule that Get returned, oldest first. Their summaries name
// all its tables, then and now, so someone who runs only some tables gets less.
func (s *Schedules) History(ctx context.Context, caller rules.Caller, schedule rules.Schedule) ([]rules.AuditEntry, error) {
	history, err := s.state.History(ctx, schedule.ID)
	if !caller.Can(rules.MayRun, everywhere) {
		for i := range history {
			history[i].Summary = "Changed, paused or resumed the schedule"
			if history[i].Action == rules.ActionCreate {
				history[i].Summary = "Made the schedule"
			}
		}
	}
	return history, err
}
