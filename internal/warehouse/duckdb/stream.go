//go:build cgo

package duckdb

import (
	"context"
	"crypto/rand"
	"fmt"

	"dqstudio/internal/warehouse"
)

// pageRows is how many rows of a stored result are in memory at once.
const pageRows = 50_000

// Stream implements warehouse.Streamer. The driver can only fetch a whole result, so the result
// goes into a table, which spills to disk, and is fetched page by page.
func (e *Engine) Stream(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	return e.guarded(ctx, statement, func(ctx context.Context) error {
		table := "result_" + rand.Text()
		defer e.db.ExecContext(context.WithoutCancel(ctx), "DROP TABLE IF EXISTS "+table) //nolint:errcheck // It goes with the engine at the latest.
		var rows int64
		err := e.forEachRow(ctx, fmt.Sprintf("CREATE TABLE %s AS\n%s", table, statement), func(row warehouse.Scanner) error { return row.Scan(&rows) })
		ctx = warehouse.WithProgress(ctx, nil) // the pages are no part of the statement's progress
		for first := int64(0); err == nil && first < rows; first += pageRows {
			err = e.forEachRow(ctx, fmt.Sprintf("SELECT * FROM %s WHERE rowid >= %d AND rowid < %d", table, first, first+pageRows), each)
		}
		return err
	})
}
