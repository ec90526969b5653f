package studio

import (
	"cmp"
	"context"
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// SetWatch changes how runs treat a table. That can silence its alerts, so it takes an approver.
func (t *Tables) SetWatch(ctx context.Context, caller rules.Caller, name rules.TableName, watch rules.Watch) error {
	if err := caller.Require(rules.MayApprove, name.Scope()); err != nil {
		return err
	}
	if watch.NewRowsBy != "" {
		table, err := t.open(ctx, name)
		if err != nil {
			return err
		}
		column, found := table.Column(watch.NewRowsBy)
		if !found || !plan.CanMark(column) {
			return rules.InvalidField("new_rows_column", "%s has no time, number or text column %s.", name, watch.NewRowsBy)
		}
		watch.NewRowsBy = column.Name
	} else if err := t.mustExist(ctx, name); err != nil {
		return err
	}
	return t.changeSettings(ctx, caller, []rules.TableName{name}, func(settings *rules.TableSettings) (string, error) {
		settings.Watch = watch
		mode := "off"
		if watch.WarnOnly {
			mode = "on"
		}
		return fmt.Sprintf("Turned warn mode %s, and set the column of new rows to %s, for %s", mode, cmp.Or(watch.NewRowsBy, "none"), name), nil
	})
}

// Watch returns how runs treat a table.
func (t *Tables) Watch(ctx context.Context, caller rules.Caller, name rules.TableName) (rules.Watch, error) {
	if err := caller.Require(rules.MaySeeRuns, name.Scope()); err != nil {
		return rules.Watch{}, err
	}
	settings, err := t.state.TableSettings(ctx, name)
	return settings[name.Key()].Watch, err
}
