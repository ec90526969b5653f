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
	if _, err := r.tables.read(ctx, caller, table); err != nil {
		return nil, err
	}
	existing, err := r.onTable(ctx, caller, table)
	if err != nil {
		return nil, err
	}
	known, titles := map[string]bool{}, map[string]string{}
	for _, d := range existing {
		known[d.Origin], titles[r.parse(d.Current).identity] = true, d.Current.Title
		for _, rule := range slices.Concat(r.inForce(d.Current), r.inForce(d.Approved)) {
			known[sameness(rule)], known[sameness(check.Exported(table, rule))] = true, true
		}
	}
	entries := make([]rules.ImportEntry, len(list))
	for i, ready := range r.prepareRules(ctx, caller, table, list) {
		entry := rules.ImportEntry{Rule: list[i], Name: ruleTitle(table, list[i]), Sentence: check.Sentence(list[i]), Problems: ready.problems}
		if errors.Is(ready.err, rules.ErrForbidden) {
			entry.Refusal = ready.err
		} else if ready.err == nil {
			stored, _ := dqx.ParseRule(ready.Body) // prepare wrote it
			entry.Sentence = check.Sentence(stored)
			if entry.Known = known[digest(ready.Body)] || known[sameness(stored)]; !entry.Known {
				entry.Problems = append(entry.Problems, duplicateWarning(titles, ready)...)
			}
			known[sameness(stored)] = true
		}
		entries[i] = entry
	}
	return entries, nil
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
	// Ids follow from the rules and from the state before, so of two racing imports only one adds them.
	generation, err := r.state.DocumentsEverMade(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := r.PreviewImport(ctx, caller, table, list)
	if err != nil {
		return nil, err
	}
	var proposals []proposal
	var problems rules.Problems
	for i, entry := range entries {
		if entry.Refusal != nil && !options.SkipInvalid {
			return nil, entry.Refusal
		}
		for _, problem := range entry.Problems.Blocking() {
			problem.Message += fmt.Sprintf(" (rule %d)", i+1)
			problems = append(problems, problem)
		}
		if entry.IsNew() {
			id := digest(fmt.Sprint(generation, table.Key(), sameness(entry.Rule)))[:16]
			proposals = append(proposals, proposal{Target{ID: id}, rules.Content{Table: table, Body: dqx.RuleYAML(entry.Rule)}, rules.SourceImport})
		}
	}
	if len(problems) > 0 && !options.SkipInvalid {
		return nil, problems.Err()
	}
	attempts, err := r.reviews.propose(ctx, caller, rules.KindRule, proposals, options.Submission)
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
