package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"unicode/utf8"
)

// trigramIndex finds the few rows of a table that may hold a text, where LIKE alone would read them all.
// The table's rows never change.
type trigramIndex struct {
	table string
	// columns are what is indexed, and key the one that a search gives.
	columns []string
	key     string
}

var (
	versionTrigrams = trigramIndex{"dq_quality_rules_history", []string{"words", "label_keys"}, "table_key"}
	auditTrigrams   = trigramIndex{"dq_audit_log", []string{"words"}, "id"}
)

func addTrigramIndexes(ctx context.Context, pool *sql.DB, add func(context.Context, *sql.DB, trigramIndex) error) error {
	for _, index := range []trigramIndex{versionTrigrams, auditTrigrams} {
		if err := add(ctx, pool, index); err != nil {
			return fmt.Errorf("index the state for search: %w", err)
		}
	}
	return nil
}

// Among more than mostCandidates rows, reading a list in its order soon fills a page. A few trigrams
// rule out nearly as many rows as all would.
const mostCandidates, mostTrigrams = 2000, 32

// trigramsOf returns some runs of three letters that the texts have.
func trigramsOf(texts []string) (trigrams []string) {
	for _, text := range texts {
		letters := []rune(text)
		for at := 0; at+3 <= len(letters) && len(trigrams) < mostTrigrams; at++ {
			trigrams = append(trigrams, string(letters[at:at+3]))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(trigrams)))
}

// candidates selects the keys of all rows that may hold each of some texts. It is zero where that
// would not narrow a search.
func (t trigramIndex) candidates(ctx context.Context, db database, texts []string) (found selection, err error) {
	texts = slices.DeleteFunc(lowered(texts), func(text string) bool { return utf8.RuneCountInString(text) < 3 })
	if db.holding == nil || len(texts) == 0 {
		return found, nil
	}
	asked := fmt.Sprintf("%s %q", t.table, texts)
	found, known := db.searched[asked]
	if !known {
		if found, err = t.search(ctx, db, texts); err == nil && db.searched != nil {
			db.searched[asked] = found
		}
	}
	return found, err
}

func (t trigramIndex) search(ctx context.Context, db database, texts []string) (selection, error) {
	holding, err := db.holding(ctx, db, t, texts)
	if err != nil || holding.statement == "" {
		return selection{}, err
	}
	keys, err := query(ctx, db, itself[string], fmt.Sprint(holding.statement, " LIMIT ", mostCandidates+1), holding.args...)
	if err != nil || len(keys) > mostCandidates {
		return selection{}, err
	}
	slices.Sort(keys)
	return selection{db.elements, []any{jsonOf(new(append([]string{}, slices.Compact(keys)...)))}}, nil
}
