package runner

import (
	"cmp"
	"context"
	"slices"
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
	outcome.Result, err = j.run(out, func(p *part) (plan.Counts, error) {
		counts, err := j.countAndKeep(p, out)
		out.Failing += counts.FailingRows
		return counts, err
	})
	if err != nil {
		return outcome, err
	}
	if err := out.flush(); err != nil {
		return outcome, err
	}
	if outcome.Quarantine = out.Quarantine; out.Stored > 0 {
		outcome.Quarantine.Reasons = j.reasons(recording.RunID)
	}
	for _, p := range j.parts {
		if len(p.steps) > 0 {
			outcome.Statements = append(outcome.Statements, p.Scan(p.steps).SQL)
		}
	}
	if j.Since != nil && len(j.parts) > 0 {
		outcome.Mark = *j.Since
		j.describeNewRows(&outcome.Result)
	}
	outcome.Metrics, err = j.measure(recording.Metrics)
	return outcome, err
}

// countAndKeep scans a second time only if more rows fail than may be kept.
func (j *job) countAndKeep(p *part, out *blockWriter) (plan.Counts, error) {
	if room := out.MostRows - out.Stored; room > 0 && out.Inside != nil && out.Inside(p.engine) {
		return j.countAndKeepInside(p, out, int(room))
	} else if room > 0 {
		if counts, err := j.countFetched(p, int(room), out.add); err != nil || counts.FailingRows < room {
			return counts, err
		}
	}
	return j.count(p)
}

func (j *job) countAndKeepInside(p *part, out *blockWriter, room int) (plan.Counts, error) {
	counts, err := j.count(p)
	if err != nil || counts.FailingRows == 0 {
		return counts, err
	}
	// A fetched failure is numbered by its step's place in the list, which here must be its check's.
	failing := p.failing(counts)
	steps := slices.Repeat([]*plan.Step{failing[0].Cleared()}, len(j.checks))
	for _, step := range failing {
		steps[p.position[step]] = step
	}
	if err := out.flush(); err != nil {
		return counts, err
	}
	rows, err := out.KeepInside(out.Stored, plan.Blocks(p.Fetch(plan.Selection{Failing: steps}, plan.ForFiles, room), p.placesIn(out.Columns), len(out.Columns)))
	if err != nil {
		// The store's error blames no rule, but a message that raises one can be mended.
		_, fault := j.query(p, p.Rehearse(failing))
		return counts, cmp.Or(fault, err)
	}
	out.Stored += rows
	return counts, nil
}
