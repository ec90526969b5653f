package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A document's lists and maps may nest MaxNesting deep, and hold MaxValues in all. One map may have
// MaxKeys, since a key is found by a search.
const (
	MaxNesting = 64
	MaxValues  = 1_000_000
	MaxKeys    = 10_000
)

var errTooManyValues = Errorf(ErrTooLarge, "the file holds more than %d values", MaxValues)

// MarshalJSON writes v with its keys in order. A time becomes a string, as when DQX saves one.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case Absent, NullValue:
		return append(out, "null"...)
	case TextValue, TimeValue:
		return appendJSONString(out, v.Text)
	case ListValue:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case MapValue:
		out = append(out, '{')
		for i, field := range v.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = field.Value.appendJSON(append(appendJSONString(out, field.Key), ':'))
		}
		return append(out, '}')
	case FloatValue:
		if v.Text == "NaN" || strings.HasSuffix(v.Text, "Infinity") {
			// JSON has no such number. Where a rule can hold one, this SQL means the same.
			return appendJSONString(out, "CAST('"+v.Text+"' AS DOUBLE)")
		}
	}
	return append(out, v.Text...)
}

func appendJSONString(out []byte, s string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string into a buffer cannot fail
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// UnmarshalJSON reads a value that is part of a larger request, so it keeps no lines.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	reader := jsonReader{decoder: json.NewDecoder(bytes.NewReader(data))}
	*v, err = reader.document()
	return err
}

// ParseJSON reads one JSON document. Its errors are ErrInvalid and name the line.
func ParseJSON(data []byte) (Value, error) {
	reader := jsonReader{decoder: json.NewDecoder(bytes.NewReader(data)), data: data, line: 1}
	value, err := reader.document()
	if errors.Is(err, ErrTooLarge) {
		return Value{}, err
	} else if err != nil {
		return Value{}, Problems{{Line: reader.currentLine(), Message: NotJSON(err)}}.Err()
	}
	return value, nil
}

type jsonReader struct {
	decoder *json.Decoder
	data    []byte
	counted int64
	line    int
	values  int
}

func (r *jsonReader) currentLine() int {
	if offset := r.decoder.InputOffset(); r.data != nil && offset > r.counted {
		r.line += bytes.Count(r.data[r.counted:offset], []byte("\n"))
		r.counted = offset
	}
	return r.line
}

func (r *jsonReader) document() (Value, error) {
	r.decoder.UseNumber()
	value, err := r.value(0)
	if errors.Is(err, io.EOF) {
		return Value{}, errors.New("it ends too early")
	} else if err != nil {
		return Value{}, err
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return Value{}, errors.New("there is more text after the end")
	}
	return value, nil
}

func (r *jsonReader) value(depth int) (Value, error) {
	if depth > MaxNesting {
		return Value{}, fmt.Errorf("it nests deeper than %d levels", MaxNesting)
	}
	if r.values++; r.values > MaxValues {
		return Value{}, errTooManyValues
	}
	token, err := r.decoder.Token()
	if err != nil {
		return Value{}, err
	}
	line, value := r.currentLine(), Null()
	switch token := token.(type) {
	case bool:
		value = Bool(token)
	case string:
		value = Text(token)
	case json.Number:
		value = Value{Kind: IntValue, Text: token.String()}
		if strings.ContainsAny(token.String(), ".eE") {
			f, _ := token.Float64() // out of range gives infinity, as in Python
			value = Float(f)
		}
	case json.Delim:
		if token == '[' {
			value, err = r.list(depth)
		} else {
			value, err = r.object(depth)
		}
	}
	value.Line = line
	return value, err
}

func (r *jsonReader) list(depth int) (Value, error) {
	list := List()
	for r.decoder.More() {
		item, err := r.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		list.Items = append(list.Items, item)
	}
	_, err := r.decoder.Token()
	return list, err
}

func (r *jsonReader) object(depth int) (Value, error) {
	object, seen := Map(), map[string]bool{}
	for r.decoder.More() {
		key, err := r.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		if seen[key.Text] {
			return Value{}, fmt.Errorf("the key %q is given twice", key.Text)
		}
		seen[key.Text] = true
		if len(seen) > MaxKeys {
			return Value{}, Errorf(ErrTooLarge, "an object may have at most %d keys", MaxKeys)
		}
		value, err := r.value(depth + 1)
		if err != nil {
			return Value{}, err
		}
		object.Fields = append(object.Fields, Field{Key: key.Text, Value: value})
	}
	_, err := r.decoder.Token()
	return object, err
}
