//go:build cgo && unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/store"
)

// stage copies the workspaces' states to a kind of store, so that what is timed leaves them as they were built.
func (b bench) stage(ctx context.Context, kind string, built pair[workspace]) (staged pair[installation], remove func(), err error) {
	scratch, err := os.MkdirTemp(b.Dir, "scratch-")
	if remove = func() { os.RemoveAll(scratch) }; err != nil {
		return staged, remove, err
	}
	if kind == "postgres" && b.Postgres == "" {
		// Until a commit is flushed, VACUUM cannot mark its rows as visible to all.
		server, err := pgtest.Start("synchronous_commit=on", "shared_buffers=1GB", "wal_level=minimal", "max_wal_senders=0", "max_wal_size=4GB")
		if err != nil {
			return staged, remove, fmt.Errorf("%w (leave Postgres out with --stores)", err)
		}
		b.Postgres, remove = server.URL("postgres"), func() { server.Stop(); os.RemoveAll(scratch) }
	}
	if title := map[string]string{"sqlite": "SQLite", "postgres": "Postgres"}[kind]; title != "" {
		fmt.Printf("\n### %s\n", title)
	}
	for size, w := range built {
		in := installation{workspace: w, binary: b.Binary, scratch: filepath.Join(scratch, fmt.Sprint(size))}
		in.location = filepath.Join(in.scratch, "state")
		if err = os.MkdirAll(in.scratch, 0o700); err == nil && kind == "postgres" {
			err = in.loadPostgres(ctx, b.Postgres)
		} else if err == nil {
			err = os.CopyFS(in.location, os.DirFS(w.state()))
		}
		staged[size] = in
		if err != nil {
			return staged, remove, err
		}
	}
	return staged, remove, nil
}

// loadPostgres times `state copy` into a schema of the workspace's own, unless that is there already.
func (in *installation) loadPostgres(ctx context.Context, database string) (err error) {
	if in.location, err = inSchema(database, fmt.Sprintf("%s_%d_%s", store.DefaultSchema, int(in.shape), filepath.Base(in.dir))); err != nil {
		return err
	}
	conn, err := pgx.Connect(ctx, in.location)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var loaded bool // the rules are copied last
	if conn.QueryRow(ctx, "SELECT count(*) > 0 FROM dq_quality_rules").Scan(&loaded) == nil && loaded {
		return nil
	}
	_, took, err := in.run(ctx, "state", "copy", "--from", in.state(), "--to", in.location)
	if err != nil {
		return err
	}
	fmt.Printf("\n`state copy` of %d schemas from SQLite takes %.1f s.\n", int(in.shape), took.Seconds())
	_, err = conn.Exec(ctx, "VACUUM ANALYZE") // as the server would do by itself, in a while
	return err
}
