// Package cell reads the text of one cell as a number, a date or a boolean, in the spellings that
// people and spreadsheets use. Where a spelling has two meanings it keeps both, for the column to
// settle.
package cell

import (
	"bytes"
	"math"
)

// Traits says what a cell could be, and what its spelling proves or leaves open.
type Traits uint32

// The traits. A cell is exactly one of the first five.
const (
	Blank Traits = 1 << iota
	Text
	Number
	Date
	Boolean

	// Fraction marks digits after a decimal mark, which is proven to be a point or a comma.
	Fraction
	PointProven
	CommaProven
	// PointInDoubt is 1.234, and CommaInDoubt 1,234: either a fraction or thousands.
	PointInDoubt
	CommaInDoubt
	// Inexact marks an exponent, NaN or infinity; NotFinite the last two.
	Inexact
	NotFinite
	// Huge marks a whole number that does not fit 64 bits.
	Huge
	// Code marks digits that are no quantity: 00501, +4915123456.
	Code
	// Decorated marks $5, (5) and 5-.
	Decorated
	// Spaced marks thousands set apart by plain spaces, as telephone numbers are too.
	Spaced

	// The spellings of a date: 2024-01-31, 2024/1/31, 31.01.2024 or 1/31/2024, and 31 Jan 2024.
	ISO
	YearFirst
	YearLast
	MonthNamed

	Clock
	DayFirstProven
	MonthFirstProven
	OrderInDoubt
	// ShortYear marks a year of two digits, which is read as 1969 to 2068.
	ShortYear

	// Missing is for callers to mark a word that stands for NULL.
	Missing
)

// Kinds holds the traits of which a cell that is not blank has exactly one.
const Kinds = Text | Number | Date | Boolean

// Has reports whether any of the given traits is set.
func (t Traits) Has(others Traits) bool { return t&others != 0 }

// Value is a parsed cell. It is reused from cell to cell.
type Value struct {
	Traits Traits
	// Whole and Scale count a number's digits before and after its decimal mark, without leading
	// zeros. A mark in doubt is counted as a decimal mark.
	Whole, Scale int
	// True is a boolean's value.
	True bool

	// A number is digits × 10^(exponent − Scale). Up to smallDigits digits are held in small, and more
	// in long. special is NaN or an infinity.
	negative bool
	small    uint64
	long     []byte
	exponent int
	special  float64

	// A date's days since 1970 when read day first and month first, and the microseconds since then.
	dayFirst, monthFirst int32
	micros               int64
}

// Parse reads text, less the spaces around it.
func (v *Value) Parse(text []byte) {
	if v.parseISODate(text) || v.parsePlainNumber(text, '.') || v.parsePlainNumber(text, ',') {
		return
	}
	text = bytes.TrimSpace(text)
	switch {
	case len(text) == 0:
		v.Traits = Blank
	case len(text) > longestValue:
		v.Traits = Text
	case v.parseDate(text), v.parseNumber(text), v.parseWord(text):
	default:
		v.Traits = Text
	}
}

// longestValue is more than any number or date needs.
const longestValue = 400

func (v *Value) parseWord(text []byte) bool {
	unsigned := scanner(text)
	sign := unsigned.oneOf("+-")
	switch {
	case isWord(text, "true"), isWord(text, "false"):
		v.Traits, v.True = Boolean, len(text) == len("true")
		return true
	case string(text) == "NaN", string(text) == "nan", string(text) == "NAN":
		v.special = math.NaN()
	case isWord(unsigned, "inf"), isWord(unsigned, "infinity"):
		v.special = math.Inf(1)
		if sign == '-' {
			v.special = math.Inf(-1)
		}
	default:
		return false
	}
	v.Traits, v.Whole, v.Scale = Number|Inexact|NotFinite, 0, 0
	return true
}

func isWord(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

func isDigit(c byte) bool { return c-'0' < 10 }
