package check

import (
	"slices"
	"strconv"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

func failsComparison(b *binder) sqlexpr.Expr {
	nullSafe := b.flag("null_safe_row_matching")
	ours, theirs := b.aligned("columns", "ref_columns")
	added := sqlexpr.Bool(false)
	if b.flag("check_missing_records") {
		added = b.planner.AddUnmatched(b.other, theirs, Key{b.exprs("columns"), nullSafe})
		// An added row must not find the row that it came from.
		ours, theirs = append(ours, added), append(theirs, sqlexpr.Bool(false))
	}
	if rowFilter := b.expr("row_filter"); rowFilter != nil {
		b.test.Scope = Both(b.expr("filter"), sqlexpr.Build("coalesce($1, $2)", rowFilter, added))
	}

	compared := b.comparedColumns()
	values := []Named{{"found", sqlexpr.Bool(true)}}
	for i, name := range compared {
		values = append(values, Named{"value" + strconv.Itoa(i), sqlexpr.Column(name)})
	}
	partner := b.planner.Lookup(b.other.Select(theirs, values...), Key{ours, nullSafe})

	unmatched := sqlexpr.Build("$1 IS NULL", partner("found"))
	fails, differing := unmatched, []sqlexpr.Expr{sqlexpr.String(", "), sqlexpr.Null()}
	for i, name := range compared {
		differs := b.differs(sqlexpr.Column(name), partner(values[i+1].Name))
		fails = sqlexpr.Or(fails, differs)
		if len(differing) < maxNamedDifferences {
			differing = append(differing, sqlexpr.Build("CASE WHEN $1 THEN $2 END", differs, sqlexpr.String(name)))
		}
	}
	b.tell("difference", sqlexpr.Build(
		"CASE WHEN $1 THEN 'is only in' WHEN $2 THEN 'is not in' ELSE concat('has other values (', $3, ') in') END",
		added, unmatched, sqlexpr.Call("concat_ws", differing...)))
	return fails
}

// differsNullSafely takes two values and whether they are equal. Two NULLs are, and one is not.
const differsNullSafely = "NOT coalesce($3, $1 IS NULL AND $2 IS NULL)"

// maxNamedDifferences keeps a message's function within the arguments that Postgres allows.
const maxNamedDifferences = 90

// comparedColumns names the columns that both tables have, but for keys, maps and those left out.
func (b *binder) comparedColumns() (names []string) {
	skipped := slices.Concat(b.columnNames("columns"), b.columnNames("exclude_columns"))
	for _, ours := range b.table.Columns() {
		shared := slices.ContainsFunc(b.other.Columns(), func(theirs rules.Column) bool { return theirs.Name == ours.Name })
		if shared && ours.Type.Kind != rules.TypeMap && !lists.ContainsFold(skipped, ours.Name) {
			names = append(names, ours.Name)
		}
	}
	return names
}

func (b *binder) differs(ours, theirs sqlexpr.Expr) sqlexpr.Expr {
	// Text that does not convert to the other side's type differs from it.
	sides := []sqlexpr.Expr{ours, theirs}
	target, typed := conversionTarget([]rules.Type{b.typeOf(ours), b.typeOf(theirs)})
	for i, side := range sides {
		if typed && b.typeOf(side).Kind == rules.TypeString {
			sides[i] = &sqlexpr.Cast{X: side, To: target, Try: true}
		}
	}
	template := "NOT coalesce($3, $1 IS NULL OR $2 IS NULL)"
	if b.flag("null_safe_column_value_matching") {
		template = differsNullSafely
	}
	return sqlexpr.Build(template, ours, theirs, b.close(sides[0], sides[1]))
}

// columnNames returns the items of a list of top-level column names, without backticks.
func (a arguments) columnNames(list string) []string {
	names := a.value(list).Strings()
	for i, name := range names {
		if parts := rules.SplitName(name); len(parts) == 1 {
			names[i] = parts[0]
		}
	}
	return names
}
