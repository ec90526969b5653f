package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"dqstudio/internal/runner"
	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
)

// profileFlags picks the part of a table that is profiled.
type profileFlags struct {
	Column []string `sep:"none" placeholder:"NAME" help:"Profile only this column. Repeat it for more."`
	Filter string   `placeholder:"SQL" help:"Profile only the rows that meet this Spark SQL condition."`
	Sample int64    `placeholder:"N" help:"Profile this many rows, picked at random."`
}

func (f profileFlags) take(ctx context.Context, terminal console, table warehouse.Table) (rules.Profile, error) {
	progress, finish := progressBar(terminal.err)
	defer finish()
	return runner.New().Profile(warehouse.WithProgress(ctx, progress), table, rules.ProfileOptions{Columns: f.Column, Filter: f.Filter, Sample: f.Sample})
}

type profileCommand struct {
	Tables tableFlags   `embed:""`
	Part   profileFlags `embed:""`
	Format string       `enum:"text,json" default:"text" help:"How to print the profile: text or json."`
}

func (c *profileCommand) Run(ctx context.Context, terminal console) error {
	table, _, closeTables, err := c.Tables.open(ctx)
	if err != nil {
		return err
	}
	defer closeTables()
	c.Tables.printReadings(terminal.err)
	p, err := c.Part.take(ctx, terminal, table)
	if err != nil {
		return err
	}
	if c.Format == "text" {
		return printProfile(terminal.out, p)
	}
	encoder := json.NewEncoder(terminal.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Name string `json:"table"`
		rules.Profile
	}{p.Table.Table, p})
}

func printProfile(w io.Writer, p rules.Profile) error {
	fmt.Fprintf(w, "%s: %s rows", p.Table.Table, humanize.Comma(p.Rows))
	if p.Sample != nil {
		fmt.Fprintf(w, ", %s from %s", p.Sample.Method, humanize.Comma(p.Sample.TableRows))
	}
	fmt.Fprint(w, "\n\n")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COLUMN\tTYPE\tNULLS\tDISTINCT\tMIN\tMEDIAN\tMEAN\tMAX\tCOMMONEST\tPATTERN\tPERSONAL DATA")
	for _, c := range p.Columns {
		var median, pattern string
		if c.Spread != nil {
			median = c.Spread.At(0.5).Value
		} else if c.Text != nil {
			pattern = commonest(c.Text.Patterns)
		}
		cells := []string{cell(c.Name), cell(c.Type), humanize.Comma(c.Nulls), humanize.Comma(c.Distinct), cell(c.Min), median, profile.Mean(c), cell(c.Max), commonest(c.Top), pattern, c.Personal}
		fmt.Fprintln(table, strings.Join(lists.Map(cells, func(text string) string { return cmp.Or(text, "-") }), "\t"))
	}
	return table.Flush()
}

func commonest(list []rules.Frequency) string {
	if len(list) == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%s)", cell(list[0].Value), humanize.Comma(list[0].Rows))
}

// cell keeps a value to one short line.
func cell(text string) string {
	const longest = 30
	if characters := []rune(text); len(characters) > longest {
		text = string(characters[:longest-1]) + "…"
	}
	return printable(text)
}
