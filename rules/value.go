package rules

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// ValueKind is the type of a Value as a YAML or JSON file gave it.
type ValueKind uint8

// The zero Value is Absent: a key that was not written, which differs from a written null.
const (
	Absent ValueKind = iota
	NullValue
	BoolValue
	IntValue
	FloatValue
	TextValue
	TimeValue // an unquoted YAML date or timestamp
	ListValue
	MapValue
)

// Value is a piece of a document that keeps what Go's maps would lose: the order of keys, 1.0
// against 1, and its line. Treat it as immutable; With and Without return copies.
type Value struct {
	Kind ValueKind
	// Text spells a scalar: "true", "-12", a float as Python prints it ("1.0", "1e-05", "NaN",
	// "Infinity"), or a time as "2024-01-31" or "2024-01-31 10:00:00[.ffffff][+02:00]".
	Text   string
	Items  []Value
	Fields []Field
	// Line is where it stood in its file, or 0.
	Line int
}

// Field is one entry of a map.
type Field struct {
	Key   string
	Value Value
	// BareKey marks a key that YAML reads as something other than text, such as 1 or true.
	BareKey bool
}

// Null is a written null.
func Null() Value { return Value{Kind: NullValue} }

// Text is a string.
func Text(s string) Value { return Value{Kind: TextValue, Text: s} }

// Bool is true or false.
func Bool(b bool) Value { return Value{Kind: BoolValue, Text: strconv.FormatBool(b)} }

// Int is a whole number.
func Int(n int64) Value { return Value{Kind: IntValue, Text: strconv.FormatInt(n, 10)} }

// List is a sequence.
func List(items ...Value) Value { return Value{Kind: ListValue, Items: items} }

// Map is a mapping in the given order.
func Map(fields ...Field) Value { return Value{Kind: MapValue, Fields: fields} }

// Texts is a list of strings.
func Texts(texts ...string) Value {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = Text(text)
	}
	return List(items...)
}

// Float is a double, spelled as Python does, because DQX's fingerprints hash that spelling.
func Float(f float64) Value {
	var text string
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		text = "NaN"
	case math.IsInf(f, 1):
		text = "Infinity"
	case math.IsInf(f, -1):
		text = "-Infinity"
	case size != 0 && (size < 1e-4 || size >= 1e16):
		text = strconv.FormatFloat(f, 'e', -1, 64)
	default:
		if text = strconv.FormatFloat(f, 'f', -1, 64); !strings.Contains(text, ".") {
			text += ".0"
		}
	}
	return Value{Kind: FloatValue, Text: text}
}

// IsSet reports whether v was written and is not null.
func (v Value) IsSet() bool { return v.Kind > NullValue }

// IsScalar reports whether v is a boolean, number, string or time.
func (v Value) IsScalar() bool { return v.IsSet() && v.Kind < ListValue }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.Kind == BoolValue && v.Text == "true" }

// Number returns an integer or a float as a double.
func (v Value) Number() (float64, bool) {
	if v.Kind != IntValue && v.Kind != FloatValue {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	return f, err == nil
}

// Decimal returns the digits of an exact decimal, which is written {"__decimal__": "19.99"}.
func (v Value) Decimal() (string, bool) {
	digits := v.Get("__decimal__")
	return digits.Text, len(v.Fields) == 1 && digits.IsScalar()
}

// Get returns a map's entry, or the Absent value.
func (v Value) Get(key string) Value {
	if i := v.index(key); i >= 0 {
		return v.Fields[i].Value
	}
	return Value{}
}

// With returns a map with key set, in its old place if it had one. An Absent value removes it.
func (v Value) With(key string, value Value) Value {
	fields := slices.Clone(v.Fields)
	switch i := v.index(key); {
	case i >= 0 && value.Kind == Absent:
		fields = slices.Delete(fields, i, i+1)
	case i >= 0:
		fields[i].Value = value
	case value.Kind != Absent:
		fields = append(fields, Field{Key: key, Value: value})
	}
	return Value{Kind: MapValue, Fields: fields, Line: v.Line}
}

// Without returns a map that lacks key.
func (v Value) Without(key string) Value { return v.With(key, Value{}) }

func (v Value) index(key string) int {
	return slices.IndexFunc(v.Fields, func(f Field) bool { return f.Key == key })
}

// Strings returns the text of each item of a list.
func (v Value) Strings() []string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = item.String()
	}
	return texts
}

// String returns a scalar's text, "" for an unset value, and JSON for a list or map.
func (v Value) String() string {
	if v.Kind < ListValue {
		return v.Text
	}
	return string(v.appendJSON(nil))
}

// Equal compares content, whatever the lines and the order of keys.
func (v Value) Equal(other Value) bool {
	if v.Kind != other.Kind || v.Text != other.Text || len(v.Fields) != len(other.Fields) {
		return false
	}
	return slices.EqualFunc(v.Items, other.Items, Value.Equal) &&
		slices.EqualFunc(v.Sorted().Fields, other.Sorted().Fields, func(a, b Field) bool {
			return a.Key == b.Key && a.Value.Equal(b.Value)
		})
}

// Sorted returns v with its own keys, not those of nested maps, in byte order.
func (v Value) Sorted() Value {
	v.Fields = slices.SortedFunc(slices.Values(v.Fields), func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
	return v
}
