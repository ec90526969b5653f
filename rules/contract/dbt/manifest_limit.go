package dbt

import (
	"encoding/json"
	"io"

	"dqstudio/rules"
)

// maxNodeBytes bounds what a decoder holds at once, which is one node or other entry of a manifest.
const maxNodeBytes = 32 << 20

func newDecoder(file io.Reader) *json.Decoder {
	reader := &lookahead{Reader: file}
	reader.decoder = json.NewDecoder(reader)
	return reader.decoder
}

// lookahead refuses to read further ahead of its decoder than maxNodeBytes.
type lookahead struct {
	io.Reader
	decoder *json.Decoder
	read    int64
}

func (l *lookahead) Read(buffer []byte) (int, error) {
	if l.read-l.decoder.InputOffset() > maxNodeBytes {
		return 0, rules.Errorf(rules.ErrTooLarge, "one entry of a manifest may hold at most %d MiB", maxNodeBytes>>20)
	}
	n, err := l.Reader.Read(buffer)
	l.read += int64(n)
	return n, err
}
