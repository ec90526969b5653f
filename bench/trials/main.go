//go:build linux

// Command trials puts the built program under load and through faults, and prints what held as a
// Markdown table. docs/performance-trials.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

// settings are the command's flags.
type settings struct {
	program       string
	people, kills int
	loadFor       time.Duration
	keep          bool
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

func main() {
	var s settings
	flag.StringVar(&s.program, "program", "bin/dqstudio", "the built program")
	flag.IntVar(&s.people, "people", 50, "how many people work at once")
	flag.DurationVar(&s.loadFor, "load", 5*time.Minute, "how long they work in the load trials")
	flag.IntVar(&s.kills, "kills", 100, "how often the process is killed, on each store")
	flag.BoolVar(&s.keep, "keep", false, "keep each trial's folder, with the studio's log")
	only := flag.String("only", "", "run only the trials whose names match this regular expression")
	flag.Parse()
	wanted, err := regexp.Compile("(?i)" + *only)
	if err != nil {
		log.Fatal(err)
	}
	if s.program, err = filepath.Abs(s.program); err == nil {
		_, err = os.Stat(s.program)
	}
	if err != nil {
		log.Fatal("run make build first: ", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = runAll(ctx, s, wanted)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func runAll(ctx context.Context, s settings, wanted *regexp.Regexp) (failure error) {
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
			if ran++; t.verdict() == failed {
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
