package schema

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Kind is one of the 19 column types.
type Kind string

// The kinds, which are dbsa's classes in lower case.
const (
	Boolean   Kind = "boolean"
	Tinyint   Kind = "tinyint"
	Smallint  Kind = "smallint"
	Integer   Kind = "integer"
	Bigint    Kind = "bigint"
	Real      Kind = "real"
	Double    Kind = "double"
	Decimal   Kind = "decimal"
	Varchar   Kind = "varchar"
	Char      Kind = "char"
	Varbinary Kind = "varbinary"
	JSON      Kind = "json"
	Date      Kind = "date"
	Time      Kind = "time"
	Timestamp Kind = "timestamp"
	Array     Kind = "array"
	Map       Kind = "map"
	Row       Kind = "row"
	IPAddress Kind = "ipaddress"
)

// Kinds lists them all.
var Kinds = []Kind{
	Boolean, Tinyint, Smallint, Integer, Bigint, Real, Double, Decimal, Varchar, Char, Varbinary, JSON, Date, Time, Timestamp, Array, Map, Row, IPAddress,
}

// TypeExamples spells one type of each kind.
var TypeExamples = lists.Map(Kinds, example)

func example(kind Kind) string {
	return string(kind) + map[Kind]string{Decimal: "(12,2)", Char: "(2)", Array: "<varchar>", Map: "<varchar, bigint>", Row: "<lat: double, lon: double>"}[kind]
}

// MaxNesting is how deep types may stand in each other.
const MaxNesting = 32

// Type is a column's type.
type Type struct {
	Kind Kind
	// Size is a decimal's precision, or the length of text or bytes; 0 if there is none.
	Size, Scale int
	// Key is a map's key type. Element is an array's element type or a map's value type.
	Key, Element *Type
	Fields       []Field
}

// Field is a field of a row.
type Field struct {
	Name string
	Type Type
}

// String spells the type as ParseType reads it.
func (t Type) String() string {
	switch t.Kind {
	case Array:
		return fmt.Sprintf("array<%s>", t.Element)
	case Map:
		return fmt.Sprintf("map<%s, %s>", t.Key, t.Element)
	case Row:
		fields := lists.Map(t.Fields, func(f Field) string { return sqlexpr.QuoteName(f.Name) + ": " + f.Type.String() })
		return "row<" + strings.Join(fields, ", ") + ">"
	}
	return string(t.Kind) + t.Sizes()
}

// Sizes is what follows the name of a plain type: "(40)", "(12,2)" or nothing.
func (t Type) Sizes() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("(%d,%d)", t.Size, t.Scale)
	case t.Size > 0:
		return fmt.Sprintf("(%d)", t.Size)
	}
	return ""
}

// IsNested reports whether the type holds others.
func (t Type) IsNested() bool { return t.Kind == Array || t.Kind == Map || t.Kind == Row }

// Inner returns the types that stand directly in this one.
func (t Type) Inner() (inner []Type) {
	for _, part := range []*Type{t.Key, t.Element} {
		if part != nil {
			inner = append(inner, *part)
		}
	}
	for _, field := range t.Fields {
		inner = append(inner, field.Type)
	}
	return inner
}

// check finds what no engine would accept.
func (t Type) check() error {
	switch {
	case !slices.Contains(Kinds, t.Kind):
		return invalid("give a type, such as varchar, bigint or date")
	case t.Kind == Decimal && (t.Size < 1 || t.Size > 38 || t.Scale < 0 || t.Scale > t.Size):
		return invalid("a decimal has 1 to 38 digits, and no more of them after the point, as in %s", example(Decimal))
	case t.Kind == Char && t.Size < 1, t.Size < 0:
		return invalid("a %s needs a length of 1 or more, as in %[1]s(2)", t.Kind)
	case t.IsNested() && len(t.Inner()) == 0, t.Kind == Map && len(t.Inner()) != 2:
		return invalid("say what the %s holds, as in %s", t.Kind, example(t.Kind))
	}
	seen := map[string]bool{}
	for _, field := range t.Fields {
		name := strings.ToLower(field.Name)
		if name == "" || seen[name] {
			return invalid("each field of a row needs a name of its own, which %q is not", field.Name)
		}
		seen[name] = true
	}
	for _, inner := range t.Inner() {
		if err := inner.check(); err != nil {
			return err
		}
	}
	return nil
}

func invalid(format string, args ...any) error {
	return rules.Errorf(rules.ErrInvalid, format, args...)
}
