package databricks

import (
	"encoding/json"

	"github.com/databricks/databricks-sdk-go/service/catalog"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// typeOf reads a column's type from its JSON, since its text leaves odd names of fields unquoted.
// A type that rules do not know is opaque, as a variant is.
func typeOf(column catalog.ColumnInfo) rules.Type {
	var field sparkField
	if json.Unmarshal([]byte(column.TypeJson), &field) != nil {
		return namedType(column.TypeText)
	}
	return field.Type.Type
}

// sparkField and sparkType are Spark's JSON for a schema.
type sparkField struct {
	Name     string
	Type     sparkType
	Nullable bool
}

type sparkType struct{ rules.Type }

func (t *sparkType) UnmarshalJSON(data []byte) error {
	var name string
	if json.Unmarshal(data, &name) == nil {
		t.Type = namedType(name)
		return nil
	}
	var nested struct {
		Type                            rules.TypeKind
		ElementType, KeyType, ValueType sparkType
		Fields                          []sparkField
	}
	err := json.Unmarshal(data, &nested)
	switch t.Kind = nested.Type; t.Kind {
	case rules.TypeArray:
		t.Element = &nested.ElementType.Type
	case rules.TypeMap:
		t.Key, t.Element = &nested.KeyType.Type, &nested.ValueType.Type
	case rules.TypeStruct:
		for _, field := range nested.Fields {
			t.Fields = append(t.Fields, rules.Column{Name: field.Name, Type: field.Type.Type, NotNull: !field.Nullable})
		}
	default:
		t.Kind = rules.TypeVariant
	}
	return err
}

func namedType(name string) rules.Type {
	parsed, err := sqlexpr.ParseType(name)
	if err != nil {
		return rules.Type{Kind: rules.TypeVariant}
	}
	return parsed
}
