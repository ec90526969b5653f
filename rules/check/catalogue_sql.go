package check

import (
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

const sqlGroup = "Your own condition"

var sqlChecks = []*Func{
	{
		Name: "sql_expression", Title: "Meets a condition", Group: sqlGroup, Dimension: rules.Consistency,
		Summary: "A condition on one or more columns holds for every row. A row passes if a missing value leaves the answer unknown.",
		Params: []Param{
			required("expression", "Condition", KindCondition, "What must be true of every row."),
			negate("Must not hold", "Fail the rows that meet the condition instead."),
			customMessage, customName,
			optional("columns", "Columns to name in results", KindColumns, "These only label the result.").advanced(),
		},
		wording: wording{says: "{expression}", message: `the row breaks the condition "{expression}"`},
		negated: wording{says: "it is not so that {expression}", message: `the row meets the forbidden condition "{expression}"`},
		name:    expressionName,
		fails: func(b *binder) sqlexpr.Expr {
			b.quoteColumnsOf("expression")
			return b.negatable(sqlexpr.Not(b.expr("expression")))
		},
	},
	{
		Name: "sql_query", Title: "Passes a SQL query", Group: sqlGroup, Dimension: rules.Consistency,
		Summary: "A query gives a column that is true for what is wrong. Rows for which it is false, missing or absent pass.",
		Params: []Param{
			required("query", "Query", KindQuery, "A SELECT in which {{ input_view }} is this table. It gives a column called condition, where true means failure."),
			optional("merge_columns", "Match rows by", KindColumnNames, "Columns of both the table and the query. Without them the query gives one row, which decides for the whole table."),
			optional("condition_column", "Column that decides", KindText, "The query's column that is true for a failure.").or(rules.Text("condition")).advanced(),
			optional("input_placeholder", "Name of this table in the query", KindText, "What stands between the double braces.").or(rules.Text("input_view")).advanced(),
			negate("False means failure", "Fail where the column is false instead."),
			customMessage, customName, rowFilter,
		},
		wording: wording{says: "this query finds nothing wrong: {query}", message: "the rule's query finds this row at fault"},
		name: func(a arguments) string {
			return keptName(append(a.value("merge_columns").Strings(), "query", a.text("condition_column"), "violation")...)
		},
		fails: failsQuery,
	},
}

// expressionName is the name that DQX derives on Databricks.
func expressionName(a arguments) string {
	name := normalName("NOT (" + a.text("expression"))
	if a.flag("negate") {
		name = normalName(a.text("expression"))
	}
	if a.has("columns") {
		return normalName(strings.Join(a.value("columns").Strings(), "_") + "_" + name)
	}
	return name
}

// quoteColumnsOf makes the message give the values of the first few columns that an argument reads.
func (b *binder) quoteColumnsOf(name string) {
	const most = 5
	parsed, _ := parseItem(KindCondition, b.value(name)) // validated
	var seen []string
	for _, column := range sqlexpr.Columns(parsed) {
		label := strings.Join(column.Parts, ".")
		if len(seen) == most || lists.ContainsFold(seen, label) {
			continue
		}
		separator, hole := ", ", "column"+strconv.Itoa(len(seen))
		if len(seen) == 0 {
			separator = ": "
		}
		b.tell(hole, sqlexpr.Call("concat", sqlexpr.String(separator+label+" is "), b.quoted(column)))
		b.message += "{=" + hole + "}"
		seen = append(seen, label)
	}
}

func failsQuery(b *binder) sqlexpr.Expr {
	query, _ := sqlexpr.ParseQuery(b.text("query")) // validated
	result, err := b.planner.Query(query, b.text("input_placeholder"), b.table.Where(b.measured()))
	if err != nil {
		b.refuse(argumentField("query"), err)
		return sqlexpr.Null()
	}
	condition := sqlexpr.Column(b.text("condition_column"))
	if t, err := result.Type(condition); err != nil || t.Kind != rules.TypeBoolean && t.Kind != rules.TypeVoid {
		b.complain(argumentField("query"), "the query must give a column called %s that is true or false", b.text("condition_column"))
		return sqlexpr.Null()
	}
	if !b.has("merge_columns") {
		// Validate cannot tell: without a table, the same rule would be a cross-table one.
		b.problems = append(b.problems, refuseTableTolerance(b.Rule)...)
		b.judgeMeasured()
		b.message = "the rule's query finds the table at fault"
		verdict := b.planner.Lookup(result.Select(nil, named("found", "true"), Named{"verdict", condition}), Key{})
		return b.negatable(sqlexpr.Build("$1 IS NOT NULL AND $2", verdict("found"), verdict("verdict")))
	}
	keys := b.exprs("merge_columns")
	for _, key := range keys {
		if _, err := result.Type(key); err != nil {
			b.complain(argumentField("merge_columns"), "the query must also give the column %s", sqlexpr.Format(key))
			return sqlexpr.Null()
		}
	}
	b.message = "the rule's query finds {merge_columns} {=merge_columns} at fault"
	return b.negatable(b.planner.Lookup(result.Group(keys, named("verdict", "bool_or($1)", condition)), Key{keys, true})("verdict"))
}
