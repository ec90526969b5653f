package jsonshape

import (
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// marker is text that no document is expected to hold.
const marker = "dq_4f1c9a7e"

// InSpark is the test as Spark SQL, since a warehouse cannot call Function.
func (s Shape) InSpark(text string) string {
	// Spark stops reading after the first value. In a list, anything after it is an error or shifts the marker.
	tests := []string{fmt.Sprintf(`try_variant_get(try_parse_json(concat('[', %s, ',"%s"]')), '$[1]', 'string') <=> '%[2]s'`, text, marker)}
	keys := "json_object_keys(" + text + ")"
	if s.Schema != "" || len(s.Keys) > 0 {
		tests = append(tests, keys+" IS NOT NULL")
	}
	wanted := "array(" + strings.Join(lists.Map(s.Keys, sqlexpr.QuoteString), ", ") + ")"
	if s.AnyKey {
		tests = append(tests, fmt.Sprintf("arrays_overlap(%s, %s)", wanted, keys))
	} else if len(s.Keys) > 0 {
		tests = append(tests, fmt.Sprintf("size(array_except(%s, %s)) = 0", wanted, keys))
	}
	if fields, err := sqlexpr.ParseSchema(s.Schema); err == nil && s.Schema != "" {
		object := rules.Type{Kind: rules.TypeStruct, Fields: append(fields, rules.Column{Name: marker, Type: rules.Type{Kind: rules.TypeString}})}
		// As an item of a list, the whole document is read, and not only the fields that are asked for.
		tests = append(tests, fmt.Sprintf("forall(array(from_json(%s, %s, map('columnNameOfCorruptRecord', '%s'))), dq_read -> dq_read.%[3]s IS NULL AND %s)",
			text, sqlexpr.QuoteString(object.String()), marker, hasRequired("dq_read", object, 0)))
	}
	return fmt.Sprintf("(CASE WHEN %s IS NOT NULL THEN %s END)", text, strings.Join(tests, " AND "))
}

// hasRequired is the condition that a value is NULL, or has every NOT NULL field at any depth.
func hasRequired(value string, t rules.Type, depth int) string {
	item := fmt.Sprint("dq_item", depth)
	switch t.Kind {
	case rules.TypeArray:
		return fmt.Sprintf("forall(%s, %s -> %s) IS NOT FALSE", value, item, hasRequired(item, *t.Element, depth+1))
	case rules.TypeMap:
		return hasRequired("map_values("+value+")", rules.Type{Kind: rules.TypeArray, Element: t.Element}, depth)
	case rules.TypeStruct:
		tests := []string{"true"}
		for _, field := range t.Fields {
			inner := value + "." + sqlexpr.Identifier(rules.Spark, field.Name)
			tests = append(tests, hasRequired(inner, field.Type, depth))
			if field.NotNull {
				tests = append(tests, inner+" IS NOT NULL")
			}
		}
		return fmt.Sprintf("(%s IS NULL OR %s)", value, strings.Join(tests, " AND "))
	}
	return "true"
}
