package check

import (
	"slices"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const trendGroup = "Outliers and gaps"

// maxPeriods keeps arithmetic on periods within 64 bits.
const maxPeriods = 1_000_000_000

var windowMinutes = required("window_minutes", "Length of a period in minutes", KindInteger,
	"An hour is 60 and a day 1440. Periods are counted from the start of 1970, in UTC.").span(time.Minute).within(1, maxSpan(time.Minute))

var trendChecks = []*Func{
	{
		Name: "has_no_outliers", Title: "Has no outliers", Group: trendGroup, Dimension: rules.Accuracy,
		Summary: "The number is not far from the others: within 3.5 median deviations of the median. A missing value passes.",
		Params:  []Param{required("column", "Column", KindColumnName, "The numbers to check."), rowFilter}, Families: numbers,
		wording: wording{says: "{column} has no outliers", message: "{column} is {=column}, which is far outside the usual range of {=low} to {=high}"},
		name:    func(a arguments) string { return normalName(keptName(a.text("column"))) + "_has_outliers" },
		fails:   failsOutlier,
	},
	{
		Name: "has_no_aggr_outliers", Title: "The latest period is in line with earlier ones", Group: trendGroup, Dimension: rules.Accuracy,
		Summary: "A measure of the latest day, or other period, is close to those before it. If not, all rows of the table or group fail. Missing values are not measured.",
		Params: []Param{
			measuredColumn, aggregateType("avg"),
			required("time_column", "Time column", KindColumnName, "The date or time that puts each row in a period."),
			choice("time_interval", "Period", "The rows of each such period are measured together.", "minute", "hour", "day", "week", "month").or(rules.Text("day")),
			optional("sigma", "Standard deviations allowed", KindNumber, "A smaller number is stricter.").or(rules.Float(3)).above(0),
			optional("lookback_num_intervals", "Periods to compare with", KindInteger, "How many earlier periods set what is usual.").or(rules.Int(14)).within(2, maxPeriods).advanced(),
			optional("warmup_num_intervals", "Periods needed", KindInteger, "With fewer earlier periods than this, the check passes.").or(rules.Int(7)).atLeast(1).advanced(),
			groupBy, aggregateExtra, rowFilter,
		},
		Families: numbers,
		wording: wording{
			says:    "{measure} in the latest {time_interval} of {time_column} is within {sigma} standard deviations of earlier ones",
			message: "{measure} is {=latest} in the latest {time_interval}, which is far from the usual {=usual}",
		},
		name: func(a arguments) string { return a.measureName() + "_outlier" + a.groupName() },
		validate: func(a arguments) rules.Problems {
			if a.integer("warmup_num_intervals") > a.integer("lookback_num_intervals") {
				return problem(argumentField("warmup_num_intervals"), "cannot be more than the %d periods to compare with", a.integer("lookback_num_intervals"))
			}
			return validateMeasure(a)
		},
		ofTable: ungrouped,
		fails:   failsLatestPeriod,
	},
	{
		Name: "is_data_fresh_per_time_window", Title: "Each period has enough rows", Group: trendGroup, Dimension: rules.Timeliness,
		Summary: "Every period that has rows has at least a number of them. Empty periods, future times and missing values pass.",
		Params: []Param{
			column, windowMinutes,
			required("min_records_per_window", "Fewest rows in a period", KindInteger, "The rows of a period with fewer than this fail.").atLeast(1),
			optional("lookback_windows", "Periods to look back", KindInteger, "Older rows are left out. Without it, all periods count.").within(1, maxPeriods).saying(", over the last {lookback_windows} periods"),
			rowFilter,
		},
		Families: times,
		wording: wording{"{column}_is_data_fresh_per_time_window", "each period of {window_minutes} in {column} has at least {min_records_per_window} rows",
			"{column} is {=column}, in a period of {window_minutes} that has {=rows} of the {min_records_per_window} rows needed"},
		fails: failsSparsePeriod,
	},
	{
		Name: "has_no_gaps_per_time_window", Title: "No period is empty", Group: trendGroup, Dimension: rules.Completeness,
		Summary: "Every period between the first and the last has a row. The rows just before a gap fail; a missing value passes.",
		Params: []Param{
			column, windowMinutes, groupBy,
			flag("trailing_gap", "Also check up to now", false, "Fails the last rows if a whole period has passed since theirs.").saying(", up to now"),
		},
		Families: times,
		wording: wording{"{column}_has_no_gaps_per_time_window", "{column} has a row in every period of {window_minutes}",
			"{column} is {=column}, and the next period of {window_minutes} has no rows"},
		fails: failsBeforeGap,
	},
}

func failsOutlier(b *binder) sqlexpr.Expr {
	b.judgeMeasured()
	if t := b.typeOf(b.expr("column")); t.Family() != rules.FamilyNumber {
		b.complain(argumentField("column"), "%s holds %s, and only numbers have outliers", b.text("column"), familyNoun(t))
	}
	value := b.converted("column", b.expr("column"), rules.Type{Kind: rules.TypeDouble})
	medianOf := func(e sqlexpr.Expr) sqlexpr.Expr {
		return b.planner.Lookup(b.table.Where(b.measured()).Group(nil, named("median", "percentile_approx($1, 0.5)", e)), Key{})("median")
	}
	median := medianOf(value)
	reach := sqlexpr.Build("3.5D * $1", medianOf(sqlexpr.Build("abs($1 - $2)", value, median)))
	b.show("low", sqlexpr.Build("$1 - $2", median, reach))
	b.show("high", sqlexpr.Build("$1 + $2", median, reach))
	return sqlexpr.Build("$1 < $2 OR $1 > $3", value, b.expr("low"), b.expr("high"))
}

func failsLatestPeriod(b *binder) sqlexpr.Expr {
	groups := b.exprs("group_by")
	period := sqlexpr.Call("date_trunc", sqlexpr.String(b.text("time_interval")), b.asTime("time_column", rules.TypeTimestamp))
	periods := b.table.Group(append(slices.Clone(groups), period), b.aggregate(b.table, b.expr("column"), b.measured()))

	groupColumns, periodColumn := keyColumns(len(groups)), sqlexpr.Column(KeyColumn(len(groups)))
	newestFirst := &sqlexpr.Window{PartitionBy: groupColumns, OrderBy: []sqlexpr.SortKey{{X: periodColumn, Descending: true, NullsLast: true}}}
	aged := periods.Select(groupColumns, named("measure", "CAST(measure AS DOUBLE)"), Named{"age", &sqlexpr.FuncCall{Name: "row_number", Over: newestFirst}})
	trend := b.planner.Lookup(aged.Where(sqlexpr.Build("age <= $1", sqlexpr.Int(b.integer("lookback_num_intervals")+1))).Group(groupColumns,
		named("latest", "max(CASE WHEN age = 1 THEN measure END)"),
		named("usual", "avg(CASE WHEN age > 1 THEN measure END)"),
		named("spread", "stddev_pop(CASE WHEN age > 1 THEN measure END)"),
		named("earlier", "count(*) - 1"),
	), Key{groups, true})

	b.show("latest", trend("latest"))
	b.show("usual", trend("usual"))
	b.nameGroup()
	return sqlexpr.Build("$1 >= $2 AND $3 > 0 AND abs($4 - $5) > $6 * $3",
		trend("earlier"), sqlexpr.Int(b.integer("warmup_num_intervals")), trend("spread"), trend("latest"), trend("usual"), sqlexpr.Double(b.number("sigma")))
}

// periodLength is in microseconds.
func (b *binder) periodLength() sqlexpr.Expr {
	return sqlexpr.Int(b.integer("window_minutes") * microsPerMinute)
}

// periodStart gives the start of a time's period, in microseconds since 1970.
func (b *binder) periodStart(moment sqlexpr.Expr) sqlexpr.Expr {
	return sqlexpr.Build("unix_micros($1) - pmod(unix_micros($1), $2)", moment, b.periodLength())
}

func failsSparsePeriod(b *binder) sqlexpr.Expr {
	b.judgeMeasured()
	moment := b.asTime("column", rules.TypeTimestamp)
	counted := sqlexpr.Build("$1 <= current_timestamp()", moment)
	if b.has("lookback_windows") {
		longest := 100 * maxSpan(time.Minute) // beyond any timestamp, yet within 64 bits as microseconds
		span := min(b.integer("lookback_windows")*b.integer("window_minutes"), longest) * microsPerMinute
		counted = sqlexpr.Build("$1 AND unix_micros($2) >= unix_micros(current_timestamp()) - $3", counted, moment, sqlexpr.Int(span))
	}
	period := []sqlexpr.Expr{b.periodStart(moment)}
	counts := b.table.Where(Both(b.measured(), counted)).Group(period, named("row_count", "count(*)"))
	b.show("rows", b.planner.Lookup(counts, Key{Parts: period})("row_count"))
	return sqlexpr.Build("$1 AND $2 < $3", counted, b.expr("rows"), sqlexpr.Int(b.integer("min_records_per_window")))
}

func failsBeforeGap(b *binder) sqlexpr.Expr {
	moment := b.asTime("column", rules.TypeTimestamp)
	groups, period := len(b.bound["group_by"]), b.periodStart(moment)
	keys := append(b.exprs("group_by"), period)
	occupied := b.table.Where(Both(b.measured(), sqlexpr.Build("$1 IS NOT NULL", moment))).Group(keys)

	periodColumn := sqlexpr.Column(KeyColumn(groups))
	inOrder := &sqlexpr.Window{PartitionBy: keyColumns(groups), OrderBy: []sqlexpr.SortKey{{X: periodColumn}}}
	following := occupied.Select(keyColumns(len(keys)), Named{"next_period", &sqlexpr.FuncCall{Name: "lead", Args: []sqlexpr.Expr{periodColumn}, Over: inOrder}})
	next := b.planner.Lookup(following.Group(keyColumns(len(keys)), named("next_period", "min(next_period)")), Key{keys, true})("next_period")
	if b.flag("trailing_gap") {
		next = sqlexpr.Call("coalesce", next, b.periodStart(sqlexpr.Call("current_timestamp")))
	}
	b.nameGroup()
	return sqlexpr.Build("$1 - $2 > $3", next, period, b.periodLength())
}
