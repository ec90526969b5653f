package rules

import "time"

// ProfileOptions says which part of a table to profile. The zero value is all of it.
type ProfileOptions struct {
	Columns []string `json:"columns,omitempty"`
	// Filter is a Spark SQL condition. It applies before the sample is drawn.
	Filter string `json:"filter,omitempty"`
	// Sample is how many rows to pick at random; 0 is every row.
	Sample int64 `json:"sample,omitempty"`
}

// Profile describes the values of a table's columns at one time.
type Profile struct {
	ID      string         `json:"id,omitempty"`
	Table   TableName      `json:"-"`
	TakenAt time.Time      `json:"taken_at"`
	TakenBy string         `json:"taken_by,omitempty"`
	Options ProfileOptions `json:"options"`
	// Rows counts the rows that were profiled. If they are a sample, Sample says of how many.
	Rows    int64           `json:"row_count"`
	Sample  *Sample         `json:"sample,omitempty"`
	Columns []ColumnProfile `json:"columns"`
}

// TableRows counts the rows that the filter kept, whether or not they were then sampled.
func (p Profile) TableRows() int64 {
	if p.Sample != nil {
		return p.Sample.TableRows
	}
	return p.Rows
}

// ColumnProfile describes a column, or a field of a struct. Its counts are exact for the rows that
// were profiled. Of an array, a map or bytes, only the missing values are counted.
type ColumnProfile struct {
	// Name is a column's own name, or the Spark SQL for a field.
	Name string   `json:"name"`
	Path []string `json:"path"`
	// Type is in Spark's DDL.
	Type     string   `json:"type"`
	Kind     TypeKind `json:"kind"`
	Present  int64    `json:"non_null_count"`
	Nulls    int64    `json:"null_count"`
	Distinct int64    `json:"distinct_count"`
	// Singles counts the values that occur once.
	Singles int64  `json:"single_count"`
	Min     string `json:"min,omitempty"`
	Max     string `json:"max,omitempty"`
	// Top holds the commonest values, commonest first.
	Top []Frequency `json:"top_values,omitempty"`
	// Spread is set for numbers and times, and Text for text, if the column has any.
	Spread *Spread      `json:"distribution,omitempty"`
	Text   *TextProfile `json:"text,omitempty"`
	// Personal names the sort of personal data that the column looks like: "email address".
	Personal string `json:"personal_data,omitempty"`
	// Masked says that its values, range, distribution and patterns have been left out.
	Masked bool `json:"masked,omitempty"`
}

// Family returns the family of the column's type.
func (c ColumnProfile) Family() Family { return Type{Kind: c.Kind}.Family() }

// Rows counts the rows that were profiled.
func (c ColumnProfile) Rows() int64 { return c.Present + c.Nulls }

// Frequency is a value or a pattern, and the number of rows that have it.
type Frequency struct {
	Value string `json:"value"`
	Rows  int64  `json:"count"`
}

// Spread is how finite numbers or times are distributed. A date is measured in days since 1970, and
// a timestamp in seconds.
type Spread struct {
	Rows int64   `json:"count"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Mean and Deviation, the sample's standard deviation, are nil where they would overflow.
	Mean      *float64 `json:"mean,omitempty"`
	Deviation *float64 `json:"stddev,omitempty"`
	Negatives int64    `json:"negative_count"`
	Zeros     int64    `json:"zero_count"`
	// Whole says that no value has a fraction.
	Whole     bool       `json:"whole"`
	Quantiles []Quantile `json:"quantiles"`
	// Histogram has bins of one width from the 1st to the 99th percentile, and one for each tail.
	Histogram []Bin `json:"histogram"`
	// Trend is the correlation with the table's first date, or else its serial number.
	Trend float64 `json:"trend,omitempty"`
}

// At returns the quantile of the given share, which must be one of those measured.
func (s Spread) At(share float64) Quantile {
	for _, quantile := range s.Quantiles {
		if quantile.Share == share {
			return quantile
		}
	}
	return Quantile{Share: share}
}

// Quantile is the least value that at least a share of the rows do not exceed.
type Quantile struct {
	Share  float64 `json:"share"`
	Number float64 `json:"number"`
	Value  string  `json:"value"`
}

// Bin is a bar of a histogram. It reaches from its own value up to the next bin's.
type Bin struct {
	From  float64 `json:"from"`
	Label string  `json:"label"`
	Rows  int64   `json:"count"`
}

// TextProfile is how a column's text is written.
type TextProfile struct {
	// Blanks counts the values that are empty or only spaces.
	Blanks   int64 `json:"blank_count"`
	Shortest int   `json:"min_length"`
	Longest  int   `json:"max_length"`
	// Newcomers counts the values that only the later half of the rows have, in a column of few values.
	Newcomers int64 `json:"newcomer_count,omitempty"`
	// Patterns holds the commonest shapes: A is a capital, a a run of small letters, 9 a digit, and
	// ä any character beyond ASCII.
	Patterns []Frequency `json:"patterns"`
	// PatternRows is what Patterns and Having count from: every value that is not blank or, in a
	// column of very many different values, a random part of them.
	PatternRows int64    `json:"pattern_row_count"`
	Having      Alphabet `json:"rows_having"`
}

// Alphabet counts the rows that have each sort of character.
type Alphabet struct {
	Capitals int64 `json:"capitals"`
	Smalls   int64 `json:"small_letters"`
	Digits   int64 `json:"digits"`
	Spaces   int64 `json:"spaces"`
	Others   int64 `json:"others"`
}

// Drift is one way in which a profile differs from an earlier one.
type Drift struct {
	// Column is "" for the table as a whole.
	Column  string `json:"column,omitempty"`
	Measure string `json:"measure"`
	Before  string `json:"before"`
	After   string `json:"after"`
}
