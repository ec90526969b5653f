//go:build cgo && unix

// Command contracts compares dqstudio's verdicts on a contract with those of datacontract-cli and dbt,
// times the three as whole processes, and times a large manifest. Run it from the top of the repository.
package main

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	_ "github.com/duckdb/duckdb-go/v2"

	"dqstudio/bench/harness"
)

//go:embed project
var project embed.FS

type bench struct {
	Dir    string `type:"path" default:".cache/bench/contracts" help:"Where the data and the other tools are kept. They are made on first use."`
	Binary string `type:"existingfile" default:"bin/dqstudio" help:"The dqstudio to time."`
	Runs   int    `default:"5" help:"Timed runs of each contender, after one that is not timed."`
	Rows   []int  `default:"1000,5000000" help:"The sizes of table to time."`
}

// environments lists the packages of each tool. They need different versions of DuckDB.
var environments = map[string][]string{
	"datacontract": {"datacontract-cli[duckdb,parquet]==1.2.8"},
	"dbt":          {"dbt-core==1.11.7", "dbt-duckdb==1.12.0"},
}

func main() { harness.Main(&bench{}) }

func (b bench) Run(ctx context.Context) error {
	for name, packages := range environments {
		if err := harness.InstallPeer(ctx, b.tool(name), packages...); err != nil {
			return err
		}
	}
	for _, faulty := range []bool{false, true} {
		dir, err := b.stage(ctx, 1000, faulty)
		if err == nil {
			err = b.compare(ctx, dir, faulty)
		}
		if err != nil {
			return err
		}
	}
	fmt.Println("\n| Rows | Contract | dqstudio | Peer | Its time | Speed | Speed by CPU time |\n|--:|---|--:|---|--:|--:|--:|")
	for _, rows := range b.Rows {
		dir, err := b.stage(ctx, rows, true)
		if err == nil {
			err = b.race(ctx, dir, rows)
		}
		if err != nil {
			return err
		}
	}
	return b.timeManifest(ctx)
}

func (b bench) tool(name string) string { return filepath.Join(b.Dir, name, "bin", name) }

// stage makes a folder with the project and its data.
func (b bench) stage(ctx context.Context, rows int, faulty bool) (string, error) {
	dir := filepath.Join(b.Dir, fmt.Sprintf("%d-rows-faulty-%t", rows, faulty))
	files, _ := fs.Sub(project, "project") // it is embedded
	script, _ := fs.ReadFile(files, "make-data.sql")
	if err := os.RemoveAll(dir); err != nil {
		return dir, err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return dir, err
	}
	return dir, runSQL(ctx, dir, fmt.Sprintf("SET VARIABLE rows = %d; SET VARIABLE faulty = %t; %s", rows, faulty, script))
}

// runSQL runs a DuckDB script whose files are in a folder.
func runSQL(ctx context.Context, dir, script string) error {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return err
	}
	defer db.Close()
	if err := os.Chdir(dir); err != nil { // Every other path here is absolute.
		return err
	}
	_, err = db.ExecContext(ctx, script)
	return err
}
