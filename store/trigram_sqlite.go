package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"dqstudio/rules/lists"
)

func indexInSQLite(ctx context.Context, pool *sql.DB, t trigramIndex) error {
	_, err := pool.ExecContext(ctx, fmt.Sprintf(`
		CREATE VIRTUAL TABLE IF NOT EXISTS %[1]s_trigrams USING fts5 (text, row_key UNINDEXED,
			tokenize = 'trigram case_sensitive 1', content = '', contentless_unindexed = 1, detail = none);
		CREATE TRIGGER IF NOT EXISTS %[1]s_indexing AFTER INSERT ON %[1]s
		BEGIN INSERT INTO %[1]s_trigrams (text, row_key) VALUES (new.%[2]s, new.%[3]s); END`, t.table, strings.Join(t.columns, " || new."), t.key))
	return err
}

func holdingInSQLite(t trigramIndex, trigrams []string) selection {
	terms := lists.Map(trigrams, func(trigram string) string { return `"` + strings.ReplaceAll(trigram, `"`, `""`) + `"` })
	return selection{fmt.Sprintf("SELECT row_key FROM %[1]s_trigrams WHERE %[1]s_trigrams MATCH ?", t.table), []any{strings.Join(terms, " AND ")}}
}

// upToLastInSQLite can be told from any index of the table, without reading the row.
func upToLastInSQLite(t trigramIndex, trigrams []string) selection {
	holding := holdingInSQLite(t, trigrams)
	return selection{fmt.Sprintf("+rowid <= (SELECT rowid FROM %s WHERE %s = (%s ORDER BY rowid DESC LIMIT 1))", t.table, t.key, holding.statement), holding.args}
}
