package studio

import (
	"context"
	"slices"

	"dqstudio/rules"
)

// impactSample is large enough that most tables in development are compared whole at once.
const impactSample = 1_000_000

// Impact shows which rows a change would newly fail and newly pass, on a sample of a large table.
func (r *Reviews) Impact(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Impact, error) {
	run, measure, err := r.impactJob(ctx, caller, id, span)
	if err != nil {
		return rules.Impact{}, err
	}
	outcome, err := measure(ctx, extent{sample: impactSample})
	mask := r.runs.tables.masking.maskFor(ctx, caller)
	mask.Outcome(&outcome)
	return *outcome.Impact, maskError(mask, err, run.Tables...)
}

// StartImpact is Impact on every row, as a run.
func (r *Reviews) StartImpact(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Run, error) {
	run, measure, err := r.impactJob(ctx, caller, id, span)
	if err != nil {
		return run, err
	}
	return r.runs.start(ctx, caller, run, 0, measure)
}

func (r *Reviews) impactJob(ctx context.Context, caller rules.Caller, id string, span Span) (rules.Run, job, error) {
	d, versions, err := r.withVersions(ctx, caller, id)
	if err != nil {
		return rules.Run{}, nil, err
	}
	before, after, err := span.resolve(d, versions)
	if err != nil {
		return rules.Run{}, nil, err
	}
	run := rules.Run{Type: rules.DryRun, Table: after.Table, Tables: slices.Concat(after.Tables, before.Tables)}
	return run, func(ctx context.Context, extent extent) (rules.Outcome, error) {
		impact, err := r.kinds[d.Kind].impact(ctx, caller, before, after, extent)
		impact.Table = after.Table
		return rules.Outcome{Result: impact.After, Impact: &impact}, err
	}, caller.RequireOnAll(rules.MayRead, run.Tables)
}
