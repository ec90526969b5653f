package runner

import (
	"context"
	"time"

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
	} else {
		outcome.Quarantine.Columns = nil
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
	if room := out.MostRows - out.Stored; room > 0 {
		if counts, err := j.countFetched(p, int(room), out.add); err != nil || counts.FailingRows < room {
			return counts, err
		}
	}
	return j.count(p)
}
