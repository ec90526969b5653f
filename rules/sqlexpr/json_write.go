package sqlexpr

import (
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// toJSON is NULL for NULL, which a struct leaves out and an array or a map writes as null.
func (c *compiler) toJSON(v value) value {
	// Java gives a small decimal with more places than these an exponent.
	const plainPlaces = 6
	orNull := func(v value) value { return c.spark("coalesce($1, 'null')", c.toJSON(v)) }
	switch {
	case v.is(rules.TypeArray):
		return c.spark("'[' || array_join($1, ',') || ']'", c.transform(v, func(item, _ value) value { return orNull(item) }))
	case v.is(rules.TypeMap) && (v.typ.Key.Kind == rules.TypeString || isIntegral(*v.typ.Key)):
		return c.spark("'{' || array_join($1, ',') || '}'", c.transform(c.spark("map_entries($1)", v), func(entry, _ value) value {
			return c.spark("$1 || ':' || $2", c.toJSON(c.cast(c.field(entry, "key"), stringType)), orNull(c.field(entry, "value")))
		}))
	case v.is(rules.TypeStruct):
		return c.let(v, func(v value) value {
			members := lists.Map(c.fieldsOf(v), func(field binding) Expr {
				return c.spark("$1 || ':' || $2", c.toJSON(c.text(field.name)), c.toJSON(field.value)).asExpr()
			})
			return c.spark("CASE WHEN $1 IS NOT NULL THEN '{' || array_join($2, ',') || '}' END", v, c.expr(Call("array", members...)))
		})
	case v.is(rules.TypeString):
		return c.scalar(stringType, "json_quote", v)
	case v.is(rules.TypeBoolean, rules.TypeVoid) || isExact(v.typ) && v.typ.Scale <= plainPlaces:
		return c.cast(v, stringType)
	case isFloating(v.typ):
		return c.spark(`if(isnan($1 - $1), '"' || $1 || '"', string($1))`, v)
	case v.is(rules.TypeDate):
		return c.spark(`'"' || $1 || '"'`, v)
	case isTime(v.typ):
		return c.spark(`'"' || date_format($1, $2) || '"'`, v, c.text("yyyy-MM-dd'T'HH:mm:ss.SSS"+optional(v.is(rules.TypeTimestamp), "XXX")))
	}
	panic(c.unsupported("writing " + v.typ.String() + " as JSON"))
}
