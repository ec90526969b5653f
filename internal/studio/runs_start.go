package studio

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dqstudio/rules"
)

// RunLive starts a run of a table's live rules or, if it has none, of the first other suite on it.
// It reads only the tables that the rules were approved for.
func (r *Runs) RunLive(ctx context.Context, caller rules.Caller, name rules.TableName, sample int64) (rules.Run, error) {
	runs, err := r.runnable(ctx, caller, rules.RunScope{Places: []rules.TableName{name}})
	if err == nil {
		runs, err = r.startManual(ctx, caller, runs[:1], sample)
	}
	if err != nil {
		return rules.Run{}, err
	}
	return r.Get(ctx, caller, runs[0].ID)
}

// RunScope starts a run of each suite that a scope picks, among those that the caller may run.
func (r *Runs) RunScope(ctx context.Context, caller rules.Caller, scope rules.RunScope, sample int64) ([]rules.Run, error) {
	runs, err := r.runnable(ctx, caller, scope)
	if err != nil {
		return nil, err
	}
	return r.startManual(ctx, caller, runs, sample)
}

// RunDocuments starts a run on each table of live documents of a watched kind.
func (r *Runs) RunDocuments(ctx context.Context, caller rules.Caller, live []rules.Document, sample int64) ([]rules.Run, error) {
	runs := r.runsOf(slices.DeleteFunc(slices.Clone(live), func(d rules.Document) bool { return !d.IsLive() }))
	for _, run := range runs {
		if err := caller.Require(rules.MayRun, run.Tables.Home()); err != nil {
			return nil, err
		}
	}
	return r.startManual(ctx, caller, runs, sample)
}

// Runnable lists the suites that the caller may run, on the first tables whose names match.
func (r *Runs) Runnable(ctx context.Context, caller rules.Caller, search string) (offered rules.OfferedSuites, err error) {
	const mostOffered = 60
	scopes, words := caller.Scopes(rules.MayRun), wordsOf(search)
	kinds := append(slices.Sorted(maps.Keys(r.kinds)), rules.KindRule)
	tables, err := r.state.LiveTables(ctx, kinds, scopes, search, rules.Paging{Limit: mostOffered})
	if len(tables) == 0 {
		return offered, err
	}
	offered.IsPart = len(tables) > mostOffered
	runs, err := r.runsAround(ctx, scopes, tables)
	for _, run := range runs {
		if hasWords(run.Table.Key(), words) && caller.Can(rules.MayRun, run.Tables.Home()) {
			offered.Suites = append(offered.Suites, run.Suite)
		}
	}
	return offered, err
}

// runnable refuses a scope that picks nothing, or that names a table with nothing to run.
func (r *Runs) runnable(ctx context.Context, caller rules.Caller, scope rules.RunScope) ([]rules.Run, error) {
	for _, place := range scope.Places {
		if place.Table != "" && !place.IsCrossTable() {
			if err := caller.Require(rules.MayRun, place.Scope()); err != nil {
				return nil, err
			}
		}
	}
	runs, _, err := r.runsIn(ctx, caller.Scopes(rules.MayRun), scope)
	if err != nil {
		return nil, err
	}
	picked := map[string]bool{}
	for _, run := range runs {
		picked[run.Table.Key()] = true
	}
	for _, place := range scope.Places {
		if place.Table != "" && !picked[place.Key()] && len(scope.Labels)+len(scope.Domains) == 0 {
			return nil, cmp.Or(r.tables.mustExist(ctx, place),
				rules.InvalidField("table_fqn", "%s has no live rules to run. A rule is live once it has been approved.", place))
		}
	}
	if len(runs) == 0 {
		return nil, rules.Errorf(rules.ErrInvalid, "Nothing that you may run has live rules in this scope.")
	}
	return runs, nil
}

func (r *Runs) startManual(ctx context.Context, caller rules.Caller, runs []rules.Run, sample int64) ([]rules.Run, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	for i := range runs {
		runs[i].Type, runs[i].Sample = rules.ManualRun, sample
	}
	return r.enqueue(ctx, caller, runs, r.record)
}
