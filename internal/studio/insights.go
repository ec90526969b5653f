package studio

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"dqstudio/rules"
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

// Get returns how the tables that the caller may see stand. It reads no run.
func (i *Insights) Get(ctx context.Context, caller rules.Caller, filter InsightFilter) (rules.Insights, error) {
	standings, err := i.state.Standings(ctx, caller.Scopes(rules.MaySeeRuns), filter.Table)
	if err != nil || len(standings) == 0 {
		return rules.Insights{}, err
	}
	settings, err := i.state.AllTableSettings(store.Recent(ctx))
	if err != nil {
		return rules.Insights{}, err
	}
	standings = slices.DeleteFunc(standings, func(standing rules.Standing) bool {
		ownership := settings.Ownership(standing.Suite.Table)
		return filter.Domain != "" && !strings.EqualFold(filter.Domain, ownership.Domain) || filter.Owner != "" && !strings.EqualFold(filter.Owner, ownership.Owner)
	})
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
	return rules.InsightsOf(standings, settings, days), nil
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

// coverageBudget is how long a page of coverage waits for its tables to open.
const coverageBudget = 10 * time.Second

// Coverage lists, by name, the tables that have no live rule or else those that have, each with its
// columns that no rule reads.
func (i *Insights) Coverage(ctx context.Context, caller rules.Caller, covered bool, paging rules.Paging) (coverage rules.Coverage, err error) {
	live, err := i.runs.liveDocuments(ctx, caller.Scopes(rules.MayView), rules.TableName{})
	if err != nil {
		return coverage, err
	}
	counts, read := map[string]int{}, map[string]bool{}
	for _, d := range live {
		for _, run := range i.runs.runsOf([]rules.Document{d}) {
			counts[run.Table.Key()]++
			for _, column := range d.Approved.Columns[run.Table.Key()] {
				read[run.Table.Key()+"\n"+strings.ToLower(column)] = true
			}
		}
	}
	entries, _ := i.tables.entries(ctx, caller, rules.MayView)
	for _, entry := range entries {
		key := entry.Name.Key()
		if coverage.Tables++; counts[key] > 0 {
			coverage.Covered++
		}
		switch {
		case counts[key] > 0 != covered || key <= paging.Cursor:
		case len(coverage.Items) < paging.Limit:
			coverage.Items = append(coverage.Items, rules.TableCoverage{Table: entry.Name, Rules: counts[key]})
		default:
			coverage.Next = coverage.Items[len(coverage.Items)-1].Table.Key()
		}
	}
	if covered {
		err = i.findBare(ctx, coverage.Items, read)
	}
	return coverage, err
}

func (i *Insights) findBare(ctx context.Context, tables []rules.TableCoverage, read map[string]bool) error {
	ctx, cancel := context.WithTimeout(store.Recent(ctx), coverageBudget)
	defer cancel()
	var opening errgroup.Group
	opening.SetLimit(8)
	for n := range tables {
		opening.Go(func() error {
			item, key := &tables[n], tables[n].Table.Key()
			// One that cannot be opened has no columns to list, and its own page says why.
			table, _ := i.tables.open(ctx, item.Table)
			item.Columns = len(table.Columns)
			for _, column := range table.Columns {
				if !read[key+"\n"+strings.ToLower(column.Name)] {
					item.Bare = append(item.Bare, column.Name)
				}
			}
			return nil
		})
	}
	return opening.Wait()
}
