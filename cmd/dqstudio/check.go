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

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

type checkCommand struct {
	Rules      string            `required:"" placeholder:"FILE" help:"A DQX checks file, YAML or JSON."`
	Tables     tableFlags        `embed:""`
	Format     string            `enum:"text,json,junit" default:"text" help:"How to print the result: text, json or junit."`
	Quarantine string            `placeholder:"FILE" help:"Write every failing row to this .jsonl, .csv or .parquet file."`
	Sample     int64             `placeholder:"N" help:"Judge this many rows, picked at random. Table-wide checks still measure every row."`
	SQL        bool              `name:"sql" help:"Print the statements and run nothing."`
	Var        map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"Replace {{ NAME }} in the rules."`
}

func (c *checkCommand) Run(ctx context.Context, terminal console) error {
	if c.Sample < 0 {
		return fmt.Errorf("--sample must be a number of rows, not %d", c.Sample)
	}
	if err := c.protectInputs(); err != nil {
		return err
	}
	list, err := c.readRules(terminal.err)
	if err != nil {
		return err
	}
	table, open, closeTables, err := c.Tables.open(ctx)
	if err != nil {
		return err
	}
	defer closeTables()
	c.printFaults(terminal.err, list, table.Table)
	request := runner.Request{Table: table, Rules: list, Open: c.failingOnGiven(open), Sample: c.Sample}
	if c.SQL {
		return c.printStatements(ctx, terminal, request)
	}
	result, err := c.run(ctx, terminal, request)
	c.Tables.printReadings(terminal.err)
	if err != nil {
		return err
	}
	if err := reports[c.Format](terminal.out, table.Name.Table, result); err != nil {
		return err
	}
	if !result.Passed() {
		return errAnswerIsNo
	}
	return nil
}

// failingOnGiven makes a table that was given but cannot be read end the command, where one that was
// not given only leaves its rules not evaluated.
func (c *checkCommand) failingOnGiven(open warehouse.Opener) warehouse.Opener {
	given, _ := c.Tables.parse() // opening has parsed them before
	return func(ctx context.Context, text string) (warehouse.Table, error) {
		table, err := open(ctx, text)
		name, _ := rules.ParseTableName(text)
		if err != nil && slices.ContainsFunc(given[1:], func(t commandTable) bool { return strings.EqualFold(t.name.Table, name.Table) }) {
			return table, errors.New(err.Error()) // an error of no kind is no rule's fault
		}
		return table, err
	}
}

func (c *checkCommand) readRules(warnings io.Writer) ([]rules.Rule, error) {
	text, err := readBounded(c.Rules)
	if err != nil {
		return nil, err
	}
	list, err := dqx.Parse(c.Rules, []byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Rules, err)
	}
	decoded, _ := dqx.Decode([]byte(text)) // it has been parsed
	printProblems(warnings, c.Rules, dqx.Remarks(decoded))
	for i, rule := range list {
		list[i] = dqx.Substitute(rule, c.Var)
	}
	return list, nil
}

// printFaults gives the place of each fault that needs no table to be seen. DQX would refuse the
// whole file for most of them; here the other rules still run.
func (c *checkCommand) printFaults(w io.Writer, list []rules.Rule, table rules.Table) {
	if len(list) == 0 {
		fmt.Fprintf(w, "warning: %s has no rules\n", c.Rules)
	}
	for i, rule := range list {
		for _, problem := range check.Validate(check.Normalize(rule, table)) {
			if !isExcused(rule, problem) {
				fmt.Fprintf(w, "%s: rule %d, %s\n", c.Rules, i+1, problem)
			}
		}
	}
}

func isExcused(rule rules.Rule, problem rules.Problem) bool {
	return problem.Warning && rule.PipelineOnly()
}

func (c *checkCommand) run(ctx context.Context, terminal console, request runner.Request) (rules.Result, error) {
	progress, finish := progressBar(terminal.err)
	defer finish()
	request.Progress = progress
	if c.Quarantine != "" {
		return runner.New().Quarantine(ctx, request, c.Quarantine)
	}
	result, _, err := runner.New().Run(ctx, request)
	return result, err
}

func (c *checkCommand) printStatements(ctx context.Context, terminal console, request runner.Request) error {
	r := runner.New()
	statements, err := r.Statements(ctx, request)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		fmt.Fprintf(terminal.out, "%s;\n", statement)
	}
	for i, problems := range r.Refusals(ctx, request) {
		for _, problem := range problems {
			fmt.Fprintf(terminal.err, "%s: rule %d has no statement: %s\n", c.Rules, i+1, problem)
			if !isExcused(request.Rules[i], problem) {
				err = errAnswerIsNo
			}
		}
	}
	return err
}

// protectInputs refuses a quarantine file that is an input, or that would become part of one.
func (c *checkCommand) protectInputs() error {
	if c.Quarantine == "" {
		return nil
	}
	inputs := []string{c.Rules}
	if c.Tables.Source == "" {
		tables, err := c.Tables.parse()
		if err != nil {
			return err
		}
		for _, table := range tables {
			inputs = append(inputs, table.path)
		}
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(c.Quarantine))
	if err != nil {
		return fmt.Errorf("cannot write %s: there is no folder %s", c.Quarantine, filepath.Dir(c.Quarantine))
	}
	path, err := filepath.Abs(filepath.Join(folder, filepath.Base(c.Quarantine)))
	if err != nil {
		return err
	}
	for ; !strings.HasSuffix(path, string(filepath.Separator)); path = filepath.Dir(path) {
		if i := slices.IndexFunc(inputs, func(input string) bool { return isSameFile(input, path) }); i >= 0 {
			return fmt.Errorf("--quarantine %s would change the input %s", c.Quarantine, inputs[i])
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
