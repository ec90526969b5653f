package rules

import (
	"crypto/sha256"
	"fmt"
)

// ReadOptions overrides how a text file or a sheet is read. A zero field means "work it out".
type ReadOptions struct {
	Separator string `json:"separator,omitempty"`
	// HeaderRow counts the file's lines from 1. NoHeader says that there is none.
	HeaderRow int `json:"header_row,omitempty"`
	// FirstRow and LastRow are the lines on which the data starts and ends, to leave out a row of
	// units or of totals.
	FirstRow  int       `json:"first_row,omitempty"`
	LastRow   int       `json:"last_row,omitempty"`
	Encoding  string    `json:"encoding,omitempty"`
	DateOrder DateOrder `json:"date_order,omitempty"`
	// DecimalMark is "." or ",".
	DecimalMark string `json:"decimal_mark,omitempty"`
	// MissingWords stand for NULL in every column that Types does not fix as a string. Without
	// them, NA, N/A and null do so, but only among numbers, dates and booleans.
	MissingWords []string `json:"missing_words,omitempty"`
	Sheet        string   `json:"sheet,omitempty"`
	// Types fixes the types of columns, by name.
	Types map[string]TypeKind `json:"types,omitempty"`
}

// NoHeader is the HeaderRow of a file whose first line is data.
const NoHeader = -1

// DateOrder says what 01/02/2024 means.
type DateOrder string

// The orders of a date's parts.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// Reading is how a file was read.
type Reading struct {
	// Used holds the choice made for every option that applies to this file.
	Used ReadOptions
	// Inferred lists the columns whose plain type was worked out from their values, and Empty those
	// of them that have no value to show one.
	Inferred, Empty []string
	// Respelled lists the inferred columns that are not text, whose values may print otherwise than
	// the file writes them.
	Respelled []string
	// Sheets lists a workbook's sheets.
	Sheets []string
	// Questions are what the file leaves ambiguous. Each names the column, a line, the value and the
	// option that settles it; its Field is that option's JSON name. Such a column stays text.
	Questions []Question
	// Notes say what was skipped or renamed, each in a sentence.
	Notes []string
	// RejectedRows counts the lines that could not be read as rows; Rejected holds the first of them.
	RejectedRows int64
	Rejected     []RejectedRow
}

// WrittenColumn names the hidden column that holds the file's own text for a respelled one.
func WrittenColumn(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("dq_written_%x", sum[:8])
}

// Question is an ambiguity in one column of a file or, if Column is empty, in its layout.
type Question struct {
	Problem
	Column string
}

// RejectedRow is a line of a file that is in no row of its table.
type RejectedRow struct {
	Line   int64
	Reason string
	Text   string
}

// FixableTypes are the types that ReadOptions.Types can give a column.
var FixableTypes = []TypeKind{
	TypeString, TypeInt, TypeBigInt, TypeDouble, TypeDecimal, TypeBoolean, TypeDate, TypeTimestamp, TypeTimestampNTZ,
}
