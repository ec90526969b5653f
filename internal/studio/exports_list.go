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
	rules.ExportStatus
	place, tableKey string
}

var everyStatus = store.Derivation[[]placedStatus]{From: []store.Part{store.DocumentsOf(rules.KindRule), store.ExportRecords}, Kept: 4}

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
	e.mu.Lock()
	underWay := len(e.waiting) > 0
	e.mu.Unlock()
	if underWay || !filter.Table.IsZero() {
		return read()
	}
	all, err := everyStatus.Get(ctx, e.state, []any{targets, scopes, filter.UrgentFirst}, read)
	// One that started just now has left no mark in the state, by which a kept list could be told from the next.
	if slices.ContainsFunc(all, func(status placedStatus) bool { return status.State == rules.ExportRunning }) {
		return read()
	}
	return all, err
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
