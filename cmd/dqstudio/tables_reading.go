package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"dqstudio/rules"
)

// readFlags is rules.ReadOptions on the command line. A flag is named after its option.
type readFlags struct {
	Separator    string                    `placeholder:"CHAR" help:"What separates cells: one character, or tab."`
	HeaderRow    int                       `placeholder:"LINE" xor:"header" help:"The line that holds the columns' names."`
	NoHeader     bool                      `xor:"header" help:"The first line is data."`
	FirstRow     int                       `placeholder:"LINE" help:"The line on which the data starts, to skip a row of units."`
	LastRow      int                       `placeholder:"LINE" help:"The line on which the data ends, to skip a row of totals."`
	Encoding     string                    `placeholder:"NAME" help:"The text's encoding, such as windows-1252 (default UTF-8)."`
	DateOrder    rules.DateOrder           `placeholder:"dmy|mdy" help:"Whether 01/02/2024 has the day or the month first."`
	DecimalMark  string                    `placeholder:".|," help:"What stands before the fraction of a number."`
	MissingWords []string                  `placeholder:"WORD" help:"What stands for NULL, in text too (default NA, N/A and null, but not in text)."`
	Sheet        string                    `placeholder:"NAME" help:"The sheet of a workbook (default the first)."`
	Types        map[string]rules.TypeKind `placeholder:"COLUMN=TYPE" mapsep:"none" help:"Fix a column's type: string, int, bigint, double, decimal, boolean, date or timestamp."`
}

func (f readFlags) options() rules.ReadOptions {
	if f.NoHeader {
		f.HeaderRow = rules.NoHeader
	}
	return rules.ReadOptions{
		Separator: f.Separator, HeaderRow: f.HeaderRow, FirstRow: f.FirstRow, LastRow: f.LastRow, Encoding: f.Encoding,
		DateOrder: f.DateOrder, DecimalMark: f.DecimalMark, MissingWords: f.MissingWords, Sheet: f.Sheet, Types: f.Types,
	}
}

// assignOptions gives the first table the plain flags, and each reference its --read flags.
func (f *tableFlags) assignOptions(tables []commandTable) error {
	tables[0].options = f.Reading.options()
	arguments := map[int][]string{}
	for _, read := range f.Read {
		text, flag, _ := strings.Cut(read, ":")
		name, err := rules.ParseTableName(text)
		i := slices.IndexFunc(tables, func(table commandTable) bool { return table.name.Key() == name.Key() })
		if err != nil || i < 1 {
			return fmt.Errorf("--read %s does not start with the name of a reference table and a colon", read)
		}
		arguments[i] = append(arguments[i], "--"+flag)
	}
	for i, flags := range arguments {
		var reading readFlags
		if _, err := kong.Must(&reading, kong.NoDefaultHelp()).Parse(flags); err != nil {
			return fmt.Errorf("--read: %w", err)
		}
		tables[i].options = reading.options()
	}
	return nil
}

// printReading warns of what a table's file leaves open, and of its lines that are in no row.
func printReading(w io.Writer, table rules.Table, isFirst bool) {
	if table.Reading == nil {
		return
	}
	name := printable(table.Name.Table)
	for _, note := range table.Reading.Notes {
		fmt.Fprintf(w, "note: %s: %s\n", name, printable(note))
	}
	for _, question := range table.Reading.Questions {
		flag := "--" + flagFor(question.Field)
		if !isFirst {
			flag = fmt.Sprintf("--read %s:%s=…", name, flagFor(question.Field))
		}
		fmt.Fprintf(w, "warning: %s: %s (%s)\n", name, rules.Problem{Line: question.Line, Message: printable(question.Message)}, flag)
	}
	for _, row := range table.Reading.Rejected {
		fmt.Fprintf(w, "warning: %s: line %d was not read: %s: %q\n", name, row.Line, printable(row.Reason), row.Text)
	}
	if more := table.Reading.RejectedRows - int64(len(table.Reading.Rejected)); more > 0 {
		fmt.Fprintf(w, "warning: %s: %d more lines were not read\n", name, more)
	}
}

// withFlagHint names the flag for the option that an unreadable file asks for.
func withFlagHint(err error) error {
	if fault, ok := errors.AsType[*rules.Error](err); ok && len(fault.Problems) > 0 && fault.Problems[0].Field != "" {
		return fmt.Errorf("%w (--%s)", err, flagFor(fault.Problems[0].Field))
	}
	return err
}

func flagFor(option string) string { return strings.ReplaceAll(option, "_", "-") }
