package contract

import (
	"fmt"
	"math/big"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Measure returns a clause as one value of the whole table and what that has to satisfy, if that is
// how it is judged.
func (c Clause) Measure() (Measure, bool) {
	switch promise := c.Promise.(type) {
	case Measure:
		return promise, true
	case RowCount:
		return Measure{SQL: c.Aggregate("count(*)"), Words: "the number of rows", Assertion: promise.Assertion}, true
	case Age:
		end, words := "max", "newest"
		if promise.Oldest {
			end, words = "min", "oldest"
		}
		age := fmt.Sprintf("unix_seconds(current_timestamp()) - unix_seconds(%s(CAST(%s AS TIMESTAMP)))", end, c.On.SQL())
		return Measure{SQL: c.Aggregate(age), Words: "the " + words + " value", Assertion: Compare("<", rules.Int(int64(promise.Under/time.Second)))}, true
	case Unique:
		if c.Limit != nil {
			return c.repeats(promise), true
		}
	}
	return Measure{}, false
}

// Aggregate is the query of an aggregate over the rows that the clause judges.
func (c Clause) Aggregate(sql string) string {
	if c.Filter != "" {
		return "SELECT " + sql + " FROM " + Subject + " WHERE " + c.Filter
	}
	return "SELECT " + sql + " FROM " + Subject
}

func (c Clause) repeats(unique Unique) Measure {
	keys := lists.Map(unique.Columns, Path.SQL)
	repeated := "count(*) > 1"
	if !unique.NullsRepeat {
		repeated += " AND " + strings.Join(keys, " IS NOT NULL AND ") + " IS NOT NULL"
	}
	groups := c.Aggregate("count(*) AS size, "+repeated+" AS repeated") + " GROUP BY " + strings.Join(keys, ", ")
	measure := Measure{Words: "the number of repeated values", Assertion: c.Limit.Assertion, SQL: "count_if(repeated)"}
	if c.Limit.Percent {
		measure.Words, measure.SQL = "the number of repeated values per 100 rows", "coalesce(100D * count_if(repeated) / sum(size), 0)"
	}
	measure.SQL = "SELECT " + measure.SQL + " FROM (" + groups + ") AS groups"
	return measure
}

// judge records the verdict on a value, and returns the assertion that it breaks, if any. Breaking
// only a limit's Quiet assertion is a warning.
func (c Clause) judge(check *rules.CheckResult, assertion Assertion, value rules.Value) (broken Assertion) {
	switch check.Status = rules.Failed; {
	case !assertion.Holds(value):
		return assertion
	case c.Limit != nil && c.Limit.Quiet != nil && !c.Limit.Quiet.Holds(value):
		check.Criticality = rules.CriticalityWarn
		return *c.Limit.Quiet
	}
	check.Status = rules.Passed
	return broken
}

// JudgeCount replaces the verdict on a clause's rows with that of its Limit.
func (c Clause) JudgeCount(check *rules.CheckResult) {
	if c.Limit == nil || check.Status == rules.NotEvaluated {
		return
	}
	value, unit := rules.Int(check.FailedRows), ""
	if c.Limit.Percent {
		// Forty digits tell any two shares of 64-bit counts apart.
		value.Text, unit = big.NewRat(100*check.FailedRows, max(1, check.CheckedRows)).FloatString(40), "%"
	}
	wasEmpty := check.Status == rules.NoRows
	broken := c.judge(check, c.Limit.Assertion, value)
	check.Tolerated = check.Status == rules.Passed && check.FailedRows > 0
	if check.Status == rules.Failed {
		check.Reason = fmt.Sprintf("%d of %d rows are counted, and the contract promises that this %s", check.FailedRows, check.CheckedRows, broken.Words(unit))
	} else if wasEmpty {
		check.Status = rules.NoRows
	}
}

// JudgeValue gives the verdict on the value of a clause's Measure or Query. A query's value may be
// one of the table's, so it goes in Detail.
func (c Clause) JudgeValue(check *rules.CheckResult, cell rules.Cell) {
	measure, _ := c.Measure()
	value := cellValue(cell)
	if query, isQuery := c.Promise.(Query); isQuery {
		measure = Measure{Words: "the query's result", Assertion: query.Assertion}
		if query.NullIsZero && value.Text == "" {
			value = rules.Int(0)
		}
	}
	if !value.IsSet() && !measure.MentionsNone() {
		check.Status, check.Reason = rules.Failed, "there is no value to judge"
		if measure.NullPasses {
			check.Status, check.Reason = rules.NoRows, ""
		}
		return
	}
	if query, isQuery := c.Promise.(Query); isQuery && isText(value) && !query.NullIsZero && !query.ComparesText() {
		check.Status, check.Reason, check.Detail = rules.Failed, "the query gives neither a number nor a boolean", "result = "+pythonOperand(value)
		return
	}
	broken := c.judge(check, measure.Assertion, value)
	switch c.Promise.(type) {
	case Age:
		seconds, _ := value.Number()
		check.Reason = measure.Words + " is " + ageWords(time.Duration(min(seconds, float64(250*Year/time.Second)))*time.Second)
	case RowCount, Unique:
		check.Reason = measure.Words + " is " + value.Text
	default:
		check.Detail = "result = " + pythonOperand(value)
		if check.Status == rules.Failed {
			check.Reason = "the contract promises that " + measure.Words + " " + broken.Words("")
		}
	}
}

func ageWords(age time.Duration) string {
	switch {
	case age < 0:
		return "in the future"
	case age > 3*Day:
		age = age.Truncate(Day)
	case age > 3*time.Hour:
		age = age.Truncate(time.Hour)
	default:
		age = age.Truncate(time.Minute) + time.Minute
	}
	return "about " + DurationWords(age) + " old"
}

func cellValue(cell rules.Cell) rules.Value {
	switch _, isNumber := number(cell.Text); {
	case cell.Null:
		return rules.Null()
	case cell.Text == "true" || cell.Text == "false":
		return rules.Bool(cell.Text == "true")
	case isNumber:
		return rules.Value{Kind: rules.FloatValue, Text: cell.Text}
	}
	return rules.Text(cell.Text)
}
