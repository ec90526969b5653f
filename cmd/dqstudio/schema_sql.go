package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"dqstudio/rules/schema/ddl"
)

type schemaSQLCommand struct {
	schemaFiles
	classFlag
	dialectFlag
	Statement string `default:"create_table" help:"Which one: see dqstudio schema statements."`
	Schema    string `placeholder:"[CATALOG.]NAME" help:"The schema that the table is in."`
	Suffix    string `help:"Add this to the table's name (for a partition's view, _latest by default)."`

	Partition       map[string]string `group:"Rows" mapsep:"none" placeholder:"NAME=SQL" help:"A partition's value in raw SQL, so text needs its quotes."`
	IgnorePartition []string          `group:"Rows" sep:"none" placeholder:"NAME" help:"Leave this partition out of the condition."`
	Condition       string            `group:"Rows" placeholder:"SQL" help:"A further condition."`
	Limit           uint              `group:"Rows" help:"Select at most this many rows."`
	Sorted          bool              `group:"Rows" help:"Order by the sort key."`
	Using           string            `group:"Rows" placeholder:"TABLE" help:"A table to join in a delete, as u."`
	PrimaryKey      []string          `group:"Rows" sep:"none" placeholder:"NAME" help:"A column that matches staged rows."`

	Column    []string          `group:"Columns" sep:"none" placeholder:"NAME" help:"List only these columns."`
	Star      bool              `group:"Columns" help:"Select *."`
	Set       map[string]string `group:"Columns" mapsep:"none" placeholder:"NAME=SQL" help:"A column's value in an insert or an update."`
	Transform map[string]string `group:"Columns" mapsep:"none" placeholder:"NAME=SQL" help:"Select this instead of a column, which is {c} in it."`

	From          string            `group:"Sources and files" placeholder:"TABLE" help:"The table to insert from."`
	Query         string            `group:"Sources and files" placeholder:"SQL" help:"The query to insert, create or unload from."`
	Location      string            `group:"Sources and files" placeholder:"URL" help:"Where the files are."`
	FileFormat    string            `group:"Sources and files" help:"Their format, such as PARQUET."`
	RowFormat     string            `group:"Sources and files" placeholder:"SQL" help:"A ROW FORMAT clause."`
	TableProperty map[string]string `group:"Sources and files" mapsep:"none" placeholder:"KEY=VALUE" help:"A property of the new table."`
	IAMRole       string            `group:"Sources and files" name:"iam-role" placeholder:"ARN" help:"The role with which Redshift copies or unloads."`
	AccessKey     string            `group:"Sources and files" help:"With --secret-key, used instead of a role."`
	SecretKey     string            `group:"Sources and files" help:"It is printed in the statement."`
	Options       string            `group:"Sources and files" placeholder:"SQL" help:"The options of a copy or an unload."`
}

func (c schemaSQLCommand) Run(terminal console) error {
	t, err := c.pick(terminal.err, c.Paths...)
	if err != nil {
		return err
	}
	dialect, err := c.holding(terminal.err, t)
	if err != nil {
		return err
	}
	sql, err := dialect.SQL(t, c.Statement, ddl.Options{
		Schema: c.Schema, Suffix: c.Suffix, Partitions: c.Partition, IgnoredPartitions: c.IgnorePartition, Condition: c.Condition,
		Limit: int(c.Limit), Sorted: c.Sorted, Using: c.Using, PrimaryKey: c.PrimaryKey, Columns: c.Column, Star: c.Star, Set: c.Set,
		Transforms: c.Transform, From: c.From, Query: c.Query, Location: c.Location, FileFormat: c.FileFormat, RowFormat: c.RowFormat,
		TableProperties: c.TableProperty, IAMRole: c.IAMRole, AccessKey: c.AccessKey, SecretKey: c.SecretKey, CopyOptions: c.Options,
	})
	if err != nil || sql == "" {
		return err
	}
	if omitted := dialect.Omits(t); len(omitted) > 0 && c.Statement == "create_table" {
		fmt.Fprintf(terminal.err, "warning: %s does without these properties: %s\n", dialect.Title, strings.Join(omitted, ", "))
	}
	_, err = fmt.Fprintln(terminal.out, sql)
	return err
}

type schemaStatementsCommand struct{ dialectFlag }

func (c schemaStatementsCommand) Run(terminal console) error {
	dialect, err := ddl.Named(c.Dialect)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(terminal.out, 0, 0, 2, ' ', 0)
	for _, statement := range dialect.Statements() {
		fmt.Fprintf(table, "%s\t%s\n", statement.Name, statement.Title)
	}
	return table.Flush()
}
