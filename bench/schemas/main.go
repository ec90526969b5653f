// Command schemas times dqstudio's data dictionary beside dbsa-markdown, as whole processes, and
// fails unless both print the same text. Run it from the top of the repository.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"
)

const peerPackage = "dbsa==0.0.39"

type bench struct {
	Dir    string `type:"path" default:".cache/bench/schemas" help:"Where the schema files and dbsa are kept. They are made on first use."`
	Binary string `type:"existingfile" default:"bin/dqstudio" help:"The dqstudio to time."`
	Runs   int    `default:"3" help:"Timed runs of each contender, after one that is not timed."`
	Tables []int  `default:"10,1000" help:"The numbers of tables to time."`
}

func main() {
	log.SetFlags(0)
	var b bench
	kong.Parse(&b)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b bench) run(ctx context.Context) error {
	if b.Runs < 1 {
		return fmt.Errorf("--runs is %d, and must be at least 1", b.Runs)
	}
	home := filepath.Join(b.Dir, "dbsa")
	peer := filepath.Join(home, "bin", "dbsa-markdown")
	if _, err := os.Stat(peer); err != nil {
		for _, command := range [][]string{{"python3", "-m", "venv", home}, {filepath.Join(home, "bin", "pip"), "install", "--quiet", peerPackage}} {
			if _, _, err := execute(ctx, command); err != nil {
				return err
			}
		}
	}
	fmt.Println("\n| Tables | dqstudio | `dbsa-markdown` | Speed | Speed by CPU time |\n|--:|--:|--:|--:|--:|")
	for _, tables := range b.Tables {
		files, err := writeTables(filepath.Join(b.Dir, fmt.Sprint(tables, "-tables")), tables)
		if err != nil {
			return err
		}
		ours, theirs, err := b.race(ctx, append([]string{b.Binary, "schema", "markdown", "--dialect", "presto"}, files...), append([]string{peer, "presto"}, files...))
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %.2f s | %.2f s | %.1f× | %.1f× |\n", tables, ours.wall.Seconds(), theirs.wall.Seconds(),
			theirs.wall.Seconds()/ours.wall.Seconds(), theirs.cpu.Seconds()/ours.cpu.Seconds())
	}
	return nil
}

type timing struct{ wall, cpu time.Duration }

// race runs the commands in turn, so that a busy spell slows them alike, and returns their medians.
func (b bench) race(ctx context.Context, ourCommand, theirCommand []string) (ours, theirs timing, err error) {
	var timings [2][]timing
	for range b.Runs + 1 {
		var outputs [2][]byte
		for i, command := range [][]string{ourCommand, theirCommand} {
			output, took, err := execute(ctx, command)
			if err != nil {
				return ours, theirs, err
			}
			outputs[i], timings[i] = output, append(timings[i], took)
		}
		if !bytes.Equal(outputs[0], outputs[1]) {
			return ours, theirs, fmt.Errorf("the dictionaries of %s differ", filepath.Dir(ourCommand[len(ourCommand)-1]))
		}
	}
	median := func(rounds []timing) timing {
		return slices.SortedFunc(slices.Values(rounds[1:]), func(a, b timing) int { return int(a.wall - b.wall) })[b.Runs/2]
	}
	return median(timings[0]), median(timings[1]), nil
}

func execute(ctx context.Context, command []string) ([]byte, timing, error) {
	var errorOutput bytes.Buffer
	process := exec.CommandContext(ctx, command[0], command[1:]...)
	process.Stderr = &errorOutput
	start := time.Now()
	output, err := process.Output()
	if err != nil {
		return nil, timing{}, fmt.Errorf("%s: %w\n%.4000s", command[0], err, &errorOutput)
	}
	return output, timing{time.Since(start), process.ProcessState.UserTime() + process.ProcessState.SystemTime()}, nil
}
