package studio

import (
	"context"
	"slices"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// record is the work of a manual or scheduled run. All that it stores is seen only once the run is
// marked as a success.
func (r *Runs) record(ctx context.Context, run *rules.Run, extent extent) error {
	request, clauses, err := r.requestFor(ctx, run)
	if err != nil {
		return err
	}
	request.Sample, request.Progress = extent.sample, extent.progress
	settings, err := r.state.Monitoring(store.Recent(ctx))
	if err != nil {
		return err
	}
	outcome, err := r.rules.runner.Record(ctx, request, r.recording(ctx, *run, settings))
	if err != nil {
		return err
	}
	describe(&outcome, clauses, request)
	run.Passed, run.Totals = outcome.Result.Passed(), rules.TotalsOf(outcome)
	if run.Type == rules.ManualRun && !r.tables.seenAlikeByAll(ctx, run.Tables) {
		run.Totals.Extent = rules.OwnRows
	}
	earlier, err := r.state.Baseline(ctx, *run)
	if err != nil {
		return err
	}
	if len(earlier) > 0 {
		run.Totals.Departures = rules.Departures(*run, earlier, displayZone(ctx, r.state))
	}
	run.Outcome = &outcome
	return r.results.AddRecord(ctx, *run, outcome, metricRows(*run, outcome, request.Rules))
}

// requestFor returns the run's clauses, of which the request's rules are the first.
func (r *Runs) requestFor(ctx context.Context, run *rules.Run) (request runner.Request, _ []clause, err error) {
	live, err := r.liveSuite(ctx, run)
	if err != nil {
		return request, nil, err
	}
	if request.Table, err = r.tables.open(ctx, run.Table); err != nil {
		return request, nil, err
	}
	approved := run.Tables
	request.Normalized, request.Open = true, r.tables.opener(run.Table, func(other rules.TableName) error {
		if !slices.ContainsFunc(approved, other.Is) {
			return rules.Errorf(rules.ErrNotFound, "There was no table %s when this rule was approved.", other)
		}
		return nil
	})
	toRun, judged, err := r.clausesOf(ctx, live, request.Table, request.Open)
	if err != nil {
		return request, nil, err
	}
	if request.Rules, err = r.rules.asRun(ctx, run.Table, request.Table.Table, lists.Map(toRun, func(c clause) rules.Rule { return c.Rule })); err != nil {
		return request, nil, err
	}
	if run.NewRowsOnly {
		request.Since, err = r.markOf(ctx, *run)
	}
	return request, append(toRun, judged...), err
}

// markOf returns how far the run's schedule has got, or nil if the table names no column for that.
func (r *Runs) markOf(ctx context.Context, run rules.Run) (*rules.Mark, error) {
	settings, err := r.state.TableSettings(ctx, run.Table)
	column := settings[run.Table.Key()].Watch.NewRowsBy
	if err != nil || column == "" {
		return nil, err
	}
	standing, err := r.state.Standing(ctx, run.Suite)
	if mark := standing.Marks[run.ScheduleID]; mark.Column == column {
		return &mark, err
	}
	return &rules.Mark{Column: column}, err
}

func (r *Runs) recording(ctx context.Context, run rules.Run, settings rules.Monitoring) runner.Recording {
	return runner.Recording{
		RunID: run.ID, At: run.BeganAt, MostRows: settings.QuarantineRows,
		Metrics: slices.DeleteFunc(settings.Metrics, func(metric rules.CustomMetric) bool { return !rules.MatchesTable(metric.Tables, run.Table) }),
		Keep:    func(blocks []rules.RowBlock) error { return r.results.AddBlocks(ctx, run, blocks) },
		Clear:   func() error { return r.results.Discard(ctx, run.ID) },
		// The results are written with the studio's rights, so only a run that reads with those can do it.
		Inside: func(engine warehouse.Engine) bool {
			resident, ok := engine.(interface {
				LivesIn(*workspace.Workspace) bool
			})
			return ok && resident.LivesIn(r.workspace) && r.results.InWarehouse() && run.Type == rules.ScheduledRun
		},
		KeepInside: func(first int64, blocks string) (int64, error) {
			return r.results.AddSelectedBlocks(ctx, run, first, blocks)
		},
	}
}

// describe adds to an outcome what was run, and the verdicts that were reached beside the scan.
func describe(outcome *rules.Outcome, clauses []clause, request runner.Request) {
	for i, verdict := range outcome.Result.Checks {
		if settle := clauses[verdict.Rule].Settle; settle != nil {
			settle(&outcome.Result.Checks[i])
		}
	}
	for i, c := range clauses {
		switch {
		case c.Sentence != nil:
		case c.Judged == nil:
			c.Sentence = check.Sentence(request.Rules[i])
		default:
			c.Sentence = rules.Sentence{{Text: c.Title}}
		}
		outcome.Clauses, outcome.Sentences = append(outcome.Clauses, c.Clause), append(outcome.Sentences, c.Sentence)
		if c.Judged != nil {
			verdict := *c.Judged
			verdict.Rule = i
			outcome.Result.Checks = append(outcome.Result.Checks, verdict)
		}
		if c.SQL != "" {
			outcome.Statements = append(outcome.Statements, c.SQL)
		}
	}
}
