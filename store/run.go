package store

import (
	"context"
	"time"

	"dqstudio/rules"
)

var runs = table[rules.Run]{
	name:    "dq_validation_runs",
	columns: []string{"id", "run_type", "status", "table_fqn", "tables", "started_by", "started_at", "finished_at", "lease_until", "progress", "passed", "error"},
	fields: func(r *rules.Run) []any {
		return []any{&r.ID, &r.Type, &r.Status, tableName{&r.Table}, jsonOf(&r.Tables), &r.StartedBy,
			micros{&r.StartedAt}, micros{&r.FinishedAt}, micros{&r.LeaseUntil}, &r.Progress, &r.Passed, &r.Error}
	},
	keys: []string{"table_key", "catalog_key", "schema_key"},
	keyValues: func(r *rules.Run) []any {
		return []any{r.Table.Key(), catalogKey(r.Tables.Home()), schemaKey(r.Tables.Home())}
	},
}

// AddRun stores a run that has just started.
func (s *State) AddRun(ctx context.Context, run rules.Run) error { return runs.insert(ctx, s.db, run) }

// Run returns one run, without its outcome.
func (s *State) Run(ctx context.Context, id string) (rules.Run, error) {
	return runs.get(ctx, s.db, "run", id)
}

// UpdateRun renews or ends a run that is still running, and returns it as it then stands: the
// first ending wins.
func (s *State) UpdateRun(ctx context.Context, run rules.Run) (rules.Run, error) {
	err := s.db.exec(ctx, `UPDATE dq_validation_runs SET status = ?, finished_at = ?, lease_until = ?, progress = ?, passed = ?, error = ?
		WHERE id = ? AND status = ?`,
		run.Status, micros{&run.FinishedAt}, micros{&run.LeaseUntil}, run.Progress, run.Passed, run.Error, run.ID, rules.RunRunning)
	if err != nil {
		return run, err
	}
	return s.Run(ctx, run.ID)
}

// Runs lists the runs of live rules, newest first.
func (s *State) Runs(ctx context.Context, scopes []rules.Scope, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	var w where
	w.and("run_type = ?", rules.ManualRun)
	w.within(scopes, "r")
	if !filter.Table.IsZero() {
		w.and("table_key = ?", filter.Table.Key())
	}
	if filter.Failing {
		w.and(`NOT passed AND started_at = (SELECT max(started_at) FROM dq_validation_runs later
			WHERE later.table_key = r.table_key AND later.run_type = r.run_type AND later.status IN (?, ?))`, rules.RunSuccess, rules.RunFailed)
	}
	if err := w.before("started_at", filter.Cursor); err != nil {
		return rules.Page[rules.Run]{}, err
	}
	found, err := runs.read(ctx, s.db, "r"+w.String()+" ORDER BY started_at DESC, id DESC"+limit(filter.Paging), w.args...)
	return pageOf(found, filter.Paging, func(r rules.Run) position { return position{At: r.StartedAt.UnixMicro(), ID: r.ID} }), err
}

// DeleteDryRuns forgets the dry runs that started before a time.
func (s *State) DeleteDryRuns(ctx context.Context, before time.Time) error {
	return s.db.exec(ctx, "DELETE FROM dq_validation_runs WHERE run_type = ? AND started_at < ?", rules.DryRun, micros{&before})
}
