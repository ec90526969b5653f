package check

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// violationsArgument holds a query whose returned rows are the violations. DQX does not know it.
const violationsArgument = "sql_query"

// An exported query stands between these. It then gives one true row if there is any violation.
const (
	exportOpening = "SELECT true AS condition FROM (\n"
	exportClosing = "\n) AS violations LIMIT 1"
)

// IsCrossTable reports whether a rule's query returns violations even when it is run with a table.
func IsCrossTable(r rules.Rule) bool {
	return r.Function() == "sql_query" && r.Argument(violationsArgument).IsSet()
}

// violationsQuery returns the query of a cross-table rule, as it was before any export.
func violationsQuery(r rules.Rule) string {
	f, _ := Lookup("sql_query")
	query := strings.TrimSpace(arguments{r, f}.text("query"))
	if inner, ok := strings.CutPrefix(query, exportOpening); ok && strings.HasSuffix(inner, exportClosing) {
		return strings.TrimSuffix(inner, exportClosing)
	}
	return query
}

// violations is the check that a cross-table rule makes of its query's rows: all of them fail.
var violations = &Func{
	Name:    "sql_query",
	Params:  []Param{customMessage},
	wording: wording{message: "the rule's query returned this row"},
	fails: func(b *binder) sqlexpr.Expr {
		b.problems = append(b.problems, refuseCrossTableShare(b.Rule)...)
		return sqlexpr.Bool(true)
	},
}

// Violations reads a valid sql_query as a cross-table rule. It returns the query, and the check to
// run on the rows that the query returns.
func (c Check) Violations() (*sqlexpr.Query, Check, error) {
	query, err := sqlexpr.ParseQuery(violationsQuery(c.Rule))
	return query, Check{c.Rule, violations}, err
}

// Exported turns a cross-table rule into a sql_query that DQX can run on any table, and that fails
// exactly when the rule does. Any other rule comes back unchanged.
func Exported(table rules.TableName, r rules.Rule) rules.Rule {
	if !IsCrossTable(r) && (!table.IsCrossTable() || r.Function() != "sql_query") {
		return r
	}
	r = NamedAfter(table, r)
	query, name := filteredQuery(r), Name(r)
	// These would be read against the pipeline's table, which has other columns.
	r = r.WithKey("filter", rules.Value{}).WithKey("message_expr", rules.Value{})
	for _, unused := range []string{violationsArgument, "merge_columns", "condition_column", "negate", "row_filter"} {
		r = r.WithArgument(unused, rules.Value{})
	}
	r = r.WithArgument("query", rules.Text(exportOpening+withoutRefusedWords(query)+exportClosing))
	if Name(r) != name {
		r = r.WithKey("name", rules.Text(name))
	}
	return r
}

// NamedAfter gives a cross-table rule that has no name of its own the one in its table's name, since
// DQX's default is the same for all of them.
func NamedAfter(table rules.TableName, r rules.Rule) rules.Rule {
	if table.IsCrossTable() && table.Table != "" && r.Name() == "" && !r.Argument("name").IsSet() {
		return r.WithKey("name", rules.Text(table.Table))
	}
	return r
}

// filteredQuery returns a query for a cross-table rule's violations that can stand in brackets.
func filteredQuery(r rules.Rule) string {
	query := violationsQuery(r)
	if parsed, err := sqlexpr.ParseQuery(query); err == nil && strings.Contains(query, ";") {
		query = sqlexpr.FormatQuery(parsed) // drops a final semicolon
	}
	if r.Filter() == "" {
		return query
	}
	return "SELECT * FROM (\n" + query + "\n) AS returned WHERE (\n" + r.Filter() + "\n)"
}

// Difference returns a cross-table rule whose violations are those of r that other does not have.
func Difference(r, other rules.Rule) rules.Rule {
	query := "SELECT * FROM (\n" + filteredQuery(r) + "\n) AS one EXCEPT ALL SELECT * FROM (\n" + filteredQuery(other) + "\n) AS other"
	return r.WithKey("filter", rules.Value{}).WithArgument("query", rules.Value{}).WithArgument(violationsArgument, rules.Text(query))
}
