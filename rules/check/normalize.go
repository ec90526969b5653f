package check

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Normalize returns the rule as DQX needs it to give our verdict on a table. Text that exactly
// names an odd column gets backticks; labels that are compared with text, and name no column,
// become a quoted value; and the words that DQX refuses in SQL are put out of its sight. It is
// idempotent, and changes neither unknown functions nor cross-table rules.
func Normalize(r rules.Rule, t rules.Table) rules.Rule {
	f, known := Lookup(r.Function())
	if !known || IsCrossTable(r) || t.Name.IsCrossTable() || len(t.Columns) == 0 {
		return r
	}
	r = rewrite(r, func(p Param, text string) string {
		column, isColumn := t.Column(text)
		switch {
		case p.OfReference && p.Kind == KindColumn && isPhrase(text) && !parses(text):
			return sqlexpr.QuoteName(text)
		case p.OfReference || !p.Kind.isExpression() && p.Kind != KindQuery:
			return text
		case isColumn && p.Kind != KindQuery && !readsAs(p.Kind, text, column):
			if !strings.EqualFold(text, column.Name) {
				text = column.Name // it only looks alike, which is not enough for Spark
			}
			text = sqlexpr.Identifier(rules.Spark, text)
		}
		if p.Name == "filter" || p.Name == "row_filter" || p.Kind == KindQuery {
			return withoutRefusedWords(text)
		}
		return text
	})
	for _, p := range f.Params {
		if written := r.Argument(p.Name); p.Kind.itemKind() == KindLimit && written.IsSet() && p.Name != "base_timestamp" && comparesText(r, t) {
			r = r.WithArgument(p.Name, quoteLabels(p, written, t))
		}
	}
	return r
}

func parses(text string) bool {
	_, err := sqlexpr.Parse(text)
	return err == nil
}

// readsAs reports whether DQX needs no help with text that is also a column's name. In a limit, a
// number or a date stays what it is, even if a column is named so.
func readsAs(kind ParamKind, text string, column rules.Column) bool {
	switch e, _ := parseItem(kind, rules.Text(text)); e := e.(type) {
	case *sqlexpr.ColumnRef:
		return len(e.Parts) == 1 && strings.EqualFold(e.Parts[0], column.Name) && (kind == KindColumnName || asciiName.MatchString(text))
	case *sqlexpr.Literal:
		return kind == KindLimit
	}
	return false
}

var asciiName = regexp.MustCompile(`^\w+$`)

// comparesText reports whether what the rule compares with its limits is text, for every column.
func comparesText(r rules.Rule, t rules.Table) bool {
	checks := Expand(r)
	if measure := arguments(checks[0]); measure.has("aggr_type") && !slices.Contains([]string{"min", "max", "mode"}, measure.text("aggr_type")) {
		return false
	}
	scope := sqlexpr.Scope{Dialect: rules.DuckDB, Columns: t.Columns} // types are Spark's on any engine
	found := false
	for _, c := range checks {
		if subject, err := parseItem(KindColumn, c.Rule.Argument("column")); err == nil {
			compiled, err := scope.Compile(subject)
			if err == nil && compiled.Type.Kind != rules.TypeString {
				return false
			}
			found = found || err == nil
		}
	}
	return found
}

// quotedOrRefused finds quoted text, to pass over it, and the words that make DQX refuse a filter
// or a query wherever else they stand.
var quotedOrRefused = regexp.MustCompile(`(?is)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\{\{.*?\}\}` +
	`|\b(?:alter|analyze|create|delete|drop|grant|insert|merge|optimize|refresh|replace|revoke|truncate|update|use|zorder)\b`)

// withoutRefusedWords puts backticks around each refused word, if that leaves the meaning as it is.
func withoutRefusedWords(sql string) string {
	hidden := quotedOrRefused.ReplaceAllStringFunc(sql, func(match string) string {
		if asciiName.MatchString(match) {
			return "`" + match + "`"
		}
		return match
	})
	if hidden != sql && canonicalSQL(hidden) != canonicalSQL(sql) {
		return sql
	}
	return hidden
}
