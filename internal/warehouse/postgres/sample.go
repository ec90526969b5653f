package postgres

import (
	"context"
	"fmt"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

const (
	// Tables up to rowSampleLimit rows are sampled row by row, which reads every page. Larger ones are
	// sampled by page.
	rowSampleLimit = 500_000
	// How many times the wanted rows are drawn before the cut. Pages vary more than rows do, and more
	// of them spread the sample wider.
	rowSurplus, pageSurplus = 1.2, 4
	spareRows               = 1000
)

// selectEstimate says whether rows can be told apart by their place, and estimates their number. It
// scales each table's density at its last analysis to its size now. A table that was
// never analysed is taken to be sparse, so that too many rows are drawn and not too few.
const selectEstimate = `
	SELECT bool_and(relkind IN ('r', 'm', 'p')) AND pg_catalog.has_table_privilege($1::text, 'SELECT'), coalesce(sum(
		pg_catalog.pg_relation_size(oid) / current_setting('block_size')::bigint
			* CASE WHEN relpages > 0 AND reltuples > 0 THEN reltuples / relpages ELSE 10 END), 0)::bigint
	FROM pg_catalog.pg_class
	WHERE oid = $1::text::regclass OR oid IN (SELECT relid FROM pg_catalog.pg_partition_tree($1::text::regclass))`

// Sample implements warehouse.Engine. Postgres is only read, so the sample is a subquery that
// picks the same rows for as long as the table is not written to.
func (e *Engine) Sample(ctx context.Context, table warehouse.Table, n int64) (warehouse.Table, error) {
	if n <= 0 || table.Sample != nil {
		return table, nil
	}
	rows, err := e.count(ctx, table.Relation, n+1)
	if err != nil || rows <= n {
		return table, err
	}
	var hasPages bool
	var estimate int64
	err = e.forEachRow(ctx, selectEstimate, []any{qualified(table.Stored)}, func(row warehouse.Scanner) error {
		return row.Scan(&hasPages, &estimate)
	})
	if err != nil {
		return warehouse.Table{}, err
	}
	whole := table.Relation
	table.Sample = &rules.Sample{Rows: n, TableRows: rules.UnknownCount, Method: "picked at random"}
	if !hasPages {
		table.Relation = fmt.Sprintf("(SELECT * FROM %s dq_row ORDER BY md5(dq_row::text) LIMIT %d)", whole, n)
		return table, nil
	}
	method, surplus := "BERNOULLI", rowSurplus
	if estimate > rowSampleLimit {
		method, surplus, table.Sample.Method = "SYSTEM", pageSurplus, "picked at random from pages that were picked at random"
	}
	for percent := 100 * (surplus*float64(n) + spareRows) / float64(max(estimate, 1)); ; percent *= 4 {
		drawn := fmt.Sprintf("%s TABLESAMPLE %s (%g) REPEATABLE (1)", strings.TrimSuffix(whole, ")"), method, min(percent, 100))
		table.Relation = fmt.Sprintf("%s ORDER BY hashtid(ctid), tableoid, ctid LIMIT %d)", drawn, n)
		if table.Sample.Rows, err = e.count(ctx, drawn+")", n); err != nil || table.Sample.Rows == n || percent >= 100 {
			return table, err
		}
	}
}

// count counts a relation's rows, up to a limit.
func (e *Engine) count(ctx context.Context, relation string, limit int64) (rows int64, err error) {
	statement := fmt.Sprintf("SELECT count(*) FROM (SELECT FROM %s counted LIMIT %d) limited", relation, limit)
	err = e.forEachRow(ctx, statement, nil, func(row warehouse.Scanner) error { return row.Scan(&rows) })
	return rows, err
}
