package store

import (
	"context"
	"errors"
	"time"
)

// RunThread starts the DocumentID of a comment on a run, and the run's id follows.
const RunThread = "run:"

// StandingRuns returns the ids of the runs from before a time that insights and incidents still lead to.
func (s *State) StandingRuns(ctx context.Context, before time.Time) ([]string, error) {
	return query(ctx, s.db, itself[string], `SELECT id FROM dq_validation_runs WHERE started_at < ? AND id IN (SELECT run_id FROM dq_standings
		UNION SELECT failed_run_id FROM dq_standings UNION SELECT last_run_id FROM dq_incidents WHERE closed_at = 0) ORDER BY started_at DESC LIMIT 10000`, micros{&before})
}

// DeleteHistory forgets what is older than a time and no longer in hand, apart from some runs. The
// audit log stays whole.
func (s *State) DeleteHistory(ctx context.Context, before time.Time, spared ...string) error {
	return errors.Join(s.db.deleteRuns(ctx, "dq_validation_runs WHERE NOT unsettled AND started_at", before, spared), s.db.deleteBefore(ctx, before,
		"dq_comments WHERE document_id LIKE '"+RunThread+"%' AND created_at",
		"dq_incidents WHERE closed_at > 0 AND closed_at",
		"dq_alert_deliveries WHERE status <> 'pending' AND created_at",
		"dq_notices WHERE created_at",
		"dq_credentials WHERE expires_at > 0 AND expires_at",
	))
}

// DeleteRecords removes the outcomes and metrics of the runs that started before a time.
func (r *Results) DeleteRecords(ctx context.Context, before time.Time, spared ...string) error {
	return errors.Join(r.db.deleteRuns(ctx, "dq_run_results WHERE created_at > 0 AND created_at", before, spared), r.db.deleteBefore(ctx, before, "dq_metrics WHERE run_time"))
}

func (db database) deleteRuns(ctx context.Context, target string, before time.Time, spared []string) error {
	return db.exec(ctx, "DELETE FROM "+target+" < ? AND id NOT IN ("+marks(len(spared)+1)+")", append([]any{micros{&before}, ""}, anys(spared)...)...)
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
