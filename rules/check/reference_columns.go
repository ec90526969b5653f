package check

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// ReferenceColumns lists the columns that a rule's arguments name in its reference table.
func ReferenceColumns(r rules.Rule) (columns []string) {
	mapReferenceColumns(r, func(column string) string {
		columns = append(columns, column)
		return column
	})
	return columns
}

// RenameReferenceColumn points the rule at the new name of a column of its reference table.
func RenameReferenceColumn(r rules.Rule, from, to string) rules.Rule {
	return mapReferenceColumns(r, func(column string) string {
		if strings.EqualFold(column, from) {
			return to
		}
		return column
	})
}

func mapReferenceColumns(r rules.Rule, rename func(column string) string) rules.Rule {
	function, ok := Lookup(r.Function())
	if !ok {
		return r
	}
	renamed := func(written rules.Value) rules.Value {
		parsed, _ := sqlexpr.Parse(written.Text)
		if column, ok := parsed.(*sqlexpr.ColumnRef); ok && len(column.Parts) == 1 {
			if name := rename(column.Parts[0]); name != column.Parts[0] {
				return rules.Text(sqlexpr.QuoteName(name))
			}
		}
		return written
	}
	for _, param := range function.Params {
		switch written := r.Argument(param.Name); {
		case !param.OfReference:
		case written.Kind == rules.TextValue:
			r = r.WithArgument(param.Name, renamed(written))
		case written.Kind == rules.ListValue:
			items := make([]rules.Value, len(written.Items))
			for i, item := range written.Items {
				items[i] = renamed(item)
			}
			r = r.WithArgument(param.Name, rules.List(items...))
		}
	}
	return r
}
