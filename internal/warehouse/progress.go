package warehouse

import "context"

type progressKey struct{}

// WithProgress asks an engine that can tell to report how far each statement is, from 0 to 1. The
// reports come from another goroutine, and end before the statement's call returns.
func WithProgress(ctx context.Context, report func(fraction float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ProgressOf returns what WithProgress was given, or nil.
func ProgressOf(ctx context.Context) func(fraction float64) {
	report, _ := ctx.Value(progressKey{}).(func(float64))
	return report
}
