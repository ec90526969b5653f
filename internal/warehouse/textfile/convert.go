// Package textfile turns CSV, TSV, JSON and Excel sheets into typed Parquet, and says how it read
// them. A column gets a type only if every one of its values has it; what a file leaves open becomes
// a question, and the column stays text.
package textfile

import (
	"context"
	"os"
	"slices"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/parquet"
	"dqstudio/rules"
)

// maxColumns is the width past which a file is refused.
const maxColumns = 5000

func tooWide(line int64) error {
	return refuse("", line, "it has more than %d columns, which is the most that can be read", maxColumns)
}

// Result describes a converted file.
type Result struct {
	Reading rules.Reading
	// Nested holds the types of a JSON file's arrays and objects, whose columns hold JSON text.
	Nested map[string]rules.Type
}

// source is a file whose columns are known and whose rows can be read, more than once.
type source struct {
	columns []sourceColumn
	// blocks cuts the rows into parts of about size bytes, which can be read side by side.
	blocks func(ctx context.Context, size int, each func(block) error) error
	// usualMark is the decimal mark that the format suggests.
	usualMark byte
	// pointOnly marks a format whose own numbers always have a point, whatever the options say.
	pointOnly bool
	// spellsDates marks a format whose own dates have no text, and come as 2024-01-31.
	spellsDates bool
	// reading holds what was found while opening the file.
	reading rules.Reading
}

type sourceColumn struct {
	name string
	// unnamed marks a column that is dropped if it is empty and at the end.
	unnamed bool
	// holds is what the format itself says of the values, as JSON does.
	holds  content
	nested *rules.Type
}

// content is what a column's cells can be.
type content int

const (
	anything    content = iota
	textOrDates         // Never numbers or booleans.
	onlyText
)

// block reads some rows into a sink. It is called once.
type block func(*sink) error

// Convert reads the file at path, which has one of warehouse's formats, and writes Parquet to
// target. A fault of the file or the options is a rules.ErrInvalid. The columns named in written
// are also kept as text, each in a rules.WrittenColumn ahead of the file's own columns.
func Convert(ctx context.Context, path, format string, options rules.ReadOptions, target string, written ...string) (Result, error) {
	return convert(ctx, path, format, options, target, blockBytes, written...)
}

func convert(ctx context.Context, path, format string, options rules.ReadOptions, target string, blockSize int, written ...string) (Result, error) {
	if err := validate(options); err != nil {
		return Result{}, err
	}
	open := map[string]func(context.Context, string, rules.ReadOptions) (*source, error){
		warehouse.CSV: openCSV, warehouse.TSV: openTSV, warehouse.JSON: openJSON, warehouse.Excel: openSheet,
	}[format]
	src, err := open(ctx, path, options)
	if err != nil {
		return Result{}, err
	}
	c := newConversion(src, options, blockSize)
	for i, column := range src.columns {
		if slices.Contains(written, column.name) {
			c.written = append(c.written, i)
		}
	}
	// The first rows nearly always give the right types, and then one pass both proves and writes them.
	plans, err := c.guess(ctx)
	if err != nil {
		return Result{}, err
	}
	found, err := c.write(ctx, plans, target)
	if err != nil {
		return Result{}, err
	}
	verdict := c.decide(found)
	if !slices.Equal(verdict.plans, plans) {
		if found, err = c.write(ctx, verdict.plans, target); err != nil {
			return Result{}, err
		}
	}
	return c.report(found, verdict), nil
}

// write converts every row by the plans, and returns what the rows showed.
func (c *conversion) write(ctx context.Context, plans []plan, target string) (*findings, error) {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	writer := parquet.NewWriter(file)
	found, err := c.readAll(ctx, plans, writer)
	if err != nil {
		return nil, err
	}
	var columns []rules.Column
	for _, i := range c.written {
		columns = append(columns, rules.Column{Name: rules.WrittenColumn(c.columns[i].name), Type: textPlan.typ()})
	}
	for i := range c.keptColumns(found) {
		columns = append(columns, rules.Column{Name: c.columns[i].name, Type: plans[i].typ()})
	}
	if err := writer.Finish(columns); err != nil {
		return nil, err
	}
	return found, file.Close()
}

// keptColumns leaves out what a separator at the end of each line makes.
func (c *conversion) keptColumns(found *findings) int {
	kept := len(c.columns)
	for kept > 1 && c.columns[kept-1].unnamed && found.columns[kept-1].isEmpty() {
		kept--
	}
	return kept
}
