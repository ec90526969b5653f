package studio

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
)

// carrier gives an earlier rule what its contract or schema now asks, and keeps what people have set since.
type carrier func(offered rules.Rule, earlier rules.RuleSummary) (rules.Rule, error)

// pairWithEarlier pairs the rules that a document offers, by name, with the table's rules that have
// its label. stale holds those of them that it no longer offers.
func (r *Rules) pairWithEarlier(ctx context.Context, caller rules.Caller, table rules.TableName, label string, offered []rules.Rule, carry carrier) (paired []registry.RuleEntry, stale []rules.RuleSummary, err error) {
	entries, err := r.PreviewImport(ctx, caller, table, offered)
	if err != nil {
		return nil, nil, err
	}
	earlier, err := r.List(ctx, caller, rules.DocumentFilter{Table: table, Label: label})
	if err != nil {
		return nil, nil, err
	}
	stale = earlier.Items
	for _, entry := range entries {
		pair := registry.RuleEntry{ImportEntry: entry}
		if i := slices.IndexFunc(stale, func(rule rules.RuleSummary) bool { return rule.Rule.Name() == entry.Name }); i >= 0 {
			previous := stale[i]
			pair.Replaces, stale = previous.Document, slices.Delete(stale, i, i+1)
			if len(entry.Problems.Blocking()) == 0 {
				if pair.Rule, err = carry(entry.Rule, previous); err != nil {
					return nil, nil, err
				}
				pair.Known, pair.Problems = pair.Rule.Equal(previous.Rule.Value), nil
			}
		}
		paired = append(paired, pair)
	}
	return paired, stale, nil
}

// changesOf is a change for each entry that is new, or differs from the rule that it replaces.
func changesOf(table rules.TableName, entries []registry.RuleEntry) (changes []RuleChange) {
	for _, entry := range entries {
		if entry.IsNew() {
			changes = append(changes, RuleChange{Target{entry.Replaces.ID, entry.Replaces.Current.Number}, table, entry.Rule})
		}
	}
	return changes
}

func (r *Rules) saveOffered(ctx context.Context, caller rules.Caller, changes []RuleChange, submission Submission) ([]rules.Document, error) {
	attempts, err := r.Save(ctx, caller, changes, rules.SourceImport, submission)
	for _, attempt := range attempts {
		err = cmp.Or(err, attempt.Err)
	}
	return lists.Map(attempts, func(attempt Attempt) rules.Document { return attempt.Document }), err
}
