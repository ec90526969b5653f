package sqlexpr

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func (c *compiler) binary(e *Binary) value {
	switch level := binaryLevels[e.Op]; {
	case level == orLevel || level == andLevel:
		return c.logic(e.Op, lists.Map(c.terms(e), func(term Expr) value { return c.coerce(c.expr(term), boolean) }))
	case e.Op == OpConcat:
		return c.concat(c.exprs(c.terms(e)))
	case level != comparisonLevel:
		return c.arithmetic(e.Op, c.expr(e.Left), c.expr(e.Right), false)
	}
	left, right := tupleItems(e.Left), tupleItems(e.Right)
	if left != nil && right != nil && slices.Contains([]Operator{OpEqual, OpNullSafeEqual, OpNotEqual}, e.Op) {
		return c.negatedIf(e.Op == OpNotEqual, c.sameTuple(c.exprs(left), c.exprs(right)))
	}
	return c.compare(e.Op, c.expr(e.Left), c.expr(e.Right))
}

// terms is Terms, except that it leaves whole a part of the chain that is a key of the GROUP BY.
func (c *compiler) terms(chain *Binary) (terms []Expr) {
	Walk(chain, func(n Node) bool {
		if link, ok := n.(*Binary); ok && link.Op == chain.Op {
			if _, isKey := c.groupKey(link); !isKey || link == chain {
				return true
			}
		}
		terms = append(terms, n.(Expr))
		return false
	})
	return terms
}

// logic joins conditions with AND or OR. Spark stops at the first that settles the answer, and rules
// rely on it: b = 0 OR a / b > 1. The engines do not, so a fallible condition is shielded.
func (c *compiler) logic(op Operator, terms []value) value {
	if len(terms) == 1 {
		return terms[0]
	}
	if !traitsOf(terms[1:]).has(fallible) {
		return c.sql(booleanType, "$1", c.list(terms, " "+string(op)+" "))
	}
	template := "$1 AND CASE WHEN $1 IS NOT FALSE THEN $2 END"
	if op == OpOr {
		template = "$1 OR CASE WHEN $1 IS NOT TRUE THEN $2 END"
	}
	half := len(terms) / 2
	return c.sql(booleanType, template, c.logic(op, terms[:half]), c.logic(op, terms[half:]))
}

func (c *compiler) compare(op Operator, a, b value) value {
	a, b = exactLiteral(a, b.typ), exactLiteral(b, a.typ)
	both := c.comparable([]value{c.narrowLiteral(a, b.typ), c.narrowLiteral(b, a.typ)})
	switch op {
	case OpNullSafeEqual:
		return c.sql(booleanType, "$1 IS NOT DISTINCT FROM $2", both...)
	case OpEqual, OpNotEqual:
	default:
		both[0] = c.ordered(both[0])
	}
	if both[1].has(fallible) && a.literal == nil {
		// Spark does not evaluate the right side when the left is NULL.
		return c.sql(booleanType, "$1 "+string(op)+" CASE WHEN $1 IS NOT NULL THEN $2 END", both...)
	}
	return c.sql(booleanType, "$1 "+string(op)+" $2", both...)
}

// comparable brings values to one type, in the plainest SQL that the engine compares rightly.
func (c *compiler) comparable(values []value) []value {
	values, t := c.common(values, true)
	if text := t.String(); isKind(t, rules.TypeMap, rules.TypeVariant) || isNested(t) && strings.Contains(text, "map<") {
		panic(c.fail(Mismatch, "%s cannot compare values of type %s", c.subject, text))
	}
	if t.Precision == maxPrecision {
		// DuckDB's own common type might not hold both.
		return values
	}
	return lists.Map(values, value.plain)
}

// exactLiteral turns a DOUBLE literal that is compared with an exact number into a DECIMAL, which
// saves converting every row. Numbers of up to 15 digits keep their order as doubles.
func exactLiteral(v value, other rules.Type) value {
	text, ok := v.constant()
	if !ok || !v.is(rules.TypeDouble) || !isExact(other) || !plainNumber.MatchString(text) {
		return v
	}
	sign, digits, exponent := splitNumber(text)
	exact, ok := decimalLiteral(sign, digits, exponent)
	if !ok || wholeDigits(exact.Type)+max(exact.Type.Scale, other.Scale) > 15 ||
		wholeDigits(asDecimal(other))+exact.Type.Scale > maxPrecision || wholeDigits(exact.Type)+other.Scale > maxPrecision {
		return v
	}
	return value{sql: exact.Value, typ: exact.Type, literal: exact}
}

// narrowLiteral gives an integer literal that meets a decimal only the digits that it has, as Spark does.
func (c *compiler) narrowLiteral(v value, other rules.Type) value {
	if text, ok := v.constant(); ok && other.Kind == rules.TypeDecimal && isIntegral(v.typ) && !v.is(rules.TypeTinyInt) {
		return c.literal(&Literal{Type: decimalType(len(strings.TrimPrefix(text, "-")), 0), Value: text})
	}
	return v
}

// tupleItems returns the items of (a, b), or nil for anything else.
func tupleItems(e Expr) []Expr {
	if call, ok := e.(*FuncCall); ok && call.Name == "struct" && !call.hasClauses() && len(call.Args) > 0 {
		return call.Args
	}
	return nil
}

// sameTuple compares as Spark compares structs: NULL equals NULL.
func (c *compiler) sameTuple(left, right []value) value {
	if len(left) != len(right) {
		panic(c.fail(Mismatch, "%s cannot compare %d values with %d", c.subject, len(left), len(right)))
	}
	same := make([]value, len(left))
	for i := range left {
		if !c.inTemplate && !sameType(left[i].typ, right[i].typ) {
			panic(c.fail(Mismatch, "Spark compares values in brackets only if their types are the same, so cast %s or %s", left[i].typ, right[i].typ))
		}
		same[i] = c.compare(OpNullSafeEqual, left[i], right[i])
	}
	return c.logic(OpAnd, same)
}

func (c *compiler) in(e *InList) value {
	if e.Query != nil {
		return c.inQuery(e)
	}
	if tuple := tupleItems(e.X); tuple != nil && !slices.ContainsFunc(e.Items, func(item Expr) bool { return tupleItems(item) == nil }) {
		left := c.exprs(tuple)
		return c.logic(OpOr, lists.Map(e.Items, func(item Expr) value { return c.sameTuple(left, c.exprs(tupleItems(item))) }))
	}
	all := c.comparable(append([]value{c.expr(e.X)}, c.exprs(e.Items)...))
	for i := 1; i < len(all) && !c.postgres; i++ {
		if digits, ok := all[i].constant(); ok && all[i].is(rules.TypeDouble) && strings.Trim(digits, "-.0123456789") == "" {
			all[i].sql = digits + "e0" // a CAST for each item of a long list takes three times the memory
		}
	}
	return c.sql(booleanType, "$1 IN ($2)", all[0], c.list(all[1:], ", "))
}

func (c *compiler) like(e *Like) value {
	x, pattern := c.coerce(c.expr(e.X), text), c.coerce(c.expr(e.Pattern), text)
	if e.Op == OpRLike {
		return c.regexTest(x, pattern)
	}
	escape := e.Escape
	if escape == "" {
		escape = `\`
	}
	written, constant := pattern.constant()
	c.checkEscapes(written, escape)
	if e.Op == OpILike {
		x, pattern = c.changeCase("lower", x), c.changeCase("lower", pattern)
	}
	if constant && !strings.Contains(written, escape) && !strings.Contains(written, `\`) {
		return c.sql(booleanType, "$1 LIKE $2", x, pattern.plain())
	}
	return c.sql(booleanType, "$1 LIKE $2 ESCAPE $3", x, pattern, c.text(escape))
}

func (c *compiler) checkEscapes(pattern, escape string) {
	for {
		_, rest, found := strings.Cut(pattern, escape)
		if !found {
			return
		}
		switch {
		case strings.HasPrefix(rest, escape):
			pattern = rest[len(escape):]
		case strings.HasPrefix(rest, "%"), strings.HasPrefix(rest, "_"):
			pattern = rest[1:]
		default:
			panic(c.fail(Syntax, "in a LIKE pattern, only %%, _ or another %s may follow %s", escape, escape))
		}
	}
}
