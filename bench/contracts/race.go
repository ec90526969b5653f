//go:build cgo && unix

package main

import (
	"context"
	"fmt"

	"dqstudio/bench/harness"
)

func (b bench) medians(ctx context.Context, dir string, commands ...[]string) ([]harness.Result, error) {
	return harness.Race(ctx, dir, b.Runs, commands, nil)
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
		ours, theirs harness.Result
	}{{"ODCS", "datacontract test", took[1], took[0]}, {"dbt", "dbt build", took[4], took[2]}, {"dbt", "dbt test", took[4], took[3]}} {
		fmt.Printf("| %d | %s | %.2f s | `%s` | %.2f s | %.1f× | %.1f× |\n", rows, row.format, row.ours.Wall.Seconds(), row.peer, row.theirs.Wall.Seconds(),
			row.theirs.Wall.Seconds()/row.ours.Wall.Seconds(), row.theirs.CPU.Seconds()/row.ours.CPU.Seconds())
	}
	return nil
}
