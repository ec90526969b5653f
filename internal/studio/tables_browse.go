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
		permitted := slices.DeleteFunc(slices.Clone(kept.(*keptListing).schemas), func(schema schemaListing) bool { return !caller.Can(permission, schema.scope) })
		if names := namesIn(permitted, rules.ManyTables+1); len(names) > rules.ManyTables {
			return names
		}
	}
	schemas, _ := t.schemas(ctx, caller, permission)
	return namesIn(schemas, rules.ManyTables+1)
}

func namesIn(schemas []schemaListing, most int) []rules.TableName {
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

// Matching returns the first tables whose names hold each word of a text, among those whose runs the
// caller may see, which every role may.
func (t *Tables) Matching(ctx context.Context, caller rules.Caller, text string, most int) (names []rules.TableName) {
	words := strings.Fields(strings.ToLower(text))
	schemas, _ := t.schemas(ctx, caller, rules.MaySeeRuns)
	for _, schema := range schemas {
		for i, key := range schema.keys {
			if len(names) == most {
				return names
			} else if hasWords(key, words) {
				names = append(names, schema.entries[i].Name)
			}
		}
	}
	return names
}

func hasWords(key string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(key, word) })
}

// List returns a page of the tables that the caller may see, and all their schemas.
func (t *Tables) List(ctx context.Context, caller rules.Caller, filter TableFilter) (listing rules.TableListing, err error) {
	var schemas []schemaListing
	var shown []rules.TableEntry
	schemas, listing.Unreachable = t.schemasFor(ctx, caller, rules.MayView, filter.Scope)
	words := strings.Fields(strings.ToLower(filter.Text))
	for _, schema := range schemas {
		listing.Schemas = append(listing.Schemas, rules.SchemaSummary{Scope: schema.scope, Tables: len(schema.keys)})
		if !filter.Scope.Covers(schema.scope) {
			continue
		}
		for i, key := range schema.keys {
			if !hasWords(key, words) {
				continue
			}
			switch listing.Matches++; {
			case listing.Next != "" || key <= filter.Cursor:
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
