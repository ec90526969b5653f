package profile

import (
	"cmp"
	"database/sql"
	_ "embed"
	"math"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

//go:embed measures.sql
var measuresSQL string

// These follow measures.sql.
const (
	topValues     = 64
	longestValue  = 200
	histogramBins = 24
	// largestSummed is the size past which a number is left out of the sums, which could overflow.
	largestSummed = 1e100
)

var quantileShares = []float64{0.001, 0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 0.999}

// measureRow is a row of measures.sql. A NULL reads as "" or 0.
type measureRow struct {
	section, column int
	texts           [2]sql.NullString
	numbers         [11]sql.NullFloat64
}

func (r measureRow) number(i int) float64 { return r.numbers[i].Float64 }
func (r measureRow) count(i int) int64    { return int64(r.number(i)) }

// sections reads the rows of each section, in the order of measures.sql.
var sections = []func(*rules.ColumnProfile, []measureRow){
	readTotals, readTexts, readExtremes, readQuantiles, readHistogram, readTop, readPatterns, readAlphabet,
}

func (t *taking) measure() error {
	if len(t.profile.Columns) == 0 {
		return nil
	}
	statement, err := t.measuresStatement()
	if err != nil {
		return err
	}
	rows := map[[2]int][]measureRow{}
	err = t.Query(statement, func(scan func(...any) error) error {
		var row measureRow
		fields := []any{&row.section, &row.column, &row.texts[0], &row.texts[1]}
		for i := range row.numbers {
			fields = append(fields, &row.numbers[i])
		}
		err := scan(fields...)
		key := [2]int{row.section, row.column}
		rows[key] = append(rows[key], row)
		return err
	})
	for i := range t.profile.Columns {
		column := &t.profile.Columns[i]
		for section, read := range sections {
			if found := rows[[2]int{section, i}]; len(found) > 0 && (section == 0 || !isOpaque(column.Kind)) {
				read(column, found)
			}
		}
		t.profile.Rows = column.Rows()
	}
	return err
}

func (t *taking) measuresStatement() (string, error) {
	frequencies, err := t.frequencies()
	if err != nil {
		return "", err
	}
	query, err := sqlexpr.ParseQuery(measuresSQL)
	if err != nil {
		return "", err
	}
	compiled, err := sqlexpr.Scope{Dialect: t.Dialect, Table: func(*sqlexpr.TableRef) (sqlexpr.Source, error) {
		return sqlexpr.Source{Columns: frequencyColumns, Relation: "dq_frequencies"}, nil
	}}.CompileQuery(query)
	return t.statement(compiled.SQL, "dq_frequencies AS "+t.once+"("+frequencies+")"), err
}

func readTotals(c *rules.ColumnProfile, rows []measureRow) {
	r := rows[0]
	c.Present, c.Nulls = r.count(0)-r.count(1), r.count(1)
	if isOpaque(c.Kind) {
		return
	}
	c.Distinct, c.Singles = r.count(2), r.count(3)
	if r.count(4) == 0 {
		return
	}
	c.Spread = &rules.Spread{Rows: r.count(4), Low: r.number(5), High: r.number(6), Negatives: r.count(8), Zeros: r.count(9), Whole: r.count(10) == 0}
	if max(-c.Spread.Low, c.Spread.High) <= largestSummed {
		c.Spread.Mean = new(r.number(7) / r.number(4))
	}
}

func readTexts(c *rules.ColumnProfile, rows []measureRow) {
	r := rows[0]
	if c.Family() != rules.FamilyNumber { // or they are NaN and the infinities
		c.Min, c.Max = clipped(r.texts[0].String), clipped(r.texts[1].String)
	}
	if c.Kind == rules.TypeString {
		c.Text = &rules.TextProfile{Blanks: r.count(0), Shortest: int(r.count(1)), Longest: int(r.count(2))}
	}
}

func clipped(text string) string {
	characters := []rune(text)
	return string(characters[:min(len(characters), longestValue)])
}

func readExtremes(c *rules.ColumnProfile, rows []measureRow) {
	c.Min = cmp.Or(rows[0].texts[0].String, spelled(c.Kind, c.Spread.Low))
	c.Max = cmp.Or(rows[0].texts[1].String, spelled(c.Kind, c.Spread.High))
}

func readQuantiles(c *rules.ColumnProfile, rows []measureRow) {
	for i, share := range quantileShares {
		number := rows[0].number(i)
		c.Spread.Quantiles = append(c.Spread.Quantiles, rules.Quantile{Share: share, Number: number, Value: spelled(c.Kind, number)})
	}
}

func readHistogram(c *rules.ColumnProfile, rows []measureRow) {
	counts, first, last, squares := map[int64]int64{}, int64(0), int64(0), 0.0
	for _, r := range rows {
		counts[r.count(0)], squares = r.count(1), squares+r.number(4)
		first = min(first, r.count(0))
		if r.count(0) < histogramBins {
			last = max(last, r.count(0))
		}
	}
	s := c.Spread
	if first < 0 {
		s.Histogram = append(s.Histogram, rules.Bin{From: s.Low, Label: "below " + s.At(0.01).Value, Rows: counts[first]})
	}
	for bin := range last + 1 {
		from := 2 * (rows[0].number(2)/2 + float64(bin)/2*rows[0].number(3)) // in halves, which cannot overflow
		s.Histogram = append(s.Histogram, rules.Bin{From: from, Label: "from " + rounded(c.Kind, from), Rows: counts[bin]})
	}
	if above := counts[histogramBins]; above > 0 {
		s.Histogram = append(s.Histogram, rules.Bin{From: s.At(0.99).Number, Label: "above " + s.At(0.99).Value, Rows: above})
	}
	if s.Mean != nil && s.Rows > 1 {
		s.Deviation = new(math.Sqrt(squares / float64(s.Rows-1)))
	}
}

func readTop(c *rules.ColumnProfile, rows []measureRow) {
	slices.SortFunc(rows, func(a, b measureRow) int { return cmp.Compare(a.count(2), b.count(2)) })
	for _, r := range rows {
		value := r.texts[0].String
		if !r.texts[0].Valid {
			value = spelled(c.Kind, r.number(1))
		}
		c.Top = append(c.Top, rules.Frequency{Value: value, Rows: r.count(0)})
	}
}

func readPatterns(c *rules.ColumnProfile, rows []measureRow) {
	slices.SortFunc(rows, func(a, b measureRow) int { return cmp.Compare(a.count(1), b.count(1)) })
	for _, r := range rows {
		c.Text.Patterns = append(c.Text.Patterns, rules.Frequency{Value: r.texts[0].String, Rows: r.count(0)})
	}
}

func readAlphabet(c *rules.ColumnProfile, rows []measureRow) {
	r := rows[0]
	c.Text.PatternRows = r.count(0)
	c.Text.Having = rules.Alphabet{Capitals: r.count(1), Smalls: r.count(2), Digits: r.count(3), Spaces: r.count(4), Others: r.count(5)}
}
