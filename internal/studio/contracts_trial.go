package studio

import (
	"context"
	"errors"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
)

// TrialPath is where a trial's ledger is drawn.
const TrialPath = "/contract-trials"

// TryFile is Try for every contract of a file that has not been saved.
func (c *Contracts) TryFile(ctx context.Context, caller rules.Caller, given ContractImport) (rules.Run, error) {
	plan, err := c.Preview(ctx, caller, given)
	if err != nil {
		return rules.Run{}, err
	}
	if inFile := len(plan.Items) - plan.Count(registry.Dropped); inFile > maxDetails {
		return rules.Run{}, rules.Errorf(rules.ErrInvalid, "A dry run takes at most %d contracts, and this file has %d. Select some of its models.", maxDetails, inFile)
	}
	return c.Try(ctx, caller, plan.Details())
}

// Try runs contracts on every row with the caller's own rights, without history or alerts.
func (c *Contracts) Try(ctx context.Context, caller rules.Caller, contracts []registry.Registered) (rules.Run, error) {
	var named rules.NamedTables
	for _, read := range contracts {
		content, err := read.Content()
		if err != nil {
			return rules.Run{}, err
		}
		named = named.With(content.Tables...)
	}
	if len(named) == 0 {
		return rules.Run{}, rules.Errorf(rules.ErrInvalid, "There is no contract to try.")
	} else if err := caller.RequireOnAll(rules.MayRead, named); err != nil {
		return rules.Run{}, err
	}
	work := task{Title: "Checking every clause", Table: named[0], Tables: named, ResultPath: TrialPath}
	return startTask(ctx, c.runs, caller, work, func(ctx context.Context, extent extent) (trials []registry.Trial, err error) {
		for i, read := range contracts {
			trial := registry.Trial{Body: read.Body()}
			for _, promised := range read.Tables {
				result, examples, err := c.tryTable(ctx, caller, read, promised)
				if err != nil {
					return nil, err
				}
				trial.Results, trial.Examples = append(trial.Results, result), append(trial.Examples, examples)
			}
			trials = append(trials, trial)
			extent.progress(float64(i+1) / float64(len(contracts)))
		}
		return trials, nil
	})
}

func (c *Contracts) tryTable(ctx context.Context, caller rules.Caller, read registry.Registered, promised contract.Table) (rules.Result, rules.Rows, error) {
	name := read.TableFor(promised.Location)
	table, err := c.tables.read(ctx, caller, name)
	if errors.Is(err, rules.ErrNotFound) || errors.Is(err, rules.ErrInvalid) {
		return promised.Unrun(err.Error()), rules.Rows{}, nil
	} else if err != nil {
		return rules.Result{}, rules.Rows{}, err
	}
	result, examples, err := c.tables.runner.RunContract(ctx, contractRequest(read, promised, table, c.tables.openerFor(caller, name)))
	mask := c.tables.masking.forTrial(ctx, read)
	mask.Checks(result.Checks)
	mask.Rows(&examples)
	return result, examples, maskError(mask, err, name)
}

// Trials returns what Try has found.
func (c *Contracts) Trials(ctx context.Context, caller rules.Caller, runID string) ([]registry.Trial, error) {
	_, trials, err := taskResult[[]registry.Trial](ctx, c.runs, caller, runID)
	return trials, err
}
