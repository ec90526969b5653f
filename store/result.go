package store

import (
	"context"
	"time"

	"dqstudio/rules"
)

type storedOutcome struct {
	runID     string
	outcome   rules.Outcome
	expiresAt time.Time
}

var outcomes = table[storedOutcome]{
	name:    "dq_run_results",
	columns: []string{"id", "outcome", "expires_at"},
	fields:  func(o *storedOutcome) []any { return []any{&o.runID, jsonOf(&o.outcome), micros{&o.expiresAt}} },
}

// AddOutcome stores what a run found. Call it before the run is marked finished. With a zero
// expiry it is kept for good.
func (r *Results) AddOutcome(ctx context.Context, runID string, outcome rules.Outcome, expiresAt time.Time) error {
	return outcomes.insert(ctx, r.db, storedOutcome{runID, outcome, expiresAt})
}

// Outcome returns what a run found.
func (r *Results) Outcome(ctx context.Context, runID string) (rules.Outcome, error) {
	stored, err := outcomes.get(ctx, r.db, "result", runID)
	return stored.outcome, err
}

// DeleteExpired removes the outcomes whose time is up.
func (r *Results) DeleteExpired(ctx context.Context, now time.Time) error {
	return r.db.exec(ctx, "DELETE FROM dq_run_results WHERE expires_at > 0 AND expires_at < ?", micros{&now})
}
