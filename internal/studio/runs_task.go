package studio

import (
	"context"
	"encoding/json"

	"dqstudio/rules"
)

// task is long work other than checking rules. It is polled and cancelled as a run is, and is in no history.
type task struct {
	// Title says what is being done: "Profiling the table".
	Title string
	// Table and Tables are what it reads, if anything.
	Table  rules.TableName
	Tables rules.NamedTables
	// ResultPath, followed by a slash and the run's id, serves the part of a page that shows its value.
	ResultPath string
}

// startTask does work in the background with the caller's rights, which it does not check, and
// keeps its value for a day. The work must mask that for all.
func startTask[T any](ctx context.Context, runs *Runs, caller rules.Caller, t task, do func(context.Context, extent) (T, error)) (rules.Run, error) {
	run := rules.Run{Type: rules.TaskRun, Title: t.Title, Table: t.Table, Tables: t.Tables, ResultPath: t.ResultPath}
	if len(run.Tables) == 0 && !t.Table.IsZero() && !t.Table.IsCrossTable() {
		run.Tables = rules.NamedTables{t.Table}
	}
	return runs.start(ctx, caller, run, 0, func(ctx context.Context, extent extent) (outcome rules.Outcome, err error) {
		outcome.MaskedInOutput = runs.tables.masking.personalIn(ctx, run.Tables)
		value, err := do(ctx, extent)
		if err == nil {
			outcome.Output, err = json.Marshal(value)
		}
		return outcome, err
	})
}

// taskResult returns a task's run and, once that has succeeded, its value. That is only for whoever
// started it, since the work may have opened any table that they could read.
func taskResult[T any](ctx context.Context, runs *Runs, caller rules.Caller, id string) (run rules.Run, value T, err error) {
	if run, err = runs.Get(ctx, caller, id); err != nil {
		return run, value, err
	}
	if run.Type != rules.TaskRun || run.StartedBy != caller.Email || run.Outcome != nil && json.Unmarshal(run.Outcome.Output, &value) != nil {
		return rules.Run{}, value, rules.Errorf(rules.ErrNotFound, "There is no such result.")
	}
	return run, value, nil
}
