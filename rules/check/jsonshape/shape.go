// Package jsonshape decides whether text is JSON of a given shape. No engine's own JSON functions
// are strict enough for this, so an engine calls it for each value.
package jsonshape

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Function is the name under which an engine offers the test: Function(text, shape).
const Function = "dq_fits_json"

// Shape is what is asked of a JSON document. The zero value asks only that it is well formed.
type Shape struct {
	// Keys must all be in the top-level object, or with AnyKey at least one of them.
	Keys   []string `json:"keys,omitempty"`
	AnyKey bool     `json:"any_key,omitempty"`
	// Schema gives the types of the top-level object's values, in Spark's DDL.
	Schema string `json:"schema,omitempty"`
}

// String encodes the shape for Compile.
func (s Shape) String() string {
	encoded, _ := json.Marshal(s) // strings and booleans cannot fail
	return string(encoded)
}

// Compile returns the test of an encoded shape.
func Compile(encoded string) (func(text string) bool, error) {
	var shape Shape
	if err := json.Unmarshal([]byte(encoded), &shape); err != nil {
		return nil, err
	}
	object := rules.Type{Kind: rules.TypeStruct}
	if shape.Schema != "" {
		var err error
		if object.Fields, err = sqlexpr.ParseSchema(shape.Schema); err != nil {
			return nil, err
		}
	}
	return func(text string) bool {
		document, ok := parse(text)
		if !ok || shape.Schema == "" && len(shape.Keys) == 0 {
			return ok
		}
		fields, isObject := document.(map[string]any)
		return isObject && fits(fields, object) && shape.hasKeys(fields)
	}, nil
}

func (s Shape) hasKeys(fields map[string]any) bool {
	has := func(key string) bool { _, ok := fields[key]; return ok }
	if s.AnyKey {
		return slices.ContainsFunc(s.Keys, has)
	}
	return !slices.ContainsFunc(s.Keys, func(key string) bool { return !has(key) })
}

// parse refuses text after the value, and a key that is given twice.
func parse(text string) (document any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil || strings.Trim(text[decoder.InputOffset():], " \t\r\n") != "" {
		return nil, false
	}
	return document, countKeys(document) == countColons(text)
}

func countKeys(value any) (keys int) {
	switch value := value.(type) {
	case map[string]any:
		for _, item := range value {
			keys += 1 + countKeys(item)
		}
	case []any:
		for _, item := range value {
			keys += countKeys(item)
		}
	}
	return keys
}

// countColons counts the keys that well-formed JSON spells out.
func countColons(text string) (colons int) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case text[i] == ':' && !quoted:
			colons++
		}
	}
	return colons
}

// fits follows Spark's from_json: anything fits a string, and null fits all but a NOT NULL field.
func fits(value any, t rules.Type) bool {
	if t.Kind == rules.TypeString || t.Kind == rules.TypeVariant {
		return true
	}
	switch value := value.(type) {
	case nil:
		return true
	case bool:
		return t.Kind == rules.TypeBoolean
	case json.Number:
		return numberFits(string(value), t)
	case string:
		return textFits(value, t)
	case []any:
		return t.Kind == rules.TypeArray && !slices.ContainsFunc(value, func(item any) bool { return !fits(item, *t.Element) })
	case map[string]any:
		for _, item := range value {
			if t.Kind == rules.TypeMap && !fits(item, *t.Element) {
				return false
			}
		}
		return t.Kind == rules.TypeMap || t.Kind == rules.TypeStruct && !slices.ContainsFunc(t.Fields, func(field rules.Column) bool {
			return field.NotNull && value[field.Name] == nil || !fits(value[field.Name], field.Type)
		})
	}
	return false
}

// Spark reads a whole number as a timestamp's seconds, and takes -128 to 255 for a TINYINT.
var integerBits = map[rules.TypeKind]int{rules.TypeTinyInt: 9, rules.TypeSmallInt: 16, rules.TypeInt: 32, rules.TypeBigInt: 64, rules.TypeTimestamp: 64}

func numberFits(digits string, t rules.Type) bool {
	if bits, ok := integerBits[t.Kind]; ok {
		n, err := strconv.ParseInt(digits, 10, bits)
		return err == nil && (t.Kind != rules.TypeTinyInt || n >= math.MinInt8)
	}
	if t.Kind != rules.TypeDecimal {
		return t.Family() == rules.FamilyNumber
	}
	if n, err := strconv.ParseFloat(digits, 64); err != nil || n == 0 {
		return err == nil // spares exact arithmetic on a huge exponent
	}
	exact, ok := new(big.Rat).SetString(digits)
	if !ok {
		return false
	}
	whole, _, _ := strings.Cut(exact.Abs(exact).FloatString(t.Scale), ".")
	return len(strings.TrimLeft(whole, "0")) <= t.Precision-t.Scale
}

var decimalText = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func textFits(text string, t rules.Type) bool {
	switch t.Kind {
	case rules.TypeFloat, rules.TypeDouble:
		return slices.Contains([]string{"NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF"}, text)
	case rules.TypeDecimal:
		text = strings.ReplaceAll(text, ",", "")
		return decimalText.MatchString(text) && numberFits(text, t)
	case rules.TypeBinary:
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	case rules.TypeDate, rules.TypeTimestamp, rules.TypeTimestampNTZ:
		_, err := sqlexpr.Parse(string(t.Kind) + " " + sqlexpr.QuoteString(text))
		return err == nil || t.Kind == rules.TypeDate && numberFits(text, rules.Type{Kind: rules.TypeInt}) // days since 1970
	}
	return false
}
