package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/pressly/goose/v3"

	"dqstudio/migrations"
)

const migrationsTable = "dq_migrations"

// holding says which of the two repositories a database is for.
type holding struct{ state, results bool }

var holdingBoth = holding{true, true}

func (h holding) has(m migrations.Migration) bool {
	return m.OfResults && h.results || !m.OfResults && h.state
}

// migrateSQL brings SQLite or Postgres up to date.
func migrateSQL(ctx context.Context, pool *sql.DB, dialect goose.Dialect, held holding) error {
	files, err := migrations.SQL()
	if err != nil {
		return err
	}
	var others []int64
	for _, m := range migrations.All() {
		if !held.has(m) {
			others = append(others, m.Version)
		}
	}
	provider, err := goose.NewProvider(dialect, pool, files, goose.WithTableName(migrationsTable), goose.WithExcludeVersions(others), eitherOrder)
	if err != nil {
		return err
	}
	if err := migrate(ctx, provider); err != nil || !held.state {
		return err
	} else if dialect == goose.DialectSQLite3 {
		if err := addTrigramIndexes(ctx, pool, indexInSQLite); err != nil {
			return err
		}
		_, err := pool.ExecContext(ctx, markAuditInSQLite)
		return err
	}
	if err := addIndex(ctx, pool, "dq_audit_log_words", indexAuditWords); err != nil {
		// It adds only speed, and a role that does not own the table may not make it.
		slog.WarnContext(ctx, "the audit log could not be indexed, so searches of it are slower", "error", err)
	}
	return addTrigramIndexes(ctx, pool, indexInPostgres)
}

// eitherOrder lets a database that has held one repository take the other as well.
var eitherOrder = goose.WithAllowOutofOrder(true)

func migrate(ctx context.Context, provider *goose.Provider) error {
	stored, err := provider.GetDBVersion(ctx)
	all := migrations.All()
	if known := all[len(all)-1].Version; err == nil && stored > known {
		return fmt.Errorf("the state was written by a newer dqstudio (format %d; this one knows %d)", stored, known)
	} else if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("migrate the state: %w", err)
	}
	return nil
}
