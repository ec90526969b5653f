package main

import (
	"context"
	"embed"
	"log"
	"os"
	"path/filepath"
	"strings"

	"dqstudio/bench/harness"
)

const sodaVersion = "4.28.0"

//go:embed lineitem events
var workloadFiles embed.FS

func (b *bench) installTools(ctx context.Context) error {
	s := &stage{bench: b, ctx: ctx, err: os.MkdirAll(b.Dir, 0o755)}
	s.command("", "go", "build", "-o", b.path("baseline"), "./bench/baseline")
	if b.Soda && s.err == nil {
		return harness.InstallPeer(ctx, b.sodaPath(), "soda-duckdb=="+sodaVersion, "soda-postgres=="+sodaVersion)
	}
	return s.err
}

func (b *bench) sodaPath() string { return b.path("soda-venv", "bin", "soda") }

// stage prepares one workload in a folder of its own. After a failure its methods do nothing, and
// err holds the cause.
type stage struct {
	*bench
	ctx      context.Context
	dir      string
	err      error
	cleanups []func()
}

func (s *stage) close() {
	for _, cleanup := range s.cleanups {
		cleanup()
	}
}

func (s *stage) command(dir string, command ...string) {
	if s.err == nil {
		s.err = harness.Prepare(s.ctx, dir, command...)
	}
}

// write puts a file in the stage's folder, and returns its path.
func (s *stage) write(name, content string) string {
	path := filepath.Join(s.dir, name)
	if s.err == nil {
		s.err = os.WriteFile(path, []byte(content), 0o644)
	}
	return path
}

func (s *stage) embedded(name string) string {
	content, err := workloadFiles.ReadFile(name)
	if s.err == nil {
		s.err = err
	}
	return string(content)
}

// duckdb runs a script in the stage's folder.
func (s *stage) duckdb(script string) {
	s.command(s.dir, s.path("baseline"), s.write("script.sql", script))
}

// data returns the paths of files in a folder of the cache. If any is missing, script makes them.
func (s *stage) data(folder, script string, names ...string) (paths []string) {
	missing := false
	for _, name := range names {
		paths = append(paths, s.path(folder, name))
		missing = missing || !exists(s.path(folder, name))
	}
	if !missing || s.err != nil {
		return paths
	}
	log.Print("making ", strings.Join(paths, " and "))
	s.err = os.MkdirAll(s.path(folder), 0o755)
	s.duckdb(script)
	for i, name := range names {
		if s.err == nil { // Only whole files reach the cache.
			s.err = os.Rename(filepath.Join(s.dir, name), paths[i])
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
