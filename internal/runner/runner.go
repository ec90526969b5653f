// Package runner runs rules on an engine and returns the verdicts. It serves the command line and
// the app alike.
package runner

import (
	"context"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/plan"
)

// Request says what to check.
type Request struct {
	// Table is zero for cross-table rules, whose returned rows are the violations.
	Table warehouse.Table
	Rules []rules.Rule
	// Normalized says that the rules went through check.Normalize when they were saved. A bare word
	// in them is then a column, and does not turn into a value once that column has gone.
	Normalized bool
	// Open finds the other tables that the rules name. If it is nil, there are none.
	Open warehouse.Opener
	// Sample is how many rows to judge; 0 means every row.
	Sample int64
	// Since, if it is set, limits the judged rows to those that are new since a mark. Table-wide
	// checks still compare them with the whole table.
	Since *rules.Mark
	// lateRows is how many rows narrow found to have arrived below it.
	lateRows int64
	// Examples is how many failing rows to return.
	Examples int
	// Progress may be nil.
	Progress func(fraction float64)
}

// Runner is safe for concurrent use. It reuses the results of rules and data that have not changed.
type Runner struct {
	cache *cache
	now   func() time.Time
	// plain turns off every shortcut, for the tests that compare with it.
	plain bool
	// traces is set by Trace.
	traces bool
}

// New returns a runner with an empty cache.
func New() *Runner { return &Runner{cache: newCache(), now: time.Now} }

// Run judges the rows, and returns the first few that fail with all of the table's columns. A rule
// that cannot be evaluated is reported so in the result. An error means that the run as a whole
// failed: the table could not be read, time or memory ran out, or the context ended.
func (r *Runner) Run(ctx context.Context, request Request) (rules.Result, rules.Rows, error) {
	examples := &collector{}
	j, err := r.start(ctx, request)
	if err != nil {
		return rules.Result{}, rules.Rows{}, err
	}
	result, err := j.run(examples, func(p *part) (plan.Counts, error) {
		counts, err := j.count(p)
		if wanted := request.Examples - len(examples.Rows.Rows); err == nil && wanted > 0 && counts.FailingRows > 0 {
			err = j.fetch(p, plan.Selection{Failing: p.failing(counts)}, plan.ForPeople, wanted, examples.add)
		}
		return counts, err
	})
	return result, examples.Rows, err
}

// Validate returns each rule's problems without reading any row: those of check.Validate, and those
// of its names and types. What is valid but cannot be evaluated here is a warning, and so is what
// may stop a pipeline.
func (r *Runner) Validate(ctx context.Context, request Request) []rules.Problems {
	j := r.prepare(ctx, request)
	for _, p := range j.parts {
		for _, step := range p.steps {
			i := j.verdicts[p.position[step]].Rule
			if len(step.Cautions) > 0 {
				j.problems[i] = check.Locate(request.Rules[i], append(j.problems[i], step.Cautions...))
			}
		}
	}
	return j.problems
}

// Refusals is Validate with only the problems that keep a check from being evaluated.
func (r *Runner) Refusals(ctx context.Context, request Request) []rules.Problems {
	return r.prepare(ctx, request).problems
}

// Statements returns, without running anything, SQL that gives the counts of the rules that can be
// evaluated on every row. A run reaches the same counts, and takes shortcuts on a large table.
func (r *Runner) Statements(ctx context.Context, request Request) ([]string, error) {
	j := r.prepare(ctx, request)
	if err := j.readWritten(); err != nil {
		return nil, err
	}
	var statements []string
	for _, p := range j.parts {
		if len(p.steps) > 0 {
			statements = append(statements, p.Scan(p.steps).SQL)
		}
	}
	return statements, j.err
}
