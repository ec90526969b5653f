package textfile

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

const (
	listedRejects = 100
	excerptBytes  = 200
	// A column is plainly text once this many of its values, and most of them, are.
	plainlyText = 64
)

// findings is what some rows have shown. It does not depend on the plans by which they were written,
// but for the rows that a fixed type rejects, the counts of missing words and the sums.
type findings struct {
	columns  []evidence
	rows     int64
	rejected int64
	rejects  []rules.RejectedRow
	// blankLines counts the empty lines of a table of one column, where they might be meant as rows,
	// and emptyRows the lines of bare separators that end a file.
	blankLines, emptyRows int64
	// headers counts the repeats of the header, and nullRows the other lines of bare separators.
	headers  int64
	nullRows tally
	ending   []endingRow
	// sums adds up each column that is written as numbers.
	sums []float64
}

func newFindings(columns int) findings {
	return findings{columns: make([]evidence, columns), sums: make([]float64, columns)}
}

// tally counts some lines, and knows the first.
type tally struct{ count, first int64 }

func (t *tally) add(line int64) { t.merge(tally{1, line}) }

func (t *tally) merge(other tally) {
	if t.count == 0 || other.count > 0 && other.first < t.first {
		t.first = other.first
	}
	t.count += other.count
}

func (f *findings) merge(other *findings) {
	for i := range f.columns {
		f.columns[i].merge(&other.columns[i])
		f.sums[i] += other.sums[i]
	}
	f.rows += other.rows
	f.rejected += other.rejected
	f.blankLines += other.blankLines
	f.emptyRows += other.emptyRows
	f.rejects = append(f.rejects, other.rejects...)
	slices.SortStableFunc(f.rejects, func(a, b rules.RejectedRow) int { return cmp.Compare(a.Line, b.Line) })
	f.rejects = f.rejects[:min(len(f.rejects), listedRejects)]
	f.headers += other.headers
	f.nullRows.merge(other.nullRows)
	f.ending = latest(append(f.ending, other.ending...))
}

// example is a value and the line that holds it.
type example struct {
	line int64
	text string
}

func excerpt(text []byte) string {
	if len(text) > excerptBytes {
		return strings.ToValidUTF8(string(text[:excerptBytes]), "") + "…"
	}
	return string(text)
}

// evidence is what one column's values have shown.
type evidence struct {
	traits cell.Traits
	// examples holds the first value with each trait, by the trait's bit.
	examples [32]example
	// counts counts the values of each kind, by the kind's bit.
	counts [8]int64
	// missing counts the cells that hold each of the usual missing words, if those are in force.
	missing [len(usualMissingWords)]int64
	// The most digits that a number has before its mark, and after it.
	whole, scale int
	// longest is the number with the most digits, if a double may not keep them all.
	longest example
	digits  int
}

func bitOf(trait cell.Traits) int { return bits.TrailingZeros32(uint32(trait)) }

func (e *evidence) add(value *cell.Value, line int64, text []byte) {
	if value.Traits&^e.traits != 0 {
		e.addTraits(value.Traits, example{line, excerpt(text)})
	}
	e.counts[bitOf(value.Traits)%len(e.counts)]++
	if value.Traits.Has(cell.Number) {
		e.whole, e.scale = max(e.whole, value.Whole), max(e.scale, value.Scale)
		if digits := value.Digits(); digits > max(e.digits, keptDigits) {
			e.digits, e.longest = digits, example{line, excerpt(text)}
		}
	}
}

func (e *evidence) countMissing(word int) {
	if word >= 0 && word < len(e.missing) {
		e.missing[word]++
	}
}

func (e *evidence) addTraits(traits cell.Traits, seen example) {
	for fresh := traits &^ e.traits; fresh != 0; fresh &= fresh - 1 {
		e.examples[bitOf(fresh)] = seen
	}
	e.traits |= traits
}

func (e *evidence) merge(other *evidence) {
	for rest := other.traits; rest != 0; rest &= rest - 1 {
		if bit := bitOf(rest); e.traits&(1<<bit) == 0 || other.examples[bit].line < e.examples[bit].line {
			e.examples[bit] = other.examples[bit]
		}
	}
	e.traits |= other.traits
	for i, count := range other.counts {
		e.counts[i] += count
	}
	for i, count := range other.missing {
		e.missing[i] += count
	}
	e.whole, e.scale = max(e.whole, other.whole), max(e.scale, other.scale)
	if other.digits > e.digits || other.digits == e.digits && other.longest.line < e.longest.line {
		e.digits, e.longest = other.digits, other.longest
	}
}

// first returns the earliest value that has any of the traits.
func (e *evidence) first(traits cell.Traits) example {
	var found example
	for rest := traits & e.traits; rest != 0; rest &= rest - 1 {
		if seen := e.examples[bitOf(rest)]; found.line == 0 || seen.line < found.line {
			found = seen
		}
	}
	return found
}

func (e *evidence) count(kind cell.Traits) int64 { return e.counts[bitOf(kind)] }

func (e *evidence) typedCount() int64 {
	return e.count(cell.Number) + e.count(cell.Date) + e.count(cell.Boolean)
}

// isPlainlyText reports that no further value of a block is worth parsing.
func (e *evidence) isPlainlyText() bool {
	return e.count(cell.Text) >= plainlyText && e.count(cell.Text) > 4*e.typedCount()
}

func (e *evidence) isEmpty() bool { return e.traits&^cell.Blank == 0 }
