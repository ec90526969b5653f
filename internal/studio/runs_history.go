package studio

import (
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// List returns recorded runs, newest first.
func (r *Runs) List(ctx context.Context, caller rules.Caller, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	page, err := r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), filter)
	anyDied := false
	for i := range page.Items {
		anyDied = r.refresh(&page.Items[i]) || anyDied
	}
	if anyDied {
		if err := r.failLapsed(ctx); err != nil {
			return page, err
		}
		page, err = r.state.Runs(ctx, caller.Scopes(rules.MaySeeRuns), filter)
	}
	if err != nil {
		return page, err
	}
	return page, r.complete(ctx, caller, page.Items, filter.Outcomes)
}

// Latest returns the last finished run on each of a document's tables, with its outcome.
func (r *Runs) Latest(ctx context.Context, caller rules.Caller, documentID string) ([]rules.Run, error) {
	latest, err := r.state.LatestRuns(ctx, caller.Scopes(rules.MaySeeRuns), documentID)
	if err != nil {
		return nil, err
	}
	return latest, r.complete(ctx, caller, latest, true)
}

// Failing returns the latest few runs whose failure still stands.
func (r *Runs) Failing(ctx context.Context, caller rules.Caller, paging rules.Paging) ([]rules.Run, error) {
	failing, err := r.state.FailingRuns(ctx, caller.Scopes(rules.MaySeeRuns), paging)
	if err != nil {
		return nil, err
	}
	return failing, r.complete(ctx, caller, failing, false)
}

// complete may add outcomes to listed runs, with the values that the caller may see. Finding that out
// can take a statement for each table, so a plain list has no values at all.
func (r *Runs) complete(ctx context.Context, caller rules.Caller, listed []rules.Run, withOutcomes bool) (err error) {
	var outcomes map[string]*rules.Outcome
	if withOutcomes {
		succeeded := slices.DeleteFunc(slices.Clone(listed), func(run rules.Run) bool { return run.Status != rules.RunSuccess })
		if outcomes, err = r.results.Outcomes(ctx, idsOf(succeeded)); err != nil {
			return err
		}
	}
	maySee, mask := r.valueGate(ctx, caller), r.tables.masking.maskFor(ctx, caller)
	for i := range listed {
		run := &listed[i]
		run.Outcome = outcomes[run.ID]
		if !withOutcomes || !maySee(*run) {
			withhold(run)
		} else {
			maskRun(mask, run)
		}
	}
	return nil
}

// valueGate is maySeeValues for many runs, asking once about each set of tables.
func (r *Runs) valueGate(ctx context.Context, caller rules.Caller) func(rules.Run) bool {
	known := map[string]bool{}
	return func(run rules.Run) bool {
		key := run.CapturedBy() + "\n" + rules.JoinName(lists.Map(run.Tables, rules.TableName.Key)...)
		if _, asked := known[key]; !asked {
			known[key] = r.maySeeValues(ctx, caller, run) == nil
		}
		return known[key]
	}
}

func idsOf(runs []rules.Run) []string {
	return lists.Map(runs, func(run rules.Run) string { return run.ID })
}
