package studio

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// placedStatus is a status with its place in a list, which is also the cursor after it.
type placedStatus struct {
	rules.ExportStatus
	place, tableKey string
}

var everyStatus = store.Derivation[[]placedStatus]{From: []store.Part{store.LiveOf(rules.KindRule), store.ExportRecords}, Kept: 4}

// placed returns the statuses of a filter's table, or of all, in the filter's order. Callers must not change them.
func (e *Exports) placed(ctx context.Context, targets []rules.ExportTarget, scopes []rules.Scope, filter rules.ExportFilter) ([]placedStatus, error) {
	read := func() ([]placedStatus, error) {
		statuses, err := e.statuses(ctx, targets, scopes, filter.Table)
		all := lists.Map(statuses, func(status rules.ExportStatus) placedStatus {
			place := placeOf(status)
			if filter.UrgentFirst {
				place = fmt.Sprint(slices.Index(rules.ExportStates, status.State), " ", place)
			}
			return placedStatus{status, place, status.Table.Key()}
		})
		slices.SortFunc(all, func(a, b placedStatus) int { return cmp.Compare(a.place, b.place) })
		return all, err
	}
	if !filter.Table.IsZero() {
		return read()
	}
	return whileIdle(ctx, e, &everyStatus, []any{targets, scopes, filter.UrgentFirst}, read)
}

var everyBacklog = store.Derivation[[]rules.ExportBacklog]{From: everyStatus.From, Kept: 16}

// Backlogs says, for each target by name, what the caller could export there: the tables that are not up
// to date or, if a table is given, that one. It names only the first few. Callers must not change it.
func (e *Exports) Backlogs(ctx context.Context, caller rules.Caller, table rules.TableName, named int) ([]rules.ExportBacklog, error) {
	targets, err := e.state.ExportTargets(store.Recent(ctx))
	if err != nil {
		return nil, err
	}
	read := func() ([]rules.ExportBacklog, error) {
		all, err := e.placed(ctx, targets, caller.Scopes(rules.MayView), rules.ExportFilter{Table: table})
		byTarget := map[string]rules.ExportBacklog{}
		for i := range all {
			if status := &all[i]; (status.State != rules.ExportCurrent || !table.IsZero()) && caller.Can(rules.MayApprove, status.Home) {
				backlog := byTarget[status.Target.Name]
				if backlog.Target, backlog.Tables = status.Target.Name, backlog.Tables+1; backlog.Tables <= named {
					backlog.First = append(backlog.First, status.ExportStatus)
				}
				byTarget[backlog.Target] = backlog
			}
		}
		return lists.Map(slices.Sorted(maps.Keys(byTarget)), func(name string) rules.ExportBacklog { return byTarget[name] }), err
	}
	if !table.IsZero() {
		return read()
	}
	return whileIdle(ctx, e, &everyBacklog, []any{targets, caller.Scopes(rules.MayView), caller.Scopes(rules.MayApprove), named}, read)
}

// whileIdle is a derivation from statuses. An export that is under way leaves no mark in the state, so
// nothing is reused, or kept, that one may have touched.
func whileIdle[T any](ctx context.Context, e *Exports, d *store.Derivation[T], key any, read func() (T, error)) (T, error) {
	e.mu.Lock()
	underWay, started := len(e.waiting) > 0, e.started
	e.mu.Unlock()
	if underWay {
		return read()
	}
	return d.Get(ctx, e.state, []any{key, started}, read)
}

// statusesAround is at least the statuses of the tables that some rules are on, or have been.
func (e *Exports) statusesAround(ctx context.Context, targets []rules.ExportTarget, scopes []rules.Scope, ruleIDs []string) (all []rules.ExportStatus, err error) {
	const mostAskedApart = 10
	tables, err := e.state.TablesEverNamed(ctx, ruleIDs)
	if len(tables) > mostAskedApart || e.state.Slow() {
		tables = []rules.TableName{{}}
	}
	for i := 0; i < len(tables) && err == nil; i++ {
		var found []rules.ExportStatus
		found, err = e.statuses(ctx, targets, scopes, tables[i])
		all = append(all, found...)
	}
	return all, err
}
