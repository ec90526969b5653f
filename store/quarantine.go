package store

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"dqstudio/rules"
)

type storedBlock struct {
	id, runID string
	createdAt time.Time
	rules.RowBlock
}

var blocks = table[storedBlock]{
	name:    "dq_quarantine_records",
	columns: []string{"id", "run_id", "first_row", "row_count", "created_at", "check_keys", "row_data"},
	fields: func(b *storedBlock) []any {
		return []any{&b.id, &b.runID, &b.First, &b.Count, micros{&b.createdAt}, lines{&b.Checks}, &b.Lines}
	},
}

// AddBlocks stores some of a run's failing rows.
func (r *Results) AddBlocks(ctx context.Context, run rules.Run, added []rules.RowBlock) error {
	stored := make([]storedBlock, len(added))
	for i, block := range added {
		stored[i] = storedBlock{fmt.Sprintf("%s-%d", run.ID, block.First), run.ID, run.StartedAt, block}
	}
	return blocks.insert(ctx, r.db, stored...)
}

// InWarehouse reports whether results are kept in a SQL warehouse, which can then fill them by itself.
func (r *Results) InWarehouse() bool { return r.db.warehouse }

// AddSelectedBlocks has the warehouse store the blocks that plan.Blocks selects, numbered from first,
// and returns how many rows they hold. A second sending finds the first one's, and adds nothing.
func (r *Results) AddSelectedBlocks(ctx context.Context, run rules.Run, first int64, selected string) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	// The values are spelled out, since a rule's SQL may hold a question mark.
	id := sparkLiteral(run.ID)
	added := fmt.Sprintf("FROM dq_quarantine_records WHERE run_id = %s AND first_row >= %d", id, first)
	err := r.db.exec(ctx, fmt.Sprintf(`INSERT INTO dq_quarantine_records (id, run_id, first_row, row_count, created_at, check_keys, row_data)
SELECT concat(%[1]s, '-', first_row + %[2]d), %[1]s, first_row + %[2]d, row_count, %[3]d, concat(chr(10), concat_ws(chr(10), checks), chr(10)), row_data
FROM (%[4]s) selected WHERE NOT EXISTS (SELECT 1 %[5]s)`, id, first, run.StartedAt.UnixMicro(), selected, added))
	if err != nil {
		return 0, err
	}
	rows, err := query(ctx, r.db, itself[int64], "SELECT coalesce(sum(row_count), 0) "+added)
	if err != nil {
		return 0, err
	}
	return rows[0], nil
}

// Blocks returns, in order, up to most of a run's blocks that hold rows from a number on. With checks,
// it returns only those in which some row fails one of them.
func (r *Results) Blocks(ctx context.Context, runID string, from int64, checks []int, most int) ([]rules.RowBlock, error) {
	var w where
	w.and("run_id = ? AND first_row + row_count > ?", runID, from)
	numbers := make([]string, len(checks))
	for i, check := range checks {
		numbers[i] = strconv.Itoa(check)
	}
	if len(checks) > 0 {
		w.holdsAny("check_keys", numbers)
	}
	return query(ctx, r.db, func(b *rules.RowBlock) []any { return []any{&b.First, &b.Count, &b.Lines} },
		"SELECT first_row, row_count, row_data FROM dq_quarantine_records"+w.String()+" ORDER BY first_row LIMIT "+strconv.Itoa(most), w.args...)
}
