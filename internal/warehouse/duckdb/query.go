//go:build cgo

package duckdb

import (
	"context"
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	driver "github.com/duckdb/duckdb-go/v2"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// Query implements warehouse.Engine. A fault of the statement is a rules.ErrInvalid, its time limit
// a rules.ErrTooLarge, and a file that changed under it a rules.ErrConflict.
func (e *Engine) Query(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	return e.guarded(ctx, statement, func(ctx context.Context) error { return e.forEachRow(ctx, statement, each) })
}

// guarded calls run, within the time limit, if statement is one that may be run.
func (e *Engine) guarded(ctx context.Context, statement string, run func(context.Context) error) error {
	ctx, cancel := warehouse.WithTimeLimit(ctx, e.queryTimeout)
	defer cancel()
	e.remeasureDisk(ctx)
	names, err := e.checkStatement(ctx, statement)
	if err != nil {
		return e.outcome(ctx, nil, err)
	}
	held, err := e.relations.acquire(names)
	if err != nil {
		return err
	}
	defer e.relations.release(held)
	return e.outcome(ctx, held, run(ctx))
}

// outcome is the error to report for a statement that read the held relations and ended with err.
func (e *Engine) outcome(ctx context.Context, held []*relation, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for _, r := range held {
		if r.inPlace && r.source.Changed() {
			return changedError(r.source)
		}
	}
	return e.explain(err)
}

// forEachRow runs a statement of our own, or one that has been checked.
func (e *Engine) forEachRow(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	stop := watchProgress(ctx, conn)
	rows, err := conn.QueryContext(ctx, statement)
	stop()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Only the start of DuckDB's message is for users: after it come our SQL and advice on settings.
var afterMessage = regexp.MustCompile(`(?s)\n(\n|LINE \d|Candidate|\s*Possible |Did you mean).*`)

// raisedPrefix is what DuckDB puts before the words of error() and of our own functions.
var raisedPrefix = regexp.MustCompile(`^Invalid Input Error: (database/sql/driver: API error: )?`)

// explain words an error from DuckDB for a user, without the server's paths. Other errors pass.
func (e *Engine) explain(err error) error {
	failure, ok := errors.AsType[*driver.Error](err)
	if rules.IsDiskFull(err) || ok && isOutOfRoom(failure) {
		e.outOfRoom.Store(true)
		return rules.ErrDiskFull
	} else if !ok {
		return err
	}
	switch failure.Type {
	case driver.ErrorTypeOutOfMemory:
		return rules.Errorf(rules.ErrTooLarge, "the work needs more memory than the engine may use")
	case driver.ErrorTypeInterrupt:
		return context.Canceled
	}
	message := raisedPrefix.ReplaceAllString(afterMessage.ReplaceAllString(failure.Msg, ""), "")
	for _, dir := range append(e.files.folders(), e.scratch) {
		if dir != filepath.Dir(dir) {
			message = strings.ReplaceAll(message, dir+string(filepath.Separator), "")
		}
	}
	return rules.Errorf(rules.ErrInvalid, "%s", relationName.ReplaceAllString(message, "input"))
}
