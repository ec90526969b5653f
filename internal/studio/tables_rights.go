package studio

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/store"
)

// proofLife is how long it is taken as shown that someone can read a table, where the query that
// follows would show it again, or nothing of the table is revealed.
const proofLife = 30 * time.Second

// governed returns a table's engine if that has grants of its own.
func (t *Tables) governed(name rules.TableName) (warehouse.Governed, bool) {
	engine, _ := t.engine(name)
	governed, ok := engine.(warehouse.Governed)
	return governed, ok && !name.IsCrossTable()
}

// proven passes on a table that has just been opened, if the catalog lets the context's identity read it.
func (t *Tables) proven(ctx context.Context, table warehouse.Table, err error) (warehouse.Table, error) {
	if governed, ok := t.governed(table.Name); ok && err == nil {
		if err := governed.MayRead(ctx, table.Name, proofLife); err != nil {
			return warehouse.Table{}, err
		}
	}
	return table, err
}

// maySeeCaptured returns an ErrForbidden unless the caller may see values that were read from the
// tables earlier and stored. capturedBy is the address of whose rights read them; "" is the studio.
func (t *Tables) maySeeCaptured(ctx context.Context, caller rules.Caller, tables rules.NamedTables, capturedBy string) error {
	if err := caller.RequireOnAll(rules.MayRead, tables); err != nil {
		return err
	}
	for _, name := range tables {
		governed, ok := t.governed(name)
		if !ok {
			continue
		}
		err := governed.MayRead(ctx, name, 0)
		if err == nil && capturedBy != caller.Email {
			err = governed.SameForAll(ctx, name)
		}
		if errors.Is(err, rules.ErrNotFound) {
			return rules.Errorf(rules.ErrForbidden, "The table %s has gone, so nobody can be shown to have the right to its rows.", name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// seenAlikeByAll reports whether a run of the tables gives the same, whoever's rights it reads with.
func (t *Tables) seenAlikeByAll(ctx context.Context, tables rules.NamedTables) bool {
	return !slices.ContainsFunc(tables, func(name rules.TableName) bool {
		governed, ok := t.governed(name)
		return ok && governed.SameForAll(ctx, name) != nil
	})
}

// mostGrantsTried bounds the statements that one page sends.
const mostGrantsTried = 200

// MissingGrants lists what an admin must grant before schedules can read the tables. It tries the
// first mostGrantsTried of them.
func (t *Tables) MissingGrants(ctx context.Context, tables rules.NamedTables) ([]rules.MissingGrant, error) {
	trying, ctx := errgroup.WithContext(warehouse.AsApp(ctx))
	trying.SetLimit(8)
	missing := make([]rules.MissingGrant, min(len(tables), mostGrantsTried))
	for i := range missing {
		if governed, ok := t.governed(tables[i]); ok {
			trying.Go(func() error {
				err := governed.MayRead(ctx, tables[i], proofLife)
				if errors.Is(err, rules.ErrForbidden) || errors.Is(err, rules.ErrNotFound) {
					missing[i], err = rules.MissingGrant{Table: tables[i], Statement: governed.GrantToApp(tables[i])}, nil
				}
				return err
			})
		}
	}
	err := trying.Wait()
	return slices.DeleteFunc(missing, func(grant rules.MissingGrant) bool { return grant.Table.IsZero() }), err
}

// GrantsForLiveRules is MissingGrants for the tables that live rules read. It also says how many those are.
func (t *Tables) GrantsForLiveRules(ctx context.Context, caller rules.Caller) (rules.GrantReport, error) {
	if err := caller.RequireAdmin(); err != nil {
		return rules.GrantReport{}, err
	}
	live, err := t.state.LiveRules(store.Recent(ctx), []rules.Scope{everywhere})
	if err != nil {
		return rules.GrantReport{}, err
	}
	var read rules.NamedTables
	seen := map[string]bool{}
	for _, rule := range live {
		for _, name := range rule.Tables {
			if !seen[name.Key()] {
				seen[name.Key()], read = true, append(read, name)
			}
		}
	}
	missing, err := t.MissingGrants(ctx, read)
	return rules.GrantReport{Missing: missing, Tried: min(len(read), mostGrantsTried), Tables: len(read)}, err
}

// Tags returns the tags of the tagged tables in a catalog or schema, by the table's key.
func (t *Tables) Tags(ctx context.Context, caller rules.Caller, in rules.Scope) (map[string]rules.TableTags, error) {
	if err := caller.Require(rules.MayView, in); err != nil {
		return nil, err
	}
	engine, _ := t.engine(rules.TableName{Catalog: in.Catalog})
	if tagger, ok := engine.(warehouse.Tagger); ok {
		return tagger.Tags(ctx, in)
	}
	return map[string]rules.TableTags{}, nil
}
