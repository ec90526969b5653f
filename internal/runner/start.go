package runner

import (
	"context"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// start prepares a job, takes its sample and looks for shortcuts.
func (r *Runner) start(ctx context.Context, request Request) (*job, error) {
	j := r.prepare(ctx, request)
	if j.err != nil || request.Table.Engine == nil {
		return j, j.err
	}
	own := j.parts[0]
	if len(own.steps) == 0 && len(j.parts) > 1 {
		j.parts = j.parts[1:] // the table only serves the queries
		return j, nil
	}
	if err := own.Admit(own.steps); err != nil {
		return nil, err
	}
	if err := j.readWritten(); err != nil {
		return nil, err
	}
	j.sample = request.Table.Sample
	if request.Sample > 0 {
		sample, err := own.engine.Sample(ctx, j.Table, request.Sample)
		if err != nil {
			return nil, err
		}
		j.sample = sample.Sample
		if sample.Relation != j.Table.Relation {
			own.Sample = new(planned(sample))
		}
	}
	if err := j.narrow(own); err != nil {
		return nil, err
	}
	return j, j.tune(own)
}

// readWritten gives the table its file's own text as well, if a check judges that.
func (j *job) readWritten() (err error) {
	if j.Table.Written == nil || !slices.ContainsFunc(j.parts[0].steps, func(step *plan.Step) bool { return step.ReadsWritten }) {
		return nil
	}
	j.Table.Relation, err = j.Table.Written(j.ctx)
	j.parts[0].Table, j.parts[0].HasWritten = planned(j.Table), true
	return err
}

func (j *job) tune(p *part) error {
	if p.reshaped() {
		return nil
	}
	for i, step := range p.steps {
		j.progress.enter(0, probesDone, i, len(p.steps))
		p.steps[i] = j.tuned(p, p.Plan, step)
		p.position[p.steps[i]] = p.position[step]
	}
	return j.err
}

// tuned lets a plan probe for one step. A failure that is not the statement's fault is left in j.err.
func (j *job) tuned(p *part, over plan.Plan, step *plan.Step) *plan.Step {
	if j.plain {
		return step
	}
	return over.Tuned(step, func(statement plan.Statement) ([][]rules.Cell, error) {
		if j.err != nil {
			return nil, j.err
		}
		rows, err := j.query(p, statement)
		if err != nil && !isStatementFault(err) {
			j.err = err
		}
		return rows, err
	})
}

func (p *part) reshaped() bool {
	return slices.ContainsFunc(p.steps, func(step *plan.Step) bool { return step.Reshapes })
}

// failing returns the steps that a statement needs in order to give the rows that fail.
func (p *part) failing(counts plan.Counts) (steps []*plan.Step) {
	for i, step := range p.steps {
		if counts.Failed[i] > 0 || step.Reshapes {
			steps = append(steps, step)
		}
	}
	return steps
}
