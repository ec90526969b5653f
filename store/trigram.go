package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// trigramIndex lets SQLite find the few rows of a table that may hold a text, where LIKE alone would
// read them all. The table's rows never change, so one trigger keeps it.
type trigramIndex struct {
	table string
	// text is what is indexed of a row called new, and key the column that a search gives.
	text, key string
}

var (
	versionTrigrams = trigramIndex{"dq_quality_rules_history", "new.words || new.label_keys", "table_key"}
	auditTrigrams   = trigramIndex{"dq_audit_log", "new.words", "id"}
)

func addTrigramIndexes(ctx context.Context, pool *sql.DB) error {
	for _, index := range []trigramIndex{versionTrigrams, auditTrigrams} {
		if _, err := pool.ExecContext(ctx, fmt.Sprintf(`
			CREATE VIRTUAL TABLE IF NOT EXISTS %[1]s_trigrams USING fts5 (text, row_key UNINDEXED,
				tokenize = 'trigram case_sensitive 1', content = '', contentless_unindexed = 1, detail = none);
			CREATE TRIGGER IF NOT EXISTS %[1]s_indexing AFTER INSERT ON %[1]s
			BEGIN INSERT INTO %[1]s_trigrams (text, row_key) VALUES (%[2]s, new.%[3]s); END`, index.table, index.text, index.key)); err != nil {
			return fmt.Errorf("index the state for search: %w", err)
		}
	}
	return nil
}

// Among more than mostCandidates rows, reading a list in its order soon fills a page. A few trigrams
// rule out nearly as many rows as all would.
const mostCandidates, mostTrigrams = 2000, 32

// candidates selects the keys of all rows that may hold each of some texts. It is zero where that
// would not narrow a search.
func (t trigramIndex) candidates(ctx context.Context, db database, texts []string) (selection, error) {
	var terms []string
	for _, text := range texts {
		letters := []rune(strings.ToLower(text))
		for at := 0; at < len(letters)-1 && len(letters) >= 3 && len(terms) < mostTrigrams; at += 2 {
			trigram := string(letters[min(at, len(letters)-3):][:3])
			terms = append(terms, `"`+strings.ReplaceAll(trigram, `"`, `""`)+`"`)
		}
	}
	if !db.trigrams || len(terms) == 0 {
		return selection{}, nil
	}
	from, match := fmt.Sprintf(" FROM %[1]s_trigrams WHERE %[1]s_trigrams MATCH ?", t.table), strings.Join(terms, " AND ")
	beyond, err := query(ctx, db, itself[int64], fmt.Sprint("SELECT rowid", from, " LIMIT 1 OFFSET ", mostCandidates), match)
	if err != nil || len(beyond) > 0 {
		return selection{}, err
	}
	return selection{"SELECT row_key" + from, []any{match}}, nil
}
