package studio

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// coverageBudget is how long a page of coverage waits for its tables to open.
const coverageBudget = 10 * time.Second

// liveCount is how many of the live documents that are listed under one table are run on another, or on that.
type liveCount struct {
	key, under string
	count      int
}

var liveCounts = store.ListingOf([]store.Part{store.AnyLive}, 1, func(c *liveCount) string { return c.under }, func(a, b *liveCount) int { return strings.Compare(a.key, b.key) })

// Coverage lists, by name, the tables that have no live rule or else those that have, each with its
// columns that no rule reads.
func (i *Insights) Coverage(ctx context.Context, caller rules.Caller, covered bool, paging rules.Paging) (coverage rules.Coverage, err error) {
	counts, err := liveCounts.Get(ctx, i.state, nil, func(under []string) ([]liveCount, error) { return i.countLive(ctx, under) })
	if err != nil {
		return coverage, err
	}
	for _, schema := range i.tables.schemasToShow(ctx, caller, rules.MayView) {
		// Both lists are in the order of their keys.
		at, _ := slices.BinarySearchFunc(counts, schema.keys[0], func(live *liveCount, key string) int { return strings.Compare(live.key, key) })
		for n, key := range schema.keys {
			for at < len(counts) && counts[at].key < key {
				at++
			}
			count := 0
			for ; at < len(counts) && counts[at].key == key; at++ {
				count += counts[at].count
			}
			coverage.Tables++
			if count > 0 {
				coverage.Covered++
			}
			switch {
			case count > 0 != covered || coverage.Next != "" || key <= paging.Cursor:
			case len(coverage.Items) < paging.Limit:
				coverage.Items = append(coverage.Items, rules.TableCoverage{Table: schema.entries[n].Name, Rules: count})
			default:
				coverage.Next = coverage.Items[len(coverage.Items)-1].Table.Key()
			}
		}
	}
	if covered && len(coverage.Items) > 0 {
		err = i.findBare(ctx, coverage.Items)
	}
	return coverage, err
}

func (i *Insights) countLive(ctx context.Context, under []string) (counts []liveCount, err error) {
	ofRules, err := i.state.LiveCounts(ctx, under...)
	if err != nil {
		return nil, err
	}
	for key, count := range ofRules {
		counts = append(counts, liveCount{key, key, count})
	}
	others, err := i.state.LiveUnder(ctx, slices.Sorted(maps.Keys(i.runs.kinds)), under...)
	for _, d := range others {
		for _, suite := range i.runs.kinds[d.Kind].suites(d) {
			counts = append(counts, liveCount{suite.Table.Key(), d.Approved.Table.Key(), 1})
		}
	}
	return counts, err
}

// checkingKind is a kind of document whose versions do not list the columns that they read.
type checkingKind interface {
	columnsChecked(version rules.Version, table rules.TableName) []string
}

func (k *contractKind) columnsChecked(version rules.Version, table rules.TableName) (columns []string) {
	promised, _ := k.Read(version).Promised(table)
	for _, clause := range promised.Clauses {
		paths := []contract.Path{clause.On}
		switch promise := clause.Promise.(type) {
		case contract.Note, contract.Unsupported:
			continue
		case contract.Unique:
			paths = append(paths, promise.Columns...)
		case contract.Reference:
			paths = append(paths, promise.Columns...)
		case contract.Check:
			columns = append(columns, check.Columns(promise.Rule)...)
		}
		for _, path := range paths {
			columns = append(columns, path[:min(len(path), 1)]...)
		}
	}
	return columns
}

// checkedColumn is a table's key, and a column's name in lower case.
type checkedColumn struct{ table, column string }

func (i *Insights) checkedColumns(ctx context.Context, names []rules.TableName) (map[checkedColumn]bool, error) {
	live, err := i.state.LiveRulesOn(ctx, lists.Map(names, rules.TableName.Key))
	if err != nil {
		return nil, err
	}
	others, err := i.runs.watchedAround(ctx, names)
	checked := map[checkedColumn]bool{}
	for _, d := range append(live, others...) {
		for _, run := range i.runs.runsOf([]rules.Document{d}) {
			columns := d.Approved.Columns[run.Table.Key()]
			if kind, ok := i.runs.kinds[d.Kind].(checkingKind); ok {
				columns = kind.columnsChecked(d.Approved, run.Table)
			}
			for _, column := range columns {
				checked[checkedColumn{run.Table.Key(), strings.ToLower(column)}] = true
			}
		}
	}
	return checked, err
}

func (i *Insights) findBare(ctx context.Context, tables []rules.TableCoverage) error {
	names := lists.Map(tables, func(t rules.TableCoverage) rules.TableName { return t.Table })
	checked, err := i.checkedColumns(ctx, names)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(store.Recent(ctx), coverageBudget)
	defer cancel()
	open := i.tables.openerOf(ctx, names)
	var opening errgroup.Group
	opening.SetLimit(8)
	for n := range tables {
		opening.Go(func() error {
			item, key := &tables[n], tables[n].Table.Key()
			// One that cannot be opened has no columns to list, and its own page says why.
			table, _ := open(ctx, item.Table)
			item.Columns = len(table.Columns)
			for _, column := range table.Columns {
				if !checked[checkedColumn{key, strings.ToLower(column.Name)}] {
					item.Bare = append(item.Bare, column.Name)
				}
			}
			return nil
		})
	}
	return opening.Wait()
}
