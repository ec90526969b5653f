package textfile

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"dqstudio/rules/charset"
)

const readBuffer = 64 << 10

// text is an open file, read as UTF-8.
type text struct {
	io.Reader
	io.Closer
	// size is the file's, in its own encoding.
	size int64
	encoding
}

// encoding is the name of what a file's bytes are taken to be, unless it has a byte-order mark.
type encoding string

const utf8Encoding encoding = "utf-8"

// openText decodes a file by its byte-order mark, or else by the named encoding, or else as UTF-8.
func openText(path, name string) (*text, error) {
	t := &text{encoding: utf8Encoding}
	unmarked := charset.UTF8
	if name != "" {
		chosen, err := htmlindex.Get(name)
		if err != nil {
			return nil, refuse(optionEncoding, 0, "%q is not a known encoding: use a name such as utf-8, windows-1252 or shift_jis", name)
		}
		name, _ = htmlindex.Name(chosen)
		if chosen != unicode.UTF8 {
			unmarked, t.encoding = chosen, encoding(name)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil {
		t.size = info.Size()
	}
	t.Reader, t.Closer = charset.NewReader(bufio.NewReaderSize(file, readBuffer), unmarked), file
	return t, nil
}

// check refuses decoded text, which starts on line, if some of the file's bytes did not fit.
func (e encoding) check(decoded []byte, line int64) error {
	if e == utf8Encoding && utf8.Valid(decoded) {
		return nil
	}
	for at := 0; at < len(decoded); {
		r, size := utf8.DecodeRune(decoded[at:])
		if r == utf8.RuneError && (size == 1 || e != utf8Encoding) {
			return e.misfit(line + countLines(decoded[:at]))
		}
		at += size
	}
	return nil
}

func (e encoding) misfit(line int64) error {
	return refuse(optionEncoding, line, "this is not %s text: set the encoding, for example to windows-1252, or save the file as UTF-8", e)
}

// countLines counts line ends of all three kinds.
func countLines(data []byte) int64 {
	lines := bytes.Count(data, []byte{'\n'})
	for {
		at := bytes.IndexByte(data, '\r')
		if at < 0 {
			return int64(lines)
		}
		if data = data[at+1:]; len(data) == 0 || data[0] != '\n' {
			lines++
		}
	}
}

// afterLine returns the position after the first line end at or after from, or len(data).
func afterLine(data []byte, from int) int {
	for at := from; at < len(data); at++ {
		switch {
		case data[at] == '\r' && at+1 < len(data) && data[at+1] == '\n':
			return at + 2
		case isLineEnd(data[at]):
			return at + 1
		}
	}
	return len(data)
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
