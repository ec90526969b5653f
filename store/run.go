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
		"sample_size", "new_rows_only", "started_at", "began_at", "finished_at", "process_id", "lease_until", "progress", "passed", "totals", "error", "plain_error"},
	fields: func(r *rules.Run) []any {
		return []any{&r.ID, &r.Type, &r.Status, optionalTable{tableName{&r.Table}}, jsonOf(&r.Tables), jsonOf(&r.Suite), &r.Title, &r.ResultPath,
			&r.StartedBy, &r.BatchID, &r.ScheduleID, &r.Sample, &r.NewRowsOnly, micros{&r.StartedAt}, micros{&r.BeganAt}, micros{&r.FinishedAt},
			&r.Process, micros{&r.LeaseUntil}, &r.Progress, &r.Passed, jsonOf(&r.Totals), &r.Error, &r.PlainError}
	},
	keys: []string{"recorded", "unsettled", "kind", "document_id", "suite_key", "table_key", "catalog_key", "schema_key"},
	keyValues: func(r *rules.Run) []any {
		return []any{r.IsRecorded(), r.IsRecorded() && r.Status == rules.RunRunning, r.Suite.Kind, r.Suite.DocumentID, r.Suite.Key(),
			r.Table.Key(), catalogKey(r.Tables.Home()), schemaKey(r.Tables.Home())}
	},
}

// optionalTable is a table's name, or none.
type optionalTable struct{ tableName }

func (t optionalTable) Scan(source any) error {
	if source == "" {
		return nil
	}
	return t.tableName.Scan(source)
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
	err := s.db.exec(ctx, `UPDATE dq_validation_runs SET status = ?, suite = ?, tables = ?, began_at = ?, finished_at = ?, passed = ?, totals = ?, error = ?, plain_error = ?
		WHERE id = ? AND status = ?`,
		run.Status, jsonOf(&run.Suite), jsonOf(&run.Tables), micros{&run.BeganAt}, micros{&run.FinishedAt}, run.Passed, jsonOf(&run.Totals), run.Error,
		run.PlainError, run.ID, rules.RunRunning)
	if err != nil {
		return run, err
	}
	return s.Run(ctx, run.ID)
}

// Runs lists recorded runs, newest first.
func (s *State) Runs(ctx context.Context, scopes []rules.Scope, filter rules.RunFilter) (rules.Page[rules.Run], error) {
	var w where
	w.and("recorded")
	w.within(scopes, "r")
	if filter.Scope.Schema == "" {
		w.equal("catalog_key", catalogKey(filter.Scope))
	} else {
		w.equal("schema_key", schemaKey(filter.Scope))
	}
	w.equal("table_key", filter.Table.Key())
	w.equal("run_type", string(filter.Type))
	w.equal("kind", string(filter.Kind))
	w.equal("document_id", filter.DocumentID)
	w.equal("batch_id", filter.BatchID)
	w.equal("schedule_id", filter.ScheduleID)
	w.equal("started_by", filter.StartedBy)
	switch filter.Status {
	case "":
	case rules.RunSuccess:
		// Nearly all are, so this is spelled in a way that leaves the order to the index on time.
		w.and("status NOT IN (?, ?, ?)", rules.RunRunning, rules.RunFailed, rules.RunCanceled)
	case rules.RunPassed, rules.RunNotPassed:
		w.and("status = ? AND passed = ?", rules.RunSuccess, filter.Status == rules.RunPassed)
	default:
		w.and("status = ? AND passed = ?", filter.Status, false)
	}
	if !filter.From.IsZero() {
		w.and("started_at >= ?", micros{&filter.From})
	}
	if !filter.To.IsZero() {
		w.and("started_at < ?", micros{&filter.To})
	}
	if err := w.before("started_at", filter.Cursor); err != nil {
		return rules.Page[rules.Run]{}, err
	}
	found, err := runs.read(ctx, s.db, "r"+w.String()+" ORDER BY started_at DESC, id DESC"+limit(filter.Paging), w.args...)
	return pageOf(found, filter.Paging, func(r rules.Run) position { return position{At: r.StartedAt.UnixMicro(), ID: r.ID} }), err
}

// equal asks for a value, unless that is "".
func (w *where) equal(column, value string) {
	if value != "" {
		w.and(column+" = ?", value)
	}
}

// LatestRuns returns the last finished run of each of a document's suites.
func (s *State) LatestRuns(ctx context.Context, scopes []rules.Scope, documentID string) ([]rules.Run, error) {
	var w where
	w.and("id IN (SELECT run_id FROM dq_standings WHERE document_id = ?)", documentID)
	w.within(scopes, "r")
	return runs.read(ctx, s.db, "r"+w.String()+" ORDER BY table_key", w.args...)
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
