package studio

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
)

// flagBudget is how long a list waits for files that have not been opened yet. They go on loading.
const flagBudget = 300 * time.Millisecond

// Flag notes on each rule what it names that has gone, as far as can be told quickly.
func (r *Rules) Flag(ctx context.Context, summaries []rules.RuleSummary) {
	ctx, cancel := context.WithTimeout(ctx, flagBudget)
	defer cancel()
	r.flag(ctx, summaries)
}

func (r *Rules) flag(ctx context.Context, summaries []rules.RuleSummary) {
	type opened struct {
		table rules.Table
		err   error
	}
	tables := map[string]opened{}
	for i := range summaries {
		summary := &summaries[i]
		if summary.Current.Retires || summary.Status == rules.StatusDiscarded {
			continue
		}
		for _, name := range summary.Current.Tables {
			known, ok := tables[name.Key()]
			if !ok {
				table, err := r.tables.open(ctx, name)
				known = opened{table.Table, err}
				tables[name.Key()] = known
			}
			if errors.Is(known.err, rules.ErrNotFound) {
				summary.Gone = append(summary.Gone, rules.Gone{Table: name})
			} else if known.err == nil {
				for _, column := range r.lacking(summary.Current, name, known.table) {
					summary.Gone = append(summary.Gone, rules.Gone{Table: name, Column: column})
				}
			}
		}
	}
}

// lacking lists the columns that a version reads from the named table and that target does not have.
func (r *Rules) lacking(version rules.Version, name rules.TableName, target rules.Table) []string {
	parsed := r.parse(version)
	var read []string
	if version.Table.Is(name) {
		read = slices.Clone(parsed.columns)
	}
	if name.Is(version.Tables.Reference(parsed.rule)) {
		read = append(read, check.ReferenceColumns(parsed.rule)...)
	}
	return slices.DeleteFunc(read, func(column string) bool {
		_, found := target.Column(column)
		return found
	})
}

// Breakages lists each table that has gone or lost columns, with the rules that still name them.
// When only is set it returns that table's alone, and target, if set, is where its rules would go.
func (r *Rules) Breakages(ctx context.Context, caller rules.Caller, only, target rules.TableName) ([]rules.Breakage, error) {
	page, err := r.list(ctx, ruleQuery(caller, rules.MayAuthor, rules.DocumentFilter{}))
	if err != nil {
		return nil, err
	}
	if !only.IsZero() {
		page.Items = slices.DeleteFunc(page.Items, func(s rules.RuleSummary) bool { return !slices.ContainsFunc(s.Current.Tables, only.Is) })
	}
	r.flag(ctx, page.Items)
	byTable := map[string]rules.Breakage{}
	for _, summary := range page.Items {
		for _, name := range summary.Current.Tables {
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
		for _, column := range r.lacking(summary.Current, breakage.Table, breakage.Target) {
			if !slices.ContainsFunc(breakage.Columns, func(listed string) bool { return strings.EqualFold(listed, column) }) {
				breakage.Columns = append(breakage.Columns, column)
			}
		}
	}
	return nil
}

// Repair points rules at new names: of a table, of its columns, or both.
type Repair struct {
	Rules    []Target
	From, To rules.TableName
	// Columns maps old names to new.
	Columns map[string]string
}

// Repoint proposes a repair as a new version of each rule that it changes.
func (r *Rules) Repoint(ctx context.Context, caller rules.Caller, repair Repair, submission Submission) ([]Attempt, error) {
	attempts, err := r.reviews.load(ctx, caller, repair.Rules)
	if err != nil {
		return nil, err
	}
	var changes []RuleChange
	for i, attempt := range attempts {
		if attempt.Err != nil {
			return nil, attempt.Err
		}
		before := r.parse(attempt.Current).rule
		change := RuleChange{repair.Rules[i], attempt.Current.Table, before}
		for from, to := range repair.Columns {
			if change.Table.Is(repair.From) {
				change.Rule = check.RenameColumn(change.Rule, from, to)
			}
			if repair.From.Is(attempt.Current.Tables.Reference(before)) {
				change.Rule = check.RenameReferenceColumn(change.Rule, from, to)
			}
		}
		if !repair.To.Is(repair.From) {
			if change.Rule = check.RenameTable(change.Rule, repair.From, repair.To); change.Table.Is(repair.From) {
				change.Table = repair.To
			}
		}
		if change.Table != attempt.Current.Table || !change.Rule.Equal(before.Value) {
			changes = append(changes, change)
		}
	}
	if len(changes) == 0 {
		return nil, rules.Errorf(rules.ErrInvalid, "Choose a new name for at least one of the missing columns.")
	}
	return r.Save(ctx, caller, changes, rules.SourceEditor, submission)
}
