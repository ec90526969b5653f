package sqlexpr

import (
	"slices"
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func mapFunctions() family {
	declared := family{
		"map": {takes: takes(anything.zeroOrMore()), build: func(k *call) value {
			keys, values := k.pairs()
			return k.spark("map_from_arrays($1, $2)", k.expr(Call("array", lists.Map(keys, value.asExpr)...)), k.expr(Call("array", lists.Map(values, value.asExpr)...)))
		}},
		"map_from_arrays": {takes: takes(array, array), build: func(k *call) value {
			return k.sql(mapOf(*k.args[0].typ.Element, *k.args[1].typ.Element), "map($1, $2)", k.args...).with(fallible)
		}},
		"str_to_map": {takes: takes(text, text.or("','"), text.or("':'")), as: `if($3 IS NULL, NULL, map_from_arrays(
			transform(split($1, $2), pair -> get(split(pair, $3, 2), 0)), transform(split($1, $2), pair -> get(split(pair, $3, 2), 1))))`},
		"arrays_zip": {takes: takes(array.oneOrMore()), build: zipArrays},
		"map_keys":   {takes: takes(mapping), build: func(k *call) value { return k.sql(arrayOf(*k.args[0].typ.Key), "map_keys($1)", k.args...) }},
		"map_values": {takes: takes(mapping), build: func(k *call) value { return k.sql(arrayOf(*k.args[0].typ.Element), "map_values($1)", k.args...) }},
		"map_entries": {takes: takes(mapping), build: func(k *call) value {
			t := k.args[0].typ
			entry := rules.Type{Kind: rules.TypeStruct, Fields: []rules.Column{{Name: "key", Type: *t.Key}, {Name: "value", Type: *t.Element}}}
			return k.sql(arrayOf(entry), "map_entries($1)", k.args...)
		}},
		"map_contains_key": {takes: takes(mapping, anything), as: "array_contains(map_keys($1), $2)"},
		"map_filter": {takes: takes(mapping, lambda), build: func(k *call) value {
			kept := k.filtered(k.spark("map_entries($1)", k.args[0]), func(entry, _ value) value { return k.coerce(k.applyToEntry(entry), boolean) })
			return k.sql(k.args[0].typ, "map_from_entries($1)", kept)
		}},
		"transform_keys": {takes: takes(mapping, lambda), build: func(k *call) value {
			return k.spark("map_from_arrays($2, map_values($1))", k.args[0], k.transformEntries())
		}},
		"transform_values": {takes: takes(mapping, lambda), build: func(k *call) value {
			return k.spark("map_from_arrays(map_keys($1), $2)", k.args[0], k.transformEntries())
		}},
		"struct": {takes: takes(anything.oneOrMore()), build: func(k *call) value {
			return k.structOf(k.asFields(func(i int) namedValue { return namedValue{"col" + strconv.Itoa(i+1), k.args[i]} }))
		}},
		"named_struct": {takes: takes(anything.oneOrMore()), build: func(k *call) value {
			_, values := k.pairs()
			fields := make([]namedValue, len(values))
			for i, v := range values {
				k.coerce(k.args[2*i], onlyText)
				fields[i] = namedValue{k.constantText(2*i, "a name"), v}
			}
			return k.structOf(fields)
		}},
	}
	for names, f := range declared {
		f.duckdbOnly = true
		declared[names] = f
	}
	return declared
}

func (k *call) pairs() (keys, values []value) {
	if len(k.args)%2 != 0 {
		panic(k.fail(Mismatch, "%s takes its arguments in pairs", k.subject))
	}
	for pair := range slices.Chunk(k.args, 2) {
		keys, values = append(keys, pair[0]), append(values, pair[1])
	}
	return keys, values
}

func (k *call) applyToEntry(entry value) value {
	return k.apply(1, 2, k.field(entry, "key"), k.field(entry, "value"))
}

func (k *call) transformEntries() value {
	return k.transform(k.spark("map_entries($1)", k.args[0]), func(entry, _ value) value { return k.applyToEntry(entry) })
}

func (c *compiler) structOf(fields []namedValue) value {
	t := rules.Type{Kind: rules.TypeStruct}
	var names []string
	packed := lists.Map(fields, func(field namedValue) value {
		if lists.ContainsFold(names, field.name) {
			panic(c.unsupported("a struct with two fields of one name"))
		}
		names, t.Fields = append(names, field.name), append(t.Fields, rules.Column{Name: field.name, Type: field.typ})
		return c.made(field.typ, c.identifier(field.name)+" := "+field.sql, field.value)
	})
	return c.either(t, "struct_pack($1)", "", c.list(packed, ", "))
}

func zipArrays(k *call) value {
	longest := k.spark("size($1)", k.args[0])
	for _, list := range k.args[1:] {
		longest = k.spark("CASE WHEN $1 >= $2 THEN $1 WHEN $1 < $2 THEN $2 END", longest, k.spark("size($1)", list))
	}
	return k.transform(k.spark("array_repeat(0, $1)", longest), func(_, index value) value {
		return k.structOf(k.asFields(func(i int) namedValue { return namedValue{strconv.Itoa(i), k.spark("get($1, $2)", k.args[i], index)} }))
	})
}

// asFields makes a field of each argument. One that is a column, a field or an alias keeps that name.
func (k *call) asFields(field func(i int) namedValue) []namedValue {
	fields := make([]namedValue, len(k.args))
	for i, arg := range k.written() {
		fields[i] = field(i)
		switch arg.(type) {
		case *Alias, *ColumnRef, *Field:
			fields[i].name = itemName(arg)
		}
	}
	return fields
}
