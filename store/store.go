// Package store keeps the studio's own data. Its repositories are written once, for a database that
// may have no transactions or unique keys and may repeat a write; a dialect holds what differs.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"

	"dqstudio/migrations"
)

// State is the repository of rules, reviews, access, settings and the status of runs.
type State struct{ db database }

// Results is the repository of what runs found. It may be in another database than State.
type Results struct{ db database }

// Store is both repositories on one database.
type Store struct {
	State   *State
	Results *Results
	pool    *sql.DB
}

// Open connects to a postgres:// URL, or to the SQLite file in a folder, and migrates it.
func Open(ctx context.Context, location string) (*Store, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	} else if strings.Contains(location, "://") {
		return nil, fmt.Errorf("the state is a folder or a postgres:// URL")
	}
	db, err := open(ctx, location)
	if err != nil {
		return nil, err
	}
	return &Store{State: &State{db}, Results: &Results{db}, pool: db.pool}, nil
}

// Close ends the connections.
func (s *Store) Close() error { return s.pool.Close() }

func migrate(ctx context.Context, pool *sql.DB, dialect goose.Dialect, options ...goose.ProviderOption) error {
	files, err := migrations.SQL()
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, pool, files, append(options, goose.WithTableName("dq_migrations"))...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate the state: %w", err)
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		err = fmt.Errorf("the state was written by a newer dqstudio (format %d; this one knows %d)", stored, known)
	}
	return err
}

// dialect is all that differs between the databases.
type dialect struct {
	// placeholders respells a statement that is written with "?".
	placeholders func(statement string) string
	// insertNew adds the rows whose id is not there yet.
	insertNew func(table string, columns []string, rows int) string
	// replaceHeads adds new head rows, and replaces those whose revision is one below the new one.
	replaceHeads func(table string, columns []string, rows int) string
	transactions bool
}

// database is a connection pool, or one transaction on it.
type database struct {
	dialect
	pool    *sql.DB
	session interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

// atomically runs steps in a transaction, where there are any. The steps must be safe without one.
func (db database) atomically(ctx context.Context, steps func(database) error) error {
	if !db.transactions {
		return steps(db)
	}
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	db.session = tx
	if err := steps(db); err != nil {
		return err
	}
	return tx.Commit()
}

func (db database) exec(ctx context.Context, statement string, args ...any) error {
	values, err := bind(args)
	if err == nil {
		_, err = db.session.ExecContext(ctx, db.placeholders(statement), values...)
	}
	return err
}

// query reads rows into values of T, whose fields are the statement's columns.
func query[T any](ctx context.Context, db database, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	values, err := bind(args)
	if err != nil {
		return nil, err
	}
	rows, err := db.session.QueryContext(ctx, db.placeholders(statement), values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// itself is the fields of a one-column row.
func itself[T any](value *T) []any { return []any{value} }

// bind reduces arguments to what every driver takes. Postgres refuses NUL and broken UTF-8 in text.
func bind(args []any) ([]any, error) {
	values := make([]any, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, err
		}
		if text, ok := value.(string); ok {
			value = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
		}
		values[i] = value
	}
	return values, nil
}
