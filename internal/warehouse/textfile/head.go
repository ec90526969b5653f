package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"

	"dqstudio/rules"
	"dqstudio/rules/charset"
)

const (
	// The separator and the header are found from a file's first records.
	headBytes   = 256 << 10
	headRecords = 200
)

var (
	binaryStarts = []string{"PK\x03\x04", "PAR1\x15", "\x1f\x8b", "\xd0\xcf\x11\xe0"}
	markupStart  = regexp.MustCompile(`(?i)^\s*<(!doctype|html|\?xml|table)\b`)
)

// readHead returns whole lines from the start of a file, enough to reach past its header.
func readHead(ctx context.Context, path string, options rules.ReadOptions) ([]byte, error) {
	file, err := openText(path, options.Encoding)
	if err != nil {
		return nil, err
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
		return nil, err
	}
	for _, start := range binaryStarts {
		if bytes.HasPrefix(head, []byte(start)) {
			return nil, refuse("", 0, "this is a workbook, a Parquet file or an archive, not text: unpack it or give it the right extension")
		}
	}
	switch {
	case markupStart.Match(head):
		return nil, refuse("", 0, "this is a web page or XML, as a failed download can be: download the table itself, or save it as CSV")
	case bytes.IndexByte(head[:afterLine(head, 0)], 0) >= 0:
		return nil, file.misfit(1)
	}
	return head, file.check(head, 1)
}

// noteAccents reports whether it found decomposed accents in some text that starts on line. They
// are kept, since a pipeline would keep them too.
func (s *source) noteAccents(text []byte, line int64) bool {
	at := charset.Decomposed(text)
	if at >= 0 {
		s.reading.Notes = append(s.reading.Notes, fmt.Sprintf("From line %d, %s.", line+countLines(text[:at]), charset.SeparateAccents))
	}
	return at >= 0
}
