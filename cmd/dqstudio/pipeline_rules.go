package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/pipeline"
)

type pipelineRulesCommand struct {
	Path string `arg:"" placeholder:"FILE" help:"A nodespec, with its expectations folder."`
	Node string `placeholder:"NAME" help:"The target, if several have expectations."`
}

func (c pipelineRulesCommand) Run(terminal console) error {
	content, err := readBounded(c.Path)
	if err != nil {
		return err
	}
	document, err := pipeline.Parse(c.Path, content)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	folder := dataflowFolder{c.Path}
	spec, report := pipeline.Read(document, folder)
	if len(report.Errors) > 0 {
		printFindings(terminal.err, report)
		return errAnswerIsNo
	}
	var names []string
	for _, n := range spec.Nodes {
		if n.ExpectationsPath() != "" && (c.Node == "" || c.Node == n.Name) {
			names = append(names, n.Name)
		}
	}
	if len(names) != 1 {
		return fmt.Errorf("name one target that has expectations with --node; these fit: %q", strings.Join(names, ", "))
	}
	expectations, found := spec.Node(names[0]).Expectations(folder)
	if len(expectations) == 0 && len(found.Warnings) > 0 {
		return errors.New(found.Warnings[0].String())
	}
	_, err = terminal.out.Write(dqx.YAML(lists.Map(pipeline.Enabled(expectations), pipeline.Expectation.Rule)))
	return err
}

type pipelineExpectCommand struct {
	Rules string `required:"" placeholder:"FILE" help:"A DQX checks file."`
	tableFlags
}

func (c *pipelineExpectCommand) Run(ctx context.Context, terminal console) error {
	content, err := readBounded(c.Rules)
	if err != nil {
		return err
	}
	list, err := dqx.Parse(c.Rules, []byte(content))
	if err != nil {
		return fmt.Errorf("%s: %w", c.Rules, err)
	}
	table, _, closeTables, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer closeTables()
	expectations, leftOut := pipeline.ExpectationsOf(table.Table, list)
	for _, rule := range leftOut {
		fmt.Fprintf(terminal.err, "%s is left out: %s\n", rule.Name, rule.Reason)
	}
	if _, err = terminal.out.Write(pipeline.JSON(pipeline.ExpectationsFile(expectations))); err == nil && len(leftOut) > 0 {
		return errAnswerIsNo
	}
	return err
}
