package studio

import (
	"context"
	"errors"
	"slices"
	"time"

	"dqstudio/rules"
)

// flagBudget is how long a list waits for files that have not been opened yet. They go on loading.
const flagBudget = 300 * time.Millisecond

// Flag notes on each rule what it names that has gone, as far as can be told quickly.
func (r *Rules) Flag(ctx context.Context, summaries []rules.RuleSummary) {
	ctx, cancel := context.WithTimeout(ctx, flagBudget)
	defer cancel()
	r.flag(ctx, summaries)
}

// repairBase is the version that a repair starts from. A rejected change is never brought back.
func repairBase(d rules.Document) rules.Version {
	if live, ok := d.Live(); ok && d.Status == rules.StatusRejected {
		return live
	}
	return d.Current
}

func (r *Rules) flag(ctx context.Context, summaries []rules.RuleSummary) {
	var named []rules.TableName
	for _, summary := range summaries {
		named = append(append(named, summary.Current.Tables...), summary.Approved.Tables...)
	}
	open := r.tables.openerOf(ctx, slices.Compact(named))
	for i := range summaries {
		summary := &summaries[i]
		if summary.Kind != rules.KindRule { // A pipeline comes before the tables that it builds.
			continue
		}
		if base := repairBase(summary.Document); !base.Retires && summary.Status != rules.StatusDiscarded {
			summary.Gone = goneFrom(ctx, base, open)
		}
		if live, ok := summary.Live(); ok && summary.IsOpen() && len(summary.Gone) == 0 {
			for _, gone := range goneFrom(ctx, live, open) {
				gone.Mended = true
				summary.Gone = append(summary.Gone, gone)
			}
		}
	}
}

func goneFrom(ctx context.Context, version rules.Version, open tableOpener) (gone []rules.Gone) {
	for _, name := range version.Tables {
		if table, err := open(ctx, name); errors.Is(err, rules.ErrNotFound) {
			gone = append(gone, rules.Gone{Table: name})
		} else if err == nil {
			for _, column := range lacking(version, name, table.Table) {
				gone = append(gone, rules.Gone{Table: name, Column: column})
			}
		}
	}
	return gone
}

// lacking lists the columns that a version reads from the named table and that target does not have.
func lacking(version rules.Version, name rules.TableName, target rules.Table) []string {
	return slices.DeleteFunc(slices.Clone(version.Columns[name.Key()]), func(column string) bool {
		_, found := target.Column(column)
		return found
	})
}
