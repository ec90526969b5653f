package textfile

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const (
	quote = '"'
	// maxQuotedBytes is how far a closing quote is looked for.
	maxQuotedBytes = 16 << 20
	// maxCells is how many cells of a line are kept. A spreadsheet can pad a line to 16,384.
	maxCells = 20_000
)

// dialect is how a file's lines divide into cells.
type dialect struct {
	separator byte
	// padded marks a file with a space after each separator.
	padded bool
}

// splitter cuts text into records. Unlike encoding/csv it takes any line end, loses only one line
// to a stray quote, and copies nothing.
type splitter struct {
	dialect
	data []byte
	at   int
	// line is the number of the line at at.
	line int64
}

// record is a line, or several if a quoted cell holds line ends.
type record struct {
	line int64
	// cells holds nil for an empty cell. It stops at one more than maxCells.
	cells [][]byte
	text  []byte
	// broken marks a line with a quote that does not close where a cell ends.
	broken bool
}

// next reads a record into r, whose cells it reuses, and reports false at the end.
func (s *splitter) next(r *record) bool {
	data, at := s.data, s.at
	if at >= len(data) {
		return false
	}
	r.line, r.broken = s.line, false
	cells := r.cells[:0]
	for {
		var end int
		if cells, at, end = s.plainCells(cells, at); end == at && at < len(data) && isSpecial(data[at], s.separator) {
			var content []byte
			content, end = s.specialCell(at, len(cells) == 0, r)
			cells = append(cells, content)
		} else {
			cells = append(cells, nilIfEmpty(data[at:end]))
		}
		if end == len(data) || data[end] != s.separator {
			r.cells, r.text = cells[:min(len(cells), maxCells+1)], data[s.at:end]
			s.at, s.line = afterLine(data, end), s.line+1
			return true
		}
		at, cells = end+1, cells[:min(len(cells), maxCells+1)]
	}
}

// plainCells adds the cells from at on that need no care. It stops at the last cell of the line, and
// returns its bounds, or at the start of a special one.
func (s *splitter) plainCells(cells [][]byte, at int) (_ [][]byte, start, end int) {
	data, separator := s.data, s.separator
	if at < len(data) && isSpecial(data[at], separator) {
		return cells, at, at
	}
	for word := at; word+8 < len(data) && len(cells) <= maxCells; word += 8 {
		for stops := stopsIn(binary.LittleEndian.Uint64(data[word:]), separator); stops != 0; stops &= stops - 1 {
			if end = word + bits.TrailingZeros64(stops)/8; data[end] != separator {
				return cells, at, end
			}
			if cells, at = append(cells, nilIfEmpty(data[at:end])), end+1; isSpecial(data[at], separator) {
				return cells, at, at
			}
		}
	}
	return cells, at, cellEnd(data, at, separator)
}

// isSpecial reports whether a cell that starts with c may be quoted or padded.
func isSpecial(c, separator byte) bool { return c == quote || c == ' ' && separator != ' ' }

func nilIfEmpty(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	return text
}

func (s *splitter) specialCell(at int, isFirst bool, r *record) (content []byte, end int) {
	if content, end, ok := s.quotedCell(at, r); ok {
		return content, end
	}
	if s.padded && s.data[at] == ' ' && !isFirst {
		at++
	}
	end = cellEnd(s.data, at, s.separator)
	return nilIfEmpty(s.data[at:end]), end
}

// quotedCell reads the cell at at if it is in quotes, and returns where it ends.
func (s *splitter) quotedCell(at int, r *record) (content []byte, end int, ok bool) {
	open := s.skipSpaces(s.data, at)
	if open == len(s.data) || s.data[open] != quote {
		return nil, at, false
	}
	closing, end, state := s.findClosingQuote(s.data, open)
	if state != closed && state != closedAtEnd {
		// Tab-separated files often have no quoting, so there a quote may be plain text.
		r.broken = r.broken || s.separator != '\t'
		return nil, at, false
	}
	if content = s.data[open+1 : closing]; len(content) == 0 {
		return nil, end, true
	}
	if needsCare(content) {
		s.line += countLines(content)
		content = bytes.ReplaceAll(content, []byte{quote, quote}, []byte{quote})
	}
	return content, end, true
}

func needsCare(content []byte) bool { return cellEnd(content, 0, quote) < len(content) }

// quoteState is what follows an opening quote.
type quoteState int

const (
	closed quoteState = iota
	stray
	// closedAtEnd and unclosed may change if the text goes on.
	closedAtEnd
	unclosed
)

// findClosingQuote returns the position of the quote that closes a cell, and of the cell's end.
func (d dialect) findClosingQuote(data []byte, open int) (closing, end int, state quoteState) {
	limit := min(len(data), open+maxQuotedBytes)
	for closing = open + 1; closing < limit; closing += 2 {
		distance := bytes.IndexByte(data[closing:limit], quote)
		if distance < 0 {
			break
		}
		if closing += distance; closing+1 < len(data) && data[closing+1] == quote {
			continue
		}
		switch end = d.skipSpaces(data, closing+1); {
		case end == len(data):
			return closing, end, closedAtEnd
		case data[end] == d.separator || isLineEnd(data[end]):
			return closing, end, closed
		}
		return 0, 0, stray
	}
	if limit < len(data) {
		return 0, 0, stray
	}
	return 0, 0, unclosed
}

func (d dialect) skipSpaces(data []byte, at int) int {
	for at < len(data) && data[at] == ' ' && d.separator != ' ' {
		at++
	}
	return at
}

// stopsIn sets the high bit of each of eight bytes that is the separator or a line end.
func stopsIn(word uint64, separator byte) uint64 {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	ascii := word & lows
	return ^((ascii^ones*uint64(separator)+lows)&(ascii^ones*'\n'+lows)&(ascii^ones*'\r'+lows) | word | lows)
}

// cellEnd finds the next separator or line end.
func cellEnd(data []byte, at int, separator byte) int {
	for ; at+8 <= len(data); at += 8 {
		if stops := stopsIn(binary.LittleEndian.Uint64(data[at:]), separator); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	for at < len(data) && data[at] != separator && !isLineEnd(data[at]) {
		at++
	}
	return at
}
