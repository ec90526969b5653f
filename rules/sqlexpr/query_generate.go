package sqlexpr

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var generators = wordSet("explode explode_outer posexplode posexplode_outer inline inline_outer json_tuple")

func (c *compiler) lateralView(input relation, e *LateralView) relation {
	defer set(&c.frame, &frame{outer: c.frame, columns: input.columns})()
	joined := c.generate(e, hasAggregate|hasWindow)
	return relation{cmp.Or(input.sql, "(SELECT 1) AS "+c.newName()) + joined.sql, slices.Concat(input.columns, joined.columns)}
}

// generate returns a generator's columns, and the JOIN that adds them to the rows in hand.
func (c *compiler) generate(e *LateralView, barred traits) relation {
	name, outer := strings.CutSuffix(e.Generator.Name, "_outer")
	defer set(&c.subject, e.Generator.Name+"()")()
	if !generators[e.Generator.Name] || e.Generator.hasClauses() {
		panic(c.unsupported(c.subject + " as a source of rows"))
	}
	defer c.within(c.subject, barred)()
	var list value
	if name == "json_tuple" {
		name, list = "inline", c.jsonTuple(c.arguments(takes(onlyText, onlyText.oneOrMore()), e.Generator.Args))
	} else {
		list = c.arguments(takes(collection), e.Generator.Args)[0]
	}
	spread := name == "inline" || list.is(rules.TypeMap)
	if list.is(rules.TypeMap) {
		list = c.spark("map_entries($1)", list)
	}
	rows := c.pick("(SELECT unnest(%[1]s) AS _dqc1, CAST(unnest(range(len(%[1]s))) AS INTEGER) AS _dqc2)",
		"(SELECT v AS _dqc1, CAST(n - 1 AS integer) AS _dqc2 FROM unnest(%[1]s) WITH ORDINALITY AS _dqu (v, n))")
	source := c.from("LATERAL "+fmt.Sprintf(rows, list.sql), []rules.Column{{Name: "col", Type: *list.typ.Element}, {Name: "pos", Type: intType}})
	element, generated := source.columns[0], source.columns[:1:1]
	if spread {
		if !element.is(rules.TypeStruct) {
			panic(c.fail(Mismatch, "inline() takes an array of structs, not %s", list.typ))
		}
		generated = c.fieldsOf(element.value)
	}
	if name == "posexplode" {
		generated = append([]binding{source.columns[1]}, generated...)
	}
	for i, column := range c.renamed(columnsOf(generated), e.Columns) {
		generated[i].name, generated[i].table = column.Name, []string{e.Alias}
	}
	return relation{optional(outer || e.Outer, " LEFT") + " JOIN " + source.sql + " ON true", generated}
}

// jsonTuple takes a document and keys, and gives an array of one struct of their values.
func (c *compiler) jsonTuple(args []value) value {
	var fields []namedValue
	for i, key := range args[1:] {
		fields = append(fields, namedValue{"c" + strconv.Itoa(i), c.scalar(stringType, "json_field", args[0], key)})
	}
	return c.spark("array($1)", c.structOf(fields))
}

// selectedGenerator reads the item explode(xs) AS x as a LATERAL VIEW, which is nil if there is no such item.
func selectedGenerator(items []Expr) (int, *LateralView) {
	for i, item := range items {
		if call, ok := Unalias(item).(*FuncCall); ok && generators[call.Name] {
			view := &LateralView{Generator: call}
			if alias, ok := item.(*Alias); ok {
				view.Columns = []string{alias.Name}
			}
			return i, view
		}
	}
	return 0, nil
}

// expandGenerator puts a generator's columns in its place among the items, and returns its JOIN. In a
// SELECT with groups it reads the groups, not the rows.
func (c *compiler) expandGenerator(items []Expr) ([]Expr, string) {
	i, view := selectedGenerator(items)
	if view == nil {
		return items, ""
	}
	joined := c.generate(view, hasWindow)
	generated := lists.Map(joined.columns, func(b binding) Expr { return &Alias{X: b.asExpr(), Name: b.name} })
	return slices.Concat(items[:i], generated, items[i+1:]), joined.sql
}

func (c *compiler) tableFunction(e *TableFunction, left []binding) relation {
	if e.Call.Name == "range" && !e.Call.hasClauses() {
		return c.from(c.numbers(e.Call), c.renamed([]rules.Column{{Name: "id", Type: bigintType}}, e.Columns), e.Alias)
	}
	if e.Lateral {
		defer set(&c.frame, &frame{outer: c.frame, columns: left})()
	}
	r := c.lateralView(relation{}, &LateralView{Generator: e.Call, Columns: e.Columns})
	sql := bracketed("SELECT " + selectList(valuesOf(r.columns)) + " FROM " + r.sql)
	return c.from(optional(e.Lateral, "LATERAL ")+sql, columnsOf(r.columns), e.Alias)
}

// numbers is the query for range([start,] end[, step[, partitions]]), which stops before its end.
func (c *compiler) numbers(e *FuncCall) string {
	defer set(&c.subject, "range()")()
	k := &call{compiler: c, node: e, args: c.arguments(takes(long, long.maybe(), long.or("1"), integer.maybe()), e.Args)}
	if len(e.Args) == 1 {
		k.args = slices.Insert(k.args, 0, c.spark("0L"))
	}
	for i := range k.args {
		k.constantText(i, "an argument")
	}
	if k.constantNumber(2, "a step") == 0 {
		panic(c.fail(Mismatch, "the step of range() cannot be 0"))
	}
	return c.either(bigintType, "SELECT range AS _dqc1 FROM range($1, $2, $3)",
		"SELECT generate_series($1, $2 - CASE WHEN $3 > 0 THEN 1 ELSE -1 END, $3) AS _dqc1", k.args[:3]...).sql
}
