package sqlexpr

import (
	"strings"

	"dqstudio/rules"
)

const divisionByZero = "division by zero; try_divide gives NULL instead"

func (c *compiler) unary(op Operator, x value) value {
	switch {
	case op == OpNot:
		return c.negatedIf(true, c.coerce(x, boolean))
	case op == OpBitNot:
		x = c.coerce(x, integral)
		return c.sql(x.typ, "~ $1", x)
	case !x.is(rules.TypeInterval):
		x = c.coerce(x, number)
	}
	if op == OpPlus {
		return x
	}
	return c.fitted(c.sql(x.typ, "- $1", x))
}

// fitted checks the range of a TINYINT on Postgres, which holds it in a wider type.
func (c *compiler) fitted(v value) value {
	if c.postgres && v.is(rules.TypeTinyInt) {
		v.typ = smallintType
		return c.cast(v, tinyintType)
	}
	return v
}

// arithmetic applies an operator that is no comparison. With try, overflow and division by zero give NULL.
func (c *compiler) arithmetic(op Operator, a, b value, try bool) value {
	switch {
	case binaryLevels[op] == shiftLevel:
		return c.shift(op, a, b)
	case isTime(a.typ) || isTime(b.typ) || a.is(rules.TypeInterval) || b.is(rules.TypeInterval):
		return c.timeArithmetic(op, a, b)
	}
	a, b = c.operands(op, a, b)
	switch {
	case op == OpDivide || op == OpRemainder || op == OpDiv:
		return c.nonZero(a, b, try, func(a, b value) value { return c.division(op, a, b, try) })
	case binaryLevels[op] < shiftLevel:
		return c.bitwise(op, c.coerce(a, integral), b)
	case a.is(rules.TypeDecimal):
		return c.decimalArithmetic(op, a, b, try)
	case try && isIntegral(a.typ):
		exact := c.either(decimalType(maxPrecision, 0), "CAST($1 AS HUGEINT) "+string(op)+" $2", "CAST($1 AS numeric) "+string(op)+" $2", a, b)
		return c.narrow(exact, a.typ, true)
	case a.literal == nil && b.literal != nil && a.is(rules.TypeBigInt):
		b = b.plain()
	}
	if a.chain == binaryLevels[op] && len(a.sql) > maxRepeated {
		a.sql = a.sql[1 : len(a.sql)-1] // brackets for each term would use up DuckDB's nesting
	}
	result := c.sql(a.typ, "$1 "+string(op)+" $2", a, b)
	result.chain = binaryLevels[op]
	return c.fitted(result)
}

// operands brings two numbers to one type, except that decimals each keep their own size.
func (c *compiler) operands(op Operator, a, b value) (value, value) {
	t, ok := widerType(a.typ, b.typ, true)
	if t.Kind == rules.TypeVoid && op == OpDiv {
		t = bigintType
	} else if t.Kind == rules.TypeVoid {
		t = doubleType
	}
	if !ok || !isNumber(t) || op == OpDiv && isFloating(t) {
		panic(c.fail(Mismatch, "%s cannot be applied to %s and %s", c.subject, a.typ, b.typ))
	}
	switch {
	case t.Kind == rules.TypeDecimal && isExact(a.typ) && isExact(b.typ):
		a, b = c.narrowLiteral(a, b.typ), c.narrowLiteral(b, a.typ)
		return c.cast(a, asDecimal(a.typ)), c.cast(b, asDecimal(b.typ))
	case op == OpDiv && isIntegral(t):
		t = bigintType
	case op == OpDivide && t.Kind != rules.TypeDecimal:
		return c.cast(c.cast(a, t), doubleType), c.cast(c.cast(b, t), doubleType)
	}
	return c.cast(a, t), c.cast(b, t)
}

// nonZero divides, with an error or with try a NULL where the divisor is zero.
func (c *compiler) nonZero(a, b value, try bool, divide func(a, b value) value) value {
	if text, ok := b.constant(); ok && strings.Trim(text, "-0.") != "" {
		return divide(a, b)
	}
	return c.let(b, func(b value) value {
		safe := c.sql(b.typ, "nullif($1, 0)", b)
		if c.postgres && b.is(rules.TypeFloat) {
			safe = c.convert(safe, b.typ)
		}
		if try {
			return divide(a, safe)
		}
		return c.let(a, func(a value) value {
			return c.guard(c.sql(booleanType, "$1 = 0 AND $2 IS NOT NULL", b, a), divisionByZero, divide(a, safe))
		})
	})
}

func (c *compiler) division(op Operator, a, b value, try bool) value {
	switch {
	case a.is(rules.TypeDecimal):
		return c.decimalArithmetic(op, a, b, try)
	case op == OpDiv:
		return c.either(a.typ, "$1 // $2", "$1 / $2", a, b)
	case op == OpDivide:
		return c.sql(a.typ, "$1 / $2", a, b)
	}
	divisor, whole := b.wholeConstant()
	switch {
	case isFloating(a.typ) && c.postgres:
		if !whole {
			panic(c.unsupported("the remainder of a floating-point number by anything but a whole constant"))
		}
		return c.postgresRemainder(a, c.integer(divisor))
	case isIntegral(a.typ) && !c.postgres && (!whole || divisor == -1):
		// DuckDB overflows on the smallest integer % -1.
		return c.sql(a.typ, "$1 % CASE WHEN $2 = -1 THEN - $2 ELSE $2 END", a, b)
	}
	return c.sql(a.typ, "$1 % $2", a, b)
}

// postgresRemainder makes up for the lack of an operator. The whole part and the fraction are each
// exact, as is a vast number once a power of two is taken out of it.
func (c *compiler) postgresRemainder(x, divisor value) value {
	const power = "CAST(ln(abs($1)) / ln(2) - 58 AS integer)"
	return c.convert(c.sql(x.typ, "CASE WHEN abs($1) < 1e18 THEN CAST(trunc($1) AS bigint) % $2 + ($1 - trunc($1))"+
		" WHEN abs($1) < 'Infinity' THEN CAST($1 / power(CAST(2 AS float8), "+power+") AS bigint) * power(2.0, "+power+") % $2 ELSE $1 - $1 END", x, divisor), x.typ)
}

func (c *compiler) bitwise(op Operator, a, b value) value {
	if op == OpBitXor {
		return c.either(a.typ, "xor($1, $2)", "$1 # $2", a, b)
	}
	return c.sql(a.typ, "$1 "+string(op)+" $2", a, b)
}

// shift wraps around as Java does.
func (c *compiler) shift(op Operator, a, b value) value {
	if !a.is(rules.TypeBigInt) {
		a = c.coerce(a, integer)
	}
	size, half, last := "4294967296", "2147483648", 31
	if a.is(rules.TypeBigInt) {
		size, half, last = "18446744073709551616", "9223372036854775808", 63
	}
	distance := c.spark("$1 & $2", c.coerce(b, integer), c.integer(last))
	if op == OpShiftRight {
		return c.sql(a.typ, "$1 >> $2", a, c.cast(distance, intType))
	}
	wide := c.pick("HUGEINT", "numeric")
	unsigned := "((CAST($1 AS " + wide + ") + " + size + ") % " + size + ")"
	power := c.pick("(CAST(1 AS HUGEINT) << $2)", "round(power(2.0, $2))")
	shifted := c.pick(unsigned+" // "+power, "div("+unsigned+", "+power+")")
	if op == OpShiftLeft {
		shifted = unsigned + " * " + power + " % " + size
	}
	return c.convert(c.sql(a.typ, "("+shifted+" + "+half+") % "+size+" - "+half, a, distance), a.typ)
}
