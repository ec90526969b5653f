package studio

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// placedStatus is a status with its place in a list, which is also the cursor after it.
type placedStatus struct {
	place, tableKey, id string
	rules.ExportStatus
}

func placeStatus(status rules.ExportStatus, urgentFirst bool) placedStatus {
	place := placeOf(status)
	if urgentFirst {
		place = fmt.Sprint(slices.Index(rules.ExportStates, status.State), " ", place)
	}
	return placedStatus{place, status.Table.Key(), ExportID(status.Target.Name, status.Table), status}
}

func byPlace(a, b *placedStatus) int { return cmp.Compare(a.place, b.place) }

// everyStatus leaves out the exports that are under way, which leave no mark in the state.
var everyStatus = store.ListingOf([]store.Part{store.LiveOf(rules.KindRule), store.ExportRecords}, 8, func(s *placedStatus) string { return s.tableKey }, byPlace)

// placed returns the statuses of a filter's table, or of all, in the filter's order. Callers must not change them.
func (e *Exports) placed(ctx context.Context, targets []rules.ExportTarget, scopes []rules.Scope, filter rules.ExportFilter) ([]*placedStatus, error) {
	place := func(status rules.ExportStatus) placedStatus { return placeStatus(status, filter.UrgentFirst) }
	if !filter.Table.IsZero() {
		statuses, err := e.statuses(ctx, targets, scopes, filter.Table)
		all := lists.Map(statuses, func(status rules.ExportStatus) *placedStatus { return new(place(status)) })
		slices.SortFunc(all, byPlace)
		return all, err
	}
	underWay := e.underWay()
	all, err := everyStatus.Get(ctx, e.state, []any{targets, scopes, filter.UrgentFirst}, func(tableKeys []string) ([]placedStatus, error) {
		statuses, err := e.readStatuses(ctx, targets, scopes, tableKeys, nil)
		return lists.Map(slices.DeleteFunc(statuses, func(s rules.ExportStatus) bool { return len(s.Live)+len(s.Last.Documents) == 0 }), place), err
	})
	if len(underWay) == 0 {
		return all, err
	}
	var recorded, running []*placedStatus
	for _, listed := range all {
		if underWay[listed.id] > 0 {
			status := listed.ExportStatus
			status.State = rules.ExportRunning
			recorded, running = append(recorded, listed), append(running, new(place(status)))
		}
	}
	return lists.Exchange(all, recorded, running, byPlace), err
}

// Backlogs says, for each target by name, what the caller could export there: the tables that are not up
// to date or, if a table is given, that one. It names only the first few.
func (e *Exports) Backlogs(ctx context.Context, caller rules.Caller, table rules.TableName, named int) (backlogs []rules.ExportBacklog, err error) {
	targets, err := e.state.ExportTargets(store.Recent(ctx))
	if err != nil {
		return nil, err
	}
	all, err := e.placed(ctx, targets, caller.Scopes(rules.MayView), rules.ExportFilter{Table: table})
	mayApproveAll := caller.Can(rules.MayApprove, everywhere)
	for _, status := range all {
		if status.State == rules.ExportCurrent && table.IsZero() || !mayApproveAll && !caller.Can(rules.MayApprove, status.Home) {
			continue
		}
		at := slices.IndexFunc(backlogs, func(backlog rules.ExportBacklog) bool { return backlog.Target == status.Target.Name })
		if at < 0 {
			at, backlogs = len(backlogs), append(backlogs, rules.ExportBacklog{Target: status.Target.Name})
		}
		if backlogs[at].Tables++; backlogs[at].Tables <= named {
			backlogs[at].First = append(backlogs[at].First, status.ExportStatus)
		}
	}
	slices.SortFunc(backlogs, func(a, b rules.ExportBacklog) int { return cmp.Compare(a.Target, b.Target) })
	return backlogs, err
}
