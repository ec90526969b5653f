package sqlexpr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
)

// function declares one of Spark's functions. One of as, sql, duckdb with postgres, or build defines it.
type function struct {
	takes []param
	// gives is the result's type, if a template in an engine's SQL defines it. Zero means the first argument's.
	gives rules.Type
	// as is a template in Spark SQL.
	as string
	// sql is a template that both engines read. Otherwise each has its own, or none if it cannot.
	sql, duckdb, postgres string
	build                 func(k *call) value
	// duckdbOnly is set where as or build cannot serve Postgres.
	duckdbOnly bool
	role       role
	family     string
}

type role int

const (
	scalarRole role = iota
	aggregateRole
	windowRole
)

// family declares functions by name. A key may list several names for one function.
type family map[string]function

var functions = map[string]function{}

// The functions are defined by one another, so their table cannot be a variable's initial value.
func init() {
	for _, group := range []struct {
		name     string
		role     role
		declared family
	}{
		{"Conditions", scalarRole, conditionFunctions()},
		{"Text", scalarRole, textFunctions()},
		{"Text", scalarRole, formatFunctions()},
		{"URLs", scalarRole, urlFunctions()},
		{"Regular expressions", scalarRole, regexFunctions()},
		{"Numbers", scalarRole, numberFunctions()},
		{"Dates and times", scalarRole, timeFunctions()},
		{"Dates and times", scalarRole, timeConversions()},
		{"Arrays", scalarRole, arrayFunctions()},
		{"Arrays", scalarRole, lambdaFunctions()},
		{"Maps and structs", scalarRole, mapFunctions()},
		{"JSON", scalarRole, jsonFunctions()},
		{"Hashes and encodings", scalarRole, encodingFunctions()},
		{"Aggregates", aggregateRole, aggregateFunctions()},
		{"Windows", windowRole, windowFunctions()},
	} {
		for names, f := range group.declared {
			f.family, f.role = group.name, group.role
			for name := range strings.FieldsSeq(names) {
				functions[name] = f
			}
		}
	}
}

func (f function) onPostgres() bool { return !f.duckdbOnly && (f.duckdb == "" || f.postgres != "") }

// Function is one of the Spark functions that can be compiled.
type Function struct {
	Name, Family string
	// Dialects are those that can evaluate it, though some arguments may still be Unsupported.
	Dialects []rules.Dialect
}

// Functions lists every function that can be compiled, by family and name.
func Functions() []Function {
	var list []Function
	for name, f := range functions {
		dialects := []rules.Dialect{rules.DuckDB, rules.Spark}
		if f.onPostgres() {
			dialects = slices.Insert(dialects, 1, rules.Postgres)
		}
		list = append(list, Function{name, f.family, dialects})
	}
	slices.SortFunc(list, func(a, b Function) int { return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Name, b.Name)) })
	return list
}

// call is a call whose arguments are compiled and cast to what the function takes.
type call struct {
	*compiler
	node *FuncCall
	// args has a zero value in the place of a lambda.
	args []value
	// filter and over are the compiled clauses of an aggregate or a window.
	filter, over value
	// grouping is where an aggregate goes, if its SELECT has one.
	grouping *grouping
}

func (c *compiler) call(e *FuncCall) value {
	f := c.lookUp(e.Name)
	k := &call{compiler: c, node: e}
	if f.role != scalarRole {
		defer k.enterAggregate(f)()
	} else if e.hasClauses() {
		panic(c.fail(Mismatch, "%s is no aggregate or window function", c.subject))
	}
	k.args = c.arguments(f.takes, k.written())
	t := f.gives
	if t.Kind == "" && len(k.args) > 0 {
		t = k.args[0].typ
	}
	template := cmp.Or(f.sql, c.pick(f.duckdb, f.postgres))
	switch {
	case f.build != nil:
		return f.build(k)
	case f.as != "":
		return c.spark(f.as, k.args...)
	case f.role != scalarRole:
		return c.typed(k.aggregate(t, template, k.args...))
	default:
		return c.typed(c.sql(t, template, k.args...))
	}
}

// hasClauses reports whether a call has anything that only aggregates and windows take.
func (e *FuncCall) hasClauses() bool {
	return e.Distinct || e.IgnoreNulls || e.Filter != nil || e.Over != nil || len(e.WithinGroup) > 0
}

// typed makes sure of an INT or a BIGINT, for which the engines' functions give wider types.
func (c *compiler) typed(v value) value {
	if v.is(rules.TypeInt, rules.TypeBigInt) {
		return c.retyped(v, v.typ)
	}
	return v
}

func (c *compiler) lookUp(name string) function {
	f, ok := functions[name]
	switch {
	case generators[name]:
		panic(c.unsupported(name + "() outside a select list or FROM"))
	case !ok:
		err := errorAt(Unsupported, c.at, "the function %s is unknown here", name)
		err.Name, err.Nearest = name, Nearest(name, slices.Sorted(maps.Keys(functions)))
		err.Message += optional(err.Nearest != "", "; did you mean "+err.Nearest+"?")
		panic(abort{err})
	case c.postgres && !f.onPostgres():
		panic(c.unsupported(c.subject))
	}
	return f
}

// written returns the arguments as Spark reads them: count(*) counts rows, and any other * is the columns.
func (k *call) written() []Expr {
	args := k.node.Args
	if len(args) == 1 && k.node.Name == "count" && !k.node.Distinct {
		if star, ok := args[0].(*Star); ok && len(star.Qualifier) == 0 {
			return []Expr{Int(1)}
		}
	}
	return k.expandStars(args)
}

func (c *compiler) arguments(takes []param, written []Expr) []value {
	required := len(slices.DeleteFunc(slices.Clone(takes), func(p param) bool { return p.optional }))
	variadic := len(takes) > 0 && takes[len(takes)-1].repeated
	if len(written) < required || len(written) > len(takes) && !variadic {
		wanted := fmt.Sprint(required) + optional(variadic, " or more") + optional(!variadic && required < len(takes), fmt.Sprint(" to ", len(takes)))
		panic(c.fail(Mismatch, "%s takes %s argument%s, not %d", c.subject, wanted, optional(wanted != "1", "s"), len(written)))
	}
	var args []value
	for i, arg := range written {
		p := takes[min(i, len(takes)-1)]
		if _, isLambda := arg.(*Lambda); isLambda && p.cast == nil {
			args = append(args, value{})
		} else if p.cast == nil {
			panic(c.fail(Mismatch, "%s takes %s", c.subject, p.name))
		} else {
			args = append(args, c.coerce(c.expr(arg), p))
		}
	}
	for _, p := range takes[min(len(written), len(takes)):] {
		if p.fallback != "" {
			args = append(args, c.coerce(c.spark(p.fallback), p))
		}
	}
	return args
}

// constantText returns an argument that has to be written out for the call to be translated.
func (k *call) constantText(i int, what string) string {
	text, ok := k.args[i].constant()
	if !ok {
		panic(k.unsupported(k.subject + " with " + what + " that is not a constant"))
	}
	return text
}

// constantNumber is constantText for a whole number.
func (k *call) constantNumber(i int, what string) int { return atoi(k.constantText(i, what)) }
