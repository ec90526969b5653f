package harness

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dqstudio/rules/lists"
)

// Timing is what a process took.
type Timing struct {
	Wall, CPU time.Duration
	PeakMiB   int64
}

// Result is the median of each measure of a command's runs.
type Result struct {
	Timing
	Fastest, Slowest time.Duration
}

// Race runs the commands in turn, so that a busy spell slows them alike. The first round warms the
// file cache and is not timed. check, if it is set, sees what each run printed.
func Race(ctx context.Context, dir string, runs int, commands [][]string, check func(command int, output []byte) error) ([]Result, error) {
	if runs < 1 {
		return nil, fmt.Errorf("--runs is %d, and must be at least 1", runs)
	}
	timings := make([][]Timing, len(commands))
	for range runs + 1 {
		for i, command := range commands {
			output, took, err := Execute(ctx, dir, command...)
			if err == nil && check != nil {
				err = check(i, output)
			}
			if err != nil {
				return nil, err
			}
			timings[i] = append(timings[i], took)
		}
	}
	return lists.Map(timings, func(all []Timing) Result { return summarize(all[1:]) }), nil
}

func summarize(timings []Timing) Result {
	walls := lists.Map(timings, func(t Timing) time.Duration { return t.Wall })
	return Result{Fastest: slices.Min(walls), Slowest: slices.Max(walls), Timing: Timing{
		Wall:    Median(walls),
		CPU:     Median(lists.Map(timings, func(t Timing) time.Duration { return t.CPU })),
		PeakMiB: Median(lists.Map(timings, func(t Timing) int64 { return t.PeakMiB })),
	}}
}

// Median needs at least one value.
func Median[T ~int64 | ~float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
