package sqlexpr

import (
	"fmt"
	"strings"

	"dqstudio/rules"
)

// decimalResult is the type that Spark gives an operation on decimals. If exact is false, it has
// fewer digits than the result may need.
func decimalResult(op Operator, a, b rules.Type) (t rules.Type, exact bool) {
	whole, scale := max(wholeDigits(a), wholeDigits(b))+1, max(a.Scale, b.Scale)
	switch op {
	case OpTimes:
		whole, scale = wholeDigits(a)+wholeDigits(b)+1, a.Scale+b.Scale
	case OpDivide:
		whole, scale = wholeDigits(a)+b.Scale, max(6, a.Scale+b.Precision+1)
	case OpRemainder:
		whole = min(wholeDigits(a), wholeDigits(b))
	case OpDiv:
		return bigintType, false
	}
	if whole+scale <= maxPrecision {
		return decimalType(whole+scale, scale), true
	}
	return decimalType(maxPrecision, max(maxPrecision-whole, min(scale, 6))), false
}

func powerOfTen(exponent int) string {
	if exponent < 0 {
		return "0." + strings.Repeat("0", -exponent-1) + "1"
	}
	return "1" + strings.Repeat("0", exponent)
}

func (c *compiler) decimalArithmetic(op Operator, a, b value, try bool) value {
	t, exact := decimalResult(op, a.typ, b.typ)
	if op == OpDivide {
		return c.decimalQuotient(a, b, t, try)
	}
	template := "$1 " + string(op) + " $2"
	if c.postgres {
		if op == OpDiv {
			template = "div($1, $2)"
		}
		return c.narrow(c.sql(t, template, a, b), t, try && !exact)
	}
	// DuckDB's own result has this scale, and fails rather than round.
	scale := max(a.typ.Scale, b.typ.Scale)
	if op == OpTimes {
		scale = a.typ.Scale + b.typ.Scale
	}
	switch {
	case op == OpDiv, t.Scale != scale, try && !exact,
		op == OpRemainder && max(wholeDigits(a.typ), wholeDigits(b.typ))+scale > maxPrecision:
		return c.bigDecimal(op, a, b, t, try)
	case op == OpTimes && t.Precision > 18:
		// DuckDB would keep the product in 64 bits.
		a = c.convert(a, decimalType(max(a.typ.Precision, 19), a.typ.Scale))
	}
	return c.retyped(c.sql(t, template, a, b), t)
}

// decimalQuotient divides to one digit more than t has, and rounds that half up.
func (c *compiler) decimalQuotient(a, b value, t rules.Type, try bool) value {
	digits := t.Scale + 1
	if c.postgres {
		return c.narrow(c.sql(t, fmt.Sprintf("div($1 * %s, $2) * %s", powerOfTen(digits), powerOfTen(-digits)), a, b), t, try)
	}
	shift := digits - a.typ.Scale + b.typ.Scale
	if shift < 0 || a.typ.Precision+max(shift, a.typ.Scale) > maxPrecision || b.typ.Precision+b.typ.Scale > maxPrecision || digits >= maxPrecision {
		return c.bigDecimal(OpDivide, a, b, t, try)
	}
	unscaled := func(v value) value {
		if v.typ.Precision+v.typ.Scale <= 18 {
			// This stays in 64 bits, which is faster.
			return c.sql(bigintType, "CAST(CAST($1 * "+powerOfTen(v.typ.Scale)+" AS BIGINT) AS HUGEINT)", v)
		}
		return c.sql(bigintType, "CAST($1 * "+powerOfTen(v.typ.Scale)+" AS HUGEINT)", c.convert(v, decimalType(maxPrecision, v.typ.Scale)))
	}
	template := fmt.Sprintf("CAST($1 * %s // $2 AS DECIMAL(38,0)) * %s", powerOfTen(shift), powerOfTen(-digits))
	return c.narrow(c.sql(t, template, unscaled(a), unscaled(b)), t, try)
}

// bigDecimal leaves to Go what needs more than DuckDB's 38 digits on the way.
func (c *compiler) bigDecimal(op Operator, a, b value, t rules.Type, try bool) value {
	result := c.scalar(stringType, "decimal", c.text(string(op)), c.convert(a, stringType), c.convert(b, stringType), c.text(fmt.Sprint(t.Scale)))
	return c.narrow(result, t, try)
}

// scalar calls a function of package scalar, which only DuckDB has. Its arguments are text.
func (c *compiler) scalar(t rules.Type, name string, args ...value) value {
	return c.either(t, "spark_"+name+"($1)", "", c.list(args, ", "))
}
