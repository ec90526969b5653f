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

type glancingKey struct{}

// Glancing lets an engine take a sample that is not random, where a random one would keep someone
// who is typing waiting.
func Glancing(ctx context.Context) context.Context {
	return context.WithValue(ctx, glancingKey{}, true)
}

// IsGlancing reports whether Glancing was asked for.
func IsGlancing(ctx context.Context) bool { return ctx.Value(glancingKey{}) != nil }
