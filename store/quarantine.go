package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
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

// holdsAny matches a column of lines that has at least one of the words.
func (w *where) holdsAny(column string, words []string) {
	var each where
	for _, word := range words {
		each.contains(column, line(word))
	}
	w.and(strings.Join(each.conditions, " OR "), each.args...)
}
