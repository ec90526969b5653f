package studio

import (
	"context"
	"errors"
	"slices"

	"dqstudio/rules"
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
