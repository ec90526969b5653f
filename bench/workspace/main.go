//go:build cgo && unix

// Command workspace times every page, route of the API and command on a large workspace and on one a
// tenth of its size, and prints Markdown. Run it from the top of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"slices"

	"dqstudio/bench/harness"
	"dqstudio/store"
)

type bench struct {
	Dir      string   `type:"path" default:".cache/bench/workspace" help:"Where the workspaces are kept. They are made on first use."`
	Binary   string   `type:"path" default:"bin/dqstudio" help:"The dqstudio that is timed."`
	Schemas  int      `default:"100" help:"The size of the large workspace, in schemas of 50 tables."`
	Stores   []string `default:"sqlite,postgres,delta" enum:"sqlite,postgres,delta" help:"Where the state is. On delta, statements are counted and nothing is timed."`
	Parts    []string `default:"reads,writes,commands,copies" enum:"reads,writes,commands,copies" help:"What to time."`
	Only     string   `placeholder:"REGEXP" help:"Read only the addresses that match."`
	Rounds   int      `default:"8" help:"Timed requests for each address in each of seven passes, after one that is not counted."`
	Fastest  bool     `help:"Report the fastest time and not the median, which suits a busy machine."`
	Busy     bool     `help:"Before each read, approve a document of each kind, and save a standing, an export, a comment, settings and a schedule."`
	All      bool     `help:"List every address, and not only the worst."`
	Postgres string   `placeholder:"URL" help:"Keep the states in this database between runs, instead of starting a server."`

	only *regexp.Regexp
}

func main() { harness.Main(&bench{}) }

// Run implements harness.Program.
func (b bench) Run(ctx context.Context) (err error) {
	slog.SetLogLoggerLevel(slog.LevelWarn)
	if b.Rounds < 1 || b.Schemas < 10 {
		return errors.New("--rounds is at least 1, and --schemas at least 10")
	} else if b.only, err = regexp.Compile(b.Only); err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	var built pair[workspace]
	for size, schemas := range []int{b.Schemas / 10, b.Schemas} {
		if built[size], err = shape(schemas).build(ctx, b.Dir); err != nil {
			return err
		}
	}
	fmt.Printf("\nThe large workspace has %s.\n", built[large].shape)
	for _, kind := range b.Stores {
		if err := b.measure(ctx, kind, built); err != nil {
			return fmt.Errorf("%s: %w", kind, err)
		}
	}
	return nil
}

// measure works on copies of the workspaces' states in a kind of store.
func (b bench) measure(ctx context.Context, kind string, built pair[workspace]) error {
	if kind == "delta" {
		built[large] = built[small] // the size changes no count
	}
	staged, remove, err := b.stage(ctx, kind, built)
	defer remove()
	if err != nil {
		return err
	}
	var sites pair[*site]
	for size, in := range staged {
		stored, err := store.Open(ctx, in.location)
		if err != nil {
			return err
		} else if sites[size], err = openSite(in.workspace, stored, in.scratch); err != nil {
			return err
		}
		defer sites[size].close() //nolint:errcheck // It is a copy, and about to go.
		if kind != "delta" {
			server, err := in.serve(ctx)
			if err != nil {
				return err
			}
			defer server.stop()
			sites[size].url = server.url
		}
		if err := sites[size].findFixtures(ctx); err != nil {
			return err
		}
	}
	if kind == "delta" {
		counts, err := countStatements(ctx, sites[small], staged[small].location, b.only)
		if err == nil {
			printStatements(os.Stdout, counts, b.All)
		}
		return err
	}
	return b.time(ctx, sites, staged)
}

func (b bench) time(ctx context.Context, sites pair[*site], staged pair[installation]) error {
	report := reporter{os.Stdout, b.All, b.Fastest}
	if slices.Contains(b.Parts, "reads") {
		timings, err := b.timeReads(ctx, sites)
		if err != nil {
			return err
		}
		report.reads(timings)
	}
	if slices.Contains(b.Parts, "writes") {
		timings, err := timeWrites(ctx, sites, b.Rounds)
		if err != nil {
			return err
		}
		report.table("Write", report.results(timings))
	}
	if slices.Contains(b.Parts, "commands") {
		timings, taken, err := timeCommands(ctx, staged)
		if err != nil {
			return err
		}
		report.table("Command", report.results(timings))
		fmt.Printf("\nOn the large workspace the idle studio takes %s. After its home page it takes %s. Script and style are %d kB on the wire.\n",
			taken.idle, taken.used, taken.assetBytes/1000)
	}
	if slices.Contains(b.Parts, "copies") {
		timings, err := timeCopies(ctx, staged)
		if err != nil {
			return err
		}
		report.table("A whole state", report.results(timings))
	}
	return nil
}
