package textfile

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"dqstudio/rules"
)

const (
	// The separator and the header are found from a file's first records.
	headBytes   = 256 << 10
	headRecords = 200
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
	head, encoding, err := readHead(ctx, path, options)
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
	src.reading.Used.Separator, src.reading.Used.Encoding = string(f.separator), string(encoding)
	if f.separator == ';' {
		src.usualMark = ','
	}
	return src, nil
}

// readHead returns whole lines from the start of a file, enough to reach past its header.
func readHead(ctx context.Context, path string, options rules.ReadOptions) ([]byte, encoding, error) {
	file, err := openText(path, options.Encoding)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	var head []byte
	const fewestLines = 20
	err = cutText(ctx, file, headBytes, wholeLines, func(p piece) error {
		head = append(head, p.data...)
		if p.line+countLines(p.data) > int64(max(options.HeaderRow, options.FirstRow)+fewestLines) || len(head) > maxRecordBytes {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, "", err
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PAR1\x15")) || bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return nil, "", refuse("", 0, "this is a workbook, a Parquet file or an archive, not text: unpack it or give it the right extension")
	}
	if bytes.IndexByte(head[:afterLine(head, 0)], 0) >= 0 {
		return nil, "", file.misfit(1)
	}
	return head, file.encoding, file.check(head, 1)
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
	var lastLine int64
	var label []byte
	for records.next(&r) {
		switch {
		case !f.covers(r.line):
		case len(r.cells) == 1 && len(bytes.TrimSpace(r.text)) == 0:
			if len(f.names) == 1 {
				s.blankLines++
			}
		case r.broken:
			s.reject(r.line, r.text, "a quote is not closed where its cell ends")
		case !f.fits(r.cells):
			s.reject(r.line, r.text, "it has %s where the table has %d", counted(len(r.cells), "cell"), f.fewest)
		default:
			for len(r.cells) < len(f.names) {
				r.cells = append(r.cells, nil)
			}
			s.row(r.line, r.cells)
			lastLine, label = r.line, firstValue(r.cells)
		}
	}
	s.lastRow = example{lastLine, excerpt(label)}
}

func firstValue(cells [][]byte) []byte {
	if i := slices.IndexFunc(cells, isFilled); i >= 0 {
		return cells[i]
	}
	return nil
}
