//go:build cgo

package duckdb

import (
	"fmt"
	"strings"

	"dqstudio/rules"
)

const timestampWithZone = "TIMESTAMP WITH TIME ZONE"

// mappedType is one of Spark's types and the DuckDB type that holds it.
type mappedType struct {
	rules.Type
	sql string
}

var plainTypes = map[string]rules.TypeKind{
	"BOOLEAN": rules.TypeBoolean, "TINYINT": rules.TypeTinyInt, "SMALLINT": rules.TypeSmallInt,
	"INTEGER": rules.TypeInt, "BIGINT": rules.TypeBigInt, "FLOAT": rules.TypeFloat, "DOUBLE": rules.TypeDouble,
	"VARCHAR": rules.TypeString, "BLOB": rules.TypeBinary, "DATE": rules.TypeDate, "INTERVAL": rules.TypeInterval,
	"TIMESTAMP": rules.TypeTimestampNTZ, timestampWithZone: rules.TypeTimestamp, "VARIANT": rules.TypeVariant,
}

// substitutes are for the types that Spark lacks. Any other such type is read as text.
var substitutes = map[string]string{
	"UTINYINT": "SMALLINT", "USMALLINT": "INTEGER", "UINTEGER": "BIGINT", "UBIGINT": "DECIMAL(20,0)",
	"HUGEINT": "DECIMAL(38,0)", "UHUGEINT": "DECIMAL(38,0)", "TIMESTAMPTZ_NS": timestampWithZone,
	"TIMESTAMP_S": "TIMESTAMP", "TIMESTAMP_MS": "TIMESTAMP", "TIMESTAMP_NS": "TIMESTAMP",
}

// sparkType maps a type as DESCRIBE prints it.
func sparkType(native string) mappedType {
	if substitute, ok := substitutes[native]; ok {
		native = substitute
	}
	if kind, ok := plainTypes[native]; ok {
		return mappedType{rules.Type{Kind: kind}, native}
	}
	if strings.HasSuffix(native, "]") {
		element := sparkType(native[:strings.LastIndex(native, "[")])
		return mappedType{rules.Type{Kind: rules.TypeArray, Element: &element.Type}, element.sql + "[]"}
	}
	decimal := rules.Type{Kind: rules.TypeDecimal}
	if _, err := fmt.Sscanf(native, "DECIMAL(%d,%d)", &decimal.Precision, &decimal.Scale); err == nil {
		return mappedType{decimal, native}
	}
	if parts := argumentsOf("MAP", native); len(parts) == 2 {
		key, value := sparkType(parts[0]), sparkType(parts[1])
		return mappedType{rules.Type{Kind: rules.TypeMap, Key: &key.Type, Element: &value.Type}, "MAP(" + key.sql + ", " + value.sql + ")"}
	}
	if fields := argumentsOf("STRUCT", native); len(fields) > 0 {
		return structType(fields)
	}
	return sparkType("VARCHAR")
}

func structType(declarations []string) mappedType {
	typ := rules.Type{Kind: rules.TypeStruct}
	for i, declaration := range declarations {
		spelling, native := splitField(declaration)
		field := sparkType(native)
		name := spelling
		if strings.HasPrefix(name, `"`) {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		typ.Fields = append(typ.Fields, rules.Column{Name: name, Type: field.Type})
		declarations[i] = spelling + " " + field.sql
	}
	return mappedType{typ, "STRUCT(" + strings.Join(declarations, ", ") + ")"}
}

// splitField parts the declaration of a struct's field into its name, as SQL, and its type.
func splitField(declaration string) (spelling, native string) {
	spelling = splitOutside(declaration, ' ')[0]
	return spelling, declaration[len(spelling)+1:]
}

// argumentsOf returns what stands in the brackets of a type such as MAP(K, V).
func argumentsOf(constructor, native string) []string {
	inside, ok := strings.CutPrefix(native, constructor+"(")
	if !ok || inside == ")" {
		return nil
	}
	arguments := splitOutside(strings.TrimSuffix(inside, ")"), ',')
	for i := range arguments {
		arguments[i] = strings.TrimSpace(arguments[i])
	}
	return arguments
}

// splitOutside splits text at each separator that is outside brackets and quotes.
func splitOutside(text string, separator byte) []string {
	var parts []string
	var quote byte
	depth, start := 0, 0
	for i, c := range []byte(text) {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
