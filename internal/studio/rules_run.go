package studio

import (
	"cmp"
	"context"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

// Preview runs rules on the usual sample, at once, and keeps nothing.
func (r *Rules) Preview(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule) (rules.Outcome, error) {
	ctx = warehouse.Glancing(ctx)
	settings, err := r.state.Settings(ctx)
	if err != nil {
		return rules.Outcome{}, err
	}
	request, err := r.request(ctx, caller, table, list, extent{sample: settings.SampleRows})
	if err != nil {
		return rules.Outcome{}, err
	}
	outcome, err := r.run(ctx, request)
	mask := r.tables.masking.maskFor(ctx, caller)
	mask.Outcome(&outcome)
	return outcome, maskError(mask, err, table)
}

// PrepareSample draws a table's sample ahead of its first preview, which on a large table is the slow part.
func (r *Rules) PrepareSample(ctx context.Context, caller rules.Caller, name rules.TableName) error {
	settings, err := r.state.Settings(ctx)
	if err != nil {
		return err
	}
	table, err := r.tables.read(ctx, caller, name)
	if err == nil && table.Version != "" {
		_, err = table.Engine.Sample(ctx, table, settings.SampleRows)
	}
	return err
}

func (r *Rules) run(ctx context.Context, request runner.Request) (outcome rules.Outcome, err error) {
	outcome.Result, outcome.Examples, err = r.runner.Run(ctx, request)
	for _, rule := range request.Rules {
		outcome.Sentences = append(outcome.Sentences, check.Sentence(check.Normalize(rule, request.Table.Table)))
	}
	return outcome, err
}

// Statements returns the SQL that would run the rules.
func (r *Rules) Statements(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule) ([]string, error) {
	request, err := r.request(ctx, caller, table, list, extent{})
	if err != nil {
		return nil, err
	}
	return r.runner.Statements(ctx, request)
}

// DryRun starts a run of rules that need not be saved. A sample of 0 is every row.
func (r *Rules) DryRun(ctx context.Context, caller rules.Caller, table rules.TableName, list []rules.Rule, sample int64) (rules.Run, error) {
	run := rules.Run{Type: rules.DryRun, Table: table}
	request, err := r.request(ctx, caller, table, list, extent{})
	switch {
	case err != nil:
		return run, err
	case len(list) == 0:
		return run, rules.InvalidField("rules", "Give at least one rule to try.")
	case len(list) > dqx.MaxRules:
		return run, rules.Errorf(rules.ErrTooLarge, "A dry run takes at most %d rules.", dqx.MaxRules)
	case !table.IsCrossTable():
		run.Table = request.Table.Name
	}
	request.Open = remembering(request.Open)
	for _, rule := range request.Rules {
		named, err := namedTables(ctx, run.Table, rule, request.Open)
		if err != nil {
			return run, err
		}
		run.Tables = run.Tables.With(named...)
	}
	if len(run.Tables) == 0 && !caller.Can(rules.MayRead, everywhere) { // A run of no table would have no place in their scope.
		return run, cmp.Or(r.runner.Validate(ctx, request)[0].Err(), rules.InvalidField("rules", "The query reads no table that the studio has."))
	} else if err := caller.RequireOnAll(rules.MayRead, run.Tables); err != nil {
		return run, err
	}
	return r.runs.start(ctx, caller, run, sample, func(ctx context.Context, extent extent) (rules.Outcome, error) {
		request.Sample, request.Progress = extent.sample, extent.progress
		return r.run(ctx, request)
	})
}
