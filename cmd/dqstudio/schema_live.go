package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract/formats"
	"dqstudio/rules/dqx"
	"dqstudio/rules/schema"
	"dqstudio/rules/schema/ddl"
)

// liveTableFlags names a table whose columns a command looks at.
type liveTableFlags struct {
	Table   string    `placeholder:"[NAME=]PATH" help:"The live table: a file or a folder of Parquet parts; with --source, a table there."`
	Source  string    `placeholder:"URL" help:"Read the table from this database (postgres://… or databricks://…)."`
	Reading readFlags `embed:"" group:"How the table's file is read"`
}

const describeTimeout = 30 * time.Minute

func (f liveTableFlags) describe(ctx context.Context, warnings io.Writer) (rules.Table, rules.Dialect, error) {
	if f.Table == "" {
		return rules.Table{}, "", errors.New("name the live table with --table")
	}
	tables := tableFlags{Table: []string{f.Table}, Source: f.Source, openFlags: openFlags{Reading: f.Reading, Timeout: describeTimeout}}
	table, _, closeAll, err := tables.open(ctx)
	if err != nil {
		return rules.Table{}, "", err
	}
	defer closeAll()
	tables.printReadings(warnings)
	return table.Table, table.Engine.Dialect(), nil
}

type schemaDraftCommand struct{ liveTableFlags }

func (c schemaDraftCommand) Run(ctx context.Context, terminal console) error {
	live, engine, err := c.describe(ctx, terminal.err)
	if err != nil {
		return err
	}
	t := schema.Draft(live)
	t.Schema = ddl.For(engine).SchemaOf(live.Name)
	_, err = io.WriteString(terminal.out, schema.YAML(t))
	return err
}

type schemaRulesCommand struct {
	schemaFiles
	classFlag
	liveTableFlags
	Dialect string `default:"databricks" help:"Without --table, where the table is: databricks, postgres or duckdb."`
}

func (c schemaRulesCommand) Run(ctx context.Context, terminal console) error {
	t, err := c.pick(terminal.err, c.Paths...)
	if err != nil {
		return err
	}
	dialect, err := ddl.Named(c.Dialect)
	if err != nil {
		return err
	}
	live, engine := rules.Table{}, dialect.Engine()
	if c.Table != "" || c.Source != "" {
		if live, engine, err = c.describe(ctx, terminal.err); err != nil {
			return err
		}
	}
	_, err = terminal.out.Write(dqx.YAML(schema.Rules(t, engine, live.Columns)))
	return err
}

type schemaAlterCommand struct {
	schemaFiles
	classFlag
	dialectFlag
	liveTableFlags
	From   []string `sep:"none" placeholder:"FILE|DIR" help:"The earlier version's files. Without them, give --table."`
	Schema string   `placeholder:"[CATALOG.]NAME" help:"The schema that the table is in."`
}

func (c schemaAlterCommand) Run(ctx context.Context, terminal console) error {
	if (len(c.From) == 0) == (c.Table == "") {
		return errors.New("give either --from, for an earlier version, or --table, for the live table")
	}
	after, err := c.pick(terminal.err, c.Paths...)
	if err != nil {
		return err
	}
	dialect, err := c.holding(terminal.err, after)
	if err != nil {
		return err
	}
	var before schema.Table
	if c.Table == "" {
		before, err = c.pick(terminal.err, c.From...)
	} else if live, engine, describeErr := c.describe(ctx, terminal.err); describeErr != nil {
		err = describeErr
	} else {
		if c.Source != "" { // The statements are for that very table, whatever the file calls it.
			after.Prefix, after.Name, c.Schema = "", live.Name.Table, cmp.Or(c.Schema, dialect.SchemaOf(live.Name))
		}
		before = schema.AsLive(after, engine, live.Columns)
	}
	if err != nil {
		return err
	}
	steps, err := dialect.Alter(before, after, c.Schema)
	if err == nil {
		_, err = fmt.Fprint(terminal.out, cmp.Or(ddl.Script(steps), "-- Nothing needs to change.\n"))
	}
	return err
}

type schemaDiffCommand struct {
	Old string `arg:"" placeholder:"FILE|DIR" help:"The schema as it was."`
	New string `arg:"" placeholder:"FILE|DIR" help:"As it is to be."`
	classFlag
	Format string `enum:"text,json" default:"text" help:"How to print the changes: text or json."`
}

func (c schemaDiffCommand) Run(terminal console) error {
	before, err := c.pick(terminal.err, c.Old)
	if err != nil {
		return err
	}
	after, err := c.pick(terminal.err, c.New)
	if err != nil {
		return err
	}
	changes := append([]rules.Change{}, schema.Diff(before, after)...)
	return printComparison(terminal.out, c.Format, formats.Comparison{Changes: changes, Breaking: rules.Breaks(changes)}, false)
}
