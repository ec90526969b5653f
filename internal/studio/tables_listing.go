package studio

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// schemaListing is the tables of one schema, in the order of their keys. Requests share it.
type schemaListing struct {
	scope   rules.Scope
	entries []rules.TableEntry
	keys    []string
	// allKeys is the keys on a line each, in which one search rules out the whole schema.
	allKeys string
}

// holding gives the places of the tables whose keys hold each of some words.
func (s *schemaListing) holding(words []string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !hasWords(s.allKeys, words) {
			return
		}
		for i, key := range s.keys {
			if hasWords(key, words) && !yield(i) {
				return
			}
		}
	}
}

func schemasWithin(scopes []rules.Scope, all []*schemaListing) (within []*schemaListing) {
	if slices.Contains(scopes, everywhere) {
		return all
	}
	for _, schema := range all {
		if slices.ContainsFunc(scopes, func(scope rules.Scope) bool { return scope.Covers(schema.scope) }) {
			within = append(within, schema)
		}
	}
	return within
}

// eachEngine gives each engine once, with the first of its catalogs.
func (t *Tables) eachEngine() iter.Seq2[string, warehouse.Engine] {
	return func(yield func(string, warehouse.Engine) bool) {
		given := map[warehouse.Engine]bool{}
		for _, catalog := range slices.Sorted(maps.Keys(t.engines)) {
			engine := t.engines[catalog]
			if !given[engine] && !yield(catalog, engine) {
				return
			}
			given[engine] = true
		}
	}
}

// schemas lists, by name, the tables on which the caller has a permission, and says which catalogs did not answer.
func (t *Tables) schemas(ctx context.Context, caller rules.Caller, permission rules.Permission) (schemas []*schemaListing, unreachable []string) {
	return t.schemasFor(ctx, caller, permission, everywhere, exactly)
}

// schemasToShow is schemas for a list that is only looked at.
func (t *Tables) schemasToShow(ctx context.Context, caller rules.Caller, permission rules.Permission) []*schemaListing {
	schemas, _ := t.schemasFor(ctx, caller, permission, everywhere, toTheSecond)
	return schemas
}

// schemasFor reports only the trouble of an engine that serves some of what is wanted, and that the caller may know of.
func (t *Tables) schemasFor(ctx context.Context, caller rules.Caller, permission rules.Permission, wanted rules.Scope, fresh freshness) (schemas []*schemaListing, unreachable []string) {
	scopes := caller.Scopes(permission)
	for catalog, engine := range t.eachEngine() {
		found, err := t.listingOf(ctx, engine, scopes, fresh)
		if err != nil {
			slog.WarnContext(ctx, "a catalog cannot be listed", "catalog", catalog, "error", err)
			serves := func(scope rules.Scope) bool {
				serving, _ := t.engine(rules.TableName{Catalog: scope.Catalog})
				return scope == everywhere || serving == engine
			}
			if serves(wanted) && slices.ContainsFunc(scopes, serves) {
				unreachable = append(unreachable, listingTrouble(catalog, err))
			}
		}
		schemas = append(schemas, schemasWithin(scopes, found)...)
	}
	slices.SortFunc(schemas, func(a, b *schemaListing) int { return strings.Compare(a.keys[0], b.keys[0]) })
	return schemas, unreachable
}

// relist keeps a long listing under the stamp that the engine had before it, if it had one.
func (t *Tables) relist(ctx context.Context, engine warehouse.Engine) (schemas []*schemaListing, err error) {
	var stamp warehouse.Stamp
	if stamped, ok := engine.(warehouse.Stamped); ok {
		stamp, err = stamped.ListingStamp(ctx)
	}
	var entries []rules.TableEntry
	if err == nil {
		entries, err = engine.Tables(ctx)
	}
	type keyed struct {
		key   string
		entry *rules.TableEntry
	}
	var served []keyed
	for i, entry := range entries {
		if serving, _ := t.engine(entry.Name); serving == engine {
			served = append(served, keyed{entry.Name.Key(), &entries[i]})
		}
	}
	slices.SortStableFunc(served, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for _, table := range slices.CompactFunc(served, func(a, b keyed) bool { return a.key == b.key }) {
		if scope := table.entry.Name.Scope(); len(schemas) == 0 || schemas[len(schemas)-1].scope != scope {
			schemas = append(schemas, &schemaListing{scope: scope})
		}
		last := schemas[len(schemas)-1]
		last.entries, last.keys = append(last.entries, *table.entry), append(last.keys, table.key)
	}
	for _, schema := range schemas {
		schema.allKeys = strings.Join(schema.keys, "\n")
	}
	if err == nil && stamp != nil && len(served) > rules.ManyTables {
		t.keep(engine, schemas, stamp)
	} else {
		t.listings.Delete(engine)
	}
	return schemas, err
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

// entries is schemas as one list.
func (t *Tables) entries(ctx context.Context, caller rules.Caller, permission rules.Permission) (entries []rules.TableEntry, unreachable []string) {
	schemas, unreachable := t.schemas(ctx, caller, permission)
	for _, schema := range schemas {
		entries = append(entries, schema.entries...)
	}
	return entries, unreachable
}
