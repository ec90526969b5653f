package studio

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Look says which tables to look at for breakages, and for how long.
type Look struct {
	// Only, if it is set, is the one table. Target is where its rules would go.
	Only, Target rules.TableName
	Patience     time.Duration
	// Afresh has even many tables looked at. Without it, they are taken to be as at the last look.
	Afresh bool
}

// survey is the last look at the many tables that the rules in some scopes name.
type survey struct {
	unmet             []tableNeed
	tables, unchecked int
	at                time.Time
}

// Breakages lists each table that has gone or lost columns, with the rules that still name them. It
// counts the tables that there was no time for, which the next look goes on with.
func (r *Rules) Breakages(ctx context.Context, caller rules.Caller, look Look) (found rules.Breakages, err error) {
	seen, isEarlier, err := r.survey(ctx, caller.Scopes(rules.MayAuthor), look)
	if err != nil {
		return found, err
	}
	found = rules.Breakages{Unchecked: seen.unchecked, IsEarlier: isEarlier, LookedAt: seen.at}
	if isEarlier {
		found.Unchecked = seen.tables
	}
	candidates, err := r.rulesWith(ctx, caller, seen.unmet)
	if err != nil {
		return found, err
	}
	found.Items = r.breakagesOf(ctx, candidates, look.Only)
	for i := range found.Items {
		if err := r.aim(ctx, caller, &found.Items[i], look.Target); err != nil {
			return found, err
		}
	}
	return found, ctx.Err()
}

func (r *Rules) survey(ctx context.Context, scopes []rules.Scope, look Look) (seen survey, isEarlier bool, err error) {
	key := fmt.Sprintf("%q", scopes)
	if last, ok := r.surveys.Load(key); ok && !look.Afresh && look.Only.IsZero() {
		return last.(survey), true, nil
	}
	needs, err := r.needs(ctx, scopes, look.Only)
	if err != nil {
		return seen, false, err
	}
	seen.tables = len(needs)
	isMany := len(needs) > rules.ManyTables
	if isEarlier = isMany && !look.Afresh; !isEarlier {
		looking, cancel := context.WithTimeout(ctx, look.Patience)
		defer cancel()
		if seen.unmet, seen.unchecked, err = r.unmet(looking, needs); err != nil || ctx.Err() != nil {
			return seen, false, cmp.Or(err, ctx.Err())
		} else if seen.unchecked == 0 {
			seen.at = time.Now()
		}
	}
	if isMany {
		r.surveys.Store(key, seen)
	} else if look.Only.IsZero() {
		r.surveys.Delete(key)
	}
	return seen, isEarlier, nil
}

// rulesWith returns the rules that name some tables.
func (r *Rules) rulesWith(ctx context.Context, caller rules.Caller, needs []tableNeed) (found []rules.RuleSummary, err error) {
	var under []string
	named, seen := map[string]bool{}, map[string]bool{}
	for _, need := range needs {
		named[need.key], under = true, append(under, need.by...)
	}
	query := ruleQuery(caller, rules.MayAuthor, rules.DocumentFilter{})
	for query.TableKeys = range slices.Chunk(lists.Set(under), rules.ManyTables) {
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
