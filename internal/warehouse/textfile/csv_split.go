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
	// cells holds nil for an empty cell.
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
		end, isQuoted := at, false
		if at < len(data) && (data[at] == quote || data[at] == ' ') {
			var content []byte
			if content, end, isQuoted = s.quotedCell(at, r); isQuoted {
				cells = append(cells, content)
			}
		}
		if !isQuoted {
			end = cellEnd(data, at, s.separator)
			if s.padded && at < end && data[at] == ' ' && len(cells) > 0 {
				at++
			}
			if cells = append(cells, nil); at < end {
				cells[len(cells)-1] = data[at:end]
			}
		}
		if end == len(data) || data[end] != s.separator {
			r.cells, r.text = cells, data[s.at:end]
			s.at, s.line = afterLine(data, end), s.line+1
			return true
		}
		at = end + 1
	}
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

// cellEnd finds the next separator or line end, eight bytes at a time.
func cellEnd(data []byte, at int, separator byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(data); at += 8 {
		word := binary.LittleEndian.Uint64(data[at:])
		a, b, c := word^(ones*uint64(separator)), word^(ones*'\n'), word^(ones*'\r')
		if zeros := ((a-ones)&^a | (b-ones)&^b | (c-ones)&^c) & highs; zeros != 0 {
			return at + bits.TrailingZeros64(zeros)/8
		}
	}
	for at < len(data) && data[at] != separator && !isLineEnd(data[at]) {
		at++
	}
	return at
}
