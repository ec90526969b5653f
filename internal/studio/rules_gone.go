package studio

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/lists"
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
	open := remembering(r.tables.opener(rules.TableName{}, func(rules.TableName) error { return nil }))
	for i := range summaries {
		summary := &summaries[i]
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

func goneFrom(ctx context.Context, version rules.Version, open warehouse.Opener) (gone []rules.Gone) {
	for _, name := range version.Tables {
		if table, err := open(ctx, name.String()); errors.Is(err, rules.ErrNotFound) {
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

// Breakages lists each table that has gone or lost columns, with the rules that still name them.
// When only is set it returns that table's alone, and target, if set, is where its rules would go.
func (r *Rules) Breakages(ctx context.Context, caller rules.Caller, only, target rules.TableName) ([]rules.Breakage, error) {
	page, err := r.state.Documents(ctx, ruleQuery(caller, rules.MayAuthor, rules.DocumentFilter{}))
	if err != nil {
		return nil, err
	}
	var candidates []rules.RuleSummary
	for _, d := range page.Items {
		if only.IsZero() || slices.ContainsFunc(repairBase(d).Tables, only.Is) {
			candidates = append(candidates, rules.RuleSummary{Document: d})
		}
	}
	r.flag(ctx, candidates)
	byTable := map[string]rules.Breakage{}
	for _, candidate := range candidates {
		if !candidate.NeedsRepair() {
			continue
		}
		summary := r.Summarize(candidate.Document)
		summary.Gone = candidate.Gone
		for _, name := range repairBase(summary.Document).Tables {
			i := slices.IndexFunc(summary.Gone, func(gone rules.Gone) bool { return gone.Table == name })
			if i >= 0 && (only.IsZero() || only.Is(name)) {
				byTable[name.Key()] = rules.Breakage{Table: name, TableGone: summary.Gone[i].Column == "", Rules: append(byTable[name.Key()].Rules, summary)}
			}
		}
	}
	var breakages []rules.Breakage
	for _, key := range slices.Sorted(maps.Keys(byTable)) {
		breakage := byTable[key]
		if err := r.aim(ctx, caller, &breakage, target); err != nil {
			return nil, err
		}
		breakages = append(breakages, breakage)
	}
	return breakages, ctx.Err()
}

// aim fills in the table that a breakage's rules would be pointed at, and the columns that it lacks.
func (r *Rules) aim(ctx context.Context, caller rules.Caller, breakage *rules.Breakage, target rules.TableName) (err error) {
	if !breakage.TableGone {
		target = breakage.Table
	}
	if target.IsZero() || !breakage.TableGone && !caller.Can(rules.MayView, target.Scope()) {
		return nil
	}
	if breakage.Target, err = r.tables.Describe(ctx, caller, target); err != nil {
		return err
	}
	for _, summary := range breakage.Rules {
		for _, column := range lacking(repairBase(summary.Document), breakage.Table, breakage.Target) {
			if !lists.ContainsFold(breakage.Columns, column) {
				breakage.Columns = append(breakage.Columns, column)
			}
		}
	}
	return nil
}
