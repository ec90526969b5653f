package runner

import (
	"context"
	"errors"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// Recording says what a recorded run keeps, and where.
type Recording struct {
	RunID string
	// At is the time that the rules take for the present.
	At       time.Time
	MostRows int64
	Metrics  []rules.CustomMetric
	// Keep stores failing rows, and Clear forgets those stored so far.
	Keep  func([]rules.RowBlock) error
	Clear func() error
	// Inside reports whether an engine can store its rows by itself, so that they never leave it. It may
	// be nil. KeepInside has it store the blocks of plan.Blocks, numbered from first, and counts their rows.
	Inside     func(warehouse.Engine) bool
	KeepInside func(first int64, blocks string) (rows int64, err error)
}

// Record is Run that keeps the failing rows up to a cap, and computes custom metrics.
func (r *Runner) Record(ctx context.Context, request Request, recording Recording) (outcome rules.Outcome, err error) {
	clocked := *r
	clocked.now = func() time.Time { return recording.At }
	j, err := clocked.start(ctx, request)
	if err != nil {
		return outcome, err
	}
	out := &blockWriter{Recording: recording}
	keep := func(scan func(*part, *blockWriter) (plan.Counts, error)) (rules.Result, error) {
		return j.run(out, func(p *part) (plan.Counts, error) {
			counts, err := scan(p, out)
			out.Failing += counts.FailingRows
			return counts, err
		})
	}
	outcome.Result, err = keep(j.keepInOnePass)
	if errors.Is(err, errCountFirst) {
		outcome.Result, err = keep(j.countThenKeep)
	}
	if err == nil {
		err = out.flush()
	}
	if err != nil {
		return outcome, err
	}
	outcome.Quarantine = out.Quarantine
	if out.Stored > 0 {
		outcome.Quarantine.Reasons = j.reasons(recording.RunID)
	}
	for _, p := range j.parts {
		if len(p.steps) > 0 {
			outcome.Statements = append(outcome.Statements, p.Scan(p.steps).SQL)
			outcome.StatementsFrom = append(outcome.StatementsFrom, j.statementOrigins(p)...)
		}
	}
	if j.Since != nil && len(j.parts) > 0 {
		outcome.Mark = *j.Since
		j.describeNewRows(&outcome.Result)
	}
	outcome.Metrics, err = j.measure(recording.Metrics)
	return outcome, err
}
