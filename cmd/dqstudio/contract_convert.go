package main

import (
	"fmt"
	"io"
	"strings"

	"dqstudio/rules/contract"
	"dqstudio/rules/contract/formats"
)

type contractRulesCommand struct {
	File         string `arg:"" help:"A contract, a dbt manifest.json or a schema.yml."`
	Schema       bool   `default:"true" negatable:"" help:"Make a rule of the columns and their types."`
	StrictSchema bool   `help:"Make that rule demand the very same types and order, and no other columns."`
	Warn         bool   `help:"Make every rule a warning."`
	contractFileFlags
}

func (c *contractRulesCommand) Run(terminal console) error {
	file, err := c.read(c.File, terminal.err)
	if err != nil {
		return err
	}
	text, omitted := file.Rules(contract.RuleOptions{NoSchema: !c.Schema, StrictSchema: c.StrictSchema, Warn: c.Warn})
	printOmissions(terminal.err, omitted)
	if len(file.Entries) > 1 || len(file.Entries) == 1 && len(file.Entries[0].Contract().Tables) > 1 {
		fmt.Fprintln(terminal.err, "warning: these are the rules of several tables, and user_metadata.schema says which each is for. For one, add --select NAME")
	}
	_, err = io.WriteString(terminal.out, text)
	return err
}

type contractExportCommand struct {
	File string `arg:"" help:"A contract, a dbt manifest.json or a schema.yml."`
	To   string `required:"" enum:"odcs,observakit" help:"The format to print: odcs or observakit."`
	contractFileFlags
}

func (c *contractExportCommand) Run(terminal console) error {
	file, err := c.read(c.File, terminal.err)
	if err != nil {
		return err
	}
	text, omitted, err := file.Export(contract.Format(c.To))
	if err != nil {
		return err
	}
	printOmissions(terminal.err, omitted)
	_, err = io.WriteString(terminal.out, text)
	return err
}

type contractDiffCommand struct {
	Old    string `arg:"" help:"The contract or manifest as it was."`
	New    string `arg:"" help:"As it is to be."`
	Format string `enum:"text,json" default:"text" help:"How to print the changes: text or json."`
	contractFileFlags
}

func (c *contractDiffCommand) Run(terminal console) error {
	patterns := c.patterns()
	c.Select = nil // A model that only one side has is a change, and no mistake.
	before, err := c.read(c.Old, io.Discard)
	if err != nil {
		_, err = c.read(c.Old, terminal.err)
		return err
	}
	after, err := c.read(c.New, terminal.err)
	if err != nil {
		return err
	}
	comparison := formats.Diff(before.Matching(patterns), after.Matching(patterns))
	return printComparison(terminal.out, c.Format, comparison, len(before.Entries) > 1 || len(after.Entries) > 1)
}

func printComparison(w io.Writer, format string, comparison formats.Comparison, several bool) (err error) {
	if format == "json" {
		err = printJSON(w, comparison)
	} else {
		printChanges(w, comparison, several)
	}
	if err == nil && comparison.Breaking {
		return errAnswerIsNo
	}
	return err
}

func printChanges(w io.Writer, comparison formats.Comparison, several bool) {
	breaking := 0
	for _, change := range comparison.Changes {
		label, place := "safe    ", change.Table
		if change.Breaking {
			label, breaking = "BREAKING", breaking+1
		}
		if several {
			place = change.Contract
		}
		fmt.Fprintf(w, "%s  %s\n", label, printable(strings.TrimPrefix(place+": "+change.Description, ": ")))
	}
	if len(comparison.Changes) == 0 {
		fmt.Fprintln(w, "No changes.")
		return
	}
	fmt.Fprintf(w, "\nChanges: %d, of which breaking: %d.\n", len(comparison.Changes), breaking)
	if len(comparison.Consumers) > 0 {
		fmt.Fprintf(w, "Consumers affected: %s.\n", printable(strings.Join(comparison.Consumers, ", ")))
	}
	for _, advice := range comparison.Advice {
		fmt.Fprintf(w, "It cannot be submitted yet, since %s.\n", advice)
	}
}
