package studio

import (
	"context"
	"math"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/profile"
	"dqstudio/store"
)

// TableFilter narrows the table browser. Zero fields match everything.
type TableFilter struct {
	Scope rules.Scope
	Text  string
	rules.Paging
}

// Names lists the tables on which the caller has a permission.
func (t *Tables) Names(ctx context.Context, caller rules.Caller, permission rules.Permission) []rules.TableName {
	schemas, _ := t.schemas(ctx, caller, permission)
	return namesIn(schemas, math.MaxInt)
}

// Choices is Names for a picker, which turns into a search box above rules.ManyTables. It stops one after that.
func (t *Tables) Choices(ctx context.Context, caller rules.Caller, permission rules.Permission) []rules.TableName {
	for _, kept := range t.listings.Range { // even an old listing shows that there are many
		permitted := schemasWithin(caller.Scopes(permission), kept.(*keptListing).schemas)
		if names := namesIn(permitted, rules.ManyTables+1); len(names) > rules.ManyTables {
			return names
		}
	}
	return namesIn(t.schemasToShow(ctx, caller, permission), rules.ManyTables+1)
}

func namesIn(schemas []*schemaListing, most int) []rules.TableName {
	count := 0
	for _, schema := range schemas {
		count += len(schema.entries)
	}
	names := make([]rules.TableName, 0, min(count, most))
	for _, schema := range schemas {
		for _, entry := range schema.entries[:min(len(schema.entries), most-len(names))] {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Matching is Names for the first tables whose names hold each word of a text.
func (t *Tables) Matching(ctx context.Context, caller rules.Caller, permission rules.Permission, text string, most int) (names []rules.TableName) {
	words := wordsOf(text)
	for _, schema := range t.schemasToShow(ctx, caller, permission) {
		for i := range schema.holding(words) {
			if names = append(names, schema.entries[i].Name); len(names) == most {
				return names
			}
		}
	}
	return names
}

// MatchingSchemas is Matching for the schemas that the caller may see.
func (t *Tables) MatchingSchemas(ctx context.Context, caller rules.Caller, text string, most int) (found []rules.Scope) {
	words := wordsOf(text)
	for _, schema := range t.schemasToShow(ctx, caller, rules.MayView) {
		if len(found) < most && hasWords(schema.keys[0], words) && hasWords(schema.scope.Folded().String(), words) {
			found = append(found, schema.scope)
		}
	}
	return found
}

func wordsOf(search string) []string { return strings.Fields(strings.ToLower(search)) }

func hasWords(key string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(key, word) {
			return false
		}
	}
	return true
}

// List returns a page of the tables that the caller may see, and all their schemas.
func (t *Tables) List(ctx context.Context, caller rules.Caller, filter TableFilter) (listing rules.TableListing, err error) {
	var schemas []*schemaListing
	var shown []rules.TableEntry
	schemas, listing.Unreachable = t.schemasFor(ctx, caller, rules.MayView, filter.Scope, toTheSecond)
	listing.Schemas = make([]rules.SchemaSummary, 0, len(schemas))
	words := wordsOf(filter.Text)
	for _, schema := range schemas {
		listing.Schemas = append(listing.Schemas, rules.SchemaSummary{Scope: schema.scope, Tables: len(schema.keys)})
		if !filter.Scope.Covers(schema.scope) {
			continue
		} else if len(words) == 0 && listing.Next != "" {
			listing.Matches += len(schema.keys)
			continue
		}
		for i := range schema.holding(words) {
			switch listing.Matches++; {
			case listing.Next != "" || schema.keys[i] <= filter.Cursor:
			case len(shown) < filter.Limit:
				shown = append(shown, t.current(schema.entries[i]))
			default:
				listing.Next = shown[len(shown)-1].Name.Key()
			}
		}
	}
	listing.Items, err = t.summarize(ctx, shown)
	return listing, err
}

// Summary returns a table's ownership and its count of rules, even if the table has gone.
func (t *Tables) Summary(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.TableSummary, error) {
	if err := caller.Require(rules.MayView, name.Scope()); err != nil {
		return rules.TableSummary{}, err
	}
	summaries, err := t.summarize(ctx, []rules.TableEntry{{Name: name}})
	if err != nil {
		return rules.TableSummary{}, err
	}
	return summaries[0], nil
}

func (t *Tables) summarize(ctx context.Context, entries []rules.TableEntry) ([]rules.TableSummary, error) {
	var names []rules.TableName
	var keys []string
	for _, entry := range entries {
		names, keys = append(names, entry.Name, entry.Name.SchemaName()), append(keys, entry.Name.Key())
	}
	settings, err := t.state.TableSettings(store.Recent(ctx), names...)
	if err != nil {
		return nil, err
	}
	tallies, err := t.state.Tallies(store.Recent(ctx), rules.KindRule, keys)
	summaries := make([]rules.TableSummary, len(entries))
	for i, entry := range entries {
		summaries[i] = rules.TableSummary{
			TableEntry: entry, Rules: tallies[keys[i]], Overrides: settings[keys[i]].Reading,
			Own: settings[keys[i]].Ownership, Inherited: settings[entry.Name.SchemaName().Key()].Ownership,
		}
	}
	return summaries, err
}

// neighbours opens a few tables beside one, those that wanted picks first.
func (t *Tables) neighbours(ctx context.Context, caller rules.Caller, home warehouse.Table, wanted func(rules.TableName) bool, others int) (found []profile.Neighbour) {
	const mostWanted, largestOther = 12, 64 << 20
	var picked, rest []rules.TableName
	entries, _ := t.entries(ctx, caller, rules.MayRead)
	for _, entry := range entries {
		switch {
		case entry.Name.Is(home.Name) || !strings.EqualFold(entry.Name.Catalog, home.Name.Catalog):
		case wanted(entry.Name) && len(picked) < mostWanted:
			picked = append(picked, entry.Name)
		case home.Name.Scope().Covers(entry.Name.Scope()) && entry.Bytes < largestOther && len(rest) < others:
			rest = append(rest, entry.Name)
		}
	}
	for _, name := range append(picked, rest...) {
		// Of namesakes, only the one in the same schema counts.
		isShadowed := slices.ContainsFunc(picked, func(other rules.TableName) bool {
			return other != name && strings.EqualFold(other.Table, name.Table) && other.Scope() == home.Name.Scope()
		})
		if table, err := t.read(ctx, caller, name); err == nil && !isShadowed {
			found = append(found, profile.Neighbour{Name: table.Name.String(), Table: table.Table})
		}
	}
	return found
}
