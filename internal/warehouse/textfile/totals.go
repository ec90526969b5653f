package textfile

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

const (
	// endingRows is how far from the end a row of totals is looked for, since notes may follow it.
	endingRows = 4
	// fewestAdded is how many rows a total with no label must add up, or it may be chance.
	fewestAdded = 3
)

var totalsLabel = regexp.MustCompile(`(?i)^\s*((grand |sub-?|sous-)?totals?|sum|(gesamt|zwischen|end)?summe|(ins)?gesamt(ergebnis)?|(eind)?totaal|totale|totalt|somme|suma|summa|razem|celkem|итого|всего|合計|合计|总计)` +
	`( (général|general|generale|geral|complessivo|amount|sum))?\s*(\(.*\)|[\d/]{4,9})?\s*:?\s*$`)

// endingRow is one of a file's last rows, with its first value.
type endingRow struct {
	example
	// isNote marks a row of one value, or none.
	isNote bool
	// figures holds the cells of a row whose first is empty.
	figures []string
}

// lastRows keeps the cells of the latest rows. It copies no text.
type lastRows struct {
	records [endingRows]record
	count   uint
}

func (l *lastRows) add(line int64, cells [][]byte) {
	r := &l.records[l.count%endingRows]
	l.count, r.line, r.cells = l.count+1, line, append(r.cells[:0], cells...)
}

func (l *lastRows) rows() (rows []endingRow) {
	for _, r := range l.records[:min(l.count, endingRows)] {
		first := slices.IndexFunc(r.cells, isFilled)
		row := endingRow{example: example{line: r.line}, isNote: filled(r) < 2}
		if first >= 0 {
			row.text = excerpt(r.cells[first])
		}
		if first > 0 {
			row.figures = lists.Map(r.cells, excerpt)
		}
		rows = append(rows, row)
	}
	return rows
}

// latest returns the last of some rows, in order.
func latest(rows []endingRow) []endingRow {
	slices.SortFunc(rows, func(a, b endingRow) int { return cmp.Compare(a.line, b.line) })
	return rows[max(0, len(rows)-endingRows):]
}

// totalsQuestions asks about the first row of totals that no data follows.
func (c *conversion) totalsQuestions(found *findings, plans []plan) (questions []rules.Question) {
	for i, row := range slices.Backward(found.ending) {
		switch isFirst := i == 0 && found.rows <= endingRows; {
		case c.options.LastRow > 0 || isFirst:
		case totalsLabel.MatchString(row.text):
			questions = []rules.Question{ask(optionLastRow, "", row.line, "this row starts with %q and is read as data: if it holds totals, set the last row to %d", row.text, row.line-1)}
		case found.rows > fewestAdded && addsUp(row.figures, found.sums, plans):
			questions = []rules.Question{ask(optionLastRow, "", row.line, "this row adds up the rows above it, and is read as data: if it holds totals, set the last row to %d", row.line-1)}
		case !row.isNote && questions == nil:
			return nil
		}
	}
	return questions
}

// addsUp reports whether a row holds only numbers, of which at least half are the sum of the rest of
// their column. The others may be averages.
func addsUp(figures []string, sums []float64, plans []plan) bool {
	numbers, matches := 0, 0
	for i, text := range figures[:min(len(figures), len(sums))] {
		var value cell.Value
		if value.Parse([]byte(text)); value.Traits.Has(cell.Blank) {
			continue
		} else if !value.Traits.Has(cell.Number) {
			return false
		}
		numbers++
		if value.ApplyMark(plans[i].mark) && math.Abs(sums[i]-2*value.Double()) < 1e-9*math.Abs(value.Double()) {
			matches++
		}
	}
	return matches > 0 && 2*matches >= numbers
}
