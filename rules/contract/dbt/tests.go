package dbt

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
)

// testClause is one test on its way to being a clause.
type testClause struct {
	*builder
	Test
	clause contract.Clause
	// column is the tested column or expression in Spark SQL.
	column string
	// nativeFilter is the test's filter if Spark SQL cannot say it.
	nativeFilter string
	// err is the first reason for which the test cannot be evaluated.
	err error
}

func (b *builder) test(test Test) {
	t := testClause{builder: b, Test: test, clause: contract.Clause{Name: test.Name, Origin: cmp.Or(test.Kind, "singular test"), Line: test.Line}}
	t.limit()
	t.filter(test.Where, t.text("row_condition"), t.text("from_condition"))
	if parts := rules.SplitName(native.Name(test.Column)); parts != nil {
		t.clause.On = parts
	} else if slices.ContainsFunc(b.Columns, func(c Column) bool { return c.Name == test.Column }) {
		t.clause.On = contract.Path{test.Column}
	}
	if t.column = t.clause.On.SQL(); t.column == "" && test.Column != "" {
		t.column = "(" + t.spark(test.Column) + ")"
	}
	t.clause.Promise = t.promise()
	if _, isQuery := t.clause.Promise.(contract.Query); isQuery {
		t.clause.Filter = ""
	} else if t.nativeFilter != "" {
		t.spark(t.nativeFilter)
	}
	if t.err != nil {
		t.clause.Promise = contract.Unsupported{Text: cmp.Or(test.SQL, contract.Summarize(test.Arguments), test.Name), Reason: t.err.Error()}
		t.clause.Filter, t.clause.Limit = "", nil
	}
	b.clauses.Add(t.clause)
}

func (t *testClause) refuse(format string, args ...any) contract.Promise {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
	return nil
}

func (t *testClause) text(key string) string { return t.Arguments.Get(key).Text }

func (t *testClause) flag(key string, byDefault bool) bool {
	return t.Flag(t.Arguments, key, byDefault)
}

// spark respells an expression, or refuses the test.
func (t *testClause) spark(expression string) string {
	spark, err := native.SparkExpression(expression, t.dialect)
	if hasJinja(expression) {
		t.refuse(needsJinja)
	} else if err != nil {
		t.refuse("%s cannot be evaluated here, since %v", expression, err)
	}
	return spark
}

func (t *testClause) filter(conditions ...string) {
	conditions = slices.DeleteFunc(conditions, func(c string) bool { return c == "" || c == "1=1" })
	filter := strings.Join(conditions, ") AND (")
	if len(conditions) > 1 {
		filter = "(" + filter + ")"
	}
	if spark, err := native.SparkExpression(filter, t.dialect); err == nil {
		t.clause.Filter = spark
	} else {
		t.nativeFilter = filter
	}
}

var between = regexp.MustCompile(`(?i)^between\s+(\S+)\s+and\s+(\S+)$`)

// passing reads a warn_if or an error_if, and returns the counts that do not meet it.
func (t *testClause) passing(threshold string) contract.Assertion {
	python := strings.Replace(strings.TrimSpace(cmp.Or(threshold, "!= 0")), "<>", "!=", 1)
	if ends := between.FindStringSubmatch(python); ends != nil {
		python = ">= " + ends[1] + " and result <= " + ends[2]
	} else if strings.HasPrefix(python, "=") {
		python = "==" + strings.TrimLeft(python, "=")
	}
	assertion, err := contract.ParseAssertion("result " + python)
	if err != nil {
		t.refuse("the threshold %s cannot be read", threshold)
		return contract.IsZero()
	}
	return assertion.Not()
}

func (t *testClause) limit() {
	if t.FailCalc != "" {
		t.refuse("only the usual fail_calc, count(*), can be evaluated")
	}
	limit := contract.Limit{Assertion: t.passing(t.ErrorIf), Quiet: new(t.passing(t.WarnIf))}
	if t.Severity == "warn" {
		t.clause.Criticality, limit = rules.CriticalityWarn, contract.Limit{Assertion: *limit.Quiet}
	}
	if !limit.AllowsOnlyZero(false) {
		t.clause.Limit = &limit
	}
}

// count is what the number of failures has to satisfy.
func (t *testClause) count() contract.Assertion {
	if t.clause.Limit != nil {
		return t.clause.Limit.Assertion
	}
	return contract.IsZero()
}

func (t *testClause) promise() contract.Promise {
	if t.Kind == "" {
		if t.SQL == "" {
			return t.refuse("the test has no SQL")
		} else if hasJinja(t.SQL) {
			return t.refuse(needsJinja + ": give a manifest from dbt compile")
		}
		return contract.Query{SQL: "SELECT count(*) FROM (\n" + native.Trim(t.SQL) + "\n) AS failures", Assertion: t.count()}
	}
	namespace, name, packaged := strings.Cut(t.Kind, ".")
	if !packaged {
		namespace, name = "", t.Kind
	}
	switch {
	case !slices.Contains([]string{"", "dbt", "dbt_utils", "dbt_expectations"}, namespace):
	case rowTests[name] != nil:
		return rowTests[name](t)
	case tableTests[name] != nil && t.clause.Limit != nil:
		return t.refuse("a threshold cannot be put on a test of the whole table")
	case tableTests[name] != nil:
		return tableTests[name](t)
	}
	return t.refuse("%s is a macro that only dbt can run", t.Kind)
}
