package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// where collects the conditions of a statement with their arguments.
type where struct {
	conditions []string
	args       []any
	hasKey     bool
	// spread is the first key, if that asks for any of some values.
	spread keyValues
	// halves, if set, are two conditions of which every row meets one, and which have an index each on Postgres.
	halves  []string
	holding heldTables
}

// keyValues is what the condition at a place asks of a column.
type keyValues struct {
	at     int
	column string
	values []string
}

func (w *where) and(condition string, args ...any) {
	w.conditions = append(w.conditions, "("+condition+")")
	w.args = append(w.args, args...)
}

// sift adds a condition for which SQLite is not to pick an index. That has no statistics, and so takes
// any equality for a narrow one. The other databases see through the spelling.
func (w *where) sift(condition string, args ...any) { w.and(sifted+condition+"))", args...) }

const sifted = "NOT (NOT ("

// key adds a condition that has an index. Only a statement's first is used for finding its rows, so
// they are added from the narrowest to the widest. equal, in and within are keys too.
func (w *where) key(condition string, args ...any) {
	if w.hasKey {
		w.sift(condition, args...)
	} else {
		w.and(condition, args...)
	}
	w.hasKey = true
}

// equal asks for a value, unless that is "".
func (w *where) equal(column, value string) {
	if value != "" {
		w.key(column+" = ?", value)
	}
}

// in asks for any of some values, of which there is at least one.
func (w *where) in(column string, values []string) {
	if !w.hasKey {
		w.spread = keyValues{len(w.conditions), column, lists.Set(values)}
	}
	w.key(column+" IN ("+marks(len(values))+")", anys(values)...)
}

// among is in, unless there are no values.
func (w *where) among(column string, values []string) {
	if len(values) > 0 {
		w.in(column, values)
	}
}

// startFrom keeps the rows in which a column is among a few values, which are to be selected first.
func (w *where) startFrom(d dialect, column string, few selection) {
	if d.guesses {
		w.and(column+" = ANY (ARRAY ("+few.statement+"))", few.args...)
	} else {
		w.and(column+" IN ("+few.statement+")", few.args...)
	}
}

// startFromCandidates is startFrom for values that are known. If there are none, little is left to plan.
func (w *where) startFromCandidates(d dialect, column string, few candidates) {
	if len(few) == 0 {
		w.and("1 = 0")
	} else {
		w.startFrom(d, column, few.selection(d))
	}
}

// between keeps the times from one up to another. Either may be zero.
func (w *where) between(column string, from, to time.Time) {
	if !from.IsZero() {
		w.and(column+" >= ?", micros{&from})
	}
	if !to.IsZero() {
		w.and(column+" < ?", micros{&to})
	}
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// likePattern cuts a text short of what SQLite refuses.
func likePattern(text string) string {
	return "%" + likeEscaper.Replace(fmt.Sprintf("%.10000s", text)) + "%"
}

// contains matches text inside a column. Both are lower-cased in Go, where that is the same for
// every database.
func (w *where) contains(column, text string) {
	w.and(column+" LIKE ? ESCAPE '!'", likePattern(strings.ToLower(text)))
}

func searchWords(search string) []string {
	const mostWords = 16
	words := strings.Fields(search)
	return words[:min(len(words), mostWords)]
}

// hasWords matches a search: each of its first few words must be in the column.
func (w *where) hasWords(column, search string) {
	for _, word := range searchWords(search) {
		w.contains(column, word)
	}
}

// hasTyped is hasWords for text that is stored in any case. SQLite folds only ASCII, so there an
// accented capital matches only itself.
func (w *where) hasTyped(text, search string) {
	for _, word := range searchWords(search) {
		w.and("lower("+text+") LIKE lower(?) ESCAPE '!'", likePattern(word))
	}
}

// holdsAny matches a column of lines that has at least one of the words.
func (w *where) holdsAny(column string, words []string) {
	var each where
	for _, word := range words {
		each.contains(column, line(word))
	}
	w.and(strings.Join(each.conditions, " OR "), each.args...)
}

// within keeps the rows whose catalog_key and schema_key lie in one of the scopes, under any alias.
func (w *where) within(scopes []rules.Scope, aliases ...string) {
	if slices.Contains(scopes, rules.Scope{}) {
		return
	}
	var keys []keyValues
	catalogs, schemas := scopeKeys(scopes)
	for _, alias := range slices.Compact(aliases) {
		keys = append(keys, keyValues{column: alias + ".catalog_key", values: catalogs}, keyValues{column: alias + ".schema_key", values: schemas})
	}
	switch keys = slices.DeleteFunc(keys, func(key keyValues) bool { return len(key.values) == 0 }); len(keys) {
	case 0:
		w.and("1 = 0")
	case 1:
		w.in(keys[0].column, keys[0].values)
	default:
		var either where
		for _, key := range keys {
			either.and(key.column+" IN ("+marks(len(key.values))+")", anys(key.values)...)
		}
		w.sift(strings.Join(either.conditions, " OR "), either.args...) // several indexes would lose the order of a list
	}
}

// scopeKeys takes the scope of everything for a catalog.
func scopeKeys(scopes []rules.Scope) (catalogs, schemas []string) {
	for _, scope := range scopes {
		if scope.Schema == "" {
			catalogs = append(catalogs, catalogKey(scope))
		} else {
			schemas = append(schemas, schemaKey(scope))
		}
	}
	return slices.Compact(catalogs), slices.Compact(schemas)
}

func catalogKey(scope rules.Scope) string { return scope.Folded().Catalog }
func schemaKey(scope rules.Scope) string  { return scope.Folded().String() }

func lowered(words []string) []string { return lists.Map(words, strings.ToLower) }

func (w *where) clone() where {
	return where{slices.Clone(w.conditions), slices.Clone(w.args), w.hasKey, w.spread, w.halves, w.holding}
}

func (w *where) String() string {
	if len(w.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(w.conditions, " AND ")
}
