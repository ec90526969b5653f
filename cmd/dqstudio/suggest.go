package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"dqstudio/internal/assist"
	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/plain"
	"dqstudio/rules/profile"
)

type suggestCommand struct {
	Tables      tableFlags   `embed:""`
	Part        profileFlags `embed:""`
	All         bool         `help:"Also print the rules that are not advised, such as those that some rows break."`
	Describe    *string      `placeholder:"TEXT" help:"Make the rules that this text describes, and none from the profile."`
	Model       modelFlags   `embed:"" group:"A language model, for --describe"`
	ShareValues bool         `group:"A language model, for --describe" help:"Tell the model the columns' ranges and commonest values."`
}

func (c *suggestCommand) Run(ctx context.Context, terminal console) error {
	table, open, closeTables, err := c.Tables.open(ctx)
	if err != nil {
		return err
	}
	defer closeTables()
	neighbours, err := c.neighbours(ctx)
	if err != nil {
		return err
	}
	c.Tables.printReadings(terminal.err)
	if c.Describe != nil {
		return c.fromText(ctx, terminal, table, neighbours, open)
	}
	return c.fromProfile(ctx, terminal, table, neighbours, open)
}

// neighbours opens the tables after the first.
func (c *suggestCommand) neighbours(ctx context.Context) (neighbours []profile.Neighbour, err error) {
	for _, given := range c.Tables.opened.tables[1:] {
		table, err := c.Tables.opened.open(ctx, given)
		if err != nil {
			return nil, err
		}
		name := given.name.String()
		if given.name.Scope() == (rules.Scope{Catalog: rules.DefaultCatalog, Schema: rules.DefaultSchema}) {
			name = rules.JoinName(given.name.Table)
		}
		neighbours = append(neighbours, profile.Neighbour{Name: name, Table: table.Table})
	}
	return neighbours, nil
}

func (c *suggestCommand) fromProfile(ctx context.Context, terminal console, table warehouse.Table, neighbours []profile.Neighbour, open warehouse.Opener) error {
	p, err := c.Part.take(ctx, terminal, table)
	if err != nil {
		return err
	}
	candidates, err := runner.New().Suggest(ctx, table, p, neighbours, open)
	if err != nil {
		return err
	}
	var printed []rules.Candidate
	for _, candidate := range candidates {
		if c.All || !candidate.Optional {
			printed = append(printed, candidate)
		}
	}
	if p.Rows == 0 {
		fmt.Fprintln(terminal.err, "warning: there are no rows to suggest rules from")
	} else if left := len(candidates) - len(printed); left > 0 {
		fmt.Fprintf(terminal.err, "%d of %d rules are not advised, and were left out. --all prints them too.\n", left, len(candidates))
	}
	return printCandidates(terminal.out, printed)
}

func (c *suggestCommand) fromText(ctx context.Context, terminal console, table warehouse.Table, neighbours []profile.Neighbour, open warehouse.Opener) error {
	if len(c.Part.Column) > 0 || c.Part.Filter != "" || c.Part.Sample != 0 {
		return errors.New("--column, --filter and --sample choose what to profile, so they do not go with --describe")
	}
	found, err := c.read(ctx, table, neighbours, open)
	if err != nil {
		return err
	}
	if err := printCandidates(terminal.out, found.Candidates); err != nil {
		return err
	}
	for _, omission := range found.Omissions {
		fmt.Fprintf(terminal.err, "not understood: %s\n  %s\n", printable(omission.Text), printable(omission.Reason))
		err = errAnswerIsNo
	}
	return err
}

func (c *suggestCommand) read(ctx context.Context, table warehouse.Table, neighbours []profile.Neighbour, open warehouse.Opener) (rules.Findings, error) {
	model, err := c.Model.model(nil)
	if err = cmp.Or(err, plain.CheckText(*c.Describe)); err != nil {
		return rules.Findings{}, err
	}
	checker := runner.New()
	var glance rules.Profile
	if model == nil || c.ShareValues {
		if glance, err = checker.Glance(ctx, table); err != nil {
			return rules.Findings{}, err
		}
	}
	if model == nil {
		found := plain.Read(*c.Describe, plain.Setting{Table: table.Table, Profile: glance, Neighbours: neighbours})
		doubted := slices.DeleteFunc(slices.Clone(found.Candidates), func(c rules.Candidate) bool { return !plain.MayNameAFault(c) })
		list := lists.Map(doubted, func(c rules.Candidate) rules.Rule { return c.Rule })
		err := checker.Try(ctx, runner.Request{Table: table, Rules: list, Open: open, Sample: runner.GlanceRows}, doubted)
		return plain.WithoutNamedFaults(found, doubted), err
	}
	return model.Propose(ctx, assist.Request{
		Text: *c.Describe, Table: table.Table, Neighbours: neighbours, Values: glance.Columns,
		Compile: func(list []rules.Rule) ([]rules.Problems, error) {
			return checker.Refusals(ctx, runner.Request{Table: table, Rules: list, Open: open}), nil
		},
	})
}

// printCandidates writes a checks file with each rule's sentence and reason in a comment above it.
func printCandidates(w io.Writer, candidates []rules.Candidate) error {
	var file strings.Builder
	if len(candidates) == 0 {
		file.Write(dqx.YAML(nil))
	}
	for _, candidate := range candidates {
		for _, line := range []string{check.Sentence(candidate.Rule).String(), candidate.Reason} {
			file.WriteString("# " + strings.Join(strings.Fields(printable(line)), " ") + "\n")
		}
		file.Write(dqx.YAML([]rules.Rule{candidate.Rule}))
	}
	_, err := io.WriteString(w, file.String())
	return err
}
