package textfile

import (
	"fmt"
	"maps"
	"slices"

	"dqstudio/rules"
)

// The names of the options, for the Field of a problem.
const (
	optionSeparator   = "separator"
	optionHeaderRow   = "header_row"
	optionFirstRow    = "first_row"
	optionLastRow     = "last_row"
	optionEncoding    = "encoding"
	optionDateOrder   = "date_order"
	optionDecimalMark = "decimal_mark"
	optionSheet       = "sheet"
	optionTypes       = "types"
)

func validate(options rules.ReadOptions) error {
	switch {
	case options.HeaderRow < rules.NoHeader:
		return refuse(optionHeaderRow, 0, "the header row is a line's number, from 1")
	case options.FirstRow < 0:
		return refuse(optionFirstRow, 0, "the first row is a line's number, from 1")
	case options.LastRow < 0 || options.LastRow > 0 && options.LastRow < max(options.FirstRow, options.HeaderRow):
		return refuse(optionLastRow, 0, "the last row is a line's number, and cannot be above the header or the first row")
	case !slices.Contains([]rules.DateOrder{"", rules.DayFirst, rules.MonthFirst}, options.DateOrder):
		return refuse(optionDateOrder, 0, "the date order is dmy or mdy, not %q", options.DateOrder)
	case !slices.Contains([]string{"", ".", ","}, options.DecimalMark):
		return refuse(optionDecimalMark, 0, "the decimal mark is a point or a comma, not %q", options.DecimalMark)
	}
	for _, column := range slices.Sorted(maps.Keys(options.Types)) {
		if kind := options.Types[column]; kind != "" && !slices.Contains(rules.FixableTypes, kind) {
			return refuse(optionTypes, 0, "%s cannot be read as %q: the types are %v", column, kind, rules.FixableTypes)
		}
	}
	return nil
}

var usualMissingWords = [...]string{"NA", "N/A", "null"}

func missingWords(options rules.ReadOptions) []string {
	if len(options.MissingWords) > 0 {
		return options.MissingWords
	}
	return slices.Clone(usualMissingWords[:])
}

// refuse is the error for a file that cannot be read. option names the one that may help, and line
// the place; either may be zero.
func refuse(option string, line int64, format string, args ...any) error {
	problem := rules.Problem{Line: int(line), Message: fmt.Sprintf(format, args...)}
	message := problem.String()
	problem.Field = option
	return &rules.Error{Kind: rules.ErrInvalid, Message: message, Problems: rules.Problems{problem}}
}

func ask(option, column string, line int64, format string, args ...any) rules.Question {
	return rules.Question{Column: column, Problem: rules.Problem{Field: option, Line: int(line), Message: fmt.Sprintf(format, args...), Warning: true}}
}
