package sqlexpr

import (
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func sequence(k *call) value {
	if isTime(k.args[0].typ) || isTime(k.args[1].typ) {
		return timeSequence(k)
	}
	args, t := k.common(k.args, false)
	if !isIntegral(t) {
		panic(k.unsupported("sequence() of anything but whole numbers, dates or timestamps"))
	}
	if len(args) == 2 {
		args = append(args, k.spark("if($1 <= $2, 1, -1)", args...))
	}
	const most = 1_000_000
	args = lists.Map(args, func(v value) value { return k.unaggregated(k.cast(v, bigintType)) })
	wrong := k.spark("$1 != $2 AND ($3 = 0 OR ($1 < $2) != ($3 > 0) OR abs(try_divide(double($2) - $1, $3)) >= $4)", append(args, k.integer(most))...)
	series := k.either(arrayOf(bigintType), "generate_series($1, $2, CASE WHEN $3 = 0 THEN 1 ELSE $3 END)",
		"CASE WHEN $1 * 0 + $2 * 0 + $3 IS NOT NULL THEN ARRAY(SELECT generate_series($1, $2, CASE WHEN $3 = 0 THEN 1 ELSE $3 END)) END", args...)
	return k.convert(k.guard(wrong, "a sequence has to run towards its end, in fewer than a million steps", series), arrayOf(t))
}

func timeSequence(k *call) value {
	ends, t := k.common(k.args[:2], false)
	step := k.spark("if($1 <= $2, INTERVAL 1 DAY, INTERVAL -1 DAY)", ends...)
	if len(k.args) == 3 {
		step = k.args[2]
	}
	var micros value
	template := "transform(sequence(unix_micros($1), unix_micros($2), $3), n -> timestamp_micros(n))"
	switch {
	case !step.is(rules.TypeInterval):
		panic(k.fail(Mismatch, "a sequence of dates or timestamps steps by an interval, not by %s", step.typ))
	case isDayTime(step.typ):
		micros = k.micros(step)
	case isYearMonth(step.typ):
		// Months of 28 days give enough steps. Each is counted from the start, so that the 31st comes back.
		micros = k.spark("$1 * 28L * 86400000000", k.intervalMonths(step))
		template = `filter(transform(sequence(unix_micros($1), unix_micros($2), $3), (n, i) -> $1 + $4 * i),
			reached -> reached BETWEEN least($1, $2) AND greatest($1, $2))`
	default:
		panic(k.unsupported("sequence() with a step that may mix months and days"))
	}
	if t.Kind == rules.TypeDate {
		micros = k.guard(k.spark("$1 IS NOT NULL AND $2 IS NOT NULL AND abs($3) < 86400000000", ends[0], ends[1], micros),
			"a sequence of dates steps by a day or more", micros)
	}
	return k.cast(k.spark(template, k.cast(ends[0], timestampType), k.cast(ends[1], timestampType), micros, step), arrayOf(t))
}
