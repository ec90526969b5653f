package studio

import (
	"context"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/scoreboard"
	"dqstudio/store"
)

// Insights sums up what runs have found.
type Insights struct {
	state   *store.State
	results *store.Results
	runs    *Runs
	tables  *Tables
}

// InsightFilter narrows insights. Zero fields match everything, and Days is then 30.
type InsightFilter struct {
	Table         rules.TableName
	Domain, Owner string
	Days          int
	// Zone is where days begin; nil for the pages' own.
	Zone *time.Location
}

var allInsights = store.Derivation[scoreboard.Board]{From: []store.Part{store.Standings, store.TableSettings}, Kept: 6}

// Get returns how the tables that the caller may see stand. It reads no run. Callers must not change it.
func (i *Insights) Get(ctx context.Context, caller rules.Caller, filter InsightFilter) (rules.Insights, error) {
	if filter.Days <= 0 {
		filter.Days = 30
	}
	if filter.Zone == nil {
		filter.Zone = displayZone(ctx, i.state)
	}
	today, days := timeOf(ctx).In(filter.Zone), make([]string, min(filter.Days, rules.TrendDays))
	for n := range days {
		days[n] = today.AddDate(0, 0, n+1-len(days)).Format(time.DateOnly)
	}
	scopes := caller.Scopes(rules.MaySeeRuns)
	sumUp := func(last scoreboard.Board, tableKeys []string) (scoreboard.Board, error) {
		standings, err := i.state.Briefs(ctx, scopes, tableKeys...)
		var settings rules.SettingsByTable
		if err == nil && len(standings) > 0 {
			settings, err = i.state.AllTableSettings(store.Recent(ctx))
		}
		standings = slices.DeleteFunc(standings, func(standing rules.Standing) bool { return !filter.admits(settings, standing.Suite.Table) })
		return last.With(tableKeys, standings, settings, days), err
	}
	if !filter.Table.IsZero() {
		board, err := sumUp(scoreboard.Board{}, []string{filter.Table.Key()})
		return board.Insights, err
	}
	board, err := allInsights.Mend(ctx, i.state, []any{scopes, filter.Domain, filter.Owner, days}, sumUp)
	return board.Insights, err
}

func (f InsightFilter) admits(settings rules.SettingsByTable, table rules.TableName) bool {
	ownership := settings.Ownership(table)
	return (f.Domain == "" || strings.EqualFold(f.Domain, ownership.Domain)) && (f.Owner == "" || strings.EqualFold(f.Owner, ownership.Owner))
}

// Metrics returns the metric rows of runs that Runs.List gave the caller. A custom metric may be one
// of the table's values, so it is left out for those who may not read that.
func (i *Insights) Metrics(ctx context.Context, caller rules.Caller, runs []rules.Run) ([]rules.MetricRow, error) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run rules.Run) bool { return run.Status != rules.RunSuccess })
	rows, err := i.results.Metrics(ctx, idsOf(runs))
	if err != nil {
		return nil, err
	}
	maySee := i.runs.valueGate(ctx, caller)
	byID := map[string]rules.Run{}
	for _, run := range runs {
		byID[run.ID] = run
	}
	rows = slices.DeleteFunc(rows, func(row rules.MetricRow) bool {
		return !slices.Contains(rules.BuiltInMetrics, row.Name) && !maySee(byID[row.RunID])
	})
	return i.withoutMaskedMetrics(ctx, i.tables.masking.maskFor(ctx, caller), byID, rows)
}
