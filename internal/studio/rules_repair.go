package studio

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
)

// Repair points rules at new names: of a table, of its columns, or both.
type Repair struct {
	Rules    []Target
	From, To rules.TableName
	// Columns maps old names to new.
	Columns map[string]string
}

// Repoint proposes a repair as a new version of each rule that it mends, and returns an error for
// each that it does not. It submits only what was live or in review, never someone's draft.
func (r *Rules) Repoint(ctx context.Context, caller rules.Caller, repair Repair, submission Submission) ([]Attempt, error) {
	summaries, err := r.ByID(ctx, caller, IDs(repair.Rules))
	if err != nil {
		return nil, err
	}
	r.flag(ctx, summaries)
	changes := make([]RuleChange, len(summaries))
	for i, summary := range summaries {
		base := repairBase(summary.Document)
		changes[i] = repair.applied(RuleChange{repair.Rules[i], base.Table, r.parse(base).rule}, base.Tables, summary.Gone)
	}
	submission.Comment = cmp.Or(submission.Comment, repair.note())
	var proposals []proposal
	var unmended []Attempt
	for i, ready := range r.prepareChanges(ctx, caller, changes) {
		d := summaries[i].Document
		if ready.err != nil {
			unmended = append(unmended, Attempt{Document: d, Err: rules.Errorf(rules.ErrInvalid, "“%s” is still not valid: %v", d.Current.Title, ready.err)})
			continue
		}
		p := proposal{changes[i].Target, ready, submission, d.Source}
		p.Submit = p.Submit && (d.Status == rules.StatusPending || repairBase(d).ID == d.Approved.ID)
		proposals = append(proposals, p)
	}
	attempts, err := r.reviews.propose(ctx, caller, rules.KindRule, proposals)
	return append(attempts, unmended...), err
}

// note tells the approver that this is a repair.
func (repair Repair) note() string {
	var renames []string
	if !repair.To.Is(repair.From) {
		renames = append(renames, repair.From.String()+" is now "+repair.To.String())
	}
	for _, from := range slices.Sorted(maps.Keys(repair.Columns)) {
		renames = append(renames, from+" is now "+repair.Columns[from])
	}
	return "A repair: " + strings.Join(renames, ", ") + "."
}

// applied returns a rule with the repair made. A key is often renamed on both sides of a reference
// at once, so a column is also renamed in any other table that has lost it.
func (repair Repair) applied(change RuleChange, tables rules.NamedTables, gone []rules.Gone) RuleChange {
	reference := tables.Reference(change.Rule)
	for from, to := range repair.Columns {
		renamedIn := func(table rules.TableName) bool {
			return table.Is(repair.From) || slices.ContainsFunc(gone, func(g rules.Gone) bool { return g.Table.Is(table) && strings.EqualFold(g.Column, from) })
		}
		if renamedIn(change.Table) {
			change.Rule = check.RenameColumn(change.Rule, from, to)
		}
		if renamedIn(reference) {
			change.Rule = check.RenameReferenceColumn(change.Rule, from, to)
		}
	}
	if !repair.To.Is(repair.From) {
		change.Rule = check.RenameTable(change.Rule, repair.From, repair.To)
		if change.Table.Is(repair.From) {
			change.Table = repair.To
		}
	}
	return change
}
