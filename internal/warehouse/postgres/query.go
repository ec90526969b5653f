package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// Query implements warehouse.Engine. A fault of the statement is a rules.ErrInvalid, its time limit
// a rules.ErrTooLarge, a table that has gone since it was opened a rules.ErrConflict, and a server
// that cannot answer a rules.ErrUnavailable. Rows are streamed.
func (e *Engine) Query(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	// In brackets only a query is valid.
	return e.forEachRow(ctx, "(\n"+statement+"\n)", nil, each)
}

// forEachRow runs a statement in a read-only transaction that is never committed, so that not even
// a changed setting outlasts it.
func (e *Engine) forEachRow(ctx context.Context, statement string, args []any, each func(warehouse.Scanner) error) error {
	ctx, cancel := warehouse.WithTimeLimit(ctx, e.queryTimeout)
	defer cancel()
	tx, err := e.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: e.begin})
	if err != nil {
		return explain(ctx, err)
	}
	defer func() { _ = tx.Rollback(context.WithoutCancel(ctx)) }() // The pool discards a connection that fails to.
	rows, err := tx.Query(ctx, statement, args...)
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && refused.Routine == "parserOpenTable" {
		return rules.Errorf(rules.ErrConflict, "a table was dropped or renamed while it was being read: try again")
	} else if err != nil {
		return explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			cancel() // Or closing the rows would read all the rest.
			return err
		}
	}
	return explain(ctx, rows.Err())
}
