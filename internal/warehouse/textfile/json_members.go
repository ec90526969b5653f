package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"dqstudio/rules"
)

// member is a key of an object and its value.
type member struct {
	key   []byte
	value jsontext.Value
}

// memberReader takes objects apart. It is reused from record to record.
type memberReader struct {
	list    []member
	decoder jsontext.Decoder
	buffer  bytes.Buffer
}

// read fills list with parts of text, or says why text is no row.
func (m *memberReader) read(text []byte) error {
	m.list, m.buffer = m.list[:0], *bytes.NewBuffer(text)
	m.decoder.Reset(&m.buffer)
	start, err := m.decoder.ReadToken()
	if err == nil && start.Kind() != '{' {
		return errors.New("this is not an object: each row must be one, with the columns as its keys")
	}
	for err == nil && m.decoder.PeekKind() != '}' {
		if len(m.list) == maxColumns {
			return fmt.Errorf("the object has more than %d keys", maxColumns)
		}
		var key, value []byte
		if key, err = m.next(text); err == nil {
			value, err = m.next(text)
			m.list = append(m.list, member{unquoted(key), value})
		}
	}
	if err == nil {
		_, _ = m.decoder.ReadToken() // The brace that was just seen.
		if _, err = m.decoder.ReadToken(); errors.Is(err, io.EOF) {
			return nil
		}
		return errors.New("something follows the object on its line")
	}
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fault.Err
	}
	return errors.New(rules.NotJSON(err))
}

// next returns the next key or value as a part of text, which outlasts the decoder's own copy.
func (m *memberReader) next(text []byte) ([]byte, error) {
	value, err := m.decoder.ReadValue()
	end := int(m.decoder.InputOffset())
	return text[end-len(value) : end], err
}
