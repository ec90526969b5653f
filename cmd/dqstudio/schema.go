package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dqstudio/rules/lists"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
	"dqstudio/rules/schema/formats"
)

type schemaCommand struct {
	SQL        schemaSQLCommand        `cmd:"" name:"sql" help:"Print one statement for a table."`
	Statements schemaStatementsCommand `cmd:"" help:"List a dialect's statements."`
	Markdown   schemaMarkdownCommand   `cmd:"" help:"Print the data dictionary."`
	Validate   schemaValidateCommand   `cmd:"" help:"Say what is wrong with schema files."`
	YAML       schemaYAMLCommand       `cmd:"" name:"yaml" help:"Print tables as YAML."`
	Draft      schemaDraftCommand      `cmd:"" help:"Print a live table's schema as YAML."`
	Diff       schemaDiffCommand       `cmd:"" help:"Classify the changes between two versions of a table."`
	Alter      schemaAlterCommand      `cmd:"" help:"Print the ALTER statements from an earlier version, or from the live table."`
	Rules      schemaRulesCommand      `cmd:"" help:"Print the rules that hold a table to its schema, as a DQX checks file."`
}

type schemaFiles struct {
	Paths []string `arg:"" placeholder:"FILE|DIR" help:"dbsa's Python files, which are never run, or YAML. Python files may import from each other."`
}

type classFlag struct {
	Class string `placeholder:"NAME" help:"The table, by its Python class or its own name. Needed if there are several."`
}

type dialectFlag struct {
	Dialect string `required:"" help:"databricks, postgres, duckdb, presto, trino, hive or redshift."`
}

// readSchemas reads files, and the schema files below folders.
func readSchemas(paths ...string) ([]schema.Module, error) {
	var files []formats.File
	for _, root := range paths {
		// WalkDir follows a link to a folder only if its name ends in a separator.
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator)
		}
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case name != root && entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
				return filepath.SkipDir
			case entry.IsDir() || name != root && !formats.HasEnding(name):
				return nil
			}
			text, err := readBounded(name)
			files = append(files, formats.File{Path: name, Data: []byte(text)})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return formats.Read(files), nil
}

// readSomeSchemas is readSchemas that refuses files which have no table, and no error to explain that.
func readSomeSchemas(paths ...string) ([]schema.Module, error) {
	modules, err := readSchemas(paths...)
	if err == nil && len(tablesOf(modules)) == 0 && printSchemaProblems(io.Discard, modules) == nil {
		err = fmt.Errorf("no table is declared in %s", strings.Join(paths, ", "))
	}
	return modules, err
}

// printSchemaProblems answers no if any of them is more than a warning.
func printSchemaProblems(w io.Writer, modules []schema.Module) (answer error) {
	for _, module := range modules {
		printProblems(w, module.Path, module.Problems)
		if module.Problems.Err() != nil {
			answer = errAnswerIsNo
		}
	}
	return answer
}

func tablesOf(modules []schema.Module) []schema.Table {
	return slices.Concat(lists.Map(modules, func(m schema.Module) []schema.Table { return m.Tables })...)
}

// pick reads the one table that the flag means. Other tables' problems are printed, and do not stop it.
func (f classFlag) pick(warnings io.Writer, paths ...string) (schema.Table, error) {
	modules, err := readSomeSchemas(paths...)
	if err != nil {
		return schema.Table{}, err
	}
	answer, all := printSchemaProblems(warnings, modules), tablesOf(modules)
	meant := schema.Called(all, f.Class)
	switch {
	case answer != nil && (len(meant) == 0 || f.Class == ""):
		return schema.Table{}, answer
	case len(meant) == 1:
		return meant[0], nil
	case len(meant) > 1 && f.Class != "":
		return schema.Table{}, fmt.Errorf("%d tables are named %s: give only the file of one", len(meant), f.Class)
	}
	const listed = 20
	names := lists.Map(all[:min(len(all), listed)], func(t schema.Table) string { return cmp.Or(t.Class, t.Name) })
	return schema.Table{}, fmt.Errorf("give --class one of the %d tables, such as %s", len(all), printable(strings.Join(names, ", ")))
}

// holding returns the dialect, or answers no if it cannot hold the table.
func (f dialectFlag) holding(warnings io.Writer, t schema.Table) (*ddl.Dialect, error) {
	dialect, err := ddl.Named(f.Dialect)
	if err != nil {
		return nil, err
	}
	if err := dialect.Check(t); err != nil {
		fmt.Fprintln(warnings, "error:", printable(err.Error()))
		return nil, errAnswerIsNo
	}
	return dialect, nil
}

type schemaValidateCommand struct {
	schemaFiles
	Dialect []string `help:"Also check that these dialects can hold every table."`
}

func (c schemaValidateCommand) Run(terminal console) error {
	modules, err := readSomeSchemas(c.Paths...)
	if err != nil {
		return err
	}
	answer, tables := printSchemaProblems(terminal.out, modules), tablesOf(modules)
	for _, name := range c.Dialect {
		for _, t := range tables {
			if _, err := (dialectFlag{name}).holding(terminal.out, t); errors.Is(err, errAnswerIsNo) {
				answer = err
			} else if err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(terminal.out, "Files: %d. Tables read: %d.\n", len(modules), len(tables))
	return answer
}

type schemaMarkdownCommand struct {
	schemaFiles
	dialectFlag
	NS bool `name:"ns" help:"Leave out the title, and lift the headings by a level."`
}

func (c schemaMarkdownCommand) Run(terminal console) error {
	dialect, err := ddl.Named(c.Dialect)
	if err != nil {
		return err
	}
	modules, err := readSchemas(c.Paths...)
	if err != nil {
		return err
	}
	text, refusals := dialect.Markdown(modules, c.NS)
	if _, err := io.WriteString(terminal.out, text); err != nil {
		return err
	}
	return printSchemaProblems(terminal.err, append(modules, schema.Module{Path: "left out", Problems: refusals}))
}

type schemaYAMLCommand struct {
	schemaFiles
	classFlag
}

func (c schemaYAMLCommand) Run(terminal console) error {
	if c.Class != "" {
		t, err := c.pick(terminal.err, c.Paths...)
		if err == nil {
			_, err = io.WriteString(terminal.out, schema.YAML(t))
		}
		return err
	}
	modules, err := readSomeSchemas(c.Paths...)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(terminal.out, strings.Join(lists.Map(tablesOf(modules), schema.YAML), "---\n")); err != nil {
		return err
	}
	return printSchemaProblems(terminal.err, modules)
}
