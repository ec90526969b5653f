// Package charset turns a file's bytes into text, for every reader.
package charset

import (
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// UTF8 passes bytes on as they are, so that a reader can name the line of one that is not text.
var UTF8 = encoding.Nop

// NewReader decodes a file by its byte-order mark or, if it has none, as unmarked.
func NewReader(file io.Reader, unmarked encoding.Encoding) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(unmarked.NewDecoder()))
}

// SeparateAccents is what to say of the text that Decomposed finds.
const SeparateAccents = "accents are stored apart from their letters, so such a value is not equal to the same word as a keyboard types it: if it should be, save the file in Unicode's form NFC"

// Decomposed returns where text first has a letter and its accent as two characters, or -1.
func Decomposed(text []byte) int {
	if at, _ := norm.NFC.Span(text, true); !norm.NFC.IsNormal(text[at:]) {
		return at
	}
	return -1
}
