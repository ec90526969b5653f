package sqlexpr

import "dqstudio/rules"

func lambdaFunctions() family {
	overArray := takes(array, lambda)
	return family{
		"transform": {takes: overArray, build: func(k *call) value {
			return k.transform(k.args[0], func(element, index value) value { return k.apply(1, 1, element, index) })
		}},
		"filter": {takes: overArray, build: func(k *call) value {
			return k.filtered(k.args[0], func(element, index value) value { return k.coerce(k.apply(1, 1, element, index), boolean) })
		}},
		"exists": {takes: overArray, build: func(k *call) value { return k.anyIs(true) }},
		"forall": {takes: overArray, build: func(k *call) value { return k.negatedIf(true, k.anyIs(false)) }},
		"zip_with": {takes: takes(array, array, lambda), duckdbOnly: true, build: func(k *call) value {
			pair := rules.Type{Kind: rules.TypeStruct}
			pairs := k.sql(arrayOf(pair), "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN list_zip($1, $2) END", k.args[0], k.args[1])
			return k.transform(pairs, func(pair, _ value) value {
				return k.apply(2, 2, k.sql(*k.args[0].typ.Element, "($1)[1]", pair), k.sql(*k.args[1].typ.Element, "($1)[2]", pair))
			})
		}},
		"aggregate reduce": {takes: takes(array, anything, lambda, lambda.maybe()), duckdbOnly: true, build: reduce},
	}
}

// apply compiles the lambda that is argument i. It has to name at least the first least parameters.
func (k *call) apply(i, least int, params ...value) value {
	f := k.node.Args[i].(*Lambda)
	if len(f.Params) < least || len(f.Params) > len(params) {
		panic(k.fail(Mismatch, "the function given to %s cannot have %d parameters", k.subject, len(f.Params)))
	}
	inner := &frame{outer: k.frame, nested: true}
	for n, name := range f.Params {
		inner.columns = append(inner.columns, binding{namedValue: namedValue{name, params[n]}})
	}
	defer set(&k.frame, inner)()
	body := k.expr(f.Body)
	if body.has(hasSubquery) {
		panic(k.unsupported("a subquery inside " + k.subject))
	}
	return body
}

// unaggregated refuses on Postgres what would become part of the subquery that walks an array.
func (c *compiler) unaggregated(v value) value {
	if c.postgres && v.has(hasAggregate|hasWindow) {
		panic(c.unsupported("an aggregate or a window inside " + c.subject))
	}
	return v
}

// postgresList is a template for an array made from the elements v of another, at the positions n.
func postgresList(item, rest string) string {
	return "CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT " + item + " FROM unnest($1) WITH ORDINALITY AS _dqu (v, n) " + rest + ") END"
}

// eachElement compiles body for an element and its index from 0. It returns the body as a lambda for
// DuckDB, and the name of the elements' table for Postgres.
func (c *compiler) eachElement(list value, body func(element, index value) value) (result, name value) {
	table := c.newName()
	element := value{sql: table + c.pick("", ".v"), typ: *list.typ.Element}
	result = body(element, value{sql: "CAST(" + table + c.pick("i", ".n") + " - 1 AS INTEGER)", typ: intType})
	c.unaggregated(list)
	return c.unaggregated(result), value{sql: table}
}

const postgresElements = " FROM unnest($1) WITH ORDINALITY AS $3 (v, n)"

func (c *compiler) transform(list value, body func(element, index value) value) value {
	result, name := c.eachElement(list, body)
	c.typeName(arrayOf(result.typ))
	return c.either(arrayOf(result.typ), "list_transform($1, lambda $3, $3i: $2)",
		"CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT $2"+postgresElements+" ORDER BY $3.n) END", list, result, name)
}

func (c *compiler) filtered(list value, keep func(element, index value) value) value {
	result, name := c.eachElement(list, keep)
	return c.either(list.typ, "list_filter($1, lambda $3, $3i: $2)",
		"CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT $3.v"+postgresElements+" WHERE $2 ORDER BY $3.n) END", list, result, name)
}

// anyIs is true if the lambda gives the wanted answer for an element, else NULL if it gives NULL for one.
func (k *call) anyIs(wanted bool) value {
	answers := k.transform(k.args[0], func(element, _ value) value { return k.negatedIf(!wanted, k.coerce(k.apply(1, 1, element), boolean)) })
	if k.postgres {
		return k.sql(booleanType, "true = ANY(CAST($1 AS boolean[]))", answers)
	}
	return k.once(answers, func(answers value) value {
		return k.sql(booleanType, "CASE WHEN list_contains($1, true) THEN true WHEN list_count($1) = len($1) THEN false END", answers)
	})
}

func reduce(k *call) value {
	list, start := k.args[0], k.args[1]
	// DuckDB wants the total and the elements in one type, so each goes in a struct that has both.
	total, element := k.newName(), k.newName()
	step := k.apply(2, 2, value{sql: total + ".total", typ: start.typ}, value{sql: element + ".element", typ: *list.typ.Element})
	if !sameType(step.typ, start.typ) {
		panic(k.fail(Mismatch, "%s starts with %s but its function gives %s: cast the start", k.subject, start.typ, step.typ))
	}
	folded := k.sql(start.typ, "(list_reduce(list_transform($1, lambda _dqx: struct_pack(total := $4, element := _dqx)), lambda "+total+", "+element+
		": struct_pack(total := $3, element := $5), struct_pack(total := $2, element := $5))).total", list, start, step, k.null(start.typ), k.null(*list.typ.Element))
	if len(k.args) == 3 {
		return folded
	}
	name := k.newName()
	finished := k.apply(3, 1, value{sql: name, typ: start.typ})
	return k.sql(finished.typ, "CASE WHEN $1 IS NOT NULL THEN invoke(lambda "+name+": $2, $3) END", list, finished, folded)
}
