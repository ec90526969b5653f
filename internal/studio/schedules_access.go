package studio

import (
	"context"
	"slices"

	"dqstudio/rules"
)

// visible keeps the schedules that may reach what the caller may run, without the names of the
// places that lie outside that.
func (s *Schedules) visible(ctx context.Context, caller rules.Caller, all []rules.Schedule) (kept []rules.Schedule, err error) {
	if caller.Can(rules.MayRun, everywhere) {
		return all, nil
	} else if !caller.CanSomewhere(rules.MayRun) {
		return nil, nil
	}
	var ids []string
	for _, schedule := range all {
		ids = append(ids, schedule.Scope.Documents...)
	}
	documents, err := s.state.DocumentsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	touches := func(place rules.TableName) bool { return caller.CanSomewhereIn(rules.MayRun, place.Scope()) }
	touchesDocument := func(id string) bool { return slices.ContainsFunc(documents[id].Current.Tables, touches) }
	for _, schedule := range all {
		scope := &schedule.Scope
		theirs := slices.DeleteFunc(slices.Clone(scope.Places), func(place rules.TableName) bool { return !touches(place) })
		if len(scope.Places) > 0 && len(theirs) == 0 || len(scope.Documents) > 0 && !slices.ContainsFunc(scope.Documents, touchesDocument) {
			continue
		}
		schedule.HiddenPlaces, scope.Places = len(scope.Places)-len(theirs), theirs
		kept = append(kept, schedule)
	}
	return kept, nil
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
