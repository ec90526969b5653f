package store

import (
	"context"
	"errors"
	"time"
)

// RunThread starts the DocumentID of a comment on a run, and the run's id follows.
const RunThread = "run:"

// DeleteHistory forgets what is older than a time and no longer in hand. The audit log stays whole.
func (s *State) DeleteHistory(ctx context.Context, before time.Time) error {
	return s.db.deleteBefore(ctx, before,
		"dq_validation_runs WHERE NOT unsettled AND started_at",
		"dq_comments WHERE document_id LIKE '"+RunThread+"%' AND created_at",
		"dq_incidents WHERE closed_at > 0 AND closed_at",
		"dq_alert_deliveries WHERE status <> 'pending' AND created_at",
		"dq_notices WHERE created_at",
	)
}

// DeleteRecords removes the outcomes and metrics of the runs that started before a time.
func (r *Results) DeleteRecords(ctx context.Context, before time.Time) error {
	return r.db.deleteBefore(ctx, before, "dq_run_results WHERE created_at > 0 AND created_at", "dq_metrics WHERE run_time")
}

// DeleteQuarantine removes the failing rows of the runs that started before a time.
func (r *Results) DeleteQuarantine(ctx context.Context, before time.Time) error {
	return r.db.deleteBefore(ctx, before, "dq_quarantine_records WHERE created_at")
}

// deleteBefore takes tables with conditions that end in a time column.
func (db database) deleteBefore(ctx context.Context, before time.Time, targets ...string) (err error) {
	for _, target := range targets {
		err = errors.Join(err, db.exec(ctx, "DELETE FROM "+target+" < ?", micros{&before}))
	}
	return err
}

// Ping reports whether the state answers.
func (s *State) Ping(ctx context.Context) error { return s.db.pool.PingContext(ctx) }
