package studio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

// PreviewImport says of each rule of a file whether it is new to the table, and what is wrong with it.
func (r *Rules) PreviewImport(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule) ([]rules.ImportEntry, error) {
	entries, _, err := r.planImport(ctx, caller, table, list)
	return entries, err
}

func (r *Rules) planImport(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule) ([]rules.ImportEntry, []prepared, error) {
	if _, err := r.tables.read(ctx, caller, table); err != nil {
		return nil, nil, err
	}
	existing, err := r.state.Documents(ctx, ruleQuery(caller, rules.MayView, rules.DocumentFilter{Table: table}))
	if err != nil {
		return nil, nil, err
	}
	known, titles := map[string]bool{}, titlesByIdentity(existing.Items)
	for _, d := range existing.Items {
		known[d.Origin] = true
		for _, rule := range slices.Concat(r.inForce(d.Current), r.inForce(d.Approved)) {
			known[sameness(rule)], known[sameness(check.Exported(table, rule))] = true, true
		}
	}
	entries, all := make([]rules.ImportEntry, len(list)), r.prepareRules(ctx, caller, table, list)
	for i, ready := range all {
		entry := rules.ImportEntry{Rule: list[i], Name: check.Name(list[i]), Problems: ready.problems}
		if ready.err == nil {
			stored, _ := dqx.ParseRule(ready.Body) // prepare wrote it
			entry.Rule, entry.Known = stored, known[digest(ready.Body)] || known[sameness(stored)]
			entry.Rule.Line = list[i].Line
			if !entry.Known {
				entry.Problems = append(entry.Problems, titles.warnOf(ready)...)
			}
			known[sameness(stored)] = true
		}
		entries[i] = entry
	}
	return entries, all, nil
}

// sameness is equal for rules that say the same in every key, in whatever order.
func sameness(rule rules.Rule) string { return digest(dqx.PythonJSON(rule.Value)) }

// ImportOptions says how a file is imported.
type ImportOptions struct {
	Submission
	// SkipInvalid saves the other rules. Without it, one invalid rule refuses the file.
	SkipInvalid bool
}

// Import saves the rules of a file that the table does not have yet, and returns them.
func (r *Rules) Import(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule, options ImportOptions) ([]rules.Document, error) {
	entries, all, err := r.planImport(ctx, caller, table, list)
	if err != nil {
		return nil, err
	}
	var proposals []proposal
	var problems rules.Problems
	for i, entry := range entries {
		if errors.Is(all[i].err, rules.ErrForbidden) && !options.SkipInvalid {
			return nil, all[i].err
		}
		for _, problem := range entry.Problems.Blocking() {
			problem.Message += fmt.Sprintf(" (rule %d)", i+1)
			problems = append(problems, problem)
		}
		if entry.IsNew() {
			proposals = append(proposals, proposal{Target{ID: table.Key() + all[i].Body}, all[i], options.Submission, rules.SourceImport})
		}
	}
	if len(problems) > 0 && !options.SkipInvalid {
		return nil, problems.Err()
	}
	if err := r.deriveIDs(ctx, table, proposals); err != nil {
		return nil, err
	}
	attempts, err := r.reviews.propose(ctx, caller, rules.KindRule, proposals)
	var saved []rules.Document
	for _, attempt := range attempts {
		if attempt.Stored {
			saved = append(saved, attempt.Document)
		} else if attempt.Err != nil && !errors.Is(attempt.Err, rules.ErrConflict) {
			return nil, attempt.Err
		}
	}
	return saved, err
}

// deriveIDs makes each proposal's id from its content, so that of two racing imports only one adds
// it. It passes over the ids of earlier copies that have been discarded, retired or moved.
func (r *Rules) deriveIDs(ctx context.Context, table rules.TableName, proposals []proposal) error {
	unsettled := make([]*proposal, len(proposals))
	for i := range proposals {
		unsettled[i] = &proposals[i]
	}
	for len(unsettled) > 0 {
		ids := make([]string, len(unsettled))
		for i, p := range unsettled {
			p.ID = derivedID(p.ID)
			ids[i] = p.ID
		}
		taken, err := r.state.DocumentsByID(ctx, ids)
		if err != nil {
			return err
		}
		unsettled = slices.DeleteFunc(unsettled, func(p *proposal) bool {
			earlier, found := taken[p.ID]
			return !found || earlier.Current.Table.Is(table) && (earlier.IsOpen() || earlier.IsLive())
		})
	}
	return nil
}
