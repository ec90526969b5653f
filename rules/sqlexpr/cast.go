package sqlexpr

import (
	"fmt"
	"math/big"

	"dqstudio/rules"
)

// cast is Spark's CAST, which raises an error on a value that does not convert.
func (c *compiler) cast(v value, to rules.Type) value { return c.castOrTry(v, to, false) }

func (c *compiler) castOrTry(v value, to rules.Type, try bool) value {
	from := v.typ
	if sameType(from, to) {
		return v
	}
	if v.is(rules.TypeVoid) || v.isNull() && !isNested(from) && (to.Kind == rules.TypeString || from.Family() == to.Family()) {
		return c.null(to)
	}
	if folded, ok := c.foldedCast(v, to, try); ok {
		return folded
	}
	switch {
	case to.Kind == rules.TypeString:
		return c.toText(v)
	case from.Kind == rules.TypeVariant || to.Kind == rules.TypeVariant:
		panic(c.unsupported("a cast to or from variant"))
	case from.Kind == rules.TypeString && !isNested(to) && try:
		return c.fromText(v, to)
	case from.Kind == rules.TypeString && !isNested(to):
		return c.orRaise(v, notConvertible(to), func(v value) value { return c.fromText(v, to) })
	case isNumber(from) && isNumber(to):
		return c.castNumber(v, to, try)
	case isTime(from) && isTime(to):
		return c.castTime(v, to)
	case isNumber(from) && to.Kind == rules.TypeBoolean:
		return c.sql(to, "$1 <> 0", v)
	case from.Kind == rules.TypeBoolean && isNumber(to):
		return c.castOrTry(c.convert(v, intType), to, try)
	case from.Kind == rules.TypeTimestamp && isIntegral(to):
		return c.castOrTry(c.spark("unix_seconds($1)", v), to, try)
	case from.Kind == rules.TypeTimestamp && isNumber(to):
		return c.castOrTry(c.spark("$1 / 1000000", c.micros(v)), to, try)
	case from.Kind == rules.TypeBigInt && to.Kind == rules.TypeTimestamp:
		// Spark stops at the last timestamp rather than overflow.
		return c.spark("timestamp_micros(if($1 > 9223372036854, 9223372036854, $1) * 1000000)", v)
	case isNumber(from) && to.Kind == rules.TypeTimestamp:
		return c.spark("timestamp_micros($1)", c.castOrTry(c.spark("$1 * 1000000L", v), bigintType, try))
	case from.Kind == rules.TypeInterval && isExact(to):
		return c.castOrTry(c.intervalCount(v), to, try)
	case from.Kind == rules.TypeInterval && to.Kind == rules.TypeInterval:
		if wider, ok := widerInterval(from, to); ok && sameType(wider, to) {
			v.typ = to
			return v
		}
		panic(c.unsupported("a cast to a coarser interval"))
	case isExact(from) && to.Kind == rules.TypeInterval:
		panic(c.unsupported("a cast of a number to an interval"))
	case isNested(from) && from.Kind == to.Kind && len(from.Fields) == len(to.Fields):
		return c.castNested(v, to, try)
	}
	panic(c.fail(Mismatch, "%s cannot be cast to %s", from, to))
}

func notConvertible(to rules.Type) string {
	return fmt.Sprintf("a value cannot be converted to %s; try_cast gives NULL instead", to)
}

func (c *compiler) castTime(v value, to rules.Type) value {
	switch {
	case v.is(rules.TypeTimestamp) && v.zoneless != nil:
		return c.cast(*v.zoneless, to)
	case v.is(rules.TypeTimestamp):
		// DuckDB's own cast goes through a calendar, which is slow and depends on the session.
		return c.cast(c.either(ntzType, "make_timestamp(epoch_us($1))", "$1 AT TIME ZONE 'UTC'", v), to)
	case to.Kind == rules.TypeTimestamp:
		zoneless := c.cast(v, ntzType)
		instant := c.either(to, "make_timestamptz(epoch_us($1))", "$1 AT TIME ZONE 'UTC'", zoneless)
		instant.zoneless = &zoneless
		return instant
	default:
		return c.convert(v, to)
	}
}

func (c *compiler) castNumber(v value, to rules.Type, try bool) value {
	from := v.typ
	switch {
	case isExact(from) && isExact(to) && holds(to, from):
		return c.retyped(v, to)
	case from.Kind == rules.TypeDecimal && isFloating(to) && !c.postgres && (from.Precision > 15 || to.Kind == rules.TypeFloat):
		// DuckDB's own cast may miss the nearest value of a number with many digits.
		exact := c.convert(c.convert(v, stringType), to)
		if from.Scale > 15 || to.Kind == rules.TypeFloat {
			return exact
		}
		return c.sql(to, "CASE WHEN abs($1) < "+powerOfTen(15-from.Scale)+" THEN CAST($1 AS DOUBLE) ELSE CAST(CAST($1 AS VARCHAR) AS DOUBLE) END", v)
	case from.Kind == rules.TypeDouble && to.Kind == rules.TypeFloat:
		return c.convert(c.sql(from, "CASE WHEN abs($1) >= 3.4028235677973366e38 THEN $1 * CAST('Infinity' AS "+c.typeName(from)+
			") WHEN abs($1) <= 7.006492321624085e-46 THEN $1 * 0 ELSE $1 END", v), to)
	case isFloating(to):
		return c.convert(v, to)
	case isFloating(from) && to.Kind == rules.TypeDecimal:
		// Spark rounds the shortest digits that stand for the number, and makes NULL of NaN and infinity.
		return c.narrow(c.shortestDigits(c.cast(v, doubleType)), to, try)
	case isFloating(from):
		return c.truncated(c.cast(v, doubleType), to, try)
	case from.Scale > 0 && isIntegral(to):
		return c.narrow(c.sql(from, "trunc($1)", v), to, try)
	default:
		return c.narrow(v, to, try)
	}
}

// holds reports whether every value of one exact type is one of another.
func holds(to, from rules.Type) bool {
	if isIntegral(to) {
		return isIntegral(from) && integerBits[from.Kind] <= integerBits[to.Kind]
	}
	from = asDecimal(from)
	return to.Scale >= from.Scale && wholeDigits(to) >= wholeDigits(from)
}

// shortestDigits is a finite number as narrow takes it, or else NULL.
func (c *compiler) shortestDigits(v value) value {
	return c.either(stringType, "CASE WHEN isfinite($1) THEN CAST($1 AS VARCHAR) END",
		"CASE WHEN abs($1) < 'Infinity' THEN CAST(CAST($1 AS text) AS numeric) END", v)
}

func integerLimit(t rules.Type) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(integerBits[t.Kind]-1))
}

func (c *compiler) truncated(v value, to rules.Type, try bool) value {
	limit := integerLimit(to)
	template := fmt.Sprintf("CASE WHEN trunc($1) >= -%[1]s AND trunc($1) < %[1]s THEN CAST(trunc($1) AS %[2]s)", limit, c.typeName(to))
	if to.Kind == rules.TypeBigInt {
		// To Spark, the largest BIGINT and the double next to it are equal.
		template += " WHEN $1 = 9223372036854775808 THEN 9223372036854775807"
	}
	attempt := func(v value) value { return c.sql(to, template+" END", v) }
	if try {
		return attempt(v)
	}
	return c.orRaise(v, notConvertible(to), attempt)
}

// narrow brings an exact number of any size, or on DuckDB its digits, to an exact type. It rounds
// half up. What is out of range is an error, or with try NULL.
func (c *compiler) narrow(v value, to rules.Type, try bool) value {
	name := c.typeName(to)
	switch {
	case !try && c.postgres && to.Kind == rules.TypeTinyInt:
		return c.orRaise(v, notConvertible(to), func(v value) value { return c.narrow(v, to, true) })
	case !try:
		return c.convert(v, to).with(fallible)
	case !c.postgres:
		return c.sql(to, "TRY_CAST($1 AS "+name+")", v)
	case isIntegral(to):
		return c.sql(to, fmt.Sprintf("CASE WHEN $1 >= -%[1]s AND $1 < %[1]s THEN CAST($1 AS %[2]s) END", integerLimit(to), name), v)
	default:
		return c.sql(to, fmt.Sprintf("CASE WHEN abs(round(CAST($1 AS numeric), %d)) < %s THEN CAST($1 AS %s) END", to.Scale, powerOfTen(wholeDigits(to)), name), v)
	}
}

func (c *compiler) castNested(v value, to rules.Type, try bool) value {
	switch to.Kind {
	case rules.TypeArray:
		return c.transform(v, func(element, _ value) value { return c.castOrTry(element, *to.Element, try) })
	case rules.TypeMap:
		return c.let(v, func(v value) value {
			keys, values := c.cast(c.spark("map_keys($1)", v), arrayOf(*to.Key)), c.castOrTry(c.spark("map_values($1)", v), arrayOf(*to.Element), try)
			return c.sql(to, "map($1, $2)", keys, values)
		})
	default:
		return c.let(v, func(v value) value {
			fields := make([]namedValue, len(to.Fields))
			for i, field := range to.Fields {
				fields[i] = namedValue{field.Name, c.castOrTry(c.field(v, v.typ.Fields[i].Name), field.Type, try)}
			}
			return c.sql(to, "CASE WHEN $1 IS NOT NULL THEN $2 END", v, c.structOf(fields))
		})
	}
}
