package sqlexpr

import (
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func jsonFunctions() family {
	return family{
		"get_json_object": {takes: takes(onlyText, onlyText), build: getJSONObject},
		"json_object_keys": {takes: takes(onlyText), build: func(k *call) value {
			if !k.postgres {
				return k.scalar(arrayOf(stringType), "json_object_keys", k.args[0])
			}
			return k.sql(arrayOf(stringType), "CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT json_object_keys($1)) END", k.postgresJSONOf("object", k.postgresJSON(k.args[0])))
		}},
		"json_array_length": {takes: takes(onlyText), build: func(k *call) value {
			if !k.postgres {
				return k.convert(k.scalar(stringType, "json_array_length", k.args[0]), intType)
			}
			return k.sql(intType, "json_array_length($1)", k.postgresJSONOf("array", k.postgresJSON(k.args[0])))
		}},
		// A variant made here is held as its JSON text.
		"try_parse_json": {takes: takes(onlyText), gives: variantType, duckdb: "spark_parse_json($1)"},
		"parse_json": {takes: takes(onlyText), duckdbOnly: true, build: func(k *call) value {
			return k.sql(variantType, "CASE WHEN $1 IS NOT NULL THEN coalesce(spark_parse_json($1), $2) END", k.args[0],
				k.raise(stringType, k.text("a value is not JSON; try_parse_json gives NULL instead")))
		}},
		"to_json": {takes: takes(anything, anything.maybe()), duckdbOnly: true, build: func(k *call) value {
			if len(k.args) > 1 || k.args[0].is(rules.TypeVariant) {
				panic(k.unsupported("to_json() with options or of a variant"))
			}
			return k.toJSON(k.coerce(k.args[0], kept("a struct, an array or a map", isNested, arrayOf(voidType))))
		}},
		"from_json": {takes: takes(onlyText, onlyText, anything.maybe()), duckdbOnly: true, build: fromJSON},
	}
}

func getJSONObject(k *call) value {
	const maxSteps = 20
	path := k.constantText(1, "a path")
	steps, ok := ParseJSONPath(path)
	switch {
	case strings.Contains(strings.Replace(path, "[*]", "", 1), "*") || len(steps) > maxSteps:
		panic(k.unsupported("a JSON path with any * but one [*], or with very many steps,"))
	case !ok:
		return k.null(stringType)
	case strings.Contains(path, "*"):
		return k.scalar(stringType, "get_json_object", k.args...)
	case k.postgres:
		return k.postgresJSONAt(k.args[0], steps)
	}
	native := "$"
	for _, step := range steps {
		if step.Key == "" {
			native += "[" + strconv.Itoa(step.Index) + "]"
		} else if native += "." + step.Key; !plainName.MatchString(step.Key) {
			return k.scalar(stringType, "get_json_object", k.args...)
		}
	}
	// DuckDB's own reader is faster, and agrees on plain values in strict JSON. It also takes NaN and a last comma.
	const lenient = `,\s*[}\]]|(?:^|[:,\[])\s*-?(?i:nan|inf)`
	return k.let(k.args[0], func(doc value) value {
		kind := k.sql(stringType, "CASE WHEN json_valid($1) AND NOT regexp_matches($1, $3) THEN coalesce(json_type($1, $2), 'absent') END", doc, k.text(native), k.text(lenient))
		return k.sql(stringType, "CASE WHEN $1 IN ('VARCHAR', 'UBIGINT', 'BIGINT', 'BOOLEAN', 'absent') THEN json_extract_string($2, $3) ELSE $4 END",
			kind, doc, k.text(native), k.scalar(stringType, "get_json_object", doc, k.args[1]))
	})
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
		return rules.Type{Kind: t.Kind, Fields: lists.Map(t.Fields, func(field rules.Column) rules.Column {
			return rules.Column{Name: field.Name, Type: c.withTextLeaves(field.Type)}
		})}
	case isNumber(t) || isTime(t) || isKind(t, rules.TypeString, rules.TypeBoolean):
		return stringType
	}
	panic(c.unsupported("reading " + t.String() + " from JSON"))
}
