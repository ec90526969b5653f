package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dqstudio/rules"
	"dqstudio/store"
)

// A backup is a state's folder like any other: a SQLite file, and the uploads beside it.
const uploadsFolder = "uploads"

// uploadFlags say where uploaded files are.
type uploadFlags struct {
	Uploads string `env:"DQX_UPLOADS" placeholder:"DIR" help:"Where uploaded files are kept (default: beside a SQLite state, else ${defaultState}/uploads)."`
}

func (f uploadFlags) uploadDir(state string) string {
	return cmp.Or(f.Uploads, filepath.Join(localFolder(state), uploadsFolder))
}

type stateBackupCommand struct {
	stateFlags
	uploadFlags
	To string `required:"" placeholder:"DIR" help:"A new folder for the backup."`
}

// Run gives the folder its name only once it is whole, so that one that exists can be trusted.
func (c stateBackupCommand) Run(ctx context.Context, terminal console) error {
	if err := findState(ctx, c.State); err != nil {
		return fmt.Errorf("--state: there is no state there: %w", err)
	} else if _, err := os.Lstat(c.To); err == nil || strings.Contains(c.To, "://") {
		return errors.New("--to: give a folder that does not exist yet")
	}
	if err := c.findUploads(terminal); err != nil {
		return fmt.Errorf("--uploads: %w", err)
	}
	folder := filepath.Clean(c.To)
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	partial, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".partial-")
	if err != nil {
		return fmt.Errorf("--to: %w", err)
	}
	defer os.RemoveAll(partial)
	rows, err := copyState(ctx, c.State, partial, func(store.Copied) {})
	if err != nil {
		return err
	}
	files, _, err := copyUploads(c.uploadDir(c.State), filepath.Join(partial, uploadsFolder))
	if err == nil {
		err = os.Rename(partial, folder)
	}
	if err == nil {
		fmt.Fprintf(terminal.out, "Backed up %d rows and %d uploaded files to %s.\n", rows, files, folder)
	}
	return err
}

// findUploads accepts that there is no folder only where nobody has named one.
func (c stateBackupCommand) findUploads(terminal console) error {
	_, err := os.ReadDir(c.uploadDir(c.State))
	if c.Uploads != "" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if strings.Contains(c.State, "://") {
		fmt.Fprintf(terminal.err, "There is no folder %s, so the backup holds no uploads. If the studio has any, give its --uploads.\n", c.uploadDir(c.State))
	}
	return nil
}

type stateRestoreCommand struct {
	From string `required:"" placeholder:"DIR" help:"A folder that \"state backup\" wrote."`
	stateFlags
	uploadFlags
}

func (c stateRestoreCommand) Run(ctx context.Context, terminal console) error {
	if _, err := os.Stat(filepath.Join(c.From, store.SQLiteFile)); err != nil {
		return fmt.Errorf("--from: there is no backup there: %w", err)
	} else if err := mustBeUnused(ctx, c.State); err != nil {
		return fmt.Errorf("--state: %w", err)
	}
	// Files first: they replace nothing, so a restore that fails among them can simply be run again.
	files, kept, err := copyUploads(filepath.Join(c.From, uploadsFolder), c.uploadDir(c.State))
	if err != nil {
		return err
	}
	rows, err := copyState(ctx, c.From, c.State, func(store.Copied) {})
	if err != nil {
		return fmt.Errorf("%w (the restore is not whole: empty the state, and run it again)", err)
	}
	fmt.Fprintf(terminal.out, "Restored %d rows and %d uploaded files.\n", rows, files)
	if kept > 0 {
		fmt.Fprintf(terminal.out, "Files that %s held already, and keeps as they were: %d.\n", c.uploadDir(c.State), kept)
	}
	return nil
}

// mustBeUnused keeps a backup from being mixed with what a studio has done since.
func mustBeUnused(ctx context.Context, location string) error {
	stored, err := openState(ctx, location)
	if err != nil {
		return err
	}
	defer stored.Close()
	log, err := stored.State.Audit(ctx, rules.AuditFilter{Paging: rules.Paging{Limit: 1}})
	if err == nil && len(log.Items) > 0 {
		err = errors.New("a studio has used it, so nothing was restored: give a new folder or schema")
	}
	return err
}

// copyUploads replaces no file. It leaves out what is hidden: the engine's cache, and files that are
// still arriving.
func copyUploads(from, to string) (files, kept int, err error) {
	found, err := fs.Glob(os.DirFS(from), "[^.]*/[^.]*")
	if err != nil {
		return 0, 0, err
	}
	for _, name := range found {
		switch err := copyFile(filepath.Join(from, name), filepath.Join(to, name)); {
		case err == nil:
			files++
		case errors.Is(err, fs.ErrExist):
			kept++
		case !errors.Is(err, fs.ErrNotExist): // someone may have just deleted it
			return files, kept, fmt.Errorf("copy the uploads: %w", err)
		}
	}
	return files, kept, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	destination, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = destination.ReadFrom(source)
	if err = errors.Join(err, destination.Sync(), destination.Close()); err != nil {
		return errors.Join(err, os.Remove(to)) // or another try would keep the part
	}
	return nil
}
