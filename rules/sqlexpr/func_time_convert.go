package sqlexpr

import (
	"strconv"
	"time"

	"dqstudio/rules"
)

const defaultTimePattern = "'yyyy-MM-dd HH:mm:ss'"

func timeConversions() family {
	reader := func(to rules.Type, try bool) function {
		return function{takes: takes(anything, text.maybe()), build: func(k *call) value { return k.readTime(to, try) }}
	}
	sinceEpoch := func(unit string) function {
		return function{takes: takes(instant), as: "(unix_micros($1) - pmod(unix_micros($1), " + unit + ")) DIV " + unit}
	}
	return family{
		"to_date": reader(dateType, false), "try_to_date": reader(dateType, true),
		"to_timestamp to_timestamp_ltz": reader(timestampType, false), "try_to_timestamp": reader(timestampType, true),
		"to_timestamp_ntz": reader(ntzType, false),
		"unix_timestamp to_unix_timestamp": {takes: takes(anything.maybe(), onlyText.or(defaultTimePattern)), build: func(k *call) value {
			if len(k.node.Args) == 0 {
				return k.clockReading(&Literal{Type: bigintType, Value: strconv.FormatInt(k.scope.Now.Unix(), 10)})
			}
			return k.spark("$1 DIV 1000000", k.micros(k.readTime(timestampType, false)))
		}},
		"date_format": {takes: takes(clock, text), build: func(k *call) value {
			parts := k.timePattern(k.constantText(1, "a pattern"))
			return k.let(k.args[0], func(v value) value { return k.formatTime(v, parts) })
		}},
		"to_char to_varchar": {takes: takes(anything, text), build: func(k *call) value {
			if !isTime(k.args[0].typ) {
				panic(k.unsupported(k.subject + " of anything but a date or a timestamp"))
			}
			return k.spark("date_format($1, $2)", k.args...)
		}},
		"from_unixtime":       {takes: takes(long, text.or(defaultTimePattern)), as: "date_format(timestamp_seconds($1), $2)"},
		"unix_micros":         {takes: takes(instant), build: func(k *call) value { return k.micros(k.args[0]) }},
		"unix_millis":         sinceEpoch("1000"),
		"unix_seconds":        sinceEpoch("1000000"),
		"unix_date":           {takes: takes(date), as: "datediff($1, DATE '1970-01-01')"},
		"date_from_unix_date": {takes: takes(integer), as: "DATE '1970-01-01' + $1"},
		"timestamp_micros": {takes: takes(integral), build: func(k *call) value {
			return k.cast(k.sql(ntzType, "TIMESTAMP '1970-01-01' + $1", k.microsInterval(k.args[0])), timestampType)
		}},
		"timestamp_millis":                    {takes: takes(integral), as: "timestamp_micros($1 * 1000L)"},
		"timestamp_seconds":                   {takes: takes(number), as: "CAST($1 AS TIMESTAMP)"},
		"from_utc_timestamp to_utc_timestamp": {takes: takes(clock, text), build: shiftZone},
		"convert_timezone": {takes: takes(text, anything, anything.maybe()), build: func(k *call) value {
			if len(k.args) == 2 {
				k.args = append([]value{k.text("UTC")}, k.args...)
			}
			local := k.coerce(k.args[2], converted(instant.name, isTime, ntzType))
			return k.cast(k.spark("from_utc_timestamp(to_utc_timestamp($3, $1), $2)", k.args[0], k.args[1], local), ntzType)
		}},
	}
}

func (k *call) readTime(to rules.Type, try bool) value {
	x := k.args[0]
	if to.Kind == rules.TypeDate && isNumber(x.typ) || x.is(rules.TypeBinary) {
		x = k.cast(x, stringType)
	}
	if len(k.args) == 1 || isTime(x.typ) {
		return k.castOrTry(x, to, try)
	}
	parts := k.timePattern(k.constantText(1, "a pattern"))
	read := func(x value) value { return k.parseTime(x, parts, to) }
	if try {
		return read(k.coerce(x, text))
	}
	return k.orRaise(k.coerce(x, text), "a value does not fit the date pattern; try_to_timestamp gives NULL instead", read)
}

func shiftZone(k *call) value {
	name, fromUTC, x := k.constantText(1, "a time zone"), k.node.Name == "from_utc_timestamp", k.args[0]
	if region, ok := Region(name); ok && !offsetText.MatchString(name) {
		if fromUTC {
			return k.cast(k.sql(ntzType, "timezone($1, $2)", k.text(region), k.cast(x, timestampType)), timestampType)
		}
		return k.cast(k.regionToUTC(x, k.text(region)), timestampType)
	}
	zone, ok := readZone(name)
	if !ok {
		panic(k.fail(Mismatch, "%.40q is no time zone: write a region, such as Europe/Paris, or an offset", name))
	}
	_, offset := time.Time{}.In(zone).Zone()
	if !fromUTC {
		offset = -offset
	}
	return k.spark("timestampadd(SECOND, $2, timestamp($1))", x, k.integer(offset))
}

// regionToUTC takes the earlier of a time that the clocks show twice, as Java does.
func (c *compiler) regionToUTC(local, region value) value {
	const earlier = "timezone($2, $1 - INTERVAL '24 hours') + INTERVAL '24 hours'"
	return c.cast(c.sql(timestampType, "CASE WHEN timezone($2, "+earlier+") = $1 THEN "+earlier+" ELSE timezone($2, $1) END", local, region), ntzType)
}
