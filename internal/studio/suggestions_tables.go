package studio

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/profile"
)

// mostTables is how many tables one request for profiles or rules may cover.
const mostTables = 500

func checkTables(caller rules.Caller, names []rules.TableName) error {
	switch {
	case len(names) == 0 || slices.ContainsFunc(names, rules.TableName.IsCrossTable):
		return rules.InvalidField("tables", "Choose at least one table.")
	case len(names) > mostTables:
		return rules.InvalidField("tables", "That is %d tables. Choose at most %d at once.", len(names), mostTables)
	}
	return caller.RequireOnAll(rules.MayRead, names)
}

func taskOn(names []rules.TableName, doing, resultPath string) task {
	if len(names) == 1 {
		return task{Title: doing + " " + names[0].Table, Table: names[0], ResultPath: resultPath}
	}
	return task{Title: doing + " the tables", Tables: names, ResultPath: resultPath}
}

// forEachTable does work on each table. Among several, one that cannot be read is passed over and listed.
func forEachTable(ctx context.Context, names []rules.TableName, extent extent, do func(context.Context, rules.TableName) error) (passed []rules.Omission, err error) {
	for i, name := range names {
		extent.progress(float64(i) / float64(len(names)))
		err := do(ctx, name)
		if known, ok := errors.AsType[*rules.Error](err); ok && len(names) > 1 && ctx.Err() == nil {
			passed = append(passed, rules.Omission{Text: name.String(), Reason: known.Message})
		} else if err != nil {
			return nil, err
		}
	}
	return passed, nil
}

// neighbours opens a few tables beside one, those that wanted picks first.
func (t *Tables) neighbours(ctx context.Context, caller rules.Caller, home warehouse.Table, wanted func(rules.TableName) bool, others int) (found []profile.Neighbour) {
	const mostWanted, largestOther = 12, 64 << 20
	var picked, rest []rules.TableName
	entries, _ := t.entries(ctx, caller, rules.MayRead)
	for _, entry := range entries {
		switch {
		case entry.Name.Is(home.Name) || !strings.EqualFold(entry.Name.Catalog, home.Name.Catalog):
		case wanted(entry.Name) && len(picked) < mostWanted:
			picked = append(picked, entry.Name)
		case home.Name.Scope().Covers(entry.Name.Scope()) && entry.Bytes < largestOther && len(rest) < others:
			rest = append(rest, entry.Name)
		}
	}
	for _, name := range append(picked, rest...) {
		// Of namesakes, only the one in the same schema counts.
		isShadowed := slices.ContainsFunc(picked, func(other rules.TableName) bool {
			return other != name && strings.EqualFold(other.Table, name.Table) && other.Scope() == home.Name.Scope()
		})
		if table, err := t.read(ctx, caller, name); err == nil && !isShadowed {
			found = append(found, profile.Neighbour{Name: table.Name.String(), Table: table.Table})
		}
	}
	return found
}
