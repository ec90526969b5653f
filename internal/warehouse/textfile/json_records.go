package textfile

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"dqstudio/rules"
)

// jsonRecord is a value that should be an object, and is valid only during the call that gets it.
type jsonRecord struct {
	line int64
	text []byte
}

// jsonForm is how a file lays out its records.
type jsonForm int

const (
	jsonLines jsonForm = iota
	jsonArray
	jsonStream // Objects of several lines each, one after the other.
)

func formOf(head []byte) jsonForm {
	head = bytes.TrimSpace(head)
	if bytes.HasPrefix(head, []byte("[")) {
		return jsonArray
	}
	if first := afterLine(head, 0); !jsontext.Value(head[:first]).IsValid() {
		// Either the first line is damaged, or the first object goes on below it.
		_, err := jsontext.NewDecoder(bytes.NewReader(head)).ReadValue()
		second := head[first:afterLine(head, first)]
		if err == nil || !bytes.HasPrefix(second, []byte("{")) && bytes.HasPrefix(head, []byte("{")) {
			return jsonStream
		}
	}
	return jsonLines
}

func (f *jsonFile) records(ctx context.Context, each func(jsonRecord) error) error {
	file, err := openText(f.path, f.encoding)
	if err != nil {
		return err
	}
	defer file.Close()
	if f.form != jsonLines {
		return f.streamedRecords(ctx, file, each)
	}
	return cutText(ctx, file, headBytes, wholeLines, func(p piece) error {
		defer p.release()
		if err := file.check(p.data, p.line); err != nil {
			return err
		}
		for at, line := 0, p.line; at < len(p.data); line++ {
			end := afterLine(p.data, cellEnd(p.data, at, '\n'))
			if text := bytes.TrimSpace(p.data[at:end]); len(text) > 0 {
				if err := each(jsonRecord{line, text}); err != nil {
					return err
				}
			}
			at = end
		}
		return nil
	})
}

// streamedRecords stops at the first fault of syntax, since nothing shows where the next record starts.
func (f *jsonFile) streamedRecords(ctx context.Context, file *text, each func(jsonRecord) error) error {
	lines := &lineCounter{reader: file, line: 1}
	decoder := jsontext.NewDecoder(lines, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for ctx.Err() == nil {
		var value jsontext.Value
		var err error
		if kind, depth := decoder.PeekKind(), decoder.StackDepth(); f.form == jsonArray && (depth == 0 && kind == '[' || kind == ']') {
			_, err = decoder.ReadToken()
		} else if value, err = decoder.ReadValue(); err == nil {
			line := lines.lineAt(decoder.InputOffset() - int64(len(value)))
			if err = file.check(value, line); err == nil {
				err = each(jsonRecord{line, value})
			}
		}
		if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return refuse("", lines.lineAt(fault.ByteOffset), "%s", rules.NotJSON(fault.Err))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// lineCounter gives the lines of offsets, asked in order, into what has been read through it.
type lineCounter struct {
	reader io.Reader
	// uncounted starts at offset, which is on line.
	uncounted    []byte
	offset, line int64
}

func (c *lineCounter) Read(buffer []byte) (int, error) {
	if len(c.uncounted) > 2*maxRecordBytes {
		return 0, refuse("", c.line, "a record is longer than %d MB: write the rows as an array of objects, or one object a line", maxRecordBytes>>20)
	}
	n, err := c.reader.Read(buffer)
	c.uncounted = append(c.uncounted, buffer[:n]...)
	return n, err
}

func (c *lineCounter) lineAt(offset int64) int64 {
	n := min(max(offset-c.offset, 0), int64(len(c.uncounted)))
	c.line += countLines(c.uncounted[:n])
	c.uncounted, c.offset = c.uncounted[n:], c.offset+n
	return c.line
}
