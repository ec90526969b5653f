// Package runner runs rules on an engine and returns the verdicts. It serves the command line and
// the app alike.
package runner

import (
	"context"
	"errors"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
)

// Request says what to check.
type Request struct {
	// Table is zero for cross-table rules, whose returned rows are the violations.
	Table warehouse.Table
	Rules []rules.Rule
	// Open finds the other tables that the rules name.
	Open warehouse.Opener
	// Sample is how many rows to judge; 0 means every row.
	Sample int64
	// Examples is how many failing rows to return.
	Examples int
	// Progress may be nil.
	Progress func(fraction float64)
}

// Runner is safe for concurrent use.
type Runner struct{}

// New returns a runner with an empty cache.
func New() *Runner { return &Runner{} }

// Run judges the rows.
func (r *Runner) Run(ctx context.Context, request Request) (rules.Result, rules.Rows, error) {
	return rules.Result{}, rules.Rows{}, errors.ErrUnsupported
}

// Validate returns each rule's problems without reading rows.
func (r *Runner) Validate(ctx context.Context, request Request) []rules.Problems {
	problems := make([]rules.Problems, len(request.Rules))
	for i, rule := range request.Rules {
		problems[i] = check.Validate(rule)
	}
	return problems
}

// Compare runs two versions of some rules on the same rows.
func (r *Runner) Compare(ctx context.Context, before Request, after []rules.Rule) (rules.Impact, error) {
	return rules.Impact{}, errors.ErrUnsupported
}

// Head returns a table's first n rows.
func (r *Runner) Head(ctx context.Context, t warehouse.Table, n int) (rules.Rows, error) {
	return rules.Rows{}, errors.ErrUnsupported
}

// TopValues returns a column's n commonest values that hold the given text.
func (r *Runner) TopValues(ctx context.Context, t warehouse.Table, column, containing string, n int) ([]rules.ValueCount, error) {
	return nil, errors.ErrUnsupported
}

// Statements returns the SQL of a run without running it.
func (r *Runner) Statements(ctx context.Context, request Request) ([]string, error) {
	return nil, errors.ErrUnsupported
}
