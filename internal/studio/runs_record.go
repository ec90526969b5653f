package studio

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dqstudio/internal/runner"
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
	if request.Table, err = r.rules.tables.open(ctx, run.Table); err != nil {
		return request, nil, err
	}
	approved := run.Tables
	request.Normalized, request.Open = true, r.rules.tables.opener(run.Table, func(other rules.TableName) error {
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

// metricRows lays a run's figures out as DQX's metrics table has them.
func metricRows(run rules.Run, outcome rules.Outcome, ran []rules.Rule) []rules.MetricRow {
	result, count := outcome.Result, func(n int64) string { return strconv.FormatInt(n, 10) }
	common := rules.MetricRow{
		RunID: run.ID, RunName: "dqx", Input: run.Table.String(), Checks: "dq_quality_rules", Fingerprint: check.SetFingerprint(ran),
		RunTime: run.StartedAt, ErrorColumn: "_errors", WarnColumn: "_warnings", Metadata: sharedLabels(ran),
	}
	if outcome.Quarantine.Stored > 0 {
		common.Quarantine = "dq_quarantine_records"
	}
	var rows []rules.MetricRow
	for _, metric := range append([]rules.Metric{
		{Name: rules.MetricInputRows, Value: count(result.InputRows)}, {Name: rules.MetricErrorRows, Value: count(result.ErrorRows)},
		{Name: rules.MetricWarningRows, Value: count(result.WarningRows)}, {Name: rules.MetricValidRows, Value: count(result.ValidRows)},
		{Name: rules.MetricChecks, Value: checkMetrics(result)},
	}, outcome.Metrics...) {
		if metric.Problem == "" {
			common.ID, common.Name, common.Value = fmt.Sprintf("%s-%03d", run.ID, len(rows)), metric.Name, metric.Value
			rows = append(rows, common)
		}
	}
	return rows
}

func checkMetrics(result rules.Result) string {
	type counts struct {
		Name     string `json:"check_name"`
		Errors   int64  `json:"error_count"`
		Warnings int64  `json:"warning_count"`
	}
	text, _ := json.Marshal(lists.Map(result.Checks, func(c rules.CheckResult) counts { // strings and numbers cannot fail
		if c.Criticality == rules.CriticalityWarn {
			return counts{Name: c.Name, Warnings: c.FailedRows}
		}
		return counts{Name: c.Name, Errors: c.FailedRows}
	}))
	return string(text)
}

// sharedLabels returns those that every rule has with the same value.
func sharedLabels(ran []rules.Rule) map[string]string {
	shared := map[string]string{}
	for i, rule := range ran {
		if i == 0 {
			for _, label := range rule.Labels() {
				shared[label.Key] = label.Value
			}
		}
		maps.DeleteFunc(shared, func(key, value string) bool {
			return !slices.Contains(rule.Labels(), rules.Label{Key: key, Value: value})
		})
	}
	return shared
}
