package studio

import (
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
	offer.Entries, offer.Stale, err = s.rules.pairWithEarlier(ctx, caller, live.Table, labelSchema+"="+d.ID, list, withOfferedCheck)
	return offer, err
}

// withOfferedCheck is the carrier of a schema, which decides only a rule's check and description.
func withOfferedCheck(offered rules.Rule, earlier rules.RuleSummary) (rules.Rule, error) {
	description := offered.Get("user_metadata").Get(rules.MetaDescription)
	return earlier.Rule.WithKey("check", offered.Get("check")).WithMetadata(rules.MetaDescription, description), nil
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
	chosen := slices.DeleteFunc(offer.Entries, func(entry registry.RuleEntry) bool { return len(names) > 0 && !slices.Contains(names, entry.Name) })
	return s.rules.saveOffered(ctx, caller, changesOf(d.Approved.Table, chosen), submission)
}
