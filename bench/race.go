package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// timing is what one run of a process took.
type timing struct {
	wall, cpu time.Duration
	peakBytes int64
}

// race runs the contenders in turn, so that a busy spell slows them alike. The first round warms the
// file cache and is not timed. Every run's counts must agree with the first contender's.
func race(ctx context.Context, dir string, contenders []contender, runs int) ([][]timing, error) {
	timings := make([][]timing, len(contenders))
	var ours counts
	for round := range runs + 1 {
		for i, c := range contenders {
			took, found, err := c.run(ctx, dir)
			if ours == nil {
				ours = found
			}
			if err == nil {
				err = found.agreeWith(ours)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			if round > 0 {
				timings[i] = append(timings[i], took)
			}
		}
	}
	return timings, nil
}

func (c contender) run(ctx context.Context, dir string) (timing, counts, error) {
	var output, errorOutput bytes.Buffer
	command := exec.CommandContext(ctx, c.command[0], c.command[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, &output, &errorOutput
	command.Env = append(os.Environ(), "SODA_CORE_TELEMETRY_ENABLED=false")
	start := time.Now()
	err := command.Run()
	wall, state := time.Since(start), command.ProcessState
	var found counts
	if err == nil || state != nil && state.ExitCode() == 1 { // Status 1 says that a rule failed.
		found, err = c.read(output.Bytes())
	}
	if err != nil {
		return timing{}, nil, fmt.Errorf("%w\n%.4000s\n%.4000s", err, &errorOutput, &output)
	}
	return timing{wall, state.UserTime() + state.SystemTime(), peakBytes(state)}, found, nil
}
