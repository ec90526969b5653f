package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/studio"
	"dqstudio/internal/workspace"
	"dqstudio/store"
)

type stateCommand struct {
	Backup  stateBackupCommand  `cmd:"" help:"Write the state and the uploads to a new folder, while the studio runs."`
	Restore stateRestoreCommand `cmd:"" help:"Fill a new state from a backup."`
	Copy    stateCopyCommand    `cmd:"" help:"Copy all of a studio's state and results to another store."`
	Import  stateImportCommand  `cmd:"" help:"Import the rules and role mappings of a DQX Studio."`
}

type stateCopyCommand struct {
	From string `required:"" placeholder:"DIR|URL" help:"A state's folder, or its postgres:// or databricks:// URL. Stop its studio first."`
	To   string `required:"" placeholder:"DIR|URL" help:"Where to copy it: a store with no rules of its own."`
}

func (c stateCopyCommand) Run(ctx context.Context, terminal console) error {
	if file, err := os.Stat(c.From); err == nil && !file.IsDir() {
		return fmt.Errorf("--from: that is a file: give its folder, %s", filepath.Dir(c.From))
	} else if err := findState(ctx, c.From); err != nil {
		return fmt.Errorf("--from: there is no state there: %w", err)
	} else if samePlace(c.From, c.To) {
		return errors.New("--from and --to are the same store")
	} else if holdsOnlyResults(ctx, c.To) {
		return errors.New("--to: that schema has results and no state, so its studio keeps the state in Lakebase: add lakebase=ENDPOINT")
	}
	// SQLite removes its log when the last connection closes.
	if _, err := os.Stat(filepath.Join(c.From, store.SQLiteFile+"-wal")); err == nil {
		fmt.Fprintln(terminal.err, "A studio seems to be using --from. If so, stop it and copy to an empty store: what it writes meanwhile may be missed.")
	}
	total, err := copyState(ctx, c.From, c.To, func(copied store.Copied) {
		if copied.Kept > 0 {
			fmt.Fprintf(terminal.out, "%s: %d copied; %d were there already, and are as they were\n", copied.Table, copied.Added, copied.Kept)
		} else if copied.Added > 0 {
			fmt.Fprintf(terminal.out, "%s: %d copied\n", copied.Table, copied.Added)
		}
	})
	if err == nil {
		fmt.Fprintf(terminal.out, "Copied %d rows. Uploaded files are not part of the state.\n", total)
	}
	return err
}

// copyState returns how many rows it has added.
func copyState(ctx context.Context, source, destination string, report func(store.Copied)) (rows int, err error) {
	from, err := openState(ctx, source)
	if err != nil {
		return 0, fmt.Errorf("the source: %w", err)
	}
	defer from.Close()
	to, err := openState(ctx, destination)
	if err != nil {
		return 0, fmt.Errorf("the destination: %w", err)
	}
	defer to.Close()
	err = from.CopyTo(ctx, to, func(copied store.Copied) {
		rows += copied.Added
		report(copied)
	})
	return rows, err
}

func samePlace(from, to string) bool {
	source, _ := os.Stat(from)
	destination, _ := os.Stat(to)
	return from == to || os.SameFile(source, destination)
}

type stateImportCommand struct {
	From string `required:"" placeholder:"URL" help:"DQX Studio's tables: a postgres:// or databricks:// URL, whose schema is dqx_studio by default. They are only read."`
	To   string `required:"" placeholder:"DIR|URL" help:"This studio's state."`
}

func (c stateImportCommand) Run(ctx context.Context, terminal console) error {
	from, err := openPlain(ctx, c.From, store.OriginalSchema)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	defer from.Close()
	original, err := from.Original(ctx)
	if err != nil {
		return fmt.Errorf("--from: %w", err)
	}
	to, err := openState(ctx, c.To)
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	defer to.Close()
	adoption, err := studio.Adopt(ctx, to.State, original)
	if err != nil {
		return err
	}
	fmt.Fprintf(terminal.out, "Imported %d live rules, %d other rules and %d role mappings. %d rules were there already.\n", adoption.Live, adoption.Open, adoption.Mappings, adoption.Known)
	if len(adoption.Troubles) > 0 {
		fmt.Fprintln(terminal.err, strings.Join(adoption.Troubles, "\n"))
		return errAnswerIsNo
	}
	return nil
}

// findState keeps a mistyped source from being made, and then copied as an empty studio.
func findState(ctx context.Context, location string) error {
	if !strings.Contains(location, "://") {
		_, err := os.Stat(filepath.Join(location, store.SQLiteFile))
		return err
	}
	plain, err := openPlain(ctx, location, store.DefaultSchema)
	if err != nil {
		return err
	}
	defer plain.Close()
	return plain.FindState(ctx)
}

func holdsOnlyResults(ctx context.Context, location string) bool {
	plain, err := openPlain(ctx, location, store.DefaultSchema)
	if err != nil {
		return false // a folder, or an address whose fault opening it will report
	}
	defer plain.Close()
	return plain.FindResults(ctx) == nil && plain.FindState(ctx) != nil
}

// openPlain reaches the schema of a URL's state without changing it.
func openPlain(ctx context.Context, location, usualSchema string) (store.Plain, error) {
	if !workspace.IsAddress(location) {
		config, err := pgx.ParseConfig(location)
		if err != nil || !store.IsPostgres(location) {
			return store.Plain{}, errors.New("write a postgres:// or databricks:// URL") // the parser's message may quote the password
		}
		return store.PlainPostgres(store.Lakebase{Config: config, Schema: cmp.Or(config.RuntimeParams["search_path"], usualSchema)}), nil
	}
	config, state, err := parseDatabricksState(location)
	if err != nil {
		return store.Plain{}, err
	}
	connection, err := workspace.New(config)
	if err != nil {
		return store.Plain{}, err
	}
	state.Schema, state.LakebaseSchema = cmp.Or(state.Schema, usualSchema), cmp.Or(state.LakebaseSchema, usualSchema)
	if unlessOff(state.LakebaseEndpoint) == "" {
		return store.PlainDelta(connection.App().OpenSQL(state.schema())), nil
	}
	lakebase, err := state.lakebase(ctx, connection)
	if err != nil {
		return store.Plain{}, err
	}
	return store.PlainPostgres(lakebase), nil
}
