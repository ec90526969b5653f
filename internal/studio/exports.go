package studio

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"dqstudio/internal/export"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// Exports keeps pipelines' checks storage in step with the live rules.
type Exports struct {
	state  *store.State
	rules  *Rules
	places export.Places

	// ending stops the exports that are under way, which working counts.
	ending  context.Context
	end     context.CancelFunc
	working sync.WaitGroup
	// turn admits one export at a time, since writers of one table would only conflict.
	turn chan struct{}

	mu sync.Mutex
	// waiting counts the exports that have been started and have not ended, by their record's id.
	waiting map[string]int
}

func newExports(state *store.State, live *Rules, places export.Places) *Exports {
	e := &Exports{state: state, rules: live, places: places, turn: make(chan struct{}, 1), waiting: map[string]int{}}
	e.ending, e.end = context.WithCancel(context.Background())
	return e
}

func (e *Exports) close() {
	e.mu.Lock()
	e.end()
	e.mu.Unlock()
	e.working.Wait()
}

// Statuses says how each table that has, or had, live rules stands at each of its targets. It goes
// by the studio's own records, and reaches no target.
func (e *Exports) Statuses(ctx context.Context, caller rules.Caller, filter rules.ExportFilter) (page rules.Page[rules.ExportStatus], err error) {
	targets, err := e.state.ExportTargets(store.Recent(ctx))
	if err != nil {
		return page, err
	}
	all, err := e.placed(ctx, targets, caller.Scopes(rules.MayView), filter)
	words, last := wordsOf(filter.Text), ""
	for _, status := range all {
		switch {
		case filter.Target != "" && status.Target.Name != filter.Target, filter.State != "" && status.State != filter.State:
		case filter.Outstanding && status.State == rules.ExportCurrent, !hasWords(status.tableKey, words), status.place <= filter.Cursor:
		case filter.Limit > 0 && len(page.Items) == filter.Limit:
			page.Next = last
			return page, err
		default:
			page.Items, last = append(page.Items, status.ExportStatus), status.place
		}
	}
	return page, err
}

func placeOf(status rules.ExportStatus) string { return status.Table.Key() + " " + status.Target.Name }

// ExportID is the id of a target, by its name and what it applies to, and of the record of a table at it.
func ExportID(target string, table rules.TableName) string {
	return derivedID(target + "\n" + table.Key())
}

// liveSet is a table's live rules.
type liveSet struct {
	table             rules.TableName
	home              rules.Scope
	rules, versionIDs []string
}

// underWay is to be asked before the records are read, so that an export which ends meanwhile is not
// taken for one that never ran.
func (e *Exports) underWay() map[string]int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.waiting)
}

// statuses returns at least those of some tables, in order.
func (e *Exports) statuses(ctx context.Context, targets []rules.ExportTarget, scopes []rules.Scope, tables ...rules.TableName) ([]rules.ExportStatus, error) {
	keys := lists.Set(lists.Map(tables, rules.TableName.Key))
	if len(keys) == 0 {
		return nil, nil
	} else if len(keys) > rules.ManyTables {
		keys = nil
	}
	all, err := e.readStatuses(ctx, targets, scopes, keys, e.underWay())
	slices.SortFunc(all, func(a, b rules.ExportStatus) int { return cmp.Compare(placeOf(a), placeOf(b)) })
	return all, err
}

// readStatuses returns those of some tables or, for nil, of all.
func (e *Exports) readStatuses(ctx context.Context, targets []rules.ExportTarget, scopes []rules.Scope, tableKeys []string, underWay map[string]int) (all []rules.ExportStatus, err error) {
	if len(targets) == 0 {
		return nil, nil
	}
	records, err := e.state.ExportRecords(ctx, scopes, tableKeys...)
	if err != nil {
		return nil, err
	}
	live, err := e.state.LiveRules(ctx, scopes, tableKeys...)
	sets, last := map[string]liveSet{}, map[string]rules.ExportRecord{}
	for _, record := range records {
		sets[record.Table.Key()], last[record.ID] = liveSet{table: record.Table, home: record.Home}, record
	}
	for _, rule := range live {
		key := rule.Table.Key()
		set := sets[key]
		sets[key] = liveSet{rule.Table, rule.Tables.Home(), append(set.rules, rule.ID), append(set.versionIDs, rule.VersionID)}
	}
	for _, set := range sets {
		for _, target := range rules.TargetsOf(set.table, set.home, targets) {
			id := ExportID(target.Name, set.table)
			if status := set.at(target, e.places, last[id], underWay[id] > 0); len(status.Live) > 0 || status.Last.ID != "" {
				all = append(all, status)
			}
		}
	}
	return all, err
}

func (set liveSet) at(target rules.ExportTarget, places export.Places, last rules.ExportRecord, underWay bool) rules.ExportStatus {
	status := rules.ExportStatus{Target: target, Table: set.table, Home: set.home, Live: set.rules, Versions: set.versionIDs, Last: last}
	settings, _ := json.Marshal([]any{status.Destination(), places.Root(status.Destination()), target.Mode, target.Renames, target.Variables}) // texts cannot fail
	status.Digest = rules.ExportDigest(derivedID(fmt.Sprint(set.versionIDs, string(settings))))
	switch {
	case underWay:
		status.State = rules.ExportRunning
	case last.Error != "":
		status.State = rules.ExportFailed
	case last.Digest == "":
		status.State = rules.ExportNever
	case last.Digest.Rules() != status.Digest:
		status.State = rules.ExportBehind
	default:
		status.State = rules.ExportCurrent
	}
	return status
}

// Outcomes returns the statuses of some orders' tables at their targets.
func (e *Exports) Outcomes(ctx context.Context, caller rules.Caller, orders []ExportOrder) ([]rules.ExportStatus, error) {
	targets, err := e.state.ExportTargets(store.Recent(ctx))
	if err != nil {
		return nil, err
	}
	all, err := e.statuses(ctx, targets, caller.Scopes(rules.MayView), tablesOrdered(orders)...)
	return slices.DeleteFunc(all, func(status rules.ExportStatus) bool {
		return !slices.ContainsFunc(orders, func(order ExportOrder) bool { return order.isFor(status) })
	}), err
}

// Status returns how one table stands at one target, for someone who may export it.
func (e *Exports) Status(ctx context.Context, caller rules.Caller, target string, table rules.TableName) (rules.ExportStatus, error) {
	targets, err := e.state.ExportTargets(ctx)
	if err != nil {
		return rules.ExportStatus{}, err
	}
	all, err := e.statuses(ctx, targets, caller.Scopes(rules.MayView), table)
	if at := slices.IndexFunc(all, func(s rules.ExportStatus) bool { return s.Target.Name == target }); at >= 0 && err == nil {
		return all[at], caller.Require(rules.MayApprove, all[at].Home)
	}
	return rules.ExportStatus{}, cmp.Or(err, errNothingToExport(visibleTargets(caller, targets), target, table))
}

func errNothingToExport(targets []rules.ExportTarget, name string, table rules.TableName) error {
	targets = slices.DeleteFunc(targets, func(t rules.ExportTarget) bool { return t.Name != name })
	switch {
	case len(targets) == 0:
		return rules.Errorf(rules.ErrNotFound, "There is no export target called %q.", name)
	case !table.IsCrossTable() && len(rules.TargetsOf(table, table.Scope(), targets)) == 0:
		return rules.Errorf(rules.ErrNotFound, "The export target %s is not for %s.", name, table)
	}
	return rules.Errorf(rules.ErrNotFound, "%s has no live rules to export to %s.", table, name)
}
