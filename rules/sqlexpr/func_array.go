package sqlexpr

import "dqstudio/rules"

func arrayFunctions() family {
	// withElement casts an array and a value to one element type, and ofArrays two arrays.
	withElement := func(template string) function {
		return function{takes: takes(array, anything), build: func(k *call) value {
			element := k.wider(*k.args[0].typ.Element, k.args[1].typ, false)
			return k.spark(template, k.cast(k.args[0], arrayOf(element)), k.cast(k.args[1], element))
		}}
	}
	ofArrays := func(template string) function {
		return function{takes: takes(array, array), build: func(k *call) value {
			both, _ := k.common(k.args, false)
			return k.spark(template, both...)
		}}
	}
	return family{
		"array": {takes: takes(anything.zeroOrMore()), build: func(k *call) value {
			items, t := k.common(k.args, true)
			return k.convert(k.sql(voidType, "ARRAY[$1]", k.list(items, ", ")), arrayOf(t))
		}},
		"size cardinality array_size": {takes: takes(collection), build: func(k *call) value {
			if k.args[0].is(rules.TypeArray) && !k.postgres {
				return k.typed(k.sql(intType, "len($1)", k.args[0]))
			}
			return k.typed(k.sql(intType, "cardinality($1)", k.args[0]))
		}},
		"get": {takes: takes(array, integer), build: func(k *call) value {
			return k.element(k.args[0], k.spark("if($1 BETWEEN 0 AND 2147483646, $1, NULL) + 1", k.args[1]))
		}},
		"element_at try_element_at": {takes: takes(collection, anything), build: elementAt},
		"array_contains":            withElement("CASE WHEN $2 IS NOT NULL THEN exists($1, x -> x = $2) END"),
		"array_position": {takes: takes(array, anything), build: func(k *call) value {
			element := k.wider(*k.args[0].typ.Element, k.args[1].typ, false)
			return k.typed(k.sql(bigintType, "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(array_position($1, $2), 0) END",
				k.cast(k.args[0], arrayOf(element)), k.cast(k.args[1], element)))
		}},
		"array_remove":  withElement("CASE WHEN $2 IS NOT NULL THEN filter($1, x -> NOT x <=> $2) END"),
		"array_append":  withElement("concat($1, array($2))"),
		"array_prepend": withElement("concat(array($2), $1)"),
		"array_compact": {takes: takes(array), as: "filter($1, x -> x IS NOT NULL)"},
		"array_distinct": {takes: takes(array), build: func(k *call) value {
			return k.let(k.args[0], func(list value) value {
				return k.filtered(list, func(element, index value) value {
					return k.sql(booleanType, "array_position($1, $2) = $3 + 1", list, element, index)
				})
			})
		}},
		"array_union":     ofArrays("array_distinct(concat($1, $2))"),
		"array_intersect": ofArrays("if($2 IS NULL, NULL, array_distinct(filter($1, x -> exists($2, y -> x <=> y))))"),
		"array_except":    ofArrays("if($2 IS NULL, NULL, array_distinct(filter($1, x -> NOT exists($2, y -> x <=> y))))"),
		"arrays_overlap":  ofArrays("if($2 IS NULL, NULL, exists($1, x -> exists($2, y -> x = y)))"),
		"array_min":       {takes: takes(array), as: "get(sort_array(array_compact($1)), 0)"},
		"array_max":       {takes: takes(array), as: "get(sort_array($1, false), 0)"},
		"sort_array": {takes: takes(array, boolean.or("true")), build: func(k *call) value {
			ascending := k.constantText(1, "a direction") == "true"
			return k.sorted(k.args[0], SortKey{Descending: !ascending, NullsLast: !ascending})
		}},
		"array_sort": {takes: takes(array, lambda.maybe()), build: func(k *call) value {
			if len(k.args) > 1 {
				panic(k.unsupported("array_sort() with a function"))
			}
			return k.sorted(k.args[0], SortKey{NullsLast: true})
		}},
		"array_join": {takes: takes(array, onlyText, onlyText.maybe()), build: func(k *call) value {
			list := k.cast(k.args[0], arrayOf(stringType))
			if len(k.args) == 3 {
				list = k.spark("if($2 IS NULL, NULL, transform($1, x -> coalesce(x, $2)))", list, k.args[2])
			}
			return k.either(stringType, "CASE WHEN $1 IS NOT NULL THEN concat_ws($2, $1) END", "array_to_string($1, $2)", list, k.args[1])
		}},
		"array_repeat": {takes: takes(anything, integer), as: "transform(slice(sequence(0, if($2 < 0, 0, $2)), 2, if($2 < 0, 0, $2)), n -> $1)"},
		"slice":        {takes: takes(array, integer, integer), build: slice},
		"flatten":      {takes: takes(array), duckdbOnly: true, build: flatten},
		"sequence":     {takes: takes(anything, anything, anything.maybe()), build: sequence},
	}
}

// element counts from 1, and is NULL past the end. The position must be positive or NULL.
func (c *compiler) element(list, position value) value {
	return c.sql(*list.typ.Element, "($1)[$2]", list, position)
}

const outOfRange = "an index is outside its array; get or try_element_at gives NULL instead"

// index is x[key], which counts an array from 0.
func (c *compiler) index(x, key value) value {
	switch name, constant := key.constant(); {
	case x.is(rules.TypeMap):
		both, _ := c.common([]value{key, c.null(*x.typ.Key)}, true)
		return c.either(*x.typ.Element, "map_extract_value($1, $2)", "", c.cast(x, mapOf(both[0].typ, *x.typ.Element)), both[0])
	case constant && key.is(rules.TypeString) && (x.is(rules.TypeStruct) || x.is(rules.TypeArray) && x.typ.Element.Kind == rules.TypeStruct):
		return c.field(x, name)
	}
	x, key = c.coerce(x, array), c.cast(c.coerce(key, integral), intType)
	return c.let(x, func(x value) value {
		return c.let(key, func(key value) value {
			return c.guard(c.spark("$2 NOT BETWEEN 0 AND size($1) - 1 AND $1 IS NOT NULL", x, key), outOfRange, c.spark("get($1, $2)", x, key))
		})
	})
}

// elementAt counts an array from 1, or from its end.
func elementAt(k *call) value {
	if k.args[0].is(rules.TypeMap) {
		return k.index(k.args[0], k.args[1])
	}
	return k.let(k.args[0], func(list value) value {
		return k.let(k.coerce(k.args[1], integer), func(at value) value {
			found := k.spark("get($1, if($2 > 0, $2 - 1, size($1) + $2))", list, at)
			if k.node.Name == "element_at" {
				return k.guard(k.spark("$1 IS NOT NULL AND ($2 = 0 OR $2 NOT BETWEEN -size($1) AND size($1))", list, at), outOfRange, found)
			}
			return k.guard(k.spark("$1 IS NOT NULL AND $2 = 0", list, at), "positions count from 1, so 0 is none", found)
		})
	})
}

func (c *compiler) sorted(list value, key SortKey) value {
	order := c.orderBy([]SortKey{key}, []value{{sql: "v", typ: *list.typ.Element}})
	direction := optional(key.Descending, "DESC") + optional(!key.Descending, "ASC")
	return c.either(list.typ, "list_sort($1, '"+direction+"', '"+key.nulls()[1:]+"')", postgresList("v", order), c.unaggregated(list))
}

func slice(k *call) value {
	return k.sharing("$1 $1 $2 $2 $3 $3", k.args, func(args []value) value {
		first := k.spark("if($2 > 0, $2, size($1) + $2 + 1)", args...)
		taken := k.sql(args[0].typ, "($1)[greatest($2, 1):CASE WHEN $2 < 1 THEN 0 * $3 ELSE CAST(least(CAST($2 AS BIGINT) + $3 - 1, 2147483647) AS INTEGER) + 0 * $2 + 0 * $3 END]", args[0], first, args[2])
		return k.guard(k.spark("$1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL AND ($2 = 0 OR $3 < 0)", args...), "a slice starts at a position other than 0 and has no negative length", taken)
	})
}

func flatten(k *call) value {
	lists := k.args[0]
	if lists.typ.Element.Kind != rules.TypeArray {
		panic(k.fail(Mismatch, "flatten() takes an array of arrays, not %s", lists.typ))
	}
	return k.sql(*lists.typ.Element, "CASE WHEN list_count($1) = len($1) THEN flatten($1) END", lists)
}
