package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// contractTables finds a contract's tables: among those given, or else under their own names.
type contractTables struct {
	Table   []string `sep:"none" placeholder:"[NAME=]PATH" help:"The file, or with --source the table, for the contract's table NAME (for dbt, the alias)."`
	Source  string   `placeholder:"URL" help:"Find the tables in this database, under the names that the contract gives."`
	Folder  string   `name:"tables" type:"existingdir" placeholder:"DIR" help:"Find the tables in this folder, as serve --tables does."`
	Catalog string   `placeholder:"NAME" help:"Look in this catalog instead of the contract's."`
	Schema  string   `placeholder:"NAME" help:"Look in this schema instead of the contract's."`
	openFlags

	flags  tableFlags
	engine warehouse.Engine
}

func (t *contractTables) start(ctx context.Context) (err error) {
	t.flags = tableFlags{Table: t.Table, Source: t.Source, openFlags: t.openFlags}
	var given []commandTable
	switch {
	case t.Folder != "" && (t.Source != "" || len(t.Table) > 0):
		return errors.New("--tables cannot be used with --table or --source")
	case t.Folder != "":
		t.engine, err = openFiles(fileConfig{Catalogs: map[string]string{rules.DefaultCatalog: t.Folder}, QueryTimeout: t.Timeout, MemoryLimit: t.MemoryLimit})
	case t.Source == "" && len(t.Table) == 0:
		return errors.New("say where the tables are, with --table NAME=PATH, --tables DIR or --source URL")
	default:
		if len(t.Table) > 0 {
			given, err = t.flags.parse()
		}
		if err == nil {
			t.engine, err = t.flags.startEngine(ctx, given)
		}
	}
	t.flags.opened = &commandTables{engine: t.engine, tables: given, seen: map[rules.TableName]bool{}}
	if len(given) == 0 {
		t.flags.opened.tables = []commandTable{{}} // No table is the one that the reading flags are for.
	}
	return err
}

// opener finds a contract's own tables by any of their names, and other tables by theirs.
func (t *contractTables) opener(c contract.Contract) warehouse.Opener {
	return func(ctx context.Context, name string) (warehouse.Table, error) {
		if i, declared := c.TableCalled(name); declared {
			return t.open(ctx, c.Tables[i])
		}
		return t.open(ctx, contract.Table{Location: name})
	}
}

// open returns a rules.ErrNotFound only for a table that was not given.
func (t *contractTables) open(ctx context.Context, table contract.Table) (warehouse.Table, error) {
	if given, ok := t.given(table); ok {
		opened, err := t.flags.opened.open(ctx, given)
		if err != nil {
			return opened, errors.New(withFlagHint(err).Error()) // an error of no kind is no clause's fault
		}
		return opened, nil
	}
	parts := rules.SplitName(table.Location)
	if t.Source == "" && t.Folder == "" || len(parts) == 0 || len(parts) > 3 {
		return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "no table was given for %s: add --table %s=PATH", table.Location, cmp.Or(table.Name, table.Location))
	}
	parts = append([]string{"", ""}, parts...)[len(parts)-1:]
	name := rules.TableName{Catalog: cmp.Or(t.Catalog, parts[0]), Schema: cmp.Or(t.Schema, parts[1]), Table: parts[2]}
	if address, err := workspace.ParseAddress(t.Source, "catalog", "schema"); err == nil && workspace.IsAddress(t.Source) {
		name.Catalog, name.Schema = cmp.Or(name.Catalog, address.Options.Get("catalog")), cmp.Or(name.Schema, address.Options.Get("schema"))
	} else { // Any other source is one catalog.
		name.Catalog = rules.DefaultCatalog
	}
	if t.Folder != "" {
		name.Schema = cmp.Or(name.Schema, rules.DefaultSchema)
	}
	return t.flags.opened.open(ctx, commandTable{name: name, inEngine: name, path: t.Folder})
}

// given finds the --table flag that names a table most fully.
func (t *contractTables) given(table contract.Table) (commandTable, bool) {
	location := contract.Table{Location: table.Location}
	for _, names := range []func(string) bool{
		func(name string) bool { return strings.EqualFold(name, table.Location) },
		location.Answers,
		table.Answers,
		func(name string) bool { return contract.Table{Location: name}.Answers(table.Location) },
	} {
		i := slices.IndexFunc(t.flags.opened.tables, func(given commandTable) bool {
			short := strings.TrimPrefix(given.name.String(), rules.DefaultCatalog+".")
			return given.path != "" && (names(short) || names(strings.TrimPrefix(short, rules.DefaultSchema+".")))
		})
		if i >= 0 {
			return t.flags.opened.tables[i], true
		}
	}
	return commandTable{}, false
}
