package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"dqstudio/rules"
	"dqstudio/rules/pipeline"
)

type pipelineCommand struct {
	Validate pipelineValidateCommand `cmd:"" help:"Check a spec, or every spec of a bundle's folder."`
	Lower    pipelineLowerCommand    `cmd:"" help:"Print a nodespec's flow spec. For a folder, print them by file."`
	Migrate  pipelineMigrateCommand  `cmd:"" help:"Print a legacy spec as a nodespec. For a folder, print them by file."`
	Rules    pipelineRulesCommand    `cmd:"" help:"Print a target's expectations as a DQX checks file."`
	Expect   pipelineExpectCommand   `cmd:"" help:"Print a DQX checks file's row rules as an expectations file."`
}

type specPath struct {
	Path string `arg:"" placeholder:"FILE|DIR" help:"A spec, or a folder in which every *_main.json, .yaml and .yml is one."`
}

type pipelineValidateCommand struct {
	specPath
	Format string `enum:"text,json" default:"text" help:"text or json."`
}

func (c pipelineValidateCommand) Run(terminal console) error {
	done, err := eachSpec(c.Path, func(document rules.Value, folder pipeline.Folder) ([]rules.Value, pipeline.Report) {
		return nil, pipeline.Validate(document, folder)
	})
	if err != nil {
		return err
	}
	report := done.report()
	if c.Format == "json" {
		err = printIndented(terminal.out, report)
	} else {
		printFindings(terminal.out, report)
		fmt.Fprintf(terminal.out, "Specs: %d. Errors: %d. Warnings: %d.\n", len(done.specs), len(report.Errors), len(report.Warnings))
	}
	return errors.Join(err, answerOf(report))
}

type pipelineLowerCommand struct{ specPath }

func (c pipelineLowerCommand) Run(terminal console) error {
	done, err := eachSpec(c.Path, pipeline.Lower)
	if err != nil {
		return err
	}
	return done.print(terminal)
}

type pipelineMigrateCommand struct {
	specPath
	NoPinFlows bool   `help:"Leave the flows' names out. A pipeline that has run then reloads every table in full."`
	Out        string `placeholder:"DIR" help:"Write a copy of the folder, with its specs migrated, to this new folder."`
}

func (c pipelineMigrateCommand) Run(terminal console) error {
	done, err := eachSpec(c.Path, func(document rules.Value, folder pipeline.Folder) ([]rules.Value, pipeline.Report) {
		return pipeline.Migration{Folder: folder, Unpinned: c.NoPinFlows}.Migrate(document)
	})
	if err != nil {
		return err
	} else if c.Out == "" {
		return done.print(terminal)
	}
	report := done.report()
	printFindings(terminal.err, report)
	if len(report.Errors) > 0 {
		fmt.Fprintln(terminal.err, "Nothing was written.")
		return errAnswerIsNo
	}
	return done.write(c.Out)
}

// print gives a result only for a spec without errors, so that a script never takes up a broken one.
func (b processed) print(terminal console) (err error) {
	report := b.report()
	printFindings(terminal.err, report)
	byFile := rules.Map()
	for _, spec := range b.specs {
		if len(spec.report.Errors) == 0 {
			byFile.Fields = append(byFile.Fields, rules.Field{Key: spec.name, Value: pipeline.OneOrList(spec.results)})
		}
	}
	if b.isFolder {
		_, err = terminal.out.Write(pipeline.JSON(byFile))
	} else if len(byFile.Fields) > 0 {
		_, err = terminal.out.Write(pipeline.JSON(byFile.Fields[0].Value))
	}
	return errors.Join(err, answerOf(report))
}

func answerOf(report pipeline.Report) error {
	if len(report.Errors) > 0 {
		return errAnswerIsNo
	}
	return nil
}

func printFindings(out io.Writer, report pipeline.Report) {
	for _, finding := range report.Errors {
		fmt.Fprintf(out, "error: %s (%s)\n", printable(finding.String()), finding.Code)
	}
	for _, finding := range report.Warnings {
		fmt.Fprintf(out, "warning: %s (%s)\n", printable(finding.String()), finding.Code)
	}
}

func printIndented(out io.Writer, report pipeline.Report) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
