package check

import (
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const timeGroup = "Dates and times"

var timeChecks = []*Func{
	{
		Name: "is_not_in_future", Title: "Is not in the future", Group: timeGroup, Dimension: rules.Timeliness,
		Summary: "The date or time has already come. A missing value passes.",
		Params: []Param{column, optional("offset", "Seconds of leeway", KindInteger, "How far ahead of the clock a time may be.").
			or(rules.Int(0)).span(time.Second).saying(" by more than {offset}")},
		Families: times,
		wording:  wording{"{column}_in_future", "{column} is not in the future", "{column} is {=column}, which is in the future"},
		fails: func(b *binder) sqlexpr.Expr {
			return sqlexpr.Build("$1 > $2", b.asTime("column", rules.TypeTimestamp), b.secondsFromNow("offset"))
		},
	},
	{
		Name: "is_not_in_near_future", Title: "Is not in the near future", Group: timeGroup, Dimension: rules.Timeliness,
		Summary: "The time is either past or well ahead. A missing value passes.",
		Params: []Param{column, optional("offset", "Seconds ahead", KindInteger, "Times from now up to this far ahead fail.").
			or(rules.Int(0)).span(time.Second)},
		Families: times,
		wording:  wording{"{column}_in_near_future", "{column} is not within the next {offset}", "{column} is {=column}, which is within the next {offset}"},
		fails: func(b *binder) sqlexpr.Expr {
			return sqlexpr.Build("$1 > current_timestamp() AND $1 < $2", b.asTime("column", rules.TypeTimestamp), b.secondsFromNow("offset"))
		},
	},
	{
		Name: "is_data_fresh", Title: "Is recent", Group: timeGroup, Dimension: rules.Timeliness,
		Summary: "The time is no older than a number of minutes. A missing value passes.",
		Params: []Param{
			column,
			required("max_age_minutes", "Greatest age in minutes", KindInteger, "An hour is 60, a day 1440 and a week 10080.").span(time.Minute),
			optional("base_timestamp", "Counted back from", KindLimit, "A time or another column. Without one, now.").advanced().saying(", counted back from {base_timestamp}"),
		},
		Families: times,
		wording:  wording{"{column}_is_data_fresh", "{column} is at most {max_age_minutes} old", "{column} is {=column}, which is more than {max_age_minutes} old"},
		fails: func(b *binder) sqlexpr.Expr {
			base := sqlexpr.Call("current_timestamp")
			if b.has("base_timestamp") {
				base = b.asTime("base_timestamp", rules.TypeTimestamp)
			}
			return sqlexpr.Build("$1 < timestamp_micros(unix_micros($2) - $3)",
				b.asTime("column", rules.TypeTimestamp), base, sqlexpr.Int(b.integer("max_age_minutes")*microsPerMinute))
		},
	},
	{
		Name: "is_older_than_n_days", Title: "Is older than", Group: timeGroup, Dimension: rules.Timeliness,
		Summary: "The date is more than a number of days ago. A missing value passes.",
		Params: []Param{
			column,
			required("days", "Days", KindInteger, "Whole days, counted back from today.").span(day),
			negate("Must not be older", "Fail the older dates instead."),
		},
		Families: times,
		wording:  wording{"is_col_{column}_older_than_n_days", "{column} is more than {days} ago", "{column} is {=column}, which is not more than {days} ago"},
		negated:  wording{"is_col_{column}_not_older_than_n_days", "{column} is at most {days} ago", "{column} is {=column}, which is more than {days} ago"},
		fails: func(b *binder) sqlexpr.Expr {
			return b.notOlder(b.asTime("column", rules.TypeDate), sqlexpr.Call("current_date"))
		},
	},
	{
		Name: "is_older_than_col2_for_n_days", Title: "Comes before another date", Group: timeGroup, Dimension: rules.Consistency,
		Summary: "One date is more than a number of days before another. A row that lacks either passes.",
		Params: []Param{
			required("column1", "Earlier date", KindColumn, "The date that must come first."),
			required("column2", "Later date", KindColumn, "The date that must come after it."),
			optional("days", "Days between them", KindInteger, "The dates must be more than this many days apart.").or(rules.Int(0)).span(day).saying(" by more than {days}"),
			negate("Must not be earlier", "Fail the rows in which it is earlier instead."),
		},
		Families: times,
		wording:  wording{"is_col_{column1}_older_than_{column2}_for_n_days", "{column1} is before {column2}", "{column1} is {=column1}, which is not more than {days} before {column2} ({=column2})"},
		negated:  wording{"is_col_{column1}_not_older_than_{column2}_for_n_days", "{column1} is not before {column2}", "{column1} is {=column1}, which is more than {days} before {column2} ({=column2})"},
		fails: func(b *binder) sqlexpr.Expr {
			return b.notOlder(b.asTime("column1", rules.TypeDate), b.asTime("column2", rules.TypeDate))
		},
	},
}

const microsPerMinute = 60_000_000

// secondsFromNow is cut to whole seconds, as DQX cuts it.
func (b *binder) secondsFromNow(offset string) sqlexpr.Expr {
	return sqlexpr.Build("timestamp_seconds(unix_seconds(current_timestamp()) + $1)", sqlexpr.Int(b.integer(offset)))
}

func (b *binder) notOlder(date, than sqlexpr.Expr) sqlexpr.Expr {
	return b.negatable(sqlexpr.Build("$1 >= date_sub($2, $3)", date, than, sqlexpr.Int(b.integer("days"))))
}
