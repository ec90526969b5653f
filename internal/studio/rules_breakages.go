package studio

import (
	"context"
	"maps"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Patience is how long tables are looked at, among a few and among many. Only among many is what was
// seen remembered for the next look.
type Patience struct{ Few, Many time.Duration }

// Breakages lists each table that has gone or lost columns, with the rules that still name them. It
// looks at tables for as long as its patience lasts, and counts the others, which the next call goes on with.
// When only is set it returns that table's alone, and target, if set, is where its rules would go.
func (r *Rules) Breakages(ctx context.Context, caller rules.Caller, only, target rules.TableName, patience Patience) (_ []rules.Breakage, unchecked int, err error) {
	needs, err := r.needs(ctx, caller.Scopes(rules.MayAuthor))
	if err != nil {
		return nil, 0, err
	} else if !only.IsZero() {
		needs = slices.DeleteFunc(slices.Clone(needs), func(need tableNeed) bool { return !need.name.Is(only) })
	}
	limit := patience.Few
	if len(needs) > rules.ManyTables {
		limit = patience.Many
	}
	looking, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if needs, unchecked, err = r.unmet(looking, needs); err != nil {
		return nil, 0, err
	}
	candidates, err := r.rulesWith(ctx, caller, needs)
	if err != nil {
		return nil, 0, err
	}
	breakages := r.breakagesOf(ctx, candidates, only)
	for i := range breakages {
		if err := r.aim(ctx, caller, &breakages[i], target); err != nil {
			return nil, 0, err
		}
	}
	return breakages, unchecked, ctx.Err()
}

// rulesWith returns the rules that name some tables.
func (r *Rules) rulesWith(ctx context.Context, caller rules.Caller, needs []tableNeed) (found []rules.RuleSummary, err error) {
	under, named, seen := map[string]rules.TableName{}, map[string]bool{}, map[string]bool{}
	for _, need := range needs {
		named[need.name.Key()] = true
		for _, table := range need.by {
			under[table.Key()] = table
		}
	}
	query := ruleQuery(caller, rules.MayAuthor, rules.DocumentFilter{})
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(under)), rules.ManyTables) {
		query.Tables = lists.Map(keys, func(key string) rules.TableName { return under[key] })
		page, err := r.state.Documents(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, d := range page.Items {
			if !seen[d.ID] && slices.ContainsFunc(repairBase(d).Tables, func(name rules.TableName) bool { return named[name.Key()] }) {
				seen[d.ID], found = true, append(found, rules.RuleSummary{Document: d})
			}
		}
	}
	return found, nil
}

func (r *Rules) breakagesOf(ctx context.Context, candidates []rules.RuleSummary, only rules.TableName) []rules.Breakage {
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
	return lists.Map(slices.Sorted(maps.Keys(byTable)), func(key string) rules.Breakage { return byTable[key] })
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
