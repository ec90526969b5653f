package textfile

import (
	"bytes"
	"context"

	"dqstudio/rules"
)

// csvFile is a file of separated values, with its dialect and layout settled.
type csvFile struct {
	path    string
	options rules.ReadOptions
	dialect
	layout
}

func openCSV(ctx context.Context, path string, options rules.ReadOptions) (*source, error) {
	return openSeparated(ctx, path, options, ',')
}

func openTSV(ctx context.Context, path string, options rules.ReadOptions) (*source, error) {
	return openSeparated(ctx, path, options, '\t')
}

func openSeparated(ctx context.Context, path string, options rules.ReadOptions, usual byte) (*source, error) {
	head, err := readHead(ctx, path, options)
	if err != nil {
		return nil, err
	}
	f := &csvFile{path: path, options: options}
	if f.dialect, f.layout, err = findDialect(head, usual, options); err != nil {
		return nil, err
	}
	src, err := f.source(options)
	if err != nil {
		return nil, err
	}
	src.blocks = f.blocks
	src.reading.Used.Separator, src.reading.Used.Encoding = string(f.separator), options.Encoding
	src.noteAccents(head, 1)
	if f.separator == ';' {
		src.usualMark = ','
	}
	return src, nil
}

func (f *csvFile) blocks(ctx context.Context, size int, each func(block) error) error {
	file, err := openText(f.path, f.options.Encoding)
	if err != nil {
		return err
	}
	defer file.Close()
	// Empty rows wait for the next piece, since they are dropped if nothing follows them.
	cut := func(data []byte) int { return f.withoutEmptyTail(data[:f.wholeRecords(data)]) }
	return cutText(ctx, file, size, cut, func(p piece) error {
		return each(func(s *sink) error {
			defer p.release()
			if err := file.check(p.data, p.line); err != nil {
				return err
			}
			f.read(p, s)
			return nil
		})
	})
}

func (f *csvFile) read(p piece, s *sink) {
	end := len(p.data)
	if p.last {
		end = f.withoutEmptyTail(p.data)
		for line := range bytes.FieldsFuncSeq(p.data[end:], func(r rune) bool { return r == '\n' || r == '\r' }) {
			if bytes.IndexByte(line, f.separator) >= 0 {
				s.emptyRows++
			}
		}
	}
	records := splitter{dialect: f.dialect, data: p.data[:end], line: p.line}
	var r record
	var ending lastRows
	for records.next(&r) {
		switch {
		case !f.covers(r.line):
		case len(r.cells) == 1 && len(bytes.TrimSpace(r.text)) == 0:
			if len(f.names) == 1 {
				s.blankLines++
			}
		case len(r.cells) == 1 && isEndMark(r.text):
		case f.repeatsHeader(r.cells):
			s.headers++
		case r.broken:
			s.reject(r.line, r.text, "a quote is not closed where its cell ends")
		case len(r.cells) > maxCells:
			s.reject(r.line, r.text, "it has more than %d cells", maxCells)
		case !f.fits(r.cells):
			s.reject(r.line, r.text, "it has %s where the table has %d", counted(len(r.cells), "cell"), f.fewest)
		default:
			if len(r.text) < len(r.cells) {
				s.nullRows.add(r.line)
			}
			for len(r.cells) < len(f.names) {
				r.cells = append(r.cells, nil)
			}
			s.row(r.line, r.cells)
			ending.add(r.line, r.cells)
		}
	}
	s.ending = ending.rows()
}

// isEndMark recognises what DOS and Markdown put after a text.
func isEndMark(line []byte) bool { return string(line) == "\x1a" || string(line) == "```" }
