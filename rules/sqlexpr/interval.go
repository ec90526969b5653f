package sqlexpr

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"dqstudio/rules"
)

const microsPerDay = 86_400_000_000

// unitSizes give each unit in months or in microseconds.
var unitSizes = map[string]struct{ months, micros int64 }{
	"YEAR": {months: 12}, "QUARTER": {months: 3}, "MONTH": {months: 1},
	"WEEK": {micros: 7 * microsPerDay}, "DAY": {micros: microsPerDay}, "DAYOFYEAR": {micros: microsPerDay},
	"HOUR": {micros: 3_600_000_000}, "MINUTE": {micros: 60_000_000}, "SECOND": {micros: 1_000_000},
	"MILLISECOND": {micros: 1000}, "MICROSECOND": {micros: 1},
}

func intervalOf(units string) rules.Type { return rules.Type{Kind: rules.TypeInterval, Units: units} }

var (
	daysType      = intervalOf("day")
	dayTimeType   = intervalOf("day to second")
	yearMonthType = intervalOf("year to month")
	// calendarType may hold both months and days.
	calendarType = intervalOf("")
)

func isYearMonth(t rules.Type) bool {
	return strings.HasPrefix(t.Units, "year") || strings.HasPrefix(t.Units, "month")
}

func isDayTime(t rules.Type) bool { return t.Units != "" && !isYearMonth(t) }

func widerInterval(a, b rules.Type) (rules.Type, bool) {
	if a.Units == "" || b.Units == "" {
		// A table's interval column does not say which kind it is.
		return calendarType, true
	}
	var fields []string
	for _, field := range intervalFields {
		if field = strings.ToLower(field); strings.Contains(a.Units+b.Units, field) {
			fields = append(fields, field)
		}
	}
	return intervalOf(strings.Join(slices.Compact([]string{fields[0], fields[len(fields)-1]}), " to ")), isYearMonth(a) == isYearMonth(b)
}

func (c *compiler) interval(e *Interval) value {
	t, total := voidType, new(big.Rat)
	for _, part := range e.Parts {
		field := strings.NewReplacer("WEEK", "DAY", "MILLI", "", "MICRO", "").Replace(part.Unit)
		var ok bool
		if t, ok = widerType(t, intervalOf(strings.ToLower(field)), false); !ok {
			panic(c.fail(Syntax, "one interval cannot mix years or months with days or less: add two"))
		}
		amount, _ := new(big.Rat).SetString(part.Amount)
		size := unitSizes[part.Unit]
		total.Add(total, amount.Mul(amount, big.NewRat(size.months+size.micros, 1)))
	}
	count := new(big.Int).Quo(total.Num(), total.Denom())
	if !count.IsInt64() {
		panic(c.fail(Syntax, "this interval is too long"))
	}
	n := count.Int64()
	text := joinWords(fmt.Sprint(n/microsPerDay, " days"), optional(n%microsPerDay != 0, fmt.Sprint(n%microsPerDay, " microseconds")))
	if isYearMonth(t) {
		text = fmt.Sprint(n, " months")
	}
	return value{sql: "(INTERVAL '" + text + "')", typ: t}
}

// micros is the length of a day-time interval, or the time since 1970 of a timestamp.
func (c *compiler) micros(v value) value {
	if v.zoneless != nil {
		v = *v.zoneless
	}
	return c.either(bigintType, "epoch_us($1)", "CAST(extract(epoch FROM $1) * 1000000 AS bigint)", v)
}

func (c *compiler) microsInterval(micros value) value {
	// Postgres multiplies an interval in floating point, so whole days go apart.
	return c.either(dayTimeType, "to_microseconds($1)",
		"$1 / 86400000000 * INTERVAL '1 day' + $1 % 86400000000 * INTERVAL '1 microsecond'", c.cast(micros, bigintType))
}

func (c *compiler) monthsInterval(months value) value {
	return c.either(yearMonthType, "to_months($1)", "make_interval(months => $1)", c.cast(months, intType))
}

func (c *compiler) intervalMonths(v value) value {
	return c.retyped(c.sql(intType, "extract(year FROM $1) * 12 + extract(month FROM $1)", v), intType)
}

func (c *compiler) timeArithmetic(op Operator, a, b value) value {
	commutes := op == OpPlus || op == OpTimes
	if commutes && (isTime(b.typ) || b.is(rules.TypeInterval) && op == OpTimes || a.is(rules.TypeInterval) && b.is(rules.TypeString) && op == OpPlus) {
		a, b = b, a
	}
	additive, template := op == OpPlus || op == OpMinus, "$1 "+string(op)+" $2"
	switch {
	case a.is(rules.TypeInterval) && (op == OpTimes || op == OpDivide):
		return c.scaledInterval(op, a, c.coerce(b, number))
	case !additive:
	case a.is(rules.TypeInterval, rules.TypeVoid) && b.is(rules.TypeInterval, rules.TypeVoid):
		both, t := c.common([]value{a, b}, false)
		sum := c.sql(t, template, both...)
		if isDayTime(t) {
			// DuckDB misorders an interval whose days and hours differ in sign.
			sum.sql = c.microsInterval(c.micros(sum)).sql
		}
		return sum
	case b.is(rules.TypeInterval) && (isTime(a.typ) || a.is(rules.TypeString) && !isYearMonth(b.typ)):
		t := a.typ
		if a.is(rules.TypeDate) && isDayTime(b.typ) && b.typ.Units != daysType.Units {
			t = timestampType
		}
		if a.is(rules.TypeString) {
			a = c.cast(a, timestampType)
		}
		return c.cast(c.sql(ntzType, template, c.cast(a, ntzType), b), t)
	case a.is(rules.TypeDate) && b.is(rules.TypeTinyInt, rules.TypeSmallInt, rules.TypeInt):
		return c.sql(dateType, template, a, c.cast(b, intType))
	case op == OpPlus && b.is(rules.TypeVoid):
		return c.null(a.typ)
	case op == OpMinus:
		if t, ok := widerType(a.typ, b.typ, true); ok && t.Kind == rules.TypeDate {
			return c.either(daysType, "to_days(CAST($1 - $2 AS INTEGER))", "make_interval(days => $1 - $2)", c.cast(a, t), c.cast(b, t))
		} else if ok {
			return c.sql(dayTimeType, template, c.cast(c.cast(a, t), ntzType), c.cast(c.cast(b, t), ntzType))
		}
	}
	panic(c.fail(Mismatch, "%s cannot be applied to %s and %s", c.subject, a.typ, b.typ))
}

func (c *compiler) scaledInterval(op Operator, interval, factor value) value {
	template := "CAST(round($1 " + string(op) + " $2) AS BIGINT)"
	if op == OpDivide && isIntegral(factor.typ) {
		factor = c.cast(factor, asDecimal(factor.typ))
	}
	switch {
	case isYearMonth(interval.typ):
		return c.monthsInterval(c.spark(template, c.cast(c.intervalMonths(interval), bigintType), factor))
	case isDayTime(interval.typ):
		return c.microsInterval(c.spark(template, c.micros(interval), factor))
	}
	panic(c.unsupported("scaling an interval that may mix months and days"))
}

// intervalCount is an interval as a number of its last unit, which is what a cast gives.
func (c *compiler) intervalCount(v value) value {
	words := strings.Fields(strings.ToUpper(v.typ.Units))
	if len(words) == 0 {
		panic(c.unsupported("a cast of an interval that may mix months and days"))
	}
	switch unit := words[len(words)-1]; {
	case isYearMonth(v.typ):
		return c.spark("$1 DIV $2", c.intervalMonths(v), c.integer(int(unitSizes[unit].months)))
	case unit == "SECOND":
		return c.spark("$1 * 0.000001", c.micros(v))
	default:
		return c.spark("$1 DIV $2", c.micros(v), c.integer(int(unitSizes[unit].micros)))
	}
}

func (c *compiler) intervalText(v value) value {
	switch v.typ.Units {
	case "":
		// Only a table's column has this type, and Spark has no spelling for it.
		return c.convert(v, stringType)
	case dayTimeType.Units:
		return c.spark(`'INTERVAL \'' || if($1 < 0, '-', '') || abs($1) DIV 86400000000 ||
			substring(CAST(timestamp_micros(abs($1) % 86400000000) AS STRING), 11) || '\' DAY TO SECOND'`, c.micros(v))
	case yearMonthType.Units:
		return c.spark(`'INTERVAL \'' || if($1 < 0, '-', '') || abs($1) DIV 12 || '-' || abs($1) % 12 || '\' YEAR TO MONTH'`, c.intervalMonths(v))
	case "year", "month", "day":
		return c.spark(`'INTERVAL \'' || $1 || '\' ' || $2`, c.intervalCount(v), c.text(strings.ToUpper(v.typ.Units)))
	}
	panic(c.unsupported("a cast of " + v.typ.String() + " to text"))
}
