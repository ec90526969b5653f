package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// tableFlags names the tables that a command reads.
type tableFlags struct {
	Table  []string `required:"" sep:"none" placeholder:"[NAME=]PATH" help:"A file or a folder of Parquet parts; with --source, a table there. The first is the one to read, and the others are references."`
	Source string   `placeholder:"URL" help:"Read the tables from this database (postgres://… or databricks://…)."`
	openFlags

	opened *commandTables
}

// openFlags say how a command reads its tables, wherever it finds them.
type openFlags struct {
	Timeout     time.Duration `default:"30m" help:"Stop a statement that runs for longer than this; 0 is no limit."`
	MemoryLimit string        `placeholder:"SIZE" help:"Memory for reading files, past which work spills to disk (default 1536MiB)."`
	Reading     readFlags     `embed:"" group:"How the first table's file is read"`
	Read        []string      `sep:"none" placeholder:"NAME:FLAG=VALUE" group:"How the first table's file is read" help:"Apply one of these flags to another table, as in rates:date-order=dmy."`
}

// commandTable is one --table flag.
type commandTable struct {
	// name is what rules call the table, and inEngine what its engine does.
	name, inEngine rules.TableName
	path           string
	options        rules.ReadOptions
}

// commandTables opens a command's tables, each when it is first wanted.
type commandTables struct {
	engine warehouse.Engine
	tables []commandTable

	mu         sync.Mutex
	seen       map[rules.TableName]bool
	unreported []rules.Table
}

// open opens the first table, and returns it with the means to open the others and to close all.
func (f *tableFlags) open(ctx context.Context) (warehouse.Table, warehouse.Opener, func(), error) {
	tables, err := f.parse()
	if err != nil {
		return warehouse.Table{}, nil, nil, err
	}
	engine, err := f.startEngine(ctx, tables)
	if err != nil {
		return warehouse.Table{}, nil, nil, err
	}
	closeEngine := func() { engine.Close() }
	f.opened = &commandTables{engine: engine, tables: tables, seen: map[rules.TableName]bool{}}
	first, err := f.opened.open(ctx, tables[0])
	if err != nil {
		closeEngine()
		return warehouse.Table{}, nil, nil, withFlagHint(err)
	}
	return first, f.opened.openByName, closeEngine, nil
}

// printReadings warns of the questions and rejected lines of each table opened since the last call.
func (f *tableFlags) printReadings(w io.Writer) {
	f.opened.mu.Lock()
	defer f.opened.mu.Unlock()
	for _, table := range f.opened.unreported {
		printReading(w, table, table.Name == f.opened.tables[0].name)
	}
	f.opened.unreported = nil
}

func (f *tableFlags) parse() ([]commandTable, error) {
	var tables []commandTable
	for _, flag := range f.Table {
		table, err := parseTableFlag(flag, f.Source != "")
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(tables, func(other commandTable) bool { return other.name.Key() == table.name.Key() }) {
			return nil, fmt.Errorf("two tables are named %s: name one of them, as in --table other=%s", table.name.Table, table.path)
		}
		tables = append(tables, table)
	}
	return tables, f.assignOptions(tables)
}

func parseTableFlag(flag string, inSource bool) (table commandTable, err error) {
	name, path, named := strings.Cut(flag, "=")
	if _, statErr := os.Stat(flag); !named || !inSource && (statErr == nil || strings.ContainsAny(name, `/\`)) {
		name, path = flag, flag // A path may hold "=" itself, as a partition's does.
		if base := filepath.Base(flag); !inSource {
			name = rules.JoinName(strings.TrimSuffix(base, filepath.Ext(base)))
		}
	}
	if path == "" {
		return table, fmt.Errorf("--table %s has no path", flag)
	}
	table.path = path
	if table.name, err = rules.ParseTableName(name); err != nil {
		return table, fmt.Errorf("--table %s: %w", flag, err)
	}
	table.inEngine = table.name
	if inSource {
		table.inEngine, err = nameInSource(path)
	}
	return table, err
}

// nameInSource leaves the schema of a bare name for the database to choose.
func nameInSource(text string) (rules.TableName, error) {
	name, err := rules.ParseTableName(text)
	name.Catalog = rules.DefaultCatalog
	if len(rules.SplitName(text)) == 1 {
		name.Schema = ""
	}
	return name, err
}

func (f *tableFlags) startEngine(ctx context.Context, tables []commandTable) (warehouse.Engine, error) {
	if workspace.IsAddress(f.Source) {
		return f.startDatabricks(ctx, tables)
	} else if f.Source != "" {
		return openPostgres(ctx, rules.DefaultCatalog, f.Source, f.Timeout)
	}
	files := map[string]string{}
	for _, table := range tables {
		files[table.name.String()] = table.path
	}
	return openFiles(fileConfig{Files: files, QueryTimeout: f.Timeout, MemoryLimit: f.MemoryLimit})
}

// startDatabricks also gives each table its full name, from its path and the address's options.
func (f *tableFlags) startDatabricks(ctx context.Context, tables []commandTable) (warehouse.Engine, error) {
	address, err := workspace.ParseAddress(f.Source, "catalog", "schema")
	if err != nil {
		return nil, err
	}
	for i, table := range tables {
		parts := append([]string{address.Options.Get("catalog"), address.Options.Get("schema")}[:3-len(rules.SplitName(table.path))], rules.SplitName(table.path)...)
		if slices.Contains(parts, "") {
			return nil, fmt.Errorf("--table %s: write catalog.schema.table, or add ?catalog=…&schema=… to --source", table.path)
		}
		tables[i].inEngine = rules.TableName{Catalog: parts[0], Schema: parts[1], Table: parts[2]}
	}
	engine, err := openDatabricks(ctx, address, rules.Scope{}, f.Timeout)
	if err != nil {
		return nil, err
	}
	return engine, nil
}

func (c *commandTables) open(ctx context.Context, given commandTable) (warehouse.Table, error) {
	table, err := c.engine.Open(ctx, given.inEngine, given.options)
	if errors.Is(err, rules.ErrNotFound) && c.engine.Dialect() == rules.DuckDB {
		if _, statErr := os.Stat(given.path); statErr != nil {
			err = rules.Errorf(rules.ErrNotFound, "there is no file %s", given.path)
		}
	}
	if err != nil {
		return table, err
	}
	table.Name = given.name
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.seen[given.name] {
		c.seen[given.name] = true
		c.unreported = append(c.unreported, table.Table)
	}
	return table, nil
}

// openByName finds a table by its whole name, or else a reference by the end of it, so that
// orders.csv serves a rule that says shop.sales.orders. The first table never stands in for a
// longer name: a table compared with itself would pass.
func (c *commandTables) openByName(ctx context.Context, text string) (warehouse.Table, error) {
	name, err := rules.ParseTableName(text)
	if err != nil {
		return warehouse.Table{}, err
	}
	var near []commandTable
	for i, table := range c.tables {
		if table.name.Key() == name.Key() {
			return c.open(ctx, table)
		}
		if isShortFor(name, table.name) || i > 0 && isShortFor(table.name, name) {
			near = append(near, table)
		}
	}
	if len(near) != 1 {
		return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "no table named %s was given: add --table %[1]s=PATH", text)
	}
	return c.open(ctx, near[0])
}

// isShortFor reports whether short is long with its catalog, and perhaps its schema, left out.
func isShortFor(short, long rules.TableName) bool {
	return short.Catalog == rules.DefaultCatalog && strings.EqualFold(short.Table, long.Table) &&
		(short.Schema == rules.DefaultSchema || strings.EqualFold(short.Schema, long.Schema))
}
