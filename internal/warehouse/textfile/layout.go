package textfile

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"dqstudio/rules"
)

// layout is where a table lies among the lines of a file or the rows of a sheet.
type layout struct {
	// headerLine is 0 if there is no header.
	headerLine          int64
	firstLine, lastLine int64
	// titles counts the lines with text above the header.
	titles int
	// names holds the header's cells, which may be empty or repeated.
	names []string
	// A row has from fewest to most cells, and those past names are empty.
	fewest, most int
	questions    []rules.Question
}

func (l layout) covers(line int64) bool { return l.firstLine <= line && line <= l.lastLine }

func (l layout) fits(cells [][]byte) bool {
	return len(cells) == len(l.names) ||
		l.fewest <= len(cells) && len(cells) <= l.most && !slices.ContainsFunc(cells[min(len(cells), len(l.names)):], isFilled)
}

// repeatsHeader recognises the header of a further page, or of a file that was joined to this one.
func (l layout) repeatsHeader(cells [][]byte) bool {
	if l.headerLine == 0 || l.fewest < 2 || len(cells) < l.fewest || string(cells[l.fewest-1]) != l.names[l.fewest-1] {
		return false
	}
	return !slices.ContainsFunc(cells[l.fewest:], isFilled) &&
		slices.EqualFunc(cells[:l.fewest], l.names[:l.fewest], func(cell []byte, name string) bool { return headerName(cell) == name })
}

// headerName trims a header's cell of spaces, and of marks that have no width.
func headerName(cell []byte) string {
	return string(bytes.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }))
}

// findLayout finds the header among the first records, unless the options say where it is.
func findLayout(records []record, options rules.ReadOptions) (layout, error) {
	l := layout{lastLine: cmp.Or(int64(options.LastRow), math.MaxInt64)}
	records = slices.DeleteFunc(slices.Clone(records), func(r record) bool { return filled(r) == 0 || r.line > l.lastLine })
	switch {
	case options.HeaderRow > 0 && (len(records) == 0 || records[0].line != int64(options.HeaderRow)):
		return l, refuse(optionHeaderRow, int64(options.HeaderRow), "there is no header on this line")
	case len(records) == 0:
		return l, refuse("", 0, "it is empty")
	case options.HeaderRow == 0:
		l.titles = countTitles(records)
	}
	top, below := records[l.titles], records[l.titles+1:]
	hasHeader := options.HeaderRow != rules.NoHeader
	if options.HeaderRow == 0 && isData(top, below) {
		hasHeader = false
		l.questions = append(l.questions, ask(optionHeaderRow, "", top.line, "this line looks like data, so the columns are named _c0, _c1 and so on: set the header row, or say that there is none"))
	}
	if top.broken && hasHeader {
		return l, refuse(optionHeaderRow, top.line, "a quote in the header is not closed where its cell ends")
	}
	l.firstLine, l.names, l.fewest = top.line, make([]string, len(top.cells)), len(top.cells)
	if hasHeader {
		l.headerLine, l.firstLine, l.fewest = top.line, top.line+1, lastFilled(top)+1
		for i, name := range top.cells {
			l.names[i] = headerName(name)
		}
	}
	l.firstLine, l.most = max(l.firstLine, int64(options.FirstRow)), len(l.names)
	// More cells than names are fine only where every row ends in the same bare separators.
	if width := usualWidth(below); width > l.most && !slices.ContainsFunc(below, func(r record) bool { return len(r.cells) == width && lastFilled(r) >= l.most }) {
		l.most = width
	}
	if hasHeader && options.FirstRow == 0 && len(below) > 1 && isUnits(below[0], below[1:]) {
		l.questions = append(l.questions, ask(optionFirstRow, "", below[0].line, "this row has text where the rows below have numbers, and is read as data: if it holds units, set the first row to %d", below[1].line))
	}
	if hasHeader && options.Separator == "" && isUnsplit(top, below) {
		l.questions = append(l.questions, ask(optionSeparator, "", top.line, "each whole line is one cell, as when a spreadsheet opens a file with the wrong separator: split it into columns, and save it again"))
	}
	return l, nil
}

// isUnsplit reports whether a table has one column, whose name and values all hold separators.
func isUnsplit(header record, below []record) bool {
	at := bytes.IndexAny(header.cells[0], separators)
	return len(header.cells) == 1 && at >= 0 && len(below) > 0 &&
		!slices.ContainsFunc(below, func(r record) bool { return bytes.IndexByte(r.cells[0], header.cells[0][at]) < 0 })
}

// source names the columns, and reports the layout.
func (l layout) source(options rules.ReadOptions) (*source, error) {
	if len(l.names) > maxColumns {
		return nil, tooWide(l.headerLine)
	}
	src := &source{usualMark: '.'}
	src.reading.Questions = l.questions
	src.reading.Used = rules.ReadOptions{HeaderRow: cmp.Or(int(l.headerLine), rules.NoHeader), FirstRow: options.FirstRow, LastRow: options.LastRow}
	if l.titles > 0 {
		src.reading.Notes = append(src.reading.Notes, fmt.Sprintf("Skipped %s of text above line %d.", counted(l.titles, "line"), cmp.Or(l.headerLine, l.firstLine)))
	}
	src.nameColumns(l.names)
	return src, nil
}

// nameColumns gives each column a name of its own, whatever the case, as Spark needs.
func (s *source) nameColumns(names []string) {
	written, given, repeats := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, name := range names {
		written[strings.ToLower(name)] = true
	}
	for i, name := range names {
		stem := cmp.Or(strings.ReplaceAll(name, "\x00", ""), fmt.Sprintf("_c%d", i))
		column := sourceColumn{name: stem, unnamed: name == ""}
		for given[strings.ToLower(column.name)] || column.name != name && written[strings.ToLower(column.name)] {
			repeats[strings.ToLower(stem)]++
			column.name = fmt.Sprintf("%s_%d", stem, repeats[strings.ToLower(stem)]+1)
		}
		if column.name != stem {
			s.reading.Notes = append(s.reading.Notes, fmt.Sprintf("Column %d is named %s, since %s is taken.", i+1, column.name, stem))
		}
		given[strings.ToLower(column.name)] = true
		s.columns = append(s.columns, column)
	}
}
