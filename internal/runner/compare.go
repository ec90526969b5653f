package runner

import (
	"context"
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/plan"
)

// Compare runs two versions of some rules on the same rows, and finds the rows that only one of them
// fails. Either may be empty. The failures of newly failing rows index After's checks, and those of
// newly passing rows Before's. It returns up to before.Examples rows of each kind.
func (r *Runner) Compare(ctx context.Context, before Request, after []rules.Rule) (impact rules.Impact, err error) {
	// Both versions must read the same clock.
	frozen, now := *r, r.now()
	frozen.now = func() time.Time { return now }
	proposed := before
	proposed.Rules, before.Progress, proposed.Progress = after, share(before.Progress, 0), share(before.Progress, 1)

	live, next := side{Request: before}, side{Request: proposed}
	for _, s := range []*side{&live, &next} {
		if s.result, s.rows, err = frozen.Run(ctx, s.Request); err != nil {
			return impact, err
		}
	}
	impact.Before, impact.After = live.result, next.result
	if impact.NewlyFailing, impact.NewlyFailingRows, err = frozen.failingOnly(ctx, next, live); err != nil {
		return impact, err
	}
	impact.NewlyPassing, impact.NewlyPassingRows, err = frozen.failingOnly(ctx, live, next)
	return impact, err
}

// share reports a run as one half of the whole.
func share(progress func(float64), half float64) func(float64) {
	if progress == nil {
		return nil
	}
	return func(fraction float64) { progress((half + fraction) / 2) }
}

// side is one version of the rules, and what it gave.
type side struct {
	Request
	result rules.Result
	rows   rules.Rows
}

func (s side) failingRows() int64 { return s.result.InputRows - s.result.ValidRows }

// failingOnly finds the rows that one side fails and the other does not.
func (r *Runner) failingOnly(ctx context.Context, one, other side) (int64, rules.Rows, error) {
	if one.failingRows() == 0 || other.failingRows() == 0 {
		return one.failingRows(), one.rows, nil
	}
	request := one.Request
	request.Progress = nil
	if request.Table.Engine == nil || slices.ContainsFunc(slices.Concat(one.Rules, other.Rules), check.IsCrossTable) {
		return r.returnedOnly(ctx, request, one, other)
	}
	request.Rules = slices.Concat(one.Rules, other.Rules)
	j, err := r.start(ctx, request)
	if err != nil {
		return 0, rules.Rows{}, err
	}
	p, verdicts := j.parts[0], slices.Concat(one.result.Checks, other.result.Checks)
	var selection plan.Selection
	for _, step := range p.steps {
		switch position := p.position[step]; {
		case verdicts[position].FailedRows == 0:
		case position < len(one.result.Checks):
			selection.Failing = append(selection.Failing, step)
		default:
			selection.Passing = append(selection.Passing, step)
		}
	}
	counted, err := j.query(p, p.Count(selection))
	if err != nil {
		return 0, rules.Rows{}, err
	}
	count, rows := number(counted[0][0]), collector{rules.Rows{Columns: j.columns()}}
	if count == 0 || request.Examples == 0 {
		return count, rows.Rows, nil
	}
	fetch := func() error { return j.fetch(p, selection, plan.ForPeople, request.Examples, rows.add) }
	if err = fetch(); isStatementFault(err) && j.mendMessages(p, selection.Failing, err) == nil {
		err = fetch()
	}
	return count, rows.Rows, err
}

// returnedOnly is failingOnly for cross-table rules. Rows with different columns are different rows.
func (r *Runner) returnedOnly(ctx context.Context, request Request, one, other side) (int64, rules.Rows, error) {
	sameColumns := slices.EqualFunc(one.rows.Columns, other.rows.Columns, func(a, b rules.Column) bool {
		return a.Name == b.Name && a.Type.Family() == b.Type.Family()
	})
	if sameColumns && len(one.Rules) == 1 && len(other.Rules) == 1 {
		request.Rules = []rules.Rule{check.Difference(one.Rules[0], other.Rules[0])}
		result, rows, err := r.Run(ctx, request)
		if err != nil || result.Checks[0].Status != rules.NotEvaluated {
			return result.InputRows, rows, err
		}
	}
	return one.failingRows(), one.rows, nil
}
