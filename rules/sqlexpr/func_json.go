package sqlexpr

import (
	"strings"

	"dqstudio/rules"
)

func jsonFunctions() family {
	return family{
		"get_json_object": {takes: takes(text, text), duckdbOnly: true, build: func(k *call) value {
			if strings.Contains(k.constantText(1, "a path"), "*") {
				panic(k.unsupported("a JSON path with *"))
			}
			return k.scalar(stringType, "get_json_object", k.args...)
		}},
		"json_object_keys":  {takes: takes(text), gives: arrayOf(stringType), duckdb: "spark_json_object_keys($1)"},
		"json_array_length": {takes: takes(text), gives: intType, duckdb: "CAST(spark_json_array_length($1) AS INTEGER)"},
		// A variant made here is held as its JSON text.
		"try_parse_json": {takes: takes(text), gives: variantType, duckdb: "spark_parse_json($1)"},
		"parse_json": {takes: takes(text), duckdbOnly: true, build: func(k *call) value {
			return k.sql(variantType, "CASE WHEN $1 IS NOT NULL THEN coalesce(spark_parse_json($1), $2) END", k.args[0],
				k.raise(stringType, k.text("a value is not JSON; try_parse_json gives NULL instead")))
		}},
		"from_json": {takes: takes(text, text, anything.maybe()), duckdbOnly: true, build: fromJSON},
	}
}

func fromJSON(k *call) value {
	if len(k.args) > 2 {
		panic(k.unsupported("from_json() with options"))
	}
	ddl := k.constantText(1, "a schema")
	t, err := ParseType(ddl)
	if err != nil {
		t.Kind = rules.TypeStruct
		if t.Fields, err = ParseSchema(ddl); err != nil {
			panic(k.fail(Syntax, "in the schema of from_json(): %v", err))
		}
	}
	if !isNested(t) {
		panic(k.fail(Mismatch, "from_json() gives a struct, an array or a map, not %s", t))
	}
	fitted := k.sql(stringType, "CAST($1 AS JSON)", k.scalar(stringType, "from_json", k.args[0], k.text(FormatType(t))))
	return k.castOrTry(k.convert(fitted, k.withTextLeaves(t)), t, true)
}

// withTextLeaves is t with STRING for every simple type, which is how package scalar passes values on.
func (c *compiler) withTextLeaves(t rules.Type) rules.Type {
	switch {
	case t.Kind == rules.TypeArray:
		return arrayOf(c.withTextLeaves(*t.Element))
	case t.Kind == rules.TypeMap && t.Key.Kind == rules.TypeString:
		return mapOf(stringType, c.withTextLeaves(*t.Element))
	case t.Kind == rules.TypeStruct:
		return rules.Type{Kind: t.Kind, Fields: mapped(t.Fields, func(field rules.Column) rules.Column {
			return rules.Column{Name: field.Name, Type: c.withTextLeaves(field.Type)}
		})}
	case isNumber(t) || isTime(t) || isKind(t, rules.TypeString, rules.TypeBoolean):
		return stringType
	}
	panic(c.unsupported("reading " + t.String() + " from JSON"))
}
