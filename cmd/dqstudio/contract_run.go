package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dqstudio/internal/runner"
	"dqstudio/rules"
	"dqstudio/rules/contract"
)

type contractTestCommand struct {
	File   string         `arg:"" help:"A contract, a dbt manifest.json or a schema.yml."`
	Format string         `enum:"text,json,junit" default:"text" help:"How to print the result: text, json or junit."`
	Tables contractTables `embed:""`
	contractFileFlags
}

// testedTable is one table of a contract with what running it gave.
type testedTable struct {
	contract string
	contract.Table
	result rules.Result
}

func (c *contractTestCommand) Run(ctx context.Context, terminal console) error {
	file, err := c.read(c.File, terminal.err)
	if err != nil {
		return err
	} else if len(file.Entries) == 0 {
		return fmt.Errorf("%s has no model with an enforced contract, so there is nothing to test", c.File)
	}
	if err := c.Tables.start(ctx); err != nil {
		return err
	}
	defer c.Tables.engine.Close()
	var tested []testedTable
	checker, passed := runner.New(), true
	for _, entry := range file.Entries {
		read := entry.Contract()
		for _, table := range read.Tables {
			result, err := c.run(ctx, checker, read, table)
			if err != nil {
				return err
			}
			tested, passed = append(tested, testedTable{read.ID, table, result}), passed && result.Passed()
		}
	}
	c.Tables.flags.printReadings(terminal.err)
	if !slices.ContainsFunc(tested, func(t testedTable) bool { return len(t.result.Checks) > 0 }) {
		fmt.Fprintf(terminal.err, "error: %s promises nothing that can be checked\n", c.File)
		passed = false
	}
	if err := contractReports[c.Format](terminal.out, tested); err != nil || passed {
		return err
	}
	return errAnswerIsNo
}

func (c *contractTestCommand) run(ctx context.Context, checker *runner.Runner, read contract.Contract, table contract.Table) (rules.Result, error) {
	open := c.Tables.opener(read)
	live, err := c.Tables.open(ctx, table)
	if errors.Is(err, rules.ErrNotFound) {
		return table.Unrun(err.Error()), nil
	} else if err != nil {
		return rules.Result{}, err
	}
	result, _, err := checker.RunContract(ctx, runner.ContractRequest{Request: runner.Request{Table: live, Open: open}, Promised: table, SQL: read.SQL})
	return result, err
}
