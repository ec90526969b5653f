package plan

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// keepsValues reports whether an aggregate holds all of its input in memory.
func keepsValues(aggregate check.Named) bool {
	return holds(aggregate.Expr, func(call *sqlexpr.FuncCall) bool {
		return call.Distinct || slices.Contains([]string{"median", "mode", "percentile", "percentile_approx", "approx_percentile", "approx_count_distinct"}, call.Name)
	})
}

// probeMeasures works out the numbers in a relation of one row and gives them as constants. It is
// for medians and the like, of which one statement could not hold many at once.
func (b *builder) probeMeasures(r relation) (check.Found, bool) {
	if slices.ContainsFunc(r.columns, func(c rules.Column) bool { return c.Type.Family() != rules.FamilyNumber }) {
		return nil, false
	}
	b.step.tunable = true
	cells := lists.Map(r.columns, func(c rules.Column) string { return b.text(rowAlias+"."+c.Name, c.Type, ForFiles) })
	rows, ok := b.ask(len(cells), 1, "%sSELECT %s FROM %s %s", with(needsOf([]*Step{b.step}).summaries), commas(cells), r.source(), rowAlias)
	return func(name string) sqlexpr.Expr {
		i := slices.IndexFunc(r.columns, func(c rules.Column) bool { return c.Name == name })
		constant := sqlexpr.Null()
		if !rows[0][i].Null {
			constant = sqlexpr.String(rows[0][i].Text)
		}
		return &sqlexpr.Cast{X: constant, To: r.columns[i].Type}
	}, ok
}
