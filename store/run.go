package store

import (
	"context"
	"strings"
	"time"

	"dqstudio/rules"
)

var runs = table[rules.Run]{
	name: "dq_validation_runs",
	columns: []string{"id", "run_type", "status", "table_fqn", "tables", "suite", "title", "result_path", "started_by", "batch_id", "schedule_id",
		"sample_size", "new_rows_only", "started_at", "began_at", "finished_at", "process_id", "lease_until", "progress", "passed", "totals", "error", "cause"},
	fields: func(r *rules.Run) []any {
		return []any{&r.ID, &r.Type, &r.Status, optionalTable{tableName{&r.Table}}, jsonOf(&r.Tables), jsonOf(&r.Suite), &r.Title, &r.ResultPath,
			&r.StartedBy, &r.BatchID, &r.ScheduleID, &r.Sample, &r.NewRowsOnly, micros{&r.StartedAt}, micros{&r.BeganAt}, micros{&r.FinishedAt},
			&r.Process, micros{&r.LeaseUntil}, &r.Progress, &r.Passed, jsonOf(&r.Totals), &r.Error, &r.Cause}
	},
	keys: []string{"recorded", "unsettled", "kind", "document_id", "suite_key", "table_key", "catalog_key", "schema_key"},
	keyValues: func(r *rules.Run) []any {
		return []any{r.IsRecorded(), r.IsRecorded() && r.Status == rules.RunRunning, r.Suite.Kind, r.Suite.DocumentID, r.Suite.Key(),
			r.Table.Key(), catalogKey(r.Tables.Home()), schemaKey(r.Tables.Home())}
	},
}

// AddRun stores runs that have just joined the queue.
func (s *State) AddRun(ctx context.Context, added ...rules.Run) error {
	return runs.insert(ctx, s.db, added...)
}

// Run returns one run, without its outcome.
func (s *State) Run(ctx context.Context, id string) (rules.Run, error) {
	return runs.get(ctx, s.db, "run", id)
}

// UpdateRun begins or ends a run that is still running, and returns it as it then stands: the
// first ending wins.
func (s *State) UpdateRun(ctx context.Context, run rules.Run) (rules.Run, error) {
	err := s.db.exec(ctx, `UPDATE dq_validation_runs SET status = ?, suite = ?, tables = ?, began_at = ?, finished_at = ?, passed = ?, totals = ?, error = ?, cause = ?
		WHERE id = ? AND status = ?`,
		run.Status, jsonOf(&run.Suite), jsonOf(&run.Tables), micros{&run.BeganAt}, micros{&run.FinishedAt}, run.Passed, jsonOf(&run.Totals), run.Error,
		run.Cause, run.ID, rules.RunRunning)
	if err != nil {
		return run, err
	}
	return s.Run(ctx, run.ID)
}

// Runs lists recorded runs, newest first.
func (s *State) Runs(ctx context.Context, scopes []rules.Scope, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	var w where
	w.and("recorded")
	w.equal("batch_id", filter.BatchID)
	w.equal("document_id", filter.DocumentID)
	w.equal("table_key", filter.Table.Key())
	w.equal("schedule_id", filter.ScheduleID)
	succeeded := filter.Status == rules.RunSuccess || filter.Status == rules.RunPassed || filter.Status == rules.RunNotPassed
	if filter.Status != "" && !succeeded {
		w.key("status = ? AND passed = ?", filter.Status, false)
	}
	w.equal("started_by", filter.StartedBy)
	w.within([]rules.Scope{filter.Scope}, "r")
	w.within(scopes, "r")
	w.equal("run_type", string(filter.Type))
	if filter.Status == rules.RunSuccess {
		w.sift("status = ?", rules.RunSuccess) // nearly all are
	} else if succeeded {
		w.key("status = ? AND passed = ?", rules.RunSuccess, filter.Status == rules.RunPassed)
	}
	w.equal("kind", string(filter.Kind))
	w.between("started_at", filter.From, filter.To)
	return runs.newestFirst(ctx, s.db, "r", w, "started_at", filter.Paging, func(r rules.Run) position { return positionAt(r.StartedAt, r.ID) })
}

// Baseline returns what rules.Departures compares a run with, newest first: its suite's latest
// successful runs, and those of about the same day in earlier weeks.
func (s *State) Baseline(ctx context.Context, run rules.Run) ([]rules.Run, error) {
	const day, mostPerPart = 24 * time.Hour, 24
	part := func(from, to time.Time, most int) (string, []any) {
		return `SELECT * FROM (SELECT id, schedule_id, started_at, status, totals FROM dq_validation_runs
			WHERE suite_key = ? AND started_at >= ? AND started_at < ? ORDER BY started_at DESC` + limit(rules.Paging{Limit: most}) + ") part",
			[]any{run.Suite.Key(), micros{&from}, micros{&to}}
	}
	first, args := part(time.Time{}, run.StartedAt, rules.BaselineRuns)
	parts := []string{first}
	for week := 1; week <= rules.BaselineWeeks; week++ {
		then := run.StartedAt.Add(-time.Duration(week) * 7 * day)
		// Two parts, so that the run nearest in time of day is among them however often it runs.
		for _, span := range [][2]time.Time{{then.Add(-day), then.Add(time.Minute)}, {then.Add(time.Minute), then.Add(day)}} {
			next, more := part(span[0], span[1], mostPerPart)
			parts, args = append(parts, next), append(args, more...)
		}
	}
	return query(ctx, s.db, func(r *rules.Run) []any { return []any{&r.ID, &r.ScheduleID, micros{&r.StartedAt}, jsonOf(&r.Totals)} },
		"SELECT id, schedule_id, started_at, totals FROM ("+strings.Join(parts, " UNION ")+") earlier WHERE status = ? ORDER BY started_at DESC",
		append(args, rules.RunSuccess)...)
}

// DeleteDryRuns forgets the dry runs and tasks that started before a time.
func (s *State) DeleteDryRuns(ctx context.Context, before time.Time) error {
	return s.db.exec(ctx, "DELETE FROM dq_validation_runs WHERE run_type IN (?, ?) AND started_at < ?", rules.DryRun, rules.TaskRun, micros{&before})
}
