package studio

import (
	"context"
	"maps"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

var everyLiveRun = store.Derivation[[]rules.Run]{From: []store.Part{store.AnyLive}, Kept: 4}

// runsAround is runsOf for the live rules within some scopes, and the live documents of other kinds. If
// places are given, it may leave out what lies in none of them.
func (r *Runs) runsAround(ctx context.Context, scopes []rules.Scope, places []rules.TableName) ([]rules.Run, error) {
	read := func() ([]rules.Run, error) {
		live, err := r.ruleOutlines(ctx, scopes, places)
		if err != nil {
			return nil, err
		}
		others, err := r.watchedAround(ctx, places)
		return r.runsOf(append(live, others...)), err
	}
	if len(places) > 0 {
		return read()
	}
	all, err := everyLiveRun.Get(ctx, r.state, scopes, read)
	return slices.Clone(all), err
}

func (r *Runs) ruleOutlines(ctx context.Context, scopes []rules.Scope, places []rules.TableName) ([]rules.Document, error) {
	switch {
	case !slices.ContainsFunc(places, func(place rules.TableName) bool { return place.Table == "" }):
		return r.state.RuleOutlines(ctx, scopes, places)
	case len(places) <= mostTables && !slices.ContainsFunc(places, func(place rules.TableName) bool { return place.Schema == "" }):
		// A rule in a schema is at home there, so those outside the scopes are whole suites, which their user drops.
		scopes = lists.Map(places, rules.TableName.Scope)
	}
	return r.state.RuleOutlines(ctx, scopes, nil)
}

// watchedAround returns the live documents that are run and are no rules: at least those in some places, or all.
func (r *Runs) watchedAround(ctx context.Context, places []rules.TableName) (live []rules.Document, err error) {
	for _, kind := range slices.Sorted(maps.Keys(r.kinds)) {
		found, err := r.state.LiveAround(ctx, kind, places)
		live = append(live, found...)
		if err != nil {
			return nil, err
		}
	}
	return live, nil
}
