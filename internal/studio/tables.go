package studio

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/store"
)

// Tables browses and reads users' tables.
type Tables struct {
	state     *store.State
	engines   map[string]warehouse.Engine
	uploadDir string
	runner    *runner.Runner
	masking   *masking
	// listings holds a *keptListing by its engine, and seen holds seenColumns by their table's key.
	listings, seen sync.Map
}

func (t *Tables) engine(name rules.TableName) (warehouse.Engine, bool) {
	engine := cmp.Or(t.engines[strings.ToLower(name.Catalog)], t.engines[AnyCatalog])
	return engine, engine != nil
}

// open checks no permission. The name of a cross-table rule opens as the zero table.
func (t *Tables) open(ctx context.Context, name rules.TableName) (warehouse.Table, error) {
	return t.openWith(ctx, name, func() (rules.SettingsByTable, error) { return t.state.TableSettings(ctx, name) })
}

type tableOpener func(context.Context, rules.TableName) (warehouse.Table, error)

// openerOf is open for some tables, within one request. It reads all their settings in one statement, and
// opens each once.
func (t *Tables) openerOf(ctx context.Context, names []rules.TableName) tableOpener {
	settings := sync.OnceValues(func() (rules.SettingsByTable, error) { return t.state.TableSettings(ctx, names...) })
	var opened sync.Map
	return func(ctx context.Context, name rules.TableName) (warehouse.Table, error) {
		open, _ := opened.LoadOrStore(name, sync.OnceValues(func() (warehouse.Table, error) { return t.openWith(ctx, name, settings) }))
		return open.(func() (warehouse.Table, error))()
	}
}

func (t *Tables) openWith(ctx context.Context, name rules.TableName, settingsOf func() (rules.SettingsByTable, error)) (warehouse.Table, error) {
	if name.IsCrossTable() {
		return warehouse.Table{}, nil
	}
	engine, ok := t.engine(name)
	if !ok {
		return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "There is no table %s, and no catalog %s.", name, name.Catalog)
	} else if engine.Dialect() != rules.DuckDB {
		return engine.Open(ctx, name, rules.ReadOptions{}) // only files have any
	}
	settings, err := settingsOf()
	if err != nil {
		return warehouse.Table{}, err
	}
	return engine.Open(ctx, name, settings[name.Key()].Reading)
}

// mustExist returns the ErrNotFound of a table that is named and is not there.
func (t *Tables) mustExist(ctx context.Context, name rules.TableName) error {
	if name.IsZero() {
		return nil
	}
	if _, err := t.open(ctx, name); errors.Is(err, rules.ErrNotFound) {
		return err
	}
	return nil
}

// read opens a table for someone who is about to see its values.
func (t *Tables) read(ctx context.Context, caller rules.Caller, name rules.TableName) (warehouse.Table, error) {
	if name.IsCrossTable() && caller.CanSomewhere(rules.MayRead) {
		return warehouse.Table{}, nil // its tables are checked as they are opened
	}
	if err := caller.Require(rules.MayRead, name.Scope()); err != nil {
		return warehouse.Table{}, err
	}
	table, err := t.open(ctx, name)
	return t.proven(ctx, table, err)
}

// opener finds the tables that a rule on home names, among those that allowed admits. A name of one
// part is looked for beside home first, and one of two parts in home's catalog if there is no default one.
func (t *Tables) opener(home rules.TableName, allowed func(rules.TableName) error) warehouse.Opener {
	return func(ctx context.Context, text string) (warehouse.Table, error) {
		name, err := rules.ParseTableName(text)
		if err != nil || name.IsCrossTable() {
			return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "There is no table %s.", text)
		}
		if parts := len(rules.SplitName(text)); !home.IsCrossTable() && (parts == 1 || parts == 2 && t.engines[rules.DefaultCatalog] == nil) {
			beside := rules.TableName{Catalog: home.Catalog, Schema: name.Schema, Table: name.Table}
			if parts == 1 {
				beside.Schema = home.Schema
			}
			if allowed(beside) == nil {
				if table, err := t.open(ctx, beside); !errors.Is(err, rules.ErrNotFound) || allowed(name) != nil {
					return table, err
				}
			}
		}
		if err := allowed(name); err != nil {
			return warehouse.Table{}, err
		}
		return t.open(ctx, name)
	}
}

// openerFor is the opener of someone who will see the values.
func (t *Tables) openerFor(caller rules.Caller, home rules.TableName) warehouse.Opener {
	open := t.opener(home, func(name rules.TableName) error { return caller.Require(rules.MayRead, name.Scope()) })
	return func(ctx context.Context, name string) (warehouse.Table, error) {
		table, err := open(ctx, name)
		return t.proven(ctx, table, err)
	}
}

// Describe returns a table's columns. What quotes the file is left out for those who may not read it.
func (t *Tables) Describe(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Table, error) {
	if err := caller.Require(rules.MayView, name.Scope()); err != nil {
		return rules.Table{}, err
	}
	table, err := t.open(ctx, name)
	if !caller.Can(rules.MayRead, name.Scope()) {
		if errors.Is(err, rules.ErrInvalid) {
			err = rules.Errorf(rules.ErrInvalid, "The file of %s cannot be read. An author can see why.", name)
		}
		table.Reading = nil
	}
	t.masking.maskFor(ctx, caller).Reading(&table.Table)
	return table.Table, err
}

// Reference describes a table as a rule on home names it.
func (t *Tables) Reference(ctx context.Context, caller rules.Caller, home rules.TableName, name string) (rules.Table, error) {
	table, err := t.openerFor(caller, home)(ctx, name)
	return table.Table, err
}

// Head returns a table's first rows.
func (t *Tables) Head(ctx context.Context, caller rules.Caller, name rules.TableName, rows int) (rules.Rows, error) {
	table, err := t.read(ctx, caller, name)
	if err != nil || name.IsCrossTable() {
		return rules.Rows{}, err
	}
	head, err := t.runner.Head(ctx, table, rows)
	mask := t.masking.maskFor(ctx, caller)
	mask.Rows(&head)
	return head, maskError(mask, err, name)
}

// Values returns a column's commonest values, for writing a rule, and so none of a personal column.
// On a very large table they come from a sample.
func (t *Tables) Values(ctx context.Context, caller rules.Caller, name rules.TableName, column string) ([]rules.ValueCount, error) {
	const mostValues, mostRows = 200, 500_000
	table, err := t.read(ctx, caller, name)
	if err != nil || name.IsCrossTable() {
		return nil, err
	}
	mask := t.masking.forAll(ctx)
	if hidesExpression(mask, table.Table, column) {
		return nil, nil
	}
	if table, err = table.Engine.Sample(warehouse.Glancing(ctx), table, mostRows); err != nil {
		return nil, err
	}
	values, err := t.runner.TopValues(ctx, table, column, mostValues)
	if table.Sample != nil {
		for i := range values {
			values[i].Rows = rules.UnknownCount // a sample's count would be taken for the table's
		}
	}
	return values, maskError(mask, err, name)
}
