package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/contract/formats"
)

type contractCommand struct {
	Validate contractValidateCommand `cmd:"" help:"Check contract files, and a kit.yml, without reading any table."`
	Test     contractTestCommand     `cmd:"" help:"Run a contract on its tables."`
	Rules    contractRulesCommand    `cmd:"" help:"Print a contract as a DQX checks file."`
	Export   contractExportCommand   `cmd:"" help:"Print a contract in another format."`
	Diff     contractDiffCommand     `cmd:"" help:"Classify the changes between two versions. Status 1 if any is breaking."`
	Push     contractPushCommand     `cmd:"" help:"Submit new versions to a studio, as from a producer's CI."`
}

// dbtFlags are the options of DataHub's dbt source.
type dbtFlags struct {
	IngestContracts bool   `default:"true" negatable:"" group:"dbt" help:"Make a contract of each model that has one."`
	ContractTestTag string `default:"contract" placeholder:"TAG" group:"dbt" help:"Tests with this tag join their model's contract."`
	Constraints     bool   `name:"ingest-column-constraints-as-assertions" default:"true" negatable:"" group:"dbt" help:"Check the models' constraints."`
}

func (f dbtFlags) options() dbt.Options {
	return dbt.Options{NoContracts: !f.IngestContracts, TestTag: f.ContractTestTag, NoConstraints: !f.Constraints}
}

// contractFileFlags say how a file of contracts is read.
type contractFileFlags struct {
	Select          []string `short:"s" placeholder:"NAME" help:"Only this contract, table or dbt model. * is any text, and tag:NAME picks models by tag."`
	FreshnessColumn string   `placeholder:"COLUMN" help:"The column that says how fresh an ObservaKit contract's table is."`
	dbtFlags
}

func (f contractFileFlags) options() formats.Options {
	return formats.Options{DBT: f.dbtFlags.options(), FreshnessColumn: func(string) string { return f.FreshnessColumn }}
}

func (f contractFileFlags) patterns() []string { return strings.Fields(strings.Join(f.Select, " ")) }

// read reads a file and prints its problems. It goes on where any table's clauses can still be made.
func (f contractFileFlags) read(path string, warnings io.Writer) (formats.File, error) {
	file, err := formats.ReadFile(path, f.options())
	if err == nil {
		file, err = file.Select(f.patterns())
	}
	if _, forUsers := errors.AsType[*rules.Error](err); forUsers {
		return file, fmt.Errorf("%s: %w", path, err)
	} else if err != nil {
		return file, err
	}
	printProblems(warnings, path, file.Problems)
	for _, entry := range file.Entries {
		c := entry.Contract()
		printProblems(warnings, path, c.Problems)
		if c.Problems.Err() != nil && !slices.ContainsFunc(c.Tables, contract.Table.SaysMoreThanShape) {
			err = errAnswerIsNo
		}
	}
	return file, err
}

func printProblems(w io.Writer, path string, problems rules.Problems) {
	for _, problem := range problems {
		level := "error"
		if problem.Warning {
			level = "warning"
		}
		fmt.Fprintf(w, "%s: %s: %s\n", level, path, printable(problem.String()))
	}
}

func printOmissions(w io.Writer, omitted []contract.LeftOut) {
	for _, omission := range omitted {
		fmt.Fprintln(w, "warning:", printable(omission.String()))
	}
}
