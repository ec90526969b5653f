package store

import (
	"context"
	"errors"
	"time"

	"dqstudio/rules"
)

type storedOutcome struct {
	runID                string
	outcome              rules.Outcome
	expiresAt, createdAt time.Time
}

var outcomes = table[storedOutcome]{
	name:    "dq_run_results",
	columns: []string{"id", "outcome", "expires_at", "created_at"},
	fields: func(o *storedOutcome) []any {
		return []any{&o.runID, jsonOf(&o.outcome), micros{&o.expiresAt}, micros{&o.createdAt}}
	},
}

// AddOutcome stores what a dry run or a task found. Call it before the run is marked finished.
func (r *Results) AddOutcome(ctx context.Context, runID string, outcome rules.Outcome, expiresAt time.Time) error {
	return outcomes.insert(ctx, r.db, storedOutcome{runID: runID, outcome: outcome, expiresAt: expiresAt})
}

// AddRecord stores what a recorded run found. Call it before the run is marked finished.
func (r *Results) AddRecord(ctx context.Context, run rules.Run, outcome rules.Outcome, rows []rules.MetricRow) error {
	return r.db.atomically(ctx, func(db database) error {
		if err := metrics.insert(ctx, db, rows...); err != nil {
			return err
		}
		return outcomes.insert(ctx, db, storedOutcome{runID: run.ID, outcome: outcome, createdAt: run.StartedAt})
	})
}

// Outcome returns what a run found.
func (r *Results) Outcome(ctx context.Context, runID string) (rules.Outcome, error) {
	stored, err := outcomes.get(ctx, r.db, "result", runID)
	return stored.outcome, err
}

// Outcomes returns what runs found, by their ids.
func (r *Results) Outcomes(ctx context.Context, runIDs []string) (map[string]*rules.Outcome, error) {
	stored, err := outcomes.byIDs(ctx, r.db, runIDs)
	byRun := make(map[string]*rules.Outcome, len(stored))
	for i := range stored {
		byRun[stored[i].runID] = &stored[i].outcome
	}
	return byRun, err
}

var metrics = table[rules.MetricRow]{
	name: "dq_metrics",
	columns: []string{"id", "run_id", "run_name", "input_location", "output_location", "quarantine_location", "checks_location",
		"rule_set_fingerprint", "metric_name", "metric_value", "run_time", "error_column_name", "warning_column_name", "user_metadata"},
	fields: func(m *rules.MetricRow) []any {
		return []any{&m.ID, &m.RunID, &m.RunName, &m.Input, &m.Output, &m.Quarantine, &m.Checks,
			&m.Fingerprint, &m.Name, &m.Value, micros{&m.RunTime}, &m.ErrorColumn, &m.WarnColumn, jsonOf(&m.Metadata)}
	},
}

// Metrics returns the metric rows of some runs, newest first.
func (r *Results) Metrics(ctx context.Context, runIDs []string) ([]rules.MetricRow, error) {
	return inChunks(runIDs, func(chunk []string) ([]rules.MetricRow, error) {
		return metrics.read(ctx, r.db, "WHERE run_id IN ("+marks(len(chunk))+") ORDER BY run_time DESC, id", anys(chunk)...)
	})
}

// Discard removes whatever runs that did not succeed had stored.
func (r *Results) Discard(ctx context.Context, runIDs ...string) error {
	return errors.Join(
		r.db.execIn(ctx, "DELETE FROM dq_quarantine_records WHERE run_id", runIDs),
		r.db.execIn(ctx, "DELETE FROM dq_metrics WHERE run_id", runIDs),
		r.db.execIn(ctx, "DELETE FROM dq_run_results WHERE id", runIDs),
	)
}

// DeleteExpired removes the outcomes of dry runs and tasks whose time is up.
func (r *Results) DeleteExpired(ctx context.Context, now time.Time) error {
	return r.db.exec(ctx, "DELETE FROM dq_run_results WHERE expires_at > 0 AND expires_at < ?", micros{&now})
}
