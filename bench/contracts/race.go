//go:build cgo && unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// timing is what one run of a process took.
type timing struct {
	wall, cpu time.Duration
	peakMiB   int64
}

// execute runs a command to its end. Status 1 says that a check failed, and is no error.
func execute(ctx context.Context, dir string, command ...string) ([]byte, timing, error) {
	var output, errorOutput bytes.Buffer
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Dir, process.Stdout, process.Stderr = dir, &output, &errorOutput
	start := time.Now()
	err := process.Run()
	wall, state := time.Since(start), process.ProcessState
	if err != nil && (state == nil || state.ExitCode() != 1) {
		return nil, timing{}, fmt.Errorf("%s: %w\n%.4000s%.4000s", command[0], err, &errorOutput, &output)
	}
	return output.Bytes(), timing{wall, state.UserTime() + state.SystemTime(), peakMiB(state)}, nil
}

func peakMiB(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // It is an int32 on some systems.
	if runtime.GOOS == "darwin" {
		return peak >> 20
	}
	return peak >> 10
}

// medians runs the commands in turn, so that a busy spell slows them alike. The first round is not timed.
func (b bench) medians(ctx context.Context, dir string, commands ...[]string) ([]timing, error) {
	rounds := make([][]timing, len(commands))
	for range b.Runs + 1 {
		for i, command := range commands {
			_, took, err := execute(ctx, dir, command...)
			if err != nil {
				return nil, err
			}
			rounds[i] = append(rounds[i], took)
		}
	}
	medians := make([]timing, len(commands))
	for i, timings := range rounds {
		medians[i] = slices.SortedFunc(slices.Values(timings[1:]), func(a, b timing) int { return int(a.wall - b.wall) })[b.Runs/2]
	}
	return medians, nil
}

const (
	odcsFile     = "orders.odcs.yaml"
	manifestFile = "target/manifest.json"
)

func (b bench) ours(file string, more ...string) []string {
	return append([]string{b.Binary, "contract", "test", file, "--tables", ".", "--format", "json"}, more...)
}

func (b bench) datacontract() []string {
	return []string{b.tool("datacontract"), "test", odcsFile, "--output", "datacontract.json", "--output-format", "json"}
}

func (b bench) dbt(args ...string) []string {
	return append([]string{b.tool("dbt"), "--quiet"}, args...)
}

func (b bench) race(ctx context.Context, dir string, rows int) error {
	const timed = "tag:timed"
	took, err := b.medians(ctx, dir, b.datacontract(), b.ours(odcsFile), b.dbt("build", "-s", timed), b.dbt("test", "-s", timed), b.ours(manifestFile, "-s", timed))
	if err != nil {
		return err
	}
	for _, row := range []struct {
		format, peer string
		ours, theirs timing
	}{{"ODCS", "datacontract test", took[1], took[0]}, {"dbt", "dbt build", took[4], took[2]}, {"dbt", "dbt test", took[4], took[3]}} {
		fmt.Printf("| %d | %s | %.2f s | `%s` | %.2f s | %.1f× | %.1f× |\n", rows, row.format, row.ours.wall.Seconds(), row.peer, row.theirs.wall.Seconds(),
			row.theirs.wall.Seconds()/row.ours.wall.Seconds(), row.theirs.cpu.Seconds()/row.ours.cpu.Seconds())
	}
	return nil
}
