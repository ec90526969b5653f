package rules

import (
	"fmt"
	"strings"
)

// TypeKind is one of Spark's types. Every engine describes its columns in these terms.
type TypeKind string

// Spark's types, by their DDL names.
const (
	TypeVoid         TypeKind = "void"
	TypeBoolean      TypeKind = "boolean"
	TypeTinyInt      TypeKind = "tinyint"
	TypeSmallInt     TypeKind = "smallint"
	TypeInt          TypeKind = "int"
	TypeBigInt       TypeKind = "bigint"
	TypeFloat        TypeKind = "float"
	TypeDouble       TypeKind = "double"
	TypeDecimal      TypeKind = "decimal"
	TypeString       TypeKind = "string"
	TypeBinary       TypeKind = "binary"
	TypeDate         TypeKind = "date"
	TypeTimestamp    TypeKind = "timestamp"
	TypeTimestampNTZ TypeKind = "timestamp_ntz"
	TypeInterval     TypeKind = "interval"
	TypeArray        TypeKind = "array"
	TypeMap          TypeKind = "map"
	TypeStruct       TypeKind = "struct"
	TypeVariant      TypeKind = "variant"
)

// Type is a column's or an expression's type.
type Type struct {
	Kind TypeKind
	// Precision and Scale belong to a decimal.
	Precision, Scale int
	// Units belong to an interval: "day", "day to second", "year to month". It is "" if unknown or mixed.
	Units string
	// Key is a map's key type. Element is an array's element type or a map's value type.
	Key, Element *Type
	// Fields belong to a struct.
	Fields []Column
}

// Family groups the types that a steward thinks of as one.
type Family string

// The families of types.
const (
	FamilyNumber     Family = "number"
	FamilyText       Family = "text"
	FamilyTime       Family = "time"
	FamilyBoolean    Family = "boolean"
	FamilyCollection Family = "collection"
	FamilyOther      Family = "other"
)

// Family returns the type's family.
func (t Type) Family() Family {
	switch t.Kind {
	case TypeTinyInt, TypeSmallInt, TypeInt, TypeBigInt, TypeFloat, TypeDouble, TypeDecimal:
		return FamilyNumber
	case TypeString:
		return FamilyText
	case TypeDate, TypeTimestamp, TypeTimestampNTZ:
		return FamilyTime
	case TypeBoolean:
		return FamilyBoolean
	case TypeArray, TypeMap:
		return FamilyCollection
	default:
		return FamilyOther
	}
}

// String is the type in Spark's DDL.
func (t Type) String() string {
	switch t.Kind {
	case TypeDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case TypeInterval:
		return strings.TrimSpace("interval " + t.Units)
	case TypeArray:
		return fmt.Sprintf("array<%s>", t.Element)
	case TypeMap:
		return fmt.Sprintf("map<%s,%s>", t.Key, t.Element)
	case TypeStruct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = JoinName(field.Name) + ":" + field.Type.String()
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return string(t.Kind)
	}
}
