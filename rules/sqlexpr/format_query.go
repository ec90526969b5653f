package sqlexpr

import (
	"strings"

	"dqstudio/rules/lists"
)

// FormatQuery prints a query as Spark SQL, on one line.
func FormatQuery(q *Query) string {
	with := strings.Join(lists.Map(q.With, func(cte CTE) string {
		return QuoteName(cte.Name) + formatNames(" ", cte.Columns) + " AS (" + FormatQuery(cte.Query) + ")"
	}), ", ")
	return joinWords(optional(with != "", "WITH "+with), formatBody(q.Body), formatOrder(q.OrderBy),
		formatClause("LIMIT ", q.Limit), formatClause("OFFSET ", q.Offset))
}

func formatBody(body QueryBody) string {
	switch body := body.(type) {
	case *Select:
		return formatSelect(body)
	case *SetOperation:
		return joinWords(formatBody(body.Left), body.Op, optional(body.All, "ALL"), formatBody(body.Right))
	case *Values:
		return "VALUES " + strings.Join(lists.Map(body.Rows, func(row []Expr) string { return "(" + formatList(row) + ")" }), ", ")
	default:
		return "(" + FormatQuery(body.(*Query)) + ")"
	}
}

func formatSelect(s *Select) string {
	from := ""
	if s.From != nil {
		from = "FROM " + formatRelation(s.From)
	}
	windows := lists.Map(s.Windows, func(w NamedWindow) string { return QuoteName(w.Name) + " AS " + formatWindow(w.Window) })
	return joinWords("SELECT", optional(s.Distinct, "DISTINCT"), formatList(s.Items), from, formatClause("WHERE ", s.Where),
		optional(s.GroupByAll, "GROUP BY ALL"), optional(len(s.GroupBy) > 0, "GROUP BY "+formatList(s.GroupBy)),
		formatClause("HAVING ", s.Having), optional(len(windows) > 0, "WINDOW "+strings.Join(windows, ", ")),
		formatClause("QUALIFY ", s.Qualify))
}

func formatRelation(relation Relation) string {
	alias := func(name string, columns []string) string {
		return optional(name != "", " AS "+QuoteName(name)) + formatNames(" ", columns)
	}
	switch r := relation.(type) {
	case *TableRef:
		if r.relation != "" {
			return r.relation + alias(r.Alias, r.Columns)
		}
		if r.Placeholder {
			return "{{ " + r.Name() + " }}" + alias(r.Alias, r.Columns)
		}
		return quoteNames(r.Parts, ".") + alias(r.Alias, r.Columns)
	case *Derived:
		return optional(r.Lateral, "LATERAL ") + "(" + FormatQuery(r.Query) + ")" + alias(r.Alias, r.Columns)
	case *TableFunction:
		return optional(r.Lateral, "LATERAL ") + Format(r.Call) + alias(r.Alias, r.Columns)
	case *LateralView:
		return joinWords(formatRelation(r.Input), "LATERAL VIEW", optional(r.Outer, "OUTER"), Format(r.Generator),
			optional(r.Alias != "", QuoteName(r.Alias)), optional(len(r.Columns) > 0, "AS "+quoteNames(r.Columns, ", ")))
	default:
		join := r.(*Join)
		right := formatRelation(join.Right)
		if _, nested := join.Right.(*Join); nested {
			right = "(" + right + ")"
		}
		return joinWords(formatRelation(join.Left), optional(join.Natural, "NATURAL"), optional(join.Kind != InnerJoin, string(join.Kind)),
			"JOIN", right, formatClause("ON ", join.On), formatNames("USING ", join.Using))
	}
}
