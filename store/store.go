// Package store keeps the studio's own data. Its repositories are written once, for a database that
// may have no transactions or unique keys and may repeat a write; a dialect holds what differs.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
	"sync"
)

// State is the repository of rules, reviews, access, settings and the status of runs.
type State struct{ db database }

// Results is the repository of what runs found. It may be in another database than State.
type Results struct{ db database }

// Store is both repositories.
type Store struct {
	State   *State
	Results *Results
}

func newStore(state, results database) *Store {
	state.derived = &sync.Map{}
	return &Store{&State{state}, &Results{results}}
}

// Open connects to a postgres:// URL, or to the SQLite file in a folder, and migrates it.
func Open(ctx context.Context, location string) (*Store, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	} else if strings.Contains(location, "://") {
		return nil, errors.New("the state is a folder, or a postgres:// or databricks:// URL")
	}
	db, err := open(ctx, location)
	if err != nil {
		return nil, err
	}
	return newStore(db, db), nil
}

// Close ends the connections.
func (s *Store) Close() error { return errors.Join(s.State.db.pool.Close(), s.Results.db.pool.Close()) }

// Ping reports whether the state answers.
func (s *State) Ping(ctx context.Context) error { return s.db.pool.PingContext(ctx) }

// dialect is all that differs between the databases.
type dialect struct {
	// placeholders respells a statement that is written with "?".
	placeholders func(statement string) string
	// insertNew adds the rows whose id is not there yet.
	insertNew func(table string, columns []string, rows int) string
	// replaceHeads adds new head rows, and replaces those whose revision is one below the new one.
	replaceHeads func(table string, columns []string, rows int) string
	transactions bool
	// warehouse is set where a statement takes about a second, and there are no indexes.
	warehouse bool
	// holding selects the keys of the rows that have some trigrams, where each trigramIndex is kept.
	holding func(trigramIndex, []string) selection
	// upToLast, if the index has an order, passes over most audit entries that are later than all of those.
	upToLast func(trigrams []string) selection
	// position is the function that finds one text in another, which is quicker than LIKE.
	position string
	// forBulk, if any, readies a connection for very many inserts.
	forBulk string
	// elements selects the texts in a JSON array.
	elements string
	// guesses is set where the planner goes by statistics, and has to be steered to an index.
	guesses bool
}

// database is a connection pool, or one transaction on it.
type database struct {
	dialect
	pool    *sql.DB
	session interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
	// recent is nil where reading again costs next to nothing.
	recent *recent
	// derived holds the cache of each Derivation.
	derived *sync.Map
}

// atomically runs steps in a transaction, where there are any. The steps must be safe without one.
func (db database) atomically(ctx context.Context, steps func(database) error) error {
	if !db.transactions {
		return steps(db)
	}
	tx, err := db.pool.BeginTx(ctx, nil)
	if err != nil {
		return orOutage(ctx, err)
	}
	defer func() { _ = tx.Rollback() }()
	db.session = tx
	if err := steps(db); err != nil {
		return err
	}
	return orOutage(ctx, tx.Commit())
}

func (db database) exec(ctx context.Context, statement string, args ...any) error {
	defer db.recent.wrote(statement)
	values, err := bind(args)
	if err == nil {
		_, err = db.session.ExecContext(ctx, db.placeholders(statement), values...)
	}
	return orOutage(ctx, err)
}

// query reads rows into values of T, whose fields are the statement's columns.
func query[T any](ctx context.Context, db database, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	values, err := bind(args)
	if err != nil {
		return nil, err
	}
	return remembered(ctx, db.recent, statement, values, func() ([]T, error) {
		rows, err := db.session.QueryContext(ctx, db.placeholders(statement), values...)
		if err != nil {
			return nil, orOutage(ctx, err)
		}
		items, err := scanAll(rows, fields)
		return items, orOutage(ctx, err)
	})
}

func scanAll[T any](rows *sql.Rows, fields func(*T) []any) ([]T, error) {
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

// sizeOf counts the bytes of the texts among bound values.
func sizeOf(values []any) (bytes int) {
	for _, value := range values {
		text, _ := value.(string)
		bytes += len(text)
	}
	return bytes
}
