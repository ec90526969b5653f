package studio

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/store"
)

// TableFilter narrows the table browser. Zero fields match everything.
type TableFilter struct {
	Scope rules.Scope
	Text  string
	rules.Paging
}

// entries lists the tables on which the caller has a permission, by name, and says which
// catalogs did not answer.
func (t *Tables) entries(ctx context.Context, caller rules.Caller, permission rules.Permission) (entries []rules.TableEntry, unreachable []string) {
	listed := map[warehouse.Engine]bool{}
	byKey := map[string]rules.TableEntry{}
	for _, catalog := range slices.Sorted(maps.Keys(t.engines)) {
		engine := t.engines[catalog]
		if listed[engine] {
			continue
		}
		listed[engine] = true
		found, err := engine.Tables(ctx)
		if err != nil {
			slog.WarnContext(ctx, "a catalog cannot be listed", "catalog", catalog, "error", err)
			unreachable = append(unreachable, listingTrouble(catalog, err))
		}
		for _, entry := range found {
			if caller.Can(permission, entry.Name.Scope()) {
				byKey[entry.Name.Key()] = entry
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		entries = append(entries, byKey[key])
	}
	return entries, unreachable
}

func listingTrouble(catalog string, err error) string {
	trouble := "The catalog " + catalog + " did not answer, so its tables are missing from this list."
	if catalog == AnyCatalog {
		trouble = "Unity Catalog's tables could not be listed."
	}
	if known, ok := errors.AsType[*rules.Error](err); ok {
		trouble += " " + known.Message
	}
	return trouble
}

// Names lists the tables on which the caller has a permission, for pickers.
func (t *Tables) Names(ctx context.Context, caller rules.Caller, permission rules.Permission) []rules.TableName {
	entries, _ := t.entries(ctx, caller, permission)
	names := make([]rules.TableName, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return names
}

// Matching returns the first tables whose names hold each word of a text, among those whose runs the
// caller may see, which every role may.
func (t *Tables) Matching(ctx context.Context, caller rules.Caller, text string, most int) []rules.TableName {
	words := strings.Fields(strings.ToLower(text))
	names := slices.DeleteFunc(t.Names(ctx, caller, rules.MaySeeRuns), func(name rules.TableName) bool { return !hasWords(name.Key(), words) })
	return names[:min(len(names), most)]
}

func hasWords(key string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(key, word) })
}

// List returns a page of the tables that the caller may see, and all their schemas.
func (t *Tables) List(ctx context.Context, caller rules.Caller, filter TableFilter) (listing rules.TableListing, err error) {
	var entries, shown []rules.TableEntry
	entries, listing.Unreachable = t.entries(ctx, caller, rules.MayView)
	words := strings.Fields(strings.ToLower(filter.Text))
	for _, entry := range entries {
		scope, key := entry.Name.Scope(), entry.Name.Key()
		if n := len(listing.Schemas); n == 0 || listing.Schemas[n-1].Scope != scope {
			listing.Schemas = append(listing.Schemas, rules.SchemaSummary{Scope: scope})
		}
		listing.Schemas[len(listing.Schemas)-1].Tables++
		if !filter.Scope.Covers(scope) || !hasWords(key, words) {
			continue
		}
		if listing.Matches++; key <= filter.Cursor {
			continue
		}
		if len(shown) < filter.Limit {
			shown = append(shown, entry)
		} else {
			listing.Next = shown[len(shown)-1].Name.Key()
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
