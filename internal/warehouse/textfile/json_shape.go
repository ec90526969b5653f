package textfile

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

// An object with more keys, depth or nested keys in all than this uses them as data, and is kept as JSON text.
const maxFields, maxDepth, maxNestedFields = 500, 32, 2000

// jsonKinds is a set of JSON's kinds of value.
type jsonKinds uint8

const (
	jsonString jsonKinds = 1 << iota
	jsonNumber
	jsonBoolean
	jsonList
	jsonObject
	// jsonOpaque is a list or an object that gets no type.
	jsonOpaque
)

var kindsByToken = [256]jsonKinds{'"': jsonString, '0': jsonNumber, 't': jsonBoolean, 'f': jsonBoolean, '[': jsonList, '{': jsonObject}

// shape is everything that has been seen at one place in the records.
type shape struct {
	kinds jsonKinds
	// numbers and digits belong to numbers: their traits, and the most digits before a point.
	numbers cell.Traits
	digits  int
	element *shape
	keys    []string
	fields  map[string]*shape
}

func (s *shape) field(key []byte) *shape {
	field, ok := s.fields[string(key)]
	if !ok {
		if s.fields == nil {
			s.fields = map[string]*shape{}
		}
		field = &shape{}
		s.keys, s.fields[string(key)] = append(s.keys, string(key)), field
	}
	return field
}

// add takes the next value from a decoder.
func (s *shape) add(decoder *jsontext.Decoder) error {
	kind := kindsByToken[decoder.PeekKind()]
	s.kinds |= kind
	if kind&(jsonList|jsonObject) != 0 && (len(s.keys) > maxFields || decoder.StackDepth() > maxDepth) {
		s.kinds, kind = s.kinds|jsonOpaque, jsonOpaque
	}
	switch kind {
	case jsonList, jsonObject:
		return s.addMembers(decoder, kind)
	case jsonNumber:
		text, err := decoder.ReadValue()
		var number cell.Value
		number.Parse(text)
		s.numbers, s.digits = s.numbers|number.Traits, max(s.digits, number.Whole)
		return err
	default:
		return decoder.SkipValue()
	}
}

func (s *shape) addMembers(decoder *jsontext.Decoder, kind jsonKinds) error {
	_, err := decoder.ReadToken()
	if kind == jsonList && s.element == nil {
		s.element = &shape{}
	}
	for err == nil && decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		member := s.element
		if kind == jsonObject {
			var key jsontext.Value
			if key, err = decoder.ReadValue(); err != nil {
				return err
			}
			member = s.field(unquoted(key))
		}
		err = member.add(decoder)
	}
	_, endErr := decoder.ReadToken()
	return errors.Join(err, endErr)
}

// unquoted returns the text of a valid JSON string.
func unquoted(value []byte) []byte {
	if !slices.Contains(value, '\\') {
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote([]byte{}, value)
	return text
}

// typ is the type that holds every value seen. Where they disagree it is text.
func (s *shape) typ() rules.Type {
	switch {
	case s.kinds == jsonBoolean:
		return rules.Type{Kind: rules.TypeBoolean}
	case s.kinds == jsonNumber && !s.numbers.Has(cell.Text):
		return s.numberType()
	case s.kinds == jsonList:
		return rules.Type{Kind: rules.TypeArray, Element: new(s.element.typ())}
	case s.kinds == jsonObject && s.hasUsableKeys() && s.size() <= maxNestedFields:
		typ := rules.Type{Kind: rules.TypeStruct}
		for _, key := range s.keys {
			typ.Fields = append(typ.Fields, rules.Column{Name: key, Type: s.fields[key].typ()})
		}
		return typ
	}
	return rules.Type{Kind: rules.TypeString}
}

// size counts the keys at and below a place.
func (s *shape) size() (keys int) {
	if s.element != nil {
		keys = s.element.size()
	}
	for _, field := range s.fields {
		keys += 1 + field.size()
	}
	return keys
}

// numberType leaves as text what DuckDB's JSON reader would round.
func (s *shape) numberType() rules.Type {
	isWhole := !s.numbers.Has(cell.Fraction | cell.PointInDoubt | cell.Inexact)
	switch {
	case isWhole && !s.numbers.Has(cell.Huge):
		return rules.Type{Kind: rules.TypeBigInt}
	case !isWhole && s.digits <= keptDigits:
		return rules.Type{Kind: rules.TypeDouble}
	}
	return rules.Type{Kind: rules.TypeString}
}

// hasUsableKeys reports whether the keys can name a struct's fields.
func (s *shape) hasUsableKeys() bool {
	seen := map[string]bool{"": true}
	for _, key := range s.keys {
		if seen[strings.ToLower(key)] || strings.ContainsRune(key, 0) {
			return false
		}
		seen[strings.ToLower(key)] = true
	}
	return len(s.keys) > 0 && len(s.keys) <= maxFields
}
