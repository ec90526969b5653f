package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"dqstudio/rules/lists"
)

// trigramIndex finds the few rows of a table that may hold a text, where LIKE alone would read them all.
// The table's rows never change.
type trigramIndex struct {
	table string
	// columns are what is indexed, and key the one that a search gives.
	columns []string
	key     string
	// most is the number of rows above which it is quicker to read the list in its order.
	most int
	// listed selects the ids of the rows that a list shows. An edited rule leaves others behind.
	listed string
}

var (
	versionTrigrams = trigramIndex{"dq_quality_rules_history", []string{"words", "label_keys"}, "table_key", 20_000, "SELECT version_id FROM dq_quality_rules"}
	auditTrigrams   = trigramIndex{"dq_audit_log", []string{"words"}, "id", 2000, "SELECT id FROM dq_audit_log"}
)

func (t trigramIndex) text() string { return strings.Join(t.columns, " || ") }

func addTrigramIndexes(ctx context.Context, pool *sql.DB, add func(context.Context, *sql.DB, trigramIndex) error) error {
	for _, index := range []trigramIndex{versionTrigrams, auditTrigrams} {
		if err := add(ctx, pool, index); err != nil {
			return fmt.Errorf("index the state for search: %w", err)
		}
	}
	return nil
}

// A few trigrams rule out nearly as many rows as all would.
const mostTrigrams = 32

// trigramsOf returns some runs of three letters that the texts have: all of a short one's.
func trigramsOf(texts []string) (trigrams []string) {
	for _, text := range texts {
		letters := []rune(text)
		last, step := len(letters)-3, min(3, 1+len(letters)/8)
		for at := 0; last >= 0 && at < last+step && len(trigrams) < mostTrigrams; at += step {
			trigrams = append(trigrams, string(letters[min(at, last):][:3]))
		}
	}
	return lists.Set(trigrams)
}

// candidates is the distinct keys of all rows that may match. It is nil where those are too many to help.
type candidates []string

func candidatesOf(keys []string) candidates {
	slices.Sort(keys)
	return append(candidates{}, slices.Compact(keys)...)
}

func (c candidates) selection(d dialect) selection { return selection{d.elements, []any{jsonOf(&c)}} }

// candidates finds the rows that may hold each of some texts, which are in lower case.
func (t trigramIndex) candidates(ctx context.Context, db database, texts []string) (candidates, error) {
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return utf8.RuneCountInString(text) < 3 })
	if db.holding == nil || len(texts) == 0 {
		return nil, nil
	} else if common, err := t.areCommon(ctx, db, texts); err != nil || common {
		return nil, err
	}
	holding := db.holding(t, trigramsOf(texts))
	keys, err := query(ctx, db, itself[string], fmt.Sprint(holding.statement, " LIMIT ", t.most+1), holding.args...)
	if err != nil || len(keys) > t.most {
		return nil, err
	}
	return candidatesOf(keys), nil
}

// areCommon reports whether a list would soon fill a page by itself, while the index takes as long as the
// matches are many. It draws some listed rows, whose ids are random, and tries those that have the first keys.
func (t trigramIndex) areCommon(ctx context.Context, db database, texts []string) (bool, error) {
	const drawn, tried, common = 128, 64, 5
	var w where
	for _, text := range texts {
		w.contains("text", text)
	}
	sample := fmt.Sprintf("SELECT text FROM (SELECT %s AS row_key, %s AS text FROM %s WHERE id IN (%s ORDER BY 1 LIMIT %d)) drawn ORDER BY row_key LIMIT %d",
		t.key, t.text(), t.table, t.listed, drawn, tried)
	hits, err := query(ctx, db, itself[int], fmt.Sprint("SELECT 1 FROM (", sample, ") tried", w.String(), " LIMIT ", common), w.args...)
	return len(hits) == common, err
}
