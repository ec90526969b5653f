package dbt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// translation gives the promise that a generic test makes.
type translation func(*testClause) contract.Promise

// rowTests are the tests of dbt, dbt_utils and dbt_expectations that judge each row.
var rowTests = map[string]translation{
	"not_null":                              present,
	"expect_column_values_to_not_be_null":   present,
	"expect_column_values_to_be_null":       func(t *testClause) contract.Promise { return t.holds("%s IS NULL", t.subject()) },
	"unique":                                unique,
	"expect_column_values_to_be_unique":     unique,
	"unique_combination_of_columns":         func(t *testClause) contract.Promise { return t.combination("combination_of_columns") },
	"expect_compound_columns_to_be_unique":  compound,
	"accepted_values":                       func(t *testClause) contract.Promise { return t.listed("values", "quote", false) },
	"not_accepted_values":                   func(t *testClause) contract.Promise { return t.listed("values", "quote", true) },
	"expect_column_values_to_be_in_set":     func(t *testClause) contract.Promise { return t.listed("value_set", "quote_values", false) },
	"expect_column_values_to_not_be_in_set": func(t *testClause) contract.Promise { return t.listed("value_set", "quote_values", true) },
	"relationships":                         relationship,
	"relationships_where":                   relationship,
	"accepted_range": func(t *testClause) contract.Promise {
		return t.ofValue(t.bounds(contract.OfValue, !t.flag("inclusive", true)))
	},
	"expect_column_values_to_be_between": func(t *testClause) contract.Promise {
		return t.ofValue(t.bounds(contract.OfValue, t.flag("strictly", false)))
	},
	"expect_column_value_lengths_to_be_between": lengths,
	"expect_column_value_lengths_to_equal":      lengths,
	"expression_is_true":                        expression,
	"not_empty_string":                          notEmpty,
	"expect_column_values_to_match_regex":       func(t *testClause) contract.Promise { return t.regex(false) },
	"expect_column_values_to_not_match_regex":   func(t *testClause) contract.Promise { return t.regex(true) },
	"expect_column_values_to_match_like_pattern": func(t *testClause) contract.Promise {
		return t.holds("%s LIKE %s", t.subject(), sqlexpr.QuoteString(t.text("like_pattern")))
	},
	"expect_column_pair_values_A_to_be_greater_than_B": pair,
}

// tableTests are those that judge the table as a whole.
var tableTests = map[string]translation{
	"expect_table_row_count_to_be_between":  rowCount,
	"expect_table_row_count_to_equal":       rowCount,
	"expect_column_min_to_be_between":       aggregate("min", "the lowest "),
	"expect_column_max_to_be_between":       aggregate("max", "the highest "),
	"expect_column_mean_to_be_between":      aggregate("avg", "the average of "),
	"expect_column_sum_to_be_between":       aggregate("sum", "the total of "),
	"not_null_proportion":                   proportion,
	"recency":                               recency,
	"expect_row_values_to_have_recent_data": recency,
	"at_least_one": func(t *testClause) contract.Promise {
		return t.measure("count("+t.subject()+")", "the number of values in "+t.Column, contract.Compare(">", rules.Int(0)))
	},
	"not_constant": func(t *testClause) contract.Promise {
		return t.measure("count(DISTINCT "+t.subject()+")", "the number of different values in "+t.Column, contract.Compare("!=", rules.Int(1)))
	},
	"equal_rowcount": func(t *testClause) contract.Promise {
		other := t.text("compare_model")
		return t.measure("count(*) - (SELECT count(*) FROM "+tableSQL(other)+")", "the number of rows less that of "+other, contract.IsZero())
	},
	"expect_column_to_exist":             shape,
	"expect_column_values_to_be_of_type": shape,
}

func (t *testClause) subject() string {
	if t.column == "" {
		t.refuse("the test needs a column")
	}
	return t.column
}

func (t *testClause) holds(format string, args ...any) contract.Promise {
	return contract.Condition{SQL: fmt.Sprintf(format, args...)}
}

// ofValue applies a promise to the tested column, which may be an expression.
func (t *testClause) ofValue(promise contract.Promise) contract.Promise {
	if sql, ok := contract.ConditionOf(promise, t.subject()); ok && t.clause.On == nil {
		return t.holds("%s", sql)
	}
	return promise
}

func present(t *testClause) contract.Promise { return t.ofValue(contract.Present{}) }

func unique(t *testClause) contract.Promise {
	if t.clause.On != nil {
		return contract.Unique{Columns: []contract.Path{t.clause.On}}
	}
	repeated := t.clause.Aggregate(t.subject()+" AS value") + " GROUP BY 1 HAVING count(" + t.column + ") > 1"
	return contract.Measure{SQL: "SELECT count(*) FROM (" + repeated + ") AS repeats", Words: "the number of repeated values of " + t.Column, Assertion: t.count()}
}

func (t *testClause) combination(key string) contract.Promise {
	columns := t.Arguments.Get(key).Strings()
	if len(columns) == 0 {
		return t.refuse("the test needs its %s", key)
	}
	return contract.Unique{Columns: paths(columns), NullsRepeat: true}
}

func compound(t *testClause) contract.Promise {
	promise := t.combination("column_list")
	if key, ok := promise.(contract.Unique); ok && t.text("ignore_row_if") == "any_value_is_missing" {
		return contract.Unique{Columns: key.Columns}
	} else if ok {
		some := strings.Join(lists.Map(key.Columns, contract.Path.SQL), " IS NOT NULL OR ") + " IS NOT NULL"
		t.clause.Filter = strings.TrimPrefix("("+t.clause.Filter+") AND ("+some+")", "() AND ")
	}
	return promise
}

func (t *testClause) listed(key, quoteKey string, not bool) contract.Promise {
	list, ok := t.OneOf(t.Arguments.Get(key), key).(contract.OneOf)
	list.Not = not
	if !ok {
		return t.refuse("the test needs a list of %s", key)
	}
	for i, value := range list.Values {
		if _, isNumber := contract.Number(value); hasJinja(value.Text) {
			return t.refuse(needsJinja)
		} else if isNumber && !t.flag(quoteKey, true) {
			list.Values[i], _ = contract.Number(value)
		} else if value.Kind == rules.TextValue && !t.flag(quoteKey, true) {
			list.Values[i] = rules.Text(strings.Trim(value.Text, "'"))
		}
	}
	if t.clause.Limit == nil || key != "values" {
		return t.ofValue(list)
	}
	condition, _ := contract.ConditionOf(list, t.subject()) // dbt and dbt_utils count the different values, not their rows.
	return t.measure("count(DISTINCT CASE WHEN NOT ("+condition+") THEN "+t.column+" END)", "the number of different values of "+t.Column+" that are not allowed", t.count())
}

func relationship(t *testClause) contract.Promise {
	table, field := native.Name(t.text("to")), unquoted(t.text("field"))
	if table == "" || field == "" || t.clause.On == nil {
		return t.refuse("the test needs a column, a table to look in and a field there")
	}
	if among := t.text("to_condition"); among != "" && among != "1=1" {
		field = sqlexpr.QuoteName(field)
		return t.holds("%s IN (SELECT %s FROM %s WHERE %[2]s IS NOT NULL AND (%[4]s)) OR %[1]s IS NULL", t.column, field, tableSQL(table), t.spark(among))
	}
	return contract.Reference{Columns: []contract.Path{t.clause.On}, Table: table, To: []contract.Path{{field}}}
}

// bounds reads min_value and max_value, or one value. Text among them is SQL.
func (t *testClause) bounds(of contract.Quantity, strict bool) contract.Range {
	end := func(key string) contract.Bound {
		written := t.Arguments.Get(key)
		if t.Arguments.Get("value").IsSet() {
			written = t.Arguments.Get("value")
		}
		bound := contract.BoundOf(written, strict)
		if bound.Value.Kind == rules.TextValue {
			bound.Value, bound.IsSQL = rules.Text(t.spark(written.Text)), true
		}
		return bound
	}
	bounds := contract.Range{Of: of, Min: end("min_value"), Max: end("max_value")}
	if !bounds.Min.IsSet() && !bounds.Max.IsSet() {
		t.refuse("the test needs a min_value or a max_value")
	}
	return bounds
}

// within is bounds as what a measure has to satisfy.
func (t *testClause) within() contract.Assertion {
	bounds := t.bounds(contract.OfValue, t.flag("strictly", false))
	if bounds.Min.IsSQL || bounds.Max.IsSQL {
		t.refuse("the bounds of a measure must be numbers")
	}
	return contract.Within(bounds.Min, bounds.Max)
}

func lengths(t *testClause) contract.Promise {
	return t.ofValue(t.bounds(contract.OfLength, t.flag("strictly", false)))
}

// expression is a suffix where it stands under a column: ">= 0".
func expression(t *testClause) contract.Promise {
	sql := strings.TrimSpace(t.Column + " " + t.text("expression"))
	if _, err := native.SparkExpression(sql, t.dialect); err != nil || t.nativeFilter != "" {
		return t.condition(sql, cmp.Or(t.nativeFilter, t.Where), t.count())
	}
	return t.condition(sql, "", t.count())
}

func notEmpty(t *testClause) contract.Promise {
	if t.flag("trim_whitespace", true) {
		return t.holds("trim(%s) <> ''", t.subject())
	}
	return t.holds("%s <> ''", t.subject())
}

func (t *testClause) regex(not bool) contract.Promise {
	written := t.Arguments.Get("regex")
	if flags := t.text("flags"); strings.Trim(flags, "ims") != "" {
		return t.refuse("of a pattern's flags, only i, m and s can be evaluated")
	} else if flags != "" {
		written.Text = "(?" + flags + ")" + written.Text
	}
	pattern, ok := t.Pattern(written).(contract.Pattern)
	pattern.Not = not
	if !ok {
		return t.refuse("its regex cannot be read")
	}
	return t.ofValue(pattern)
}

func pair(t *testClause) contract.Promise {
	if t.flag("or_equal", false) {
		return t.holds("%s >= %s", t.spark(t.text("column_A")), t.spark(t.text("column_B")))
	}
	return t.holds("%s > %s", t.spark(t.text("column_A")), t.spark(t.text("column_B")))
}

// measure promises an aggregate of the table or, if the test has groups, of each of them.
func (t *testClause) measure(aggregate, words string, assertion contract.Assertion) contract.Promise {
	groups := lists.Map(slices.Concat(contract.Names(t.Arguments.Get("group_by")), contract.Names(t.Arguments.Get("group_by_columns"))), t.spark)
	if t.err != nil {
		return nil
	} else if len(groups) == 0 {
		return contract.Measure{SQL: t.clause.Aggregate(aggregate), Words: words, Assertion: assertion, NullPasses: true}
	}
	each := t.clause.Aggregate(aggregate+" AS result") + " GROUP BY " + strings.Join(groups, ", ")
	return contract.Measure{
		SQL: "SELECT count(*) FROM (" + each + ") AS groups WHERE NOT (" + assertion.SQL("result") + ")", Assertion: contract.IsZero(),
		Words: "the number of groups by " + strings.Join(groups, ", ") + " in which it is not so that " + words + " " + assertion.Words("") + ",",
	}
}

func (t *testClause) isGrouped() bool {
	return len(t.Arguments.Get("group_by").Items)+len(t.Arguments.Get("group_by_columns").Items) > 0
}

func rowCount(t *testClause) contract.Promise {
	if t.isGrouped() {
		return t.measure("count(*)", "the number of rows", t.within())
	}
	return contract.RowCount{Assertion: t.within()}
}

func aggregate(function, words string) translation {
	return func(t *testClause) contract.Promise {
		return t.measure(function+"("+t.subject()+")", words+t.Column, t.within())
	}
}

func proportion(t *testClause) contract.Promise {
	low, hasLow := contract.Number(t.Arguments.Get("at_least"))
	high, _ := contract.Number(t.Arguments.Get("at_most"))
	if !hasLow {
		return t.refuse("the test needs at_least")
	}
	share := "try_divide(CAST(count(" + t.subject() + ") AS DOUBLE), count(*))"
	return t.measure(share, "the share of rows that have "+t.Column, contract.Within(contract.Bound{Value: low}, contract.Bound{Value: high}))
}

func recency(t *testClause) contract.Promise {
	if field := rules.SplitName(native.Name(t.text("field"))); field != nil {
		t.clause.On = field
	}
	limit, err := contract.ParseDuration(t.text("interval")+" "+t.text("datepart"), time.Minute)
	switch {
	case err != nil || t.clause.On == nil:
		return t.refuse("the test needs a column, a datepart and an interval")
	case t.isGrouped():
		age := "unix_seconds(current_timestamp()) - unix_seconds(max(CAST(" + t.clause.On.SQL() + " AS TIMESTAMP)))"
		return t.measure(age, "the age in seconds of the newest "+t.clause.On.String(), contract.Compare("<", rules.Int(int64(limit/time.Second))))
	}
	return contract.Age{Under: limit}
}

func shape(t *testClause) contract.Promise {
	if len(t.clause.On) != 1 {
		return t.refuse("the test needs a column")
	}
	column := contract.Column{Name: t.clause.On[0], Type: contract.ParseType(t.text("column_type"))}
	return contract.Shape{Columns: []contract.Column{column}}
}
