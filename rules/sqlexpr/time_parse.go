package sqlexpr

import (
	"fmt"
	"strings"
	"time"

	"dqstudio/rules"
)

// timeFields are the parts of a time that was read from text. None may be out of an integer's range.
type timeFields struct {
	// valid says whether the text had the right shape.
	valid                                  value
	year, month, day, hour, minute, second value
	// fraction is digits, and zone a name or an offset. Either is NULL if absent.
	fraction, zone value
}

// groups matches a pattern that both engines read alike, and gives body its groups, from 1. A group
// that is absent or empty is NULL.
func (c *compiler) groups(v value, pattern string, count int, body func(groups []value) value) value {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("'g%d'", i+1)
	}
	match := c.either(voidType, "regexp_extract($1, $2, ["+strings.Join(names, ", ")+"])", "regexp_match($1, $2)", v, c.text(pattern))
	return c.once(match, func(match value) value {
		groups := make([]value, count+1)
		for i := 1; i <= count; i++ {
			groups[i] = c.either(stringType, fmt.Sprintf("nullif(($1).g%d, '')", i), fmt.Sprintf("nullif(($1)[%d], '')", i), match)
		}
		return body(groups)
	})
}

// digitsOr reads a group of digits that may be absent.
func (c *compiler) digitsOr(group value, absent int) value {
	return c.sql(intType, "coalesce(CAST($1 AS INTEGER), $2)", group, c.integer(absent))
}

func (c *compiler) timeFromText(v value, to rules.Type) value {
	if c.postgres {
		return c.anyTimeFromText(v, to)
	}
	// Most text has the usual form, which DuckDB's own cast reads faster.
	usual, native := `[0-9]{4}-[0-9]{2}-[0-9]{2}([ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,6})?Z?)?`, ntzType
	if to.Kind == rules.TypeDate {
		native = dateType
	}
	return c.let(v, func(v value) value {
		quick := c.cast(c.sql(native, "TRY_CAST($1 AS "+c.typeName(native)+")", v), to)
		return c.sql(to, "CASE WHEN regexp_full_match($1, $2) THEN $3 ELSE $4 END", v, c.text(usual), quick, c.anyTimeFromText(v, to))
	})
}

func (c *compiler) anyTimeFromText(v value, to rules.Type) value {
	padded := func(pattern, year string) string {
		return "^" + blanks + strings.Replace(pattern, usualYear, year, 1) + blanks + "$"
	}
	if to.Kind == rules.TypeDate {
		return c.groups(v, padded(datePattern, `([+-]?[0-9]{4,7})`), 3, func(g []value) value {
			year := c.convert(g[1], intType)
			return c.sql(dateType, "CASE WHEN abs($1) < 5874897 THEN $2 END", year, c.tryMakeDate(year, c.digitsOr(g[2], 1), c.digitsOr(g[3], 1)))
		})
	}
	if to.Kind == rules.TypeTimestamp {
		// To Spark, a time of day is that time today.
		today := c.scope.Now.UTC().Format(time.DateOnly)
		v = c.sql(stringType, "regexp_replace($1, $2, $3)", v, c.text(`^(?:T([0-9])|`+blanks+`([0-9][0-9]?:))`), c.text(today+` \1\2`))
	}
	return c.groups(v, padded(timestampPattern, `([+-]?[0-9]{4,6})`), 8, func(g []value) value {
		return c.assemble(timeFields{
			valid: c.spark("$1 IS NOT NULL", g[1]), year: c.convert(g[1], intType), month: c.digitsOr(g[2], 1), day: c.digitsOr(g[3], 1),
			hour: c.digitsOr(g[4], 0), minute: c.digitsOr(g[5], 0), second: c.digitsOr(g[6], 0), fraction: g[7], zone: g[8],
		}, to)
	})
}

// tryMakeDate is NULL for a day that does not exist.
func (c *compiler) tryMakeDate(year, month, day value) value {
	const days = "CASE WHEN $2 <> 2 THEN 30 + ($2 + CASE WHEN $2 > 7 THEN 1 ELSE 0 END) % 2" +
		" WHEN $1 % 4 = 0 AND ($1 % 100 <> 0 OR $1 % 400 = 0) THEN 29 ELSE 28 END"
	// Postgres has no year 0.
	build := c.pick("make_date($1, $2, $3)", "make_date($1 - CAST($1 <= 0 AS integer), $2, $3)")
	return c.sql(dateType, "CASE WHEN $2 BETWEEN 1 AND 12 AND $3 BETWEEN 1 AND "+days+" THEN "+build+" END", year, month, day)
}

// assemble makes a timestamp of the fields, or NULL if they name none.
func (c *compiler) assemble(f timeFields, to rules.Type) value {
	micros := c.sql(bigintType, "CAST($1 * 3600 + $2 * 60 + $3 AS BIGINT) * 1000000", f.hour, f.minute, f.second)
	if !f.fraction.isNull() {
		micros = c.sql(bigintType, "$1 + coalesce(CAST(rpad($2, 6, '0') AS INTEGER), 0)", micros, f.fraction)
	}
	sum := c.either(ntzType, "CAST($1 AS TIMESTAMP) + to_microseconds($2)", "$1 + $2 * INTERVAL '1 microsecond'", c.tryMakeDate(f.year, f.month, f.day), micros)
	local := c.sql(ntzType, "CASE WHEN $1 AND $2 BETWEEN -290307 AND 294246 AND $3 < 24 AND $4 < 60 AND $5 < 60 THEN $6 END",
		f.valid, f.year, f.hour, f.minute, f.second, sum)
	if f.zone.isNull() {
		return c.cast(local, to)
	}
	return c.cast(c.let(local, func(local value) value {
		return c.sql(ntzType, "CASE WHEN $1 IS NULL THEN $2 ELSE $3 END", f.zone, local, c.inZone(local, f.zone, to))
	}), to)
}

// inZone moves a local time to UTC, or for TIMESTAMP_NTZ only checks the zone. It is NULL for no zone.
func (c *compiler) inZone(local, zone value, to rules.Type) value {
	seconds := c.groups(zone, offsetPattern, 8, func(g []value) value {
		field := func(i int) value { return c.digitsOr(c.sql(stringType, "coalesce($1, $2)", g[i], g[i+3]), 0) }
		return c.sql(intType, "CASE WHEN $1 IS NOT NULL AND $4 < 60 AND $5 < 60 AND $3 * 3600 + $4 * 60 + $5 <= 64800"+
			" THEN ($3 * 3600 + $4 * 60 + $5) * CASE WHEN $2 = '-' THEN -1 ELSE 1 END END",
			g[1], g[2], field(3), field(4), field(5))
	})
	if to.Kind == rules.TypeTimestampNTZ {
		return c.sql(ntzType, "CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN $3 END", seconds, c.region(zone), local)
	}
	return c.sql(ntzType, "coalesce($1 - $2 * INTERVAL '1 second', $3)", local, seconds, c.regionToUTC(local, c.region(zone)))
}
