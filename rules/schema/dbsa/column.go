package dbsa

import (
	"cmp"
	"slices"

	"dqstudio/rules/schema"
)

var columnKinds = map[string]schema.Kind{
	"Boolean": schema.Boolean, "Tinyint": schema.Tinyint, "Smallint": schema.Smallint, "Integer": schema.Integer, "Bigint": schema.Bigint,
	"Real": schema.Real, "Double": schema.Double, "Decimal": schema.Decimal, "Varchar": schema.Varchar, "Char": schema.Char,
	"Varbinary": schema.Varbinary, "JSON": schema.JSON, "Date": schema.Date, "Time": schema.Time, "Timestamp": schema.Timestamp,
	"Array": schema.Array, "Map": schema.Map, "Row": schema.Row, "IPAddress": schema.IPAddress,
}

// contentArguments gives the arguments that the brackets of a generic type stand for.
var contentArguments = map[string][]string{"Array": {"data_type"}, "Map": {"primitive_type", "data_type"}, "Partition": {"column"}}

// isColumnType reports whether a value names one, as an annotation does.
func isColumnType(v value) bool {
	if g, isGeneric := v.(generic); isGeneric {
		v = g.symbol
	}
	path, _ := v.(symbol)
	return columnKinds[path.own()] != "" || path.own() == "Partition"
}

// column calls a column type.
func (e *expression) column(callee value, args arguments) column {
	if !isColumnType(callee) {
		e.fail("a column type is needed here, such as dbsa.Varchar()")
		return column{}
	}
	g, isGeneric := callee.(generic)
	if !isGeneric {
		g.symbol = callee.(symbol)
	}
	name, order := g.own(), []string{"name", "pii", "comment", "default_value"}
	if name == "Partition" {
		order = []string{"column", "value", "name"}
	}
	c := call{e, name, slices.Concat(e.named(name, args, order...), e.named(name, arguments{positional: g.contents}, contentArguments[name]...))}
	made := column{size: 1}
	if name == "Partition" {
		c.required("column")
		inner := c.inner(&made, c.optional("column"), arguments{keywords: c.args})
		made.Type, made.Encode, made.Partition, made.Value = inner.Type, inner.Encode, true, c.plain("value")
	} else {
		made.Encode = c.plain("encode")
		c.readType(&made)
	}
	made.Name, made.Comment, made.Default, made.JSONPath = c.plain("name"), c.plain("comment"), c.plain("default_value"), c.plain("jsonpath")
	keep, isGiven := c.args.get("keep")
	made.Hidden = isGiven && (keep == nil || keep == false || keep == int64(0))
	made.class, made.order, made.Line = c.piiClass(), e.project.columns, e.line
	e.project.columns++
	return made
}

// inner reads a type that stands in another, and counts it towards the outer one's limits. One that
// is only named takes the given arguments.
func (c call) inner(outer *column, v value, args arguments) column {
	inner, isMade := v.(column)
	if !isMade && c.fault == nil {
		inner = c.column(v, args)
	}
	outer.size, outer.depth = outer.size+inner.size, max(outer.depth, inner.depth+1)
	outer.innerClass = cmp.Or(outer.innerClass, inner.class, inner.innerClass)
	if outer.size > maxItems || outer.depth > schema.MaxNesting {
		c.fail("a type may hold at most %d others, nested at most %d deep", maxItems, schema.MaxNesting)
	}
	return inner
}

func (c call) readType(made *column) {
	t := &made.Type
	innerType := func(key string) *schema.Type {
		c.required(key)
		return new(c.inner(made, c.optional(key), arguments{}).Type)
	}
	switch t.Kind = columnKinds[c.callee]; t.Kind {
	case schema.Decimal:
		c.required("precision", "scale")
		t.Size, t.Scale = c.whole("precision"), c.whole("scale")
	case schema.Char, schema.Varbinary:
		c.required("length")
		t.Size = c.whole("length")
	case schema.Varchar:
		t.Size = c.whole("length")
	case schema.Array:
		t.Element = innerType("data_type")
	case schema.Map:
		t.Key, t.Element = innerType("primitive_type"), innerType("data_type")
	case schema.Row:
		for _, item := range c.list("columns") {
			field := c.inner(made, item, arguments{})
			t.Fields = append(t.Fields, schema.Field{Name: field.Name, Type: field.Type})
		}
	}
}

func (c call) piiClass() *schema.PIIClass {
	switch given := c.optional("pii").(type) {
	case nil:
	case *schema.PIIClass:
		return given
	case symbol:
		return &schema.PIIClass{Name: given.last(), Unknown: true}
	default:
		c.fail("pii must be a class, as in pii=pii.EMAIL")
	}
	return nil
}
