package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// engineFlags say which tables the app serves.
type engineFlags struct {
	Tables string   `env:"DQX_TABLES" placeholder:"DIR" help:"A folder of CSV, TSV, Parquet, JSON and Excel files, served as the catalog \"local\"."`
	Source []string `env:"DQX_SOURCE" sep:" " placeholder:"NAME=URL" help:"A postgres:// database or a databricks:// catalog, served as the catalog NAME. Repeat it for more."`
	uploadFlags
	QueryTimeout time.Duration `env:"DQX_QUERY_TIMEOUT" default:"10m" help:"How long one statement on a table may take."`
	MemoryLimit  string        `env:"DQX_MEMORY_LIMIT" placeholder:"SIZE" help:"Memory for queries on files, past which work spills to disk (default 1536MiB)."`
}

type engines struct {
	byCatalog  map[string]warehouse.Engine
	opened     []warehouse.Engine
	warehouses map[workspace.Config]*databricks.Engine
	// workspace is the first Databricks source's, through which rules are exported.
	workspace *workspace.Workspace
	uploadDir string
}

func (e *engines) add(engine warehouse.Engine, catalogs ...string) {
	e.opened = append(e.opened, engine)
	for _, catalog := range catalogs {
		e.byCatalog[catalog] = engine
	}
}

func (e *engines) close() {
	for _, engine := range e.opened {
		engine.Close()
	}
}

var catalogName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func (f engineFlags) openEngines(ctx context.Context, state string) (_ *engines, err error) {
	all := &engines{byCatalog: map[string]warehouse.Engine{}, warehouses: map[workspace.Config]*databricks.Engine{}}
	defer func() {
		if err != nil {
			all.close()
		}
	}()
	if err := f.addFiles(all, state); err != nil {
		return nil, err
	}
	for _, source := range f.Source {
		name, url, _ := strings.Cut(source, "=")
		if name = strings.ToLower(name); !catalogName.MatchString(name) || all.byCatalog[name] != nil {
			// What was given may hold a password, so it is not repeated.
			return nil, errors.New("--source is NAME=URL, where NAME is letters, digits and _, and no other catalog has it")
		}
		if err := f.addSource(ctx, all, name, url, ownSchema(state)); err != nil {
			return nil, fmt.Errorf("the source %s: %w", name, err)
		}
	}
	return all, nil
}

// addSource gives the catalogs on one SQL warehouse one engine, so that a rule can compare them.
func (f engineFlags) addSource(ctx context.Context, all *engines, name, url string, own rules.Scope) error {
	if !workspace.IsAddress(url) {
		engine, err := openPostgres(ctx, name, url, f.QueryTimeout)
		if err == nil {
			all.add(engine, name)
		}
		return err
	}
	address, err := workspace.ParseAddress(url, "catalog")
	if err != nil {
		return err
	}
	engine := all.warehouses[address.Config]
	if engine == nil {
		if engine, err = openDatabricks(ctx, address, own, f.QueryTimeout); err != nil {
			return err
		}
		all.warehouses[address.Config], all.workspace = engine, cmp.Or(all.workspace, engine.Workspace())
		all.add(engine)
	}
	engine.Serve(name, cmp.Or(address.Options.Get("catalog"), name))
	all.byCatalog[name] = engine
	return nil
}

// addFiles gives served and uploaded files one engine, so that a rule can compare them.
func (f engineFlags) addFiles(all *engines, state string) error {
	if !readsFiles && f.Tables == "" {
		return nil
	}
	all.uploadDir = f.uploadDir(state)
	if err := os.MkdirAll(all.uploadDir, 0o700); err != nil {
		return fmt.Errorf("make the folder for uploads (choose another with --uploads): %w", err)
	}
	folders := map[string]string{rules.UploadCatalog: all.uploadDir}
	if f.Tables != "" {
		if info, err := os.Stat(f.Tables); err != nil || !info.IsDir() {
			return fmt.Errorf("--tables: there is no folder %s", f.Tables)
		}
		folders[rules.DefaultCatalog] = f.Tables
	}
	engine, err := openFiles(fileConfig{Catalogs: folders, CacheDir: filepath.Join(all.uploadDir, ".cache"), QueryTimeout: f.QueryTimeout, MemoryLimit: f.MemoryLimit})
	if err == nil {
		all.add(engine, slices.Collect(maps.Keys(folders))...)
	}
	return err
}
