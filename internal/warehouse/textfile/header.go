package textfile

import (
	"bytes"
	"regexp"
	"slices"

	"dqstudio/internal/warehouse/cell"
)

// maxTitles is how many lines of text may stand above a header.
const maxTitles = 30

var year = regexp.MustCompile(`^\s*(1[89]|2[01])\d\d\s*$`)

// countTitles counts the records above the header: comments, titles, and a row of group names. Each
// has fewer values than the header, and something must show that the table starts below them.
func countTitles(records []record) int {
	width := usualWidth(records)
	first := 0
	for first < len(records)-1 && isComment(records[first], width) {
		first++
	}
	titles, widest := first, filled(records[first])
	for i := first + 1; i < min(len(records), first+maxTitles) && widest < width; i++ {
		if candidate := records[i]; filled(candidate) > widest && couldBeHeader(candidate, width) && startsTable(records[i-1:], widest) {
			titles = i
		}
		widest = max(widest, filled(records[i]))
	}
	if titles == first && isTitleOfBareData(records[first:], width) {
		return first + 1
	}
	return titles
}

func couldBeHeader(r record, width int) bool {
	years := countYears(r)
	return countTyped(r.cells) == years && filled(r) > years && len(r.cells) >= width-1 && lastFilled(r) < width
}

// startsTable reports whether the second of the records is set off from what is above it, which has
// at most widest values to a line.
func startsTable(records []record, widest int) bool {
	above, r := records[0], records[1]
	isSetApart := r.line > above.line+1 && (len(above.cells) != len(r.cells) || 2*widest <= filled(r))
	isUnderTitle := widest == 1 && isFilled(above.cells[0]) && filled(r) >= 3
	return isSetApart || isUnderTitle || isAboveTypes(r, records[2:])
}

// isTitleOfBareData recognises a title and an empty line above a table that has no header.
func isTitleOfBareData(records []record, width int) bool {
	return len(records) > 2 && len(records[0].cells) == 1 && width > 1 && records[1].line > records[0].line+1 && isData(records[1], records[2:])
}

func isComment(r record, width int) bool {
	return bytes.HasPrefix(r.cells[0], []byte("```")) ||
		bytes.HasPrefix(r.cells[0], []byte("#")) && (len(r.cells) != width || filled(r) == 1 && bytes.HasPrefix(r.cells[0], []byte("# ")))
}

// isAboveTypes reports whether a record has text over a column of numbers, dates or booleans.
func isAboveTypes(r record, below []record) bool {
	for i, text := range r.cells {
		if kindOf(text) == cell.Text && isTyped(columnKind(below, i)) {
			return true
		}
	}
	return false
}

// isData reports whether a record, though first, holds the same types as those below it.
func isData(r record, below []record) bool {
	for i, text := range r.cells {
		if kind, column := kindOf(text), columnKind(below, i); kind != cell.Blank && isTyped(column) && kind != column {
			return false
		}
	}
	return countTyped(r.cells) > countYears(r) || countYears(r) > 0 && slices.ContainsFunc(below, func(r record) bool { return countYears(r) > 0 })
}

// isUnits reports whether a record has only text, and only over numbers.
func isUnits(r record, below []record) bool {
	for i, text := range r.cells {
		if isFilled(text) && (kindOf(text) != cell.Text || columnKind(below, i) != cell.Number) {
			return false
		}
	}
	return true
}

// columnKind returns the kind that most values of a column have, or 0.
func columnKind(records []record, column int) cell.Traits {
	counts, total := map[cell.Traits]int{}, 0
	for _, r := range records[:min(len(records), maxTitles)] {
		if column < len(r.cells) {
			if kind := kindOf(r.cells[column]); kind != cell.Blank {
				counts[kind]++
				total++
			}
		}
	}
	for kind, count := range counts {
		if 2*count > total {
			return kind
		}
	}
	return 0
}

func kindOf(text []byte) cell.Traits {
	var value cell.Value
	value.Parse(text)
	if value.Traits == cell.Text && indexOfWord(bytes.TrimSpace(text), usualMissingWords[:]) >= 0 {
		return cell.Blank
	}
	if value.Traits.Has(cell.NotFinite) {
		return cell.Text // A column may well be named inf.
	}
	return value.Traits & (cell.Kinds | cell.Blank)
}

func isTyped(kind cell.Traits) bool { return kind.Has(cell.Number | cell.Date | cell.Boolean) }

func countTyped(cells [][]byte) int {
	return countCells(cells, func(text []byte) bool { return isTyped(kindOf(text)) })
}

// countYears counts the numbers that could well name columns.
func countYears(r record) int { return countCells(r.cells, year.Match) }

func filled(r record) int { return countCells(r.cells, isFilled) }

func isFilled(text []byte) bool { return len(bytes.TrimSpace(text)) > 0 }

func countCells(cells [][]byte, counts func([]byte) bool) int {
	n := 0
	for _, text := range cells {
		if counts(text) {
			n++
		}
	}
	return n
}

func lastFilled(r record) int {
	last := len(r.cells) - 1
	for last >= 0 && !isFilled(r.cells[last]) {
		last--
	}
	return last
}

// usualWidth is the commonest number of cells; of two as common, the one that comes to it last.
func usualWidth(records []record) int {
	counts, usual := map[int]int{}, 0
	for _, r := range records {
		if counts[len(r.cells)]++; counts[len(r.cells)] >= counts[usual] {
			usual = len(r.cells)
		}
	}
	return usual
}
