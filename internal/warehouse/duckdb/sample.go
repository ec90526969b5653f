//go:build cgo

package duckdb

import (
	"context"
	"fmt"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// bytesPerCell is a rough figure, by which samples count against the cache's budget.
const bytesPerCell = 16

// sampleStatement keeps the rows whose positions hash lowest: a uniform sample that needs no seed
// and does not depend on the number of threads.
const sampleStatement = `
	CREATE OR REPLACE TABLE %[1]s AS
	SELECT * EXCLUDE (dq_sample_position)
	FROM (SELECT *, row_number() OVER () - 1 AS dq_sample_position FROM %[2]s)
	WHERE dq_sample_position IN (SELECT i FROM range(%[3]d) positions(i) ORDER BY hash(i + 1) LIMIT %[4]d)
	ORDER BY dq_sample_position;
	CREATE OR REPLACE VIEW %[5]s AS FROM %[1]s`

// Sample implements warehouse.Engine. The rows are stored once, in the file's order.
func (e *Engine) Sample(ctx context.Context, table warehouse.Table, n int64) (warehouse.Table, error) {
	if n <= 0 || table.Rows <= n {
		return table, nil
	}
	held, err := e.relations.acquire([]string{table.Relation})
	if err != nil {
		return warehouse.Table{}, err
	}
	defer e.relations.release(held)
	want := &relation{name: fmt.Sprintf("%s_sample_%d", table.Relation, n), source: held[0].source, bytes: n * int64(len(table.Columns)) * bytesPerCell}
	described, err := e.relations.ensure(ctx, want, func(ctx context.Context) (rules.Table, error) {
		_, err := e.db.ExecContext(ctx, fmt.Sprintf(sampleStatement, storageOf(want.name), table.Relation, table.Rows, n, want.name))
		described := table.Table
		described.Rows, described.Version = n, fmt.Sprintf("%s/%d", table.Version, n)
		return described, e.outcome(ctx, held, err)
	})
	if err != nil {
		return warehouse.Table{}, err
	}
	sample := &rules.Sample{Rows: n, TableRows: table.Rows, Method: "picked at random"}
	if table.Sample != nil {
		sample.TableRows = table.Sample.TableRows
	}
	return warehouse.Table{Table: described, Engine: e, Relation: want.name, Sample: sample, Written: e.writtenSample(table, n)}, nil
}

// writtenSample is the Written of a sample. Rows are picked by position, so they are the same ones.
func (e *Engine) writtenSample(whole warehouse.Table, n int64) func(context.Context) (string, error) {
	if whole.Written == nil {
		return nil
	}
	return func(ctx context.Context) (relation string, err error) {
		written := whole
		if written.Relation, err = whole.Written(ctx); err != nil {
			return "", err
		}
		sample, err := e.Sample(ctx, written, n)
		return sample.Relation, err
	}
}
