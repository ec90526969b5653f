package studio

import (
	"context"
	"errors"
	"slices"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// impact compares two versions over all the tables. Its rows are the first table's that has any.
func (k *contractKind) impact(ctx context.Context, caller rules.Caller, before, after rules.Version, extent extent) (sum rules.Impact, err error) {
	proposed := k.Read(after)
	for _, promised := range proposed.Tables {
		name := proposed.TableFor(promised.Location)
		table, err := k.tables.read(ctx, caller, name)
		if errors.Is(err, rules.ErrNotFound) && len(proposed.Tables) > 1 {
			continue
		} else if err != nil {
			return sum, err
		}
		request := runner.Request{Table: table, Rules: k.rowRules(before, table), Open: k.tables.openerFor(caller, name), Sample: extent.sample, Examples: exampleRows}
		impact, err := k.tables.runner.Compare(ctx, request, k.rowRules(after, table))
		if err != nil {
			return sum, err
		}
		if sum.NewlyFailing == 0 {
			sum.NewlyFailingRows = impact.NewlyFailingRows
		}
		if sum.NewlyPassing == 0 {
			sum.NewlyPassingRows = impact.NewlyPassingRows
		}
		sum.NewlyFailing, sum.NewlyPassing = sum.NewlyFailing+impact.NewlyFailing, sum.NewlyPassing+impact.NewlyPassing
		sum.Before.Add(impact.Before)
		sum.After.Add(impact.After)
		broken, err := k.newlyBroken(ctx, before, after, table, request.Open)
		if err != nil {
			return sum, err
		}
		sum.After.Checks = append(sum.After.Checks, broken...)
	}
	return sum, nil
}

// newlyBroken returns the clauses about a table as a whole that do not hold in a version, and did in the one before.
func (k *contractKind) newlyBroken(ctx context.Context, before, after rules.Version, table warehouse.Table, open warehouse.Opener) (broken []rules.CheckResult, _ error) {
	var earlier []rules.CheckResult
	for _, version := range []rules.Version{before, after} {
		earlier, broken = broken, nil
		if version.Number == 0 || version.Retires {
			continue
		}
		read := k.Read(version)
		promised, _ := read.Promised(table.Name)
		checks, err := k.tables.runner.PlanContract(ctx, contractRequest(read, promised, table, open))
		if err != nil {
			return nil, err
		}
		for _, c := range checks {
			if c.Judged != nil && (c.Judged.Status == rules.Failed || c.Judged.Status == rules.NotEvaluated && !hasRowRule(c)) {
				broken = append(broken, *c.Judged)
			}
		}
	}
	return slices.DeleteFunc(broken, func(check rules.CheckResult) bool {
		return slices.ContainsFunc(earlier, func(old rules.CheckResult) bool { return old.Name == check.Name && old.Reason == check.Reason })
	}), nil
}

func hasRowRule(c runner.ContractCheck) bool {
	_, ok := c.RowRule(rules.Table{})
	return ok
}

func (k *contractKind) rowRules(version rules.Version, table warehouse.Table) (list []rules.Rule) {
	if version.Number == 0 || version.Retires {
		return nil
	}
	read := k.Read(version)
	promised, _ := read.Promised(table.Name)
	for _, clause := range promised.Clauses {
		if rule, ok := clause.RowRule(table.Table); ok {
			list = append(list, read.Located(rule))
		}
	}
	return list
}
