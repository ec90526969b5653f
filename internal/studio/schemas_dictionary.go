package studio

import (
	"context"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/declared"
)

// DictionaryFilter narrows the dictionary.
type DictionaryFilter struct {
	Text string
	// Personal keeps only the columns that have a PII class.
	Personal bool
	rules.Paging
}

// Dictionary returns a page of the live schemas that the caller may see, with the columns that match.
func (s *Schemas) Dictionary(ctx context.Context, caller rules.Caller, filter DictionaryFilter) (rules.Page[declared.Entry], error) {
	query := rules.DocumentFilter{Status: rules.StatusLive, Text: filter.Text, Paging: filter.Paging}
	if filter.Personal {
		query.Label = declared.LabelPersonal
	}
	page, err := s.reviews.List(ctx, caller, rules.KindSchema, query)
	if err != nil {
		return rules.Page[declared.Entry]{}, err
	}
	entries, err := s.entries(ctx, caller, page.Items, rules.Document.InForceOrCurrent)
	narrowed := lists.Map(entries, func(entry declared.Entry) declared.Entry { return entry.Narrowed(filter.Text, filter.Personal) })
	return rules.Page[declared.Entry]{Items: narrowed, Next: page.Next}, err
}

// Entry is the dictionary of one version of a schema that the caller has been given.
func (s *Schemas) Entry(ctx context.Context, caller rules.Caller, d rules.Document, version rules.Version) (declared.Entry, error) {
	entries, err := s.entries(ctx, caller, []rules.Document{d}, func(rules.Document) rules.Version { return version })
	if err != nil {
		return declared.Entry{}, err
	}
	return entries[0], nil
}

func (s *Schemas) entries(ctx context.Context, caller rules.Caller, schemas []rules.Document, shown func(rules.Document) rules.Version) ([]declared.Entry, error) {
	keys := lists.Map(schemas, func(d rules.Document) string { return d.Current.Table.Key() })
	live, err := s.state.LiveRulesOn(ctx, keys)
	if err != nil {
		return nil, err
	}
	rulesOf := map[string][]rules.RuleSummary{}
	for _, d := range live {
		rulesOf[d.Approved.Table.Key()] = append(rulesOf[d.Approved.Table.Key()], s.rules.SummarizeVersion(d, d.Approved))
	}
	standings, err := s.state.StandingsOn(ctx, caller.Scopes(rules.MaySeeRuns), keys)
	standingOf := map[string]rules.Standing{}
	for _, standing := range standings {
		standingOf[standing.Suite.Table.Key()] = standing
	}
	return lists.Map(schemas, func(d rules.Document) declared.Entry {
		return declared.NewEntry(d, s.Read(shown(d)), rulesOf[d.Current.Table.Key()], standingOf[d.Current.Table.Key()])
	}), err
}

// Modules returns the live schemas that the caller may see, as a module for each schema of a catalog.
func (s *Schemas) Modules(ctx context.Context, caller rules.Caller) ([]schema.Module, error) {
	page, err := s.reviews.List(ctx, caller, rules.KindSchema, rules.DocumentFilter{Status: rules.StatusLive})
	var modules []schema.Module
	for _, d := range page.Items { // They come by table, so a schema's are together.
		name := d.Approved.Table.Scope().String()
		if len(modules) == 0 || !strings.EqualFold(modules[len(modules)-1].Name, name) {
			modules = append(modules, schema.Module{Path: name, Name: name})
		}
		last := &modules[len(modules)-1]
		last.Tables = append(last.Tables, s.Read(d.Approved))
	}
	return modules, err
}
