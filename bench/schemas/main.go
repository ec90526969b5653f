// Command schemas times dqstudio's data dictionary beside dbsa-markdown, as whole processes, and
// fails unless both print the same text. Run it from the top of the repository.
package main

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"dqstudio/bench/harness"
)

const peerPackage = "dbsa==0.0.39"

type bench struct {
	Dir    string `type:"path" default:".cache/bench/schemas" help:"Where the schema files and dbsa are kept. They are made on first use."`
	Binary string `type:"existingfile" default:"bin/dqstudio" help:"The dqstudio to time."`
	Runs   int    `default:"3" help:"Timed runs of each contender, after one that is not timed."`
	Tables []int  `default:"10,1000" help:"The numbers of tables to time."`
}

func main() { harness.Main(&bench{}) }

func (b bench) Run(ctx context.Context) error {
	peer := filepath.Join(b.Dir, "dbsa", "bin", "dbsa-markdown")
	if err := harness.InstallPeer(ctx, peer, peerPackage); err != nil {
		return err
	}
	fmt.Println("\n| Tables | dqstudio | `dbsa-markdown` | Speed | Speed by CPU time |\n|--:|--:|--:|--:|--:|")
	for _, tables := range b.Tables {
		files, err := writeTables(filepath.Join(b.Dir, fmt.Sprint(tables, "-tables")), tables)
		if err != nil {
			return err
		}
		commands := [][]string{append([]string{b.Binary, "schema", "markdown", "--dialect", "presto"}, files...), append([]string{peer, "presto"}, files...)}
		var printed []byte
		results, err := harness.Race(ctx, "", b.Runs, commands, func(_ int, output []byte) error {
			if len(output) == 0 || printed != nil && !bytes.Equal(printed, output) {
				return fmt.Errorf("the dictionaries of %d tables differ", tables)
			}
			printed = output
			return nil
		})
		if err != nil {
			return err
		}
		ours, theirs := results[0], results[1]
		fmt.Printf("| %d | %.2f s | %.2f s | %.1f× | %.1f× |\n", tables, ours.Wall.Seconds(), theirs.Wall.Seconds(),
			theirs.Wall.Seconds()/ours.Wall.Seconds(), theirs.CPU.Seconds()/ours.CPU.Seconds())
	}
	return nil
}
