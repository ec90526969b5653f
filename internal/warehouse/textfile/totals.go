package textfile

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

// endingRows is how far from the end a row of totals is looked for, since notes may follow it.
const endingRows = 4

var totalsLabel = regexp.MustCompile(`(?i)^\s*((grand |sub-?|sous-)?totals?|sum|(gesamt|zwischen|end)?summe|(ins)?gesamt(ergebnis)?|(eind)?totaal|totale|totalt|somme|suma|summa|razem|celkem|итого|всего|合計|合计|总计)` +
	`( (général|general|generale|geral|complessivo|amount|sum))?\s*(\(.*\)|[\d/]{4,9})?\s*:?\s*$`)

// lastRows keeps the first value of each of the latest rows. It copies nothing.
type lastRows struct {
	lines  [endingRows]int64
	labels [endingRows][]byte
	count  uint
}

func (l *lastRows) add(line int64, cells [][]byte) {
	at := l.count % endingRows
	l.count, l.lines[at], l.labels[at] = l.count+1, line, nil
	if i := slices.IndexFunc(cells, isFilled); i >= 0 {
		l.labels[at] = cells[i]
	}
}

func (l *lastRows) examples() (rows []example) {
	for at := range min(l.count, endingRows) {
		rows = append(rows, example{l.lines[at], excerpt(l.labels[at])})
	}
	return rows
}

// latest returns the last of some rows, in order.
func latest(rows []example) []example {
	slices.SortFunc(rows, func(a, b example) int { return cmp.Compare(a.line, b.line) })
	return rows[max(0, len(rows)-endingRows):]
}

func (c *conversion) totalsQuestions(found *findings) []rules.Question {
	for i, row := range found.ending {
		if isFirst := i == 0 && found.rows <= endingRows; c.options.LastRow == 0 && !isFirst && totalsLabel.MatchString(row.text) {
			return []rules.Question{ask(optionLastRow, "", row.line, "this row starts with %q and is read as data: if it holds totals, set the last row to %d", row.text, row.line-1)}
		}
	}
	return nil
}

// endsInSums reports whether the last of some records has no label, only numbers, and in some
// column the sum of those above it.
func endsInSums(records []record) bool {
	const fewest = 3
	if len(records) <= fewest {
		return false
	}
	last := records[len(records)-1]
	if isFilled(last.cells[0]) || countCells(last.cells, func(text []byte) bool { return kindOf(text) == cell.Number }) < filled(last) {
		return false
	}
	for column := range last.cells {
		if isSum(records, column, '.') || isSum(records, column, ',') {
			return true
		}
	}
	return false
}

func isSum(records []record, column int, mark byte) bool {
	var sum, last float64
	for _, r := range records {
		var value cell.Value
		sum, last = sum+last, 0
		if column < len(r.cells) {
			value.Parse(r.cells[column])
		}
		if value.Traits.Has(cell.Number) && value.ApplyMark(mark) {
			last = value.Double()
		}
	}
	return last != 0 && math.Abs(sum-last) < 1e-9*math.Abs(last)
}
