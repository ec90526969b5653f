package sqlexpr

import (
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func timeFunctions() family {
	part := func(p param, template string) function {
		return function{takes: takes(p), gives: intType, sql: template}
	}
	return family{
		"current_date curdate":  {build: func(k *call) value { return k.clockReading(Date(k.scope.Now.UTC())) }},
		"current_timestamp now": {build: func(k *call) value { return k.clockReading(Timestamp(k.scope.Now)) }},
		"year":                  {takes: takes(date), build: func(k *call) value { return k.year(k.args[0]) }},
		"quarter":               part(date, "extract(quarter FROM $1)"),
		"month":                 part(date, "extract(month FROM $1)"),
		"day dayofmonth":        part(date, "extract(day FROM $1)"),
		"dayofyear":             part(date, "extract(doy FROM $1)"),
		"dayofweek":             part(date, "extract(dow FROM $1) + 1"),
		"weekday":               part(date, "extract(isodow FROM $1) - 1"),
		"weekofyear":            part(date, "extract(week FROM $1)"),
		"hour":                  part(clock, "extract(hour FROM $1)"),
		"minute":                part(clock, "extract(minute FROM $1)"),
		"second":                part(clock, "floor(extract(second FROM $1))"),
		"dayname":               {takes: takes(date), as: "date_format($1, 'EEE')"},
		"monthname":             {takes: takes(date), as: "date_format($1, 'MMM')"},
		"date_part datepart":    {takes: takes(text, anything), build: datePart},
		"date_add dateadd": {takes: takes(anything, anything, anything.maybe()), build: func(k *call) value {
			if len(k.args) == 3 {
				return k.spark("timestampadd($1, $2, $3)", k.args...)
			}
			return k.sql(dateType, "$1 + $2", k.coerce(k.args[0], date), k.coerce(k.args[1], smallNumber))
		}},
		"date_sub": {takes: takes(date, smallNumber), sql: "$1 - $2"},
		"datediff date_diff": {takes: takes(anything, anything, anything.maybe()), build: func(k *call) value {
			if len(k.args) == 3 {
				return k.spark("timestampdiff($1, $2, $3)", k.args...)
			}
			return k.typed(k.sql(intType, "$1 - $2", k.coerce(k.args[0], date), k.coerce(k.args[1], date)))
		}},
		"add_months": {takes: takes(date, integer), build: func(k *call) value { return k.arithmetic(OpPlus, k.args[0], k.monthsInterval(k.args[1]), false) }},
		"last_day":   {takes: takes(date), as: "add_months(trunc($1, 'MONTH'), 1) - 1"},
		"next_day":   {takes: takes(date, text), build: nextDay},
		"months_between": {takes: takes(clock, clock, boolean.or("true")), build: func(k *call) value {
			months := k.spark(`(year($1) - year($2)) * 12 + month($1) - month($2) + CASE
				WHEN day($1) = day($2) OR day(date($1) + 1) = 1 AND day(date($2) + 1) = 1 THEN 0D
				ELSE ((day($1) - day($2)) * 86400 + (hour($1) - hour($2)) * 3600 + (minute($1) - minute($2)) * 60 + second($1) - second($2)) / 2678400 END`, k.args[0], k.args[1])
			return k.sql(doubleType, "CASE WHEN $2 THEN floor($1 * 100000000 + 0.5) / 100000000 WHEN NOT $2 THEN $1 END", months, k.args[2])
		}},
		"timestampadd":           {takes: takes(text, long, anything), build: timestampAdd},
		"timestampdiff timediff": {takes: takes(text, clock, clock), build: timestampDiff},
		"date_trunc": {takes: takes(text, clock), build: func(k *call) value {
			return k.cast(k.truncatedTime(k.constantText(0, "a unit"), k.args[1], len(truncations)), timestampType)
		}},
		"trunc": {takes: takes(date, text), build: func(k *call) value {
			return k.cast(k.truncatedTime(k.constantText(1, "a unit"), k.cast(k.args[0], ntzType), dateTruncations), dateType)
		}},
		"make_date": {takes: takes(integer, integer, integer), build: func(k *call) value {
			return k.sql(dateType, "CASE WHEN $1 + 0 * $2 + 0 * $3 IS NOT NULL THEN coalesce($4, $5) END",
				append(k.args, k.tryMakeDate(k.args[0], k.args[1], k.args[2]), k.raise(dateType, k.text("make_date was given a day that does not exist")))...)
		}},
		"make_timestamp": {takes: takes(integer, integer, integer, integer, integer, seconds), build: func(k *call) value {
			made := k.spark("timestamp(make_date($1, $2, $3)) + make_dt_interval(0, $4, $5, $6)", k.args...)
			return k.guard(k.spark("$4 NOT BETWEEN 0 AND 23 OR $5 NOT BETWEEN 0 AND 59 OR $6 NOT BETWEEN 0 AND 60", k.args...), "make_timestamp was given a time that does not exist", made)
		}},
		"make_interval": {takes: takes(integer.or("0"), integer.or("0"), integer.or("0"), integer.or("0"), integer.or("0"), integer.or("0"), seconds.or("0")), build: func(k *call) value {
			months, rest := k.spark("$1 * 12 + $2", k.args...), k.spark("make_dt_interval($3 * 7 + $4, $5, $6, $7)", k.args...)
			return k.sql(calendarType, "$1 + $2", k.monthsInterval(months), rest)
		}},
		"make_dt_interval": {takes: takes(integer.or("0"), integer.or("0"), integer.or("0"), seconds.or("0")), build: func(k *call) value {
			return k.microsInterval(k.spark("($1 * 1440L + $2 * 60L + $3) * 60000000 + CAST($4 * 1000000 AS BIGINT)", k.args...))
		}},
		"make_ym_interval": {takes: takes(integer.or("0"), integer.or("0")), build: func(k *call) value {
			return k.monthsInterval(k.spark("$1 * 12 + $2", k.args...))
		}},
	}
}

var seconds = converted("a number of seconds", isNumber, decimalType(18, 6))

func (k *call) clockReading(now Expr) value {
	k.forSpark[k.node] = now
	return k.literal(now.(*Literal))
}

// year counts 1 BC as 0.
func (c *compiler) year(v value) value {
	return c.typed(c.either(intType, "year($1)", "extract(year FROM $1) + CAST($1 < '0001-01-01' AS integer)", v))
}

// byWord finds the template that goes with a word among keys that each list several.
func byWord(templates map[string]string, word string) (string, bool) {
	for words, template := range templates {
		if slices.Contains(strings.Fields(words), strings.ToUpper(word)) {
			return template, true
		}
	}
	return "", false
}

var (
	dateParts = map[string]string{
		"YEAR Y YEARS YR YRS": "year($1)", "YEAROFWEEK": "year(date($1) + (3 - weekday($1)))", "QUARTER QTR": "quarter($1)",
		"MONTH MON MONS MONTHS": "month($1)", "WEEK W WEEKS": "weekofyear($1)", "DAY D DAYS": "day($1)",
		"DAYOFWEEK DOW": "dayofweek($1)", "DAYOFWEEK_ISO DOW_ISO": "weekday($1) + 1", "DOY": "dayofyear($1)",
		"HOUR H HOURS HR HRS": "hour($1)", "MINUTE M MIN MINS MINUTES": "minute($1)",
		"SECOND S SEC SECONDS SECS": "CAST(pmod(unix_micros(timestamp($1)), 60000000) * 0.000001 AS DECIMAL(8,6))",
	}
	dayTimeParts = map[string]string{
		"DAY D DAYS": "int($1 DIV 86400000000)", "HOUR H HOURS HR HRS": "tinyint($1 DIV 3600000000 % 24)",
		"MINUTE M MIN MINS MINUTES": "tinyint($1 DIV 60000000 % 60)", "SECOND S SEC SECONDS SECS": "CAST($1 % 60000000 * 0.000001 AS DECIMAL(8,6))",
	}
)

func datePart(k *call) value {
	field, x, templates := k.constantText(0, "a field"), k.args[1], dateParts
	if x.is(rules.TypeInterval) {
		if !isDayTime(x.typ) {
			panic(k.unsupported("taking a field from an interval of months"))
		}
		x, templates = k.micros(x), dayTimeParts
	}
	template, ok := byWord(templates, field)
	if !ok || isDayTime(k.args[1].typ) && !intervalHas(k.args[1].typ, field) {
		panic(k.fail(Mismatch, "%s has no field %.20q", k.args[1].typ, field))
	}
	return k.spark(template, x)
}

// intervalHas reports whether a day-time interval spans a field, which its first letter tells.
func intervalHas(t rules.Type, field string) bool {
	words := strings.Fields(t.Units)
	rank := func(word string) int { return strings.Index("dhms", strings.ToLower(word[:1])) }
	return rank(words[0]) <= rank(field) && rank(field) <= rank(words[len(words)-1])
}

func nextDay(k *call) value {
	name := strings.ToUpper(k.constantText(1, "a day"))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if full := strings.ToUpper(day.String()); name == full || name == full[:2] || name == full[:3] {
			return k.spark("$1 + (7 - (dayofweek($1) + 6 - $2) % 7)", k.args[0], k.integer(int(day)))
		}
	}
	panic(k.fail(Mismatch, "%.20q is no day of the week", name))
}

// truncations are the units of date_trunc with their other names. The first dateTruncations are trunc's too.
var truncations = [][]string{
	{"year", "yyyy", "yy"}, {"quarter"}, {"month", "mm", "mon"}, {"week"},
	{"day", "dd"}, {"hour"}, {"minute"}, {"second"}, {"millisecond"}, {"microsecond"},
}

const dateTruncations = 4

func (c *compiler) truncatedTime(unit string, v value, units int) value {
	for _, names := range truncations[:units] {
		if lists.ContainsFold(names, unit) {
			return c.sql(ntzType, "date_trunc('"+names[0]+"', $1)", v)
		}
	}
	return c.null(ntzType)
}

func (k *call) unit() (months, micros value, inMonths bool) {
	name := k.constantText(0, "a unit")
	size, ok := unitSizes[strings.ToUpper(name)]
	if !ok {
		panic(k.fail(Mismatch, "%.20q is no unit of time", name))
	}
	return k.integer(int(size.months)), k.integer(int(size.micros)), size.months > 0
}

func timestampAdd(k *call) value {
	start := k.args[2]
	if !start.is(rules.TypeTimestampNTZ) {
		start = k.coerce(start, instant)
	}
	months, micros, inMonths := k.unit()
	if inMonths {
		return k.arithmetic(OpPlus, start, k.monthsInterval(k.spark("$1 * $2", k.args[1], months)), false)
	}
	return k.arithmetic(OpPlus, start, k.microsInterval(k.spark("$1 * $2", k.args[1], micros)), false)
}

// timestampDiff counts whole units. A month is whole once its day and its time of day have come round.
func timestampDiff(k *call) value {
	months, micros, inMonths := k.unit()
	if !inMonths {
		return k.spark("($2 - $1) DIV $3", k.micros(k.args[1]), k.micros(k.args[2]), micros)
	}
	return k.let(k.args[1], func(from value) value {
		return k.let(k.args[2], func(to value) value {
			timeOfDay := func(v value) value { return k.spark("pmod($1, 86400000000)", k.micros(v)) }
			lastDay := k.spark("date($2) + CASE WHEN date($2) > date($1) AND $4 < $3 THEN -1 WHEN date($2) < date($1) AND $4 > $3 THEN 1 ELSE 0 END",
				from, to, timeOfDay(from), timeOfDay(to))
			return k.spark("(((year($2) - year($1)) * 12L + month($2) - month($1)) * 32 + day($2) - day($1)) DIV (32 * $3)", from, lastDay, months)
		})
	})
}
