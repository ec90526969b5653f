package sqlexpr

import (
	"slices"
	"strings"
)

// copying lists the forms that an engine rewrites with an operand repeated: IN, and DuckDB's macros.
// Nested ten deep, they would keep its planner busy for hours.
var copying = []string{"$1 IN ($2)", "split_part(", "array_to_string(", "list_reverse("}

func copiesOperands(template string) bool {
	return slices.ContainsFunc(copying, func(form string) bool { return strings.Contains(template, form) })
}

// againstCopying names the operands that already hold two such forms. Fewer are left in plain sight
// of the planner.
func (c *compiler) againstCopying(args []value, body func([]value) value) value {
	if i := slices.IndexFunc(args, func(v value) bool { return v.has(copiesTwice) && v.typ.Kind != voidType.Kind }); i >= 0 {
		return c.once(args[i], func(named value) value {
			if named.has(copiesTwice) && !c.postgres {
				panic(c.tooComplex()) // a subquery keeps it from being named
			}
			named.traits &^= copiesTwice
			return c.againstCopying(slices.Replace(slices.Clone(args), i, i+1, named), body)
		}).with(copiesTwice)
	}
	if traitsOf(args).has(copiesOnce) {
		return body(args).with(copiesTwice)
	}
	return body(args).with(copiesOnce)
}
