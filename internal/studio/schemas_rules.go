package studio

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema/declared"
)

// labelSchema marks the rules that were made of a schema, with its id.
const labelSchema = "schema_id"

// Offer lists the rules that a live schema asks of its table, each with the rule that it would replace.
func (s *Schemas) Offer(ctx context.Context, caller rules.Caller, d rules.Document) (offer declared.Offer, err error) {
	live, ok := d.Live()
	if !ok {
		return offer, rules.Errorf(rules.ErrConflict, "A schema offers rules once it has been approved.")
	}
	table, err := s.tables.read(ctx, caller, live.Table)
	if err != nil {
		return offer, notMadeYet(live.Table, err)
	}
	list := lists.Map(s.offered(live, table), func(rule rules.Rule) rules.Rule { return rule.WithMetadata(labelSchema, rules.Text(d.ID)) })
	entries, err := s.rules.PreviewImport(ctx, caller, live.Table, list)
	if err != nil {
		return offer, err
	}
	earlier, err := s.rules.List(ctx, caller, rules.DocumentFilter{Table: live.Table, Label: labelSchema + "=" + d.ID})
	offer.Stale = earlier.Items
	for _, entry := range entries {
		paired := registry.RuleEntry{ImportEntry: entry}
		if i := slices.IndexFunc(offer.Stale, func(rule rules.RuleSummary) bool { return rule.Rule.Name() == entry.Name }); i >= 0 {
			previous := offer.Stale[i]
			paired.Replaces, offer.Stale = previous.Document, slices.Delete(offer.Stale, i, i+1)
			if len(entry.Problems.Blocking()) == 0 {
				paired.Rule, paired.Problems = asSetUp(entry.Rule, previous.Rule), nil
				paired.Known = paired.Rule.Equal(previous.Rule.Value)
			}
		}
		offer.Entries = append(offer.Entries, paired)
	}
	return offer, err
}

// asSetUp gives an earlier rule what the schema now asks, and keeps what people have set since, such
// as its criticality and owner.
func asSetUp(offered, earlier rules.Rule) rules.Rule {
	description := offered.Get("user_metadata").Get(rules.MetaDescription)
	return earlier.WithKey("check", offered.Get("check")).WithMetadata(rules.MetaDescription, description)
}

// Adopt saves the offered rules that the table lacks, and a new version of each that has changed.
// If names are given, only those are saved.
func (s *Schemas) Adopt(ctx context.Context, caller rules.Caller, d rules.Document, names []string, submission Submission) ([]rules.Document, error) {
	offer, err := s.Offer(ctx, caller, d)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.ContainsFunc(offer.Entries, func(entry registry.RuleEntry) bool { return entry.Name == name }) {
			return nil, rules.Errorf(rules.ErrInvalid, "The schema offers no rule “%s”.", name)
		}
	}
	var changes []RuleChange
	for _, entry := range offer.Entries {
		if entry.IsNew() && (len(names) == 0 || slices.Contains(names, entry.Name)) {
			changes = append(changes, RuleChange{Target{entry.Replaces.ID, entry.Replaces.Current.Number}, d.Approved.Table, entry.Rule})
		}
	}
	attempts, err := s.rules.Save(ctx, caller, changes, rules.SourceImport, submission)
	for _, attempt := range attempts {
		err = cmp.Or(err, attempt.Err)
	}
	return lists.Map(attempts, func(attempt Attempt) rules.Document { return attempt.Document }), err
}
