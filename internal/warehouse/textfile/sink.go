package textfile

import (
	"bytes"
	"fmt"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/internal/warehouse/parquet"
	"dqstudio/rules"
)

// sink takes the rows of one block. It writes each cell by its column's plan, and notes what the
// cell shows, so that the plans can be checked afterwards.
type sink struct {
	findings
	columns []sinkColumn
	// outputs starts with the text of each column in written.
	outputs []*parquet.Column
	written []int
	// strict lists the columns whose fixed type rejects the rows that do not fit it.
	strict       []int
	missingWords []string
	// mayBeMissing holds the kinds that the missing words are of: text, but also -999.
	mayBeMissing cell.Traits
	value        cell.Value
	// probe takes the values that are only being tried.
	probe parquet.Column
}

func (c *conversion) newSink(plans []plan) *sink {
	s := &sink{columns: make([]sinkColumn, len(plans)), missingWords: c.missingWords, written: c.written}
	for range c.written {
		s.outputs = append(s.outputs, &parquet.Column{})
	}
	s.findings = newFindings(len(plans))
	for _, word := range c.missingWords {
		s.value.Parse([]byte(word))
		s.mayBeMissing |= cell.Text | s.value.Traits&cell.Kinds
	}
	for i, plan := range plans {
		column := &s.columns[i]
		column.plan, column.name, column.storage, column.evidence = plan, c.columns[i].name, storages[plan.kind], &s.findings.columns[i]
		column.sum = &s.sums[i]
		column.everParsed = c.fixed[i] != rules.TypeString && (c.fixed[i] != "" || c.columns[i].holds != onlyText)
		column.dropsMissing = len(c.options.MissingWords) > 0 && c.fixed[i] != rules.TypeString && c.columns[i].nested == nil
		s.outputs = append(s.outputs, &column.output)
		if c.fixed[i] != "" && column.storage != asText {
			s.strict = append(s.strict, i)
		}
	}
	return s
}

func (s *sink) reset() {
	clear(s.findings.columns)
	clear(s.sums)
	s.findings = findings{columns: s.findings.columns, sums: s.sums}
	for i := range s.columns {
		column := &s.columns[i]
		column.output.Reset(column.kind)
		column.parsed = column.everParsed
	}
	for _, output := range s.outputs[:len(s.written)] {
		output.Reset(rules.TypeString)
	}
}

// row takes a cell for each column. A nil cell is NULL.
func (s *sink) row(line int64, cells [][]byte) {
	if len(s.strict) > 0 && !s.admit(line, cells) {
		return
	}
	s.rows++
	for i := range s.columns {
		column, text := &s.columns[i], cells[i]
		switch {
		case text == nil:
			column.output.Null()
		case column.storage == asText:
			s.noteText(column, line, text)
			s.writeText(column, text)
		case s.mayBeMissing == cell.Text && column.writeRoutine(text):
		default:
			s.note(column, line, text)
			if s.value.Traits.Has(cell.Missing) {
				column.evidence.countMissing(indexOfWord(bytes.TrimSpace(text), s.missingWords))
			}
			if !column.write(&s.value, &column.output) {
				column.output.Null() // A missing value, or a plan that the evidence will overturn.
			} else if s.value.Traits.Has(cell.Number) {
				*column.sum += s.value.Double()
			}
		}
	}
	for place, i := range s.written {
		if s.columns[i].output.EndsInNull() {
			s.outputs[place].Null()
		} else {
			s.outputs[place].Text(cells[i])
		}
	}
}

func (s *sink) writeText(column *sinkColumn, text []byte) {
	word := indexOfWord(text, s.missingWords)
	if word >= 0 && column.dropsMissing {
		column.output.Null()
		return
	}
	column.evidence.countMissing(word)
	column.output.Text(text)
}

func (s *sink) noteText(column *sinkColumn, line int64, text []byte) {
	if !column.parsed {
		column.evidence.counts[bitOf(cell.Text)]++
		column.evidence.traits |= cell.Text
		return
	}
	s.note(column, line, text)
	column.parsed = !column.evidence.isPlainlyText()
}

// note parses a cell into s.value, and adds it to the column's evidence.
func (s *sink) note(column *sinkColumn, line int64, text []byte) {
	s.parse(text)
	column.evidence.add(&s.value, line, text)
}

func (s *sink) parse(text []byte) {
	s.value.Parse(text)
	if s.value.Traits.Has(s.mayBeMissing) && indexOfWord(bytes.TrimSpace(text), s.missingWords) >= 0 {
		s.value.Traits = cell.Blank | cell.Missing
	}
}

// indexOfWord finds text among words, in any case, or returns -1.
func indexOfWord(text []byte, words []string) int {
	for i, word := range words {
		if len(text) == len(word) && bytes.EqualFold(text, []byte(word)) {
			return i
		}
	}
	return -1
}

// admit rejects a row if a value does not fit its column's fixed type.
func (s *sink) admit(line int64, cells [][]byte) bool {
	for _, i := range s.strict {
		column := &s.columns[i]
		s.parse(cells[i])
		s.probe.Reset(column.kind)
		if s.value.Traits.Has(cell.Blank) || column.write(&s.value, &s.probe) {
			continue
		}
		for j, text := range cells[:len(s.columns)] {
			if text != nil {
				s.noteText(&s.columns[j], line, text) // Another plan may admit the row.
			}
		}
		s.reject(line, bytes.Join(cells, []byte(" | ")), "%s is set to %s, which %q is not", column.name, column.kind, excerpt(cells[i]))
		return false
	}
	return true
}

func (s *sink) reject(line int64, text []byte, format string, args ...any) {
	s.rejected++
	if len(s.rejects) < listedRejects {
		s.rejects = append(s.rejects, rules.RejectedRow{Line: line, Reason: fmt.Sprintf(format, args...), Text: excerpt(text)})
	}
}
