package check

import (
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const comparisonGroup = "Comparisons"

var (
	minLimit   = required("min_limit", "Lowest", KindLimit, "A number, a date or another column. The limit itself is included.")
	maxLimit   = required("max_limit", "Highest", KindLimit, "A number, a date or another column. The limit itself is included.")
	rowLimit   = required("limit", "Limit", KindLimit, "A number, a date or another column. The limit itself passes.")
	equalValue = required("value", "Value", KindLimit, "A number, a date, some text or another column.")
)

var comparisonChecks = []*Func{
	{
		Name: "is_in_range", Title: "Is between", Group: comparisonGroup, Dimension: rules.Validity,
		Summary: "The value lies between two limits, both included. A missing value passes.",
		Params:  []Param{column, minLimit, maxLimit}, Families: ordered,
		wording: wording{"{column}_not_in_range", "{column} is between {min_limit} and {max_limit}", "{column} is {=column}, which is not between {=min_limit} and {=max_limit}"},
		fails:   comparing("$1 < $2 OR $1 > $3", "min_limit", "max_limit"),
	},
	{
		Name: "is_not_less_than", Title: "Is at least", Group: comparisonGroup, Dimension: rules.Validity,
		Summary: "The value is not below a limit, or not before a date. A missing value passes.",
		Params:  []Param{column, rowLimit}, Families: ordered,
		wording: wording{"{column}_less_than_limit", "{column} is at least {limit}", "{column} is {=column}, but it must be at least {=limit}"},
		ofDates: wording{"{column}_less_than_limit", "{column} is on or after {limit}", "{column} is {=column}, which is before {=limit}"},
		fails:   comparing("$1 < $2", "limit"),
	},
	{
		Name: "is_not_greater_than", Title: "Is at most", Group: comparisonGroup, Dimension: rules.Validity,
		Summary: "The value is not above a limit, or not after a date. A missing value passes.",
		Params:  []Param{column, rowLimit}, Families: ordered,
		wording: wording{"{column}_greater_than_limit", "{column} is at most {limit}", "{column} is {=column}, but it must be at most {=limit}"},
		ofDates: wording{"{column}_greater_than_limit", "{column} is on or before {limit}", "{column} is {=column}, which is after {=limit}"},
		fails:   comparing("$1 > $2", "limit"),
	},
	{
		Name: "is_not_in_range", Title: "Is not between", Group: comparisonGroup, Dimension: rules.Validity,
		Summary: "The value lies outside two limits; the limits themselves fail. A missing value passes.",
		Params:  []Param{column, minLimit, maxLimit}, Families: ordered,
		wording: wording{"{column}_in_range", "{column} is not between {min_limit} and {max_limit}", "{column} is {=column}, but it must not be between {=min_limit} and {=max_limit}"},
		fails:   comparing("$1 >= $2 AND $1 <= $3", "min_limit", "max_limit"),
	},
	{
		Name: "is_equal_to", Title: "Equals", Group: comparisonGroup, Dimension: rules.Consistency,
		Summary: "The value equals a fixed value or another column. A missing value passes.",
		Params:  []Param{column, equalValue, absTolerance, relTolerance}, Families: scalars,
		wording: wording{"{column}_not_equal_to_value", "{column} equals {value}", "{column} is {=column}, but it must be {=value}"},
		fails:   func(b *binder) sqlexpr.Expr { return sqlexpr.Not(b.equal("column", "value")) },
	},
	{
		Name: "is_not_equal_to", Title: "Does not equal", Group: comparisonGroup, Dimension: rules.Consistency,
		Summary: "The value differs from a fixed value or another column. A missing value passes.",
		Params:  []Param{column, equalValue, absTolerance, relTolerance}, Families: scalars,
		wording: wording{"{column}_equal_to_value", "{column} does not equal {value}", "{column} is {=column}, but it must differ from {=value}"},
		fails:   func(b *binder) sqlexpr.Expr { return b.equal("column", "value") },
	},
}

// comparing is a test in which $1 is the column and the limits follow.
func comparing(template string, limits ...string) func(*binder) sqlexpr.Expr {
	return func(b *binder) sqlexpr.Expr { return sqlexpr.Build(template, b.comparable("column", limits...)...) }
}

func (b *binder) equal(subject, other string) sqlexpr.Expr {
	operands := b.comparable(subject, other)
	return b.close(operands[0], operands[1])
}

// close says whether two values are equal within the rule's tolerances. NaN and infinity are close
// only to themselves.
func (b *binder) close(x, y sqlexpr.Expr) sqlexpr.Expr {
	if !b.hasTolerance() || b.typeOf(x).Family() != rules.FamilyNumber || b.typeOf(y).Family() != rules.FamilyNumber {
		return sqlexpr.Build("$1 = $2", x, y)
	}
	x, y = b.widened(x), b.widened(y)
	return sqlexpr.Build("$1 = $2 OR ($3 < CAST('Infinity' AS DOUBLE) AND ($3 <= $4 OR $3 <= $5 * greatest(abs($1), abs($2))))",
		x, y, sqlexpr.Build("abs($1 - $2)", x, y), sqlexpr.Double(b.number("abs_tolerance")), sqlexpr.Double(b.number("rel_tolerance")))
}

func (a arguments) hasTolerance() bool {
	return a.number("abs_tolerance") > 0 || a.number("rel_tolerance") > 0
}

// widened keeps the difference of two whole numbers from overflowing.
func (b *binder) widened(e sqlexpr.Expr) sqlexpr.Expr {
	if IsWhole(b.typeOf(e)) {
		return sqlexpr.Build("CAST($1 AS DECIMAL(20,0))", e)
	}
	return e
}
