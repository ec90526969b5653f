// Command bench times dqstudio beside hand-written SQL and Soda Core, as whole processes, checks
// that their counts agree, and prints a Markdown table. Run it from the top of the repository.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"dqstudio/bench/harness"
	"dqstudio/rules/lists"
)

// bench is the command's flags.
type bench struct {
	Dir       string   `type:"path" default:".cache/bench" help:"Where data and Soda are kept. They are made on first use, and take about 7 GB."`
	Binary    string   `type:"existingfile" default:"bin/dqstudio" help:"The dqstudio to time."`
	Runs      int      `default:"5" help:"Timed runs of each contender, after one that is not timed."`
	Workloads []string `enum:"${workloads}" default:"${workloads}" help:"Any of ${workloads}."`
	Soda      bool     `default:"true" negatable:"" help:"Also run Soda Core, which needs Python."`
}

func main() {
	var names []string
	for _, w := range workloads {
		names = append(names, w.name)
	}
	harness.Main(&bench{}, kong.Vars{"workloads": strings.Join(names, ",")})
}

func (b *bench) Run(ctx context.Context) error {
	if err := b.installTools(ctx); err != nil {
		return err
	}
	printHeader(os.Stdout, b.Runs)
	for _, w := range workloads {
		if !slices.Contains(b.Workloads, w.name) {
			continue
		}
		if err := b.runWorkload(ctx, w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

func (b *bench) runWorkload(ctx context.Context, w workload) error {
	work, err := os.MkdirTemp(b.Dir, "work-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	s := &stage{bench: b, ctx: ctx, dir: work}
	defer s.close()
	contenders := slices.DeleteFunc(w.prepare(s), func(c contender) bool { return c.name == sodaName && !b.Soda })
	if s.err != nil {
		return s.err
	}
	commands := lists.Map(contenders, func(c contender) []string { return c.command })
	timings, err := harness.Race(ctx, work, b.Runs, commands, countsAgree(contenders))
	if err != nil {
		return err
	}
	printRows(os.Stdout, w.title, contenders, timings)
	return nil
}

func (b *bench) path(parts ...string) string { return filepath.Join(b.Dir, filepath.Join(parts...)) }
