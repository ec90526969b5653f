package sqlexpr

import (
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var hole = regexp.MustCompile(`\$\d+`)

// sql fills a template in the engine's SQL, in which $1, $2… stand for the arguments. An argument
// that occurs twice may be evaluated before the rest.
func (c *compiler) sql(t rules.Type, template string, args ...value) value {
	if template == "" {
		panic(c.unsupported(c.subject))
	}
	if !isCall(template) {
		template = "(" + template + ")"
	}
	fill := func(args []value) value {
		return c.sharing(template, args, func(args []value) value {
			filled := hole.ReplaceAllStringFunc(template, func(name string) string { return args[atoi(name[1:])-1].sql })
			return c.made(t, filled, args...)
		})
	}
	if copiesOperands(template) {
		return c.againstCopying(args, fill)
	}
	return fill(args)
}

// either is sql with a template for each engine. An empty one means that the engine cannot do it.
func (c *compiler) either(t rules.Type, duckdb, postgres string, args ...value) value {
	return c.sql(t, c.pick(duckdb, postgres), args...)
}

func (c *compiler) pick(duckdb, postgres string) string {
	if c.postgres {
		return postgres
	}
	return duckdb
}

// spark compiles a template in Spark SQL, which so serves every engine.
func (c *compiler) spark(template string, args ...value) value {
	defer set(&c.inTemplate, true)()
	return c.sharing(template, args, func(args []value) value {
		return c.expr(Build(template, lists.Map(args, value.asExpr)...))
	})
}

func (v value) asExpr() Expr { return &RawSQL{SQL: v.sql, Type: v.typ, compiled: &v} }

// set changes a variable until the function that it returns is called.
func set[T any](variable *T, to T) func() {
	before := *variable
	*variable = to
	return func() { *variable = before }
}

// sharing names those arguments that the template repeats.
func (c *compiler) sharing(template string, args []value, body func([]value) value) value {
	uses := make([]int, len(args))
	for _, name := range hole.FindAllString(template, -1) {
		uses[atoi(name[1:])-1]++
	}
	var from func(i int, args []value) value
	from = func(i int, args []value) value {
		for i < len(args) && uses[i] < 2 {
			i++
		}
		if i == len(args) {
			return body(args)
		}
		return c.let(args[i], func(named value) value {
			replaced := append([]value(nil), args...)
			replaced[i] = named
			return from(i+1, replaced)
		})
	}
	return from(0, args)
}

// let lets body use v many times.
func (c *compiler) let(v value, body func(value) value) value {
	if len(v.sql) <= maxRepeated || v.literal != nil {
		return body(v)
	}
	return c.once(v, body)
}

// once evaluates v once for all of body's uses, where the engine allows that.
func (c *compiler) once(v value, body func(value) value) value {
	// Postgres would take an aggregate or a window as the subquery's own; DuckDB has no subquery in a lambda.
	barred := hasSubquery
	if c.postgres {
		barred = hasAggregate | hasWindow | hasRawCall
		if v.has(barred) {
			return body(v)
		}
	}
	name := c.newName()
	result := body(value{sql: name + optional(c.postgres, ".v"), typ: v.typ})
	if result.has(barred) {
		return body(v)
	}
	sql := "invoke(lambda " + name + ": " + result.sql + ", " + v.sql + ")"
	if c.postgres {
		sql = "(SELECT " + result.sql + " FROM (SELECT " + v.sql + " AS v OFFSET 0) AS " + name + ")"
	}
	return c.made(result.typ, sql, v, result)
}

func (c *compiler) newName() string {
	c.names++
	return "_dq" + strconv.Itoa(c.names)
}

// isCall reports whether a template is one call or one bracket, and so needs no brackets around it.
func isCall(template string) bool {
	rest := template[wordLength(template):]
	depth, quoted := 0, false
	for i, r := range rest {
		switch {
		case r == '\'':
			quoted = !quoted
		case r == '(' && !quoted:
			depth++
		case r == ')' && !quoted:
			depth--
		}
		if depth == 0 {
			return r == ')' && i == len(rest)-1
		}
	}
	return false
}

func joined(values []value, separator string) string {
	return strings.Join(lists.Map(values, func(v value) string { return v.sql }), separator)
}

// list is several values as one argument of a template.
func (c *compiler) list(values []value, separator string) value {
	return c.made(voidType, joined(values, separator), values...)
}

// raise is an error when it is evaluated. The message must not quote the data.
func (c *compiler) raise(t rules.Type, message value) value {
	// The subquery keeps Postgres from raising the error while it plans.
	return c.either(t, "CAST(error($1) AS "+c.typeName(t)+")",
		"CAST(CAST(CAST((SELECT 'error: ' || $1) AS integer) AS text) AS "+c.typeName(t)+")", message).with(fallible)
}

// guard is v, or an error where the condition holds.
func (c *compiler) guard(condition value, message string, v value) value {
	return c.sql(v.typ, "CASE WHEN $1 THEN $2 ELSE $3 END", condition, c.raise(v.typ, c.text(message)), v)
}

// orRaise is convert(v), or an error where that makes NULL of a value.
func (c *compiler) orRaise(v value, message string, convert func(value) value) value {
	return c.let(v, func(v value) value {
		converted := convert(v)
		return c.sql(converted.typ, "CASE WHEN $1 IS NOT NULL THEN coalesce($2, $3) END", v, converted, c.raise(converted.typ, c.text(message)))
	})
}
