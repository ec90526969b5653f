package store

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"

	"dqstudio/rules/lists"
)

func indexInSQLite(ctx context.Context, pool *sql.DB, t trigramIndex) error {
	_, err := pool.ExecContext(ctx, fmt.Sprintf(`
		CREATE VIRTUAL TABLE IF NOT EXISTS %[1]s_trigrams USING fts5 (text, row_key UNINDEXED,
			tokenize = 'trigram case_sensitive 1', content = '', contentless_unindexed = 1, detail = none);
		CREATE TRIGGER IF NOT EXISTS %[1]s_indexing AFTER INSERT ON %[1]s
		BEGIN INSERT INTO %[1]s_trigrams (text, row_key) VALUES (new.%[2]s, new.%[3]s); END`, t.table, strings.Join(t.columns, " || new."), t.key))
	if err != nil {
		return err
	}
	// A search walks through whole pages of a common trigram's rows, so they are an eighth of the usual size.
	var isSet bool
	if err := pool.QueryRowContext(ctx, "SELECT count(*) FROM "+t.table+"_trigrams_config WHERE k = 'pgsz'").Scan(&isSet); err != nil || isSet {
		return err
	}
	_, err = pool.ExecContext(ctx, fmt.Sprintf("INSERT INTO %[1]s_trigrams (%[1]s_trigrams, rank) VALUES ('pgsz', 500)", t.table))
	return err
}

func holdingInSQLite(t trigramIndex, trigrams []string) selection {
	terms := lists.Map(trigrams, func(trigram string) string { return `"` + strings.ReplaceAll(trigram, `"`, `""`) + `"` })
	return selection{fmt.Sprintf("SELECT row_key FROM %[1]s_trigrams WHERE %[1]s_trigrams MATCH ?", t.table), []any{strings.Join(terms, " AND ")}}
}

// markAuditInSQLite notes, at every 64th entry, the latest time among all that the index then holds. Entries
// need not be written in the order of their times.
const markAuditInSQLite = `
	CREATE TABLE IF NOT EXISTS dq_audit_log_marks (indexed_rows INTEGER PRIMARY KEY, latest INTEGER NOT NULL);
	CREATE TRIGGER IF NOT EXISTS dq_audit_log_marking AFTER INSERT ON dq_audit_log WHEN new.rowid % 64 = 0
	BEGIN INSERT OR REPLACE INTO dq_audit_log_marks SELECT rowid, (SELECT max(changed_at) FROM dq_audit_log)
		FROM dq_audit_log_trigrams ORDER BY rowid DESC LIMIT 1; END`

// upToLastInSQLite keeps the entries up to the first mark after the last that has some trigrams.
func upToLastInSQLite(trigrams []string) selection {
	return selection{`changed_at <= COALESCE((SELECT latest FROM dq_audit_log_marks WHERE indexed_rows >=
		(SELECT rowid FROM dq_audit_log_trigrams WHERE dq_audit_log_trigrams MATCH ? ORDER BY rowid DESC LIMIT 1)
		ORDER BY indexed_rows LIMIT 1), ?)`, append(holdingInSQLite(auditTrigrams, trigrams).args, int64(math.MaxInt64))}
}
