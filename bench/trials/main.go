//go:build linux

// Command trials puts the built program under load and through faults, and prints what held as a
// Markdown table. docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"dqstudio/bench/harness"
)

// settings are the command's flags.
type settings struct {
	Program string        `default:"bin/dqstudio" type:"existingfile" help:"The built program."`
	Only    string        `placeholder:"REGEX" help:"Run only the trials whose names match."`
	People  int           `default:"50" help:"How many people work at once."`
	Load    time.Duration `default:"5m" help:"How long they work in the load trials. Memory takes two minutes to settle."`
	Kills   int           `default:"100" help:"How often the process is killed, on each store."`
	Keep    bool          `help:"Keep each trial's folder, with the studio's log."`
}

// plan is a trial by its name.
type plan struct {
	name string
	run  func(*trial)
}

// rounds run one after another. The trials of one round mostly wait, and run at once.
var rounds = [][]plan{
	{{"load, SQLite", onSQLite(load)}, {"load, Postgres", onPostgres(load)}},
	{{"kill, SQLite", onSQLite(kill)}},
	{{"kill, Postgres", onPostgres(kill)}},
	{{"backup, SQLite", onSQLite(backup)}, {"backup, Postgres", onPostgres(backup)}},
	{
		{"restart Postgres as state", restartState}, {"restart Postgres as source", restartSource},
		{"hung webhook", hungWebhook}, {"hung model", hungModel}, {"slow clients", slowClients},
	},
	{{"full disk, state", fullState}, {"full disk, uploads", fullUploads}, {"full disk, exports", fullExports}},
	{{"full disk, spill", fullSpill}},
	{{"table gone, file", fileGone}, {"table gone, Postgres", tableDropped}},
	{{"limit, body", bodyLimits}},
	{{"limit, query time", queryLimits}},
	{{"limit, rate", rateLimits}},
}

func main() { harness.Main(&settings{}) }

func (s settings) Run(ctx context.Context) (failure error) {
	wanted, err := regexp.Compile("(?i)" + s.Only)
	if err != nil {
		return err
	}
	began, ran := time.Now(), 0
	fmt.Println("| Trial | Verdict | Figures |\n|---|---|---|")
	for _, round := range rounds {
		var trials []*trial
		var running sync.WaitGroup
		for _, p := range round {
			if wanted.MatchString(p.name) && ctx.Err() == nil {
				t := &trial{settings: s, name: p.name}
				trials = append(trials, t)
				running.Go(func() { t.conduct(ctx, p.run) })
			}
		}
		running.Wait()
		for _, t := range trials {
			ran++
			if t.verdict() == failed {
				failure = errors.New("some trials failed")
			}
			fmt.Printf("| %s | %s | %s |\n", t.name, t.verdict(), strings.NewReplacer("|", `\|`, "\n", " ").Replace(t.figures()))
		}
	}
	fmt.Printf("\n%d trials took %s.\n", ran, time.Since(began).Round(time.Second))
	if ran == 0 {
		return errors.New("no trial has such a name")
	}
	return errors.Join(failure, ctx.Err())
}
