package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
)

// RenewLeases extends the leases of a process's runs, and stores the progress of those under way.
func (s *State) RenewLeases(ctx context.Context, process string, until time.Time, progress map[string]float64) error {
	update, args := "progress", []any{micros{&until}}
	if len(progress) > 0 {
		update = "CASE id" + strings.Repeat(" WHEN ? THEN ?", len(progress)) + " ELSE progress END"
	}
	for _, id := range slices.Sorted(maps.Keys(progress)) {
		args = append(args, id, progress[id])
	}
	return s.db.exec(ctx, "UPDATE dq_validation_runs SET lease_until = ?, progress = "+update+" WHERE status = ? AND process_id = ?",
		append(args, rules.RunRunning, process)...)
}

// RunsOf returns the ids of the runs that a process still has.
func (s *State) RunsOf(ctx context.Context, process string) ([]string, error) {
	return query(ctx, s.db, itself[string], "SELECT id FROM dq_validation_runs WHERE status = ? AND process_id = ?", rules.RunRunning, process)
}

// waitingScheduled is the runs that any process may take, since they need nobody's rights.
const waitingScheduled = "run_type = 'scheduled' AND began_at = 0"

// ClaimRuns gives a process the scheduled runs that wait and that no living process has.
func (s *State) ClaimRuns(ctx context.Context, process string, now, until time.Time) error {
	return s.db.exec(ctx, "UPDATE dq_validation_runs SET process_id = ?, lease_until = ? WHERE status = ? AND lease_until < ? AND "+waitingScheduled,
		process, micros{&until}, rules.RunRunning, micros{&now})
}

// FailLapsed ends the runs whose process has died, apart from those that ClaimRuns can pass on.
func (s *State) FailLapsed(ctx context.Context, now time.Time, why string) error {
	return s.db.exec(ctx, "UPDATE dq_validation_runs SET status = ?, finished_at = ?, error = ?, cause = ? WHERE status = ? AND lease_until < ? AND NOT ("+waitingScheduled+")",
		rules.RunFailed, micros{&now}, why, rules.CauseStopped, rules.RunRunning, micros{&now})
}

// RequeueRuns puts runs that have not ended back to waiting.
func (s *State) RequeueRuns(ctx context.Context, ids []string) error {
	return s.db.execIn(ctx, "UPDATE dq_validation_runs SET began_at = 0, progress = 0 WHERE status = ? AND id", ids, rules.RunRunning)
}

// CancelRuns ends those of the runs that have not ended.
func (s *State) CancelRuns(ctx context.Context, ids []string, now time.Time) error {
	return s.db.execIn(ctx, "UPDATE dq_validation_runs SET status = ?, finished_at = ? WHERE status = ? AND id", ids, rules.RunCanceled, micros{&now}, rules.RunRunning)
}

// UnsettledRuns returns, oldest first, the recorded runs that are under way or whose incidents and
// alerts have not all been stored.
func (s *State) UnsettledRuns(ctx context.Context) ([]rules.Run, error) {
	return runs.read(ctx, s.db, "WHERE unsettled = TRUE ORDER BY started_at, id")
}

// SettleRuns notes that all that follows from some runs has been stored.
func (s *State) SettleRuns(ctx context.Context, ids ...string) error {
	return s.db.execIn(ctx, "UPDATE dq_validation_runs SET unsettled = ? WHERE id", ids, false)
}
