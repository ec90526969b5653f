package textfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
)

// maxRecordBytes is the longest row. It is above maxQuotedBytes, so that a stray quote costs a line.
const maxRecordBytes = 64 << 20

// piece is a run of whole records.
type piece struct {
	data []byte
	line int64
	last bool
	// release lets data be reused.
	release func()
}

// cutText reads a file in pieces of about size bytes. cut returns the length of the whole records
// at the start of a text that may go on.
func cutText(ctx context.Context, file *text, size int, cut func([]byte) int, each func(piece) error) error {
	size = int(min(int64(size), 2*file.size+1))
	var buffers sync.Pool
	var rest []byte
	for line := int64(1); ctx.Err() == nil; {
		buffer, ok := buffers.Get().(*[]byte)
		if want := max(size, 2*len(rest)); !ok || len(*buffer) < want {
			buffer = new(make([]byte, want))
		}
		filled := copy(*buffer, rest)
		n, err := io.ReadFull(file, (*buffer)[filled:])
		p := piece{data: (*buffer)[:filled+n], line: line, release: func() { buffers.Put(buffer) }}
		if p.last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); p.last {
			return each(p)
		}
		if err != nil {
			return err
		}
		length := cut(p.data)
		p.data, rest = p.data[:length], append(rest[:0], p.data[length:]...)
		if length == 0 {
			if len(rest) >= maxRecordBytes {
				return refuse("", line, "a row is longer than %d MB", maxRecordBytes>>20)
			}
			continue
		}
		line += countLines(p.data)
		if err := each(p); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// wholeLines returns the length of the whole lines in data. A final \r may be half a line end.
func wholeLines(data []byte) int {
	end := len(bytes.TrimSuffix(data, []byte{'\r'}))
	for end > 0 && !isLineEnd(data[end-1]) {
		end--
	}
	return end
}

// wholeRecords hops from quote to quote, to find the last line end outside any quoted cell. It must
// judge each quote as the splitter does.
func (d dialect) wholeRecords(data []byte) int {
	data = data[:wholeLines(data)]
	var spans [][2]int // The quoted cells that hold line ends.
	for at := 0; ; at++ {
		distance := bytes.IndexByte(data[at:], quote)
		if distance < 0 {
			return len(data)
		}
		if at += distance; !d.startsCell(data, at) {
			continue
		}
		closing, _, state := d.findClosingQuote(data, at)
		switch state {
		case unclosed:
			return startOfRecord(data, at, spans)
		case closed:
			if cellEnd(data, at+1, quote) < closing {
				spans = append(spans, [2]int{at, closing})
			}
			at = closing
		}
	}
}

func (d dialect) startsCell(data []byte, at int) bool {
	for at > 0 && data[at-1] == ' ' && d.separator != ' ' {
		at--
	}
	return at == 0 || data[at-1] == d.separator || isLineEnd(data[at-1])
}

// startOfRecord goes back from at to a line's start that is in none of the spans.
func startOfRecord(data []byte, at int, spans [][2]int) int {
	for {
		for at > 0 && !isLineEnd(data[at-1]) {
			at--
		}
		for len(spans) > 0 && spans[len(spans)-1][0] >= at {
			spans = spans[:len(spans)-1]
		}
		if len(spans) == 0 || spans[len(spans)-1][1] < at {
			return at
		}
		at = spans[len(spans)-1][0]
	}
}

// withoutEmptyTail returns the length of data less the lines at its end that hold only separators.
func (d dialect) withoutEmptyTail(data []byte) int {
	end := len(bytes.TrimRight(data, " \r\n"+string(d.separator)))
	if end == 0 {
		return 0
	}
	return afterLine(data, end)
}
