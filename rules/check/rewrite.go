package check

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// What is assumed of a function that the catalogue lacks.
var unknownParams = []Param{
	column, {Name: "columns", Kind: KindColumns}, {Name: refTable.Name, Kind: KindTable}, {Name: refDataFrame.Name, Kind: KindTable},
}

// rewrite returns the rule with each piece of text in its filter, message, columns and arguments
// passed through change. The Param has the kind of that one piece.
func rewrite(r rules.Rule, change func(p Param, text string) string) rules.Rule {
	params := unknownParams
	if f, ok := Lookup(r.Function()); ok {
		params = append(slices.Clone(f.Params), Param{Name: violationsArgument, Kind: KindQuery})
	}
	for _, p := range ruleExpressions {
		p.Kind = KindCondition
		if old := r.Get(p.Name); old.Kind == rules.TextValue {
			r = r.WithKey(p.Name, rewriteValue(p, old, change))
		}
	}
	for _, p := range params {
		if old := r.Argument(p.Name); old.IsSet() {
			r = r.WithArgument(p.Name, rewriteValue(p, old, change))
		}
		if each := r.ForEachColumn(); len(each.Items) > 0 && (p.Name == "column" || p.Name == "columns") {
			each.Items = slices.Clone(each.Items)
			for i, item := range each.Items {
				if itemArgument(item) == p.Name {
					each.Items[i] = rewriteValue(p, item, change)
				}
			}
			r = r.WithCheckKey("for_each_column", each)
		}
	}
	return r
}

func rewriteValue(p Param, v rules.Value, change func(Param, string) string) rules.Value {
	if item := p.Kind.itemKind(); item != p.Kind {
		p.Kind, v.Items = item, slices.Clone(v.Items)
		for i := range v.Items {
			v.Items[i] = rewriteValue(p, v.Items[i], change)
		}
	} else if v.Kind == rules.TextValue && v.Text != "" {
		v.Text = change(p, v.Text)
	}
	return v
}

// parseText returns the tree of a piece of text that holds SQL, or nil.
func parseText(kind ParamKind, text string) sqlexpr.Node {
	if kind == KindQuery {
		if query, err := sqlexpr.ParseQuery(text); err == nil {
			return query
		}
	} else if kind.isExpression() {
		if e, err := parseLeniently(kind, rules.Text(text)); err == nil {
			return e
		}
	}
	return nil
}

// inputName is what a rule's query calls the rule's own table.
func inputName(r rules.Rule) string {
	f, _ := Lookup("sql_query")
	return arguments{r, f}.text("input_placeholder")
}

// Columns lists, once each, the top-level columns of its own table that the rule reads.
func Columns(r rules.Rule) (names []string) {
	if IsCrossTable(r) {
		return nil
	}
	rewrite(r, func(p Param, text string) string {
		var columns []*sqlexpr.ColumnRef
		switch tree := parseText(p.Kind, text).(type) {
		case *sqlexpr.Query:
			columns = queryColumns(tree, inputName(r))
		case sqlexpr.Expr:
			columns = sqlexpr.Columns(tree)
		}
		for _, column := range columns {
			if !p.OfReference && p.Name != "exclude_columns" && !lists.ContainsFold(names, column.Parts[0]) {
				names = append(names, column.Parts[0])
			}
		}
		return text
	})
	return names
}

// queryColumns finds the columns that are certainly the input's: those of a SELECT from it alone.
func queryColumns(query *sqlexpr.Query, input string) (columns []*sqlexpr.ColumnRef) {
	only, ok := query.Body.(*sqlexpr.Select)
	if !ok {
		return nil
	}
	if from, ok := only.From.(*sqlexpr.TableRef); !ok || !from.Placeholder || from.Name() != input || from.Alias != "" {
		return nil
	}
	var aliases []string
	for _, e := range slices.Concat(only.Items, []sqlexpr.Expr{only.Where}, only.GroupBy) {
		columns = append(columns, slices.DeleteFunc(sqlexpr.Columns(e), func(c *sqlexpr.ColumnRef) bool { return lists.ContainsFold(aliases, c.Parts[0]) })...)
		if alias, ok := e.(*sqlexpr.Alias); ok {
			aliases = append(aliases, alias.Name)
		}
	}
	return columns
}

// Tables lists, once each, every other table that the rule names anywhere.
func Tables(r rules.Rule) (names []string) {
	rewrite(r, func(p Param, text string) string {
		if p.Kind == KindTable {
			names = appendNew(names, text)
		}
		for _, table := range sqlexpr.Tables(parseText(p.Kind, text)) {
			if p.Kind != KindQuery || !table.Placeholder || table.Name() != inputName(r) {
				names = appendNew(names, table.Name())
			}
		}
		return text
	})
	return names
}

// RenameColumn points the rule at the new name of one of its own table's columns.
func RenameColumn(r rules.Rule, from, to string) rules.Rule {
	if r.Function() == "aggr_matches_dataset" && lists.ContainsFold(Columns(r), from) {
		// The other table's columns default to ours, and they keep their names.
		for _, pair := range [][2]string{{"ref_column", "column"}, {"ref_group_by", "group_by"}} {
			if !r.Argument(pair[0]).IsSet() {
				r = r.WithArgument(pair[0], r.Argument(pair[1]))
			}
		}
	}
	return rewrite(r, func(p Param, text string) string {
		parts := rules.SplitName(text)
		switch {
		case p.OfReference:
		case p.Kind == KindQuery:
			return sqlexpr.RenameQueryColumn(text, inputName(r), from, to)
		case p.Kind == KindColumnName && strings.EqualFold(text, from):
			return rules.JoinName(to)
		case p.Kind == KindColumnName && len(parts) > 0 && strings.EqualFold(parts[0], from):
			return rules.JoinName(append([]string{to}, parts[1:]...)...)
		case p.Kind == KindColumn && strings.EqualFold(text, from):
			return sqlexpr.QuoteName(to)
		case p.Kind.isExpression() && p.Kind != KindColumnName:
			return sqlexpr.RenameColumn(text, from, to)
		}
		return text
	})
}

// RenameTable points the rule at the new name of a table that it names.
func RenameTable(r rules.Rule, from, to rules.TableName) rules.Rule {
	return renameSource(requalify(r, []rules.TableName{from}, func(rules.TableName) rules.TableName { return to }), from, to)
}

// renameSource changes a table's name where it is read from, and not before its columns.
func renameSource(r rules.Rule, from, to rules.TableName) rules.Rule {
	return rewrite(r, func(p Param, text string) string {
		if name, err := rules.ParseTableName(text); p.Kind == KindTable && err == nil && name.Key() == from.Key() {
			return to.String()
		}
		if p.Kind == KindQuery || p.Kind.isExpression() {
			return sqlexpr.RenameTable(text, from, to)
		}
		return text
	})
}
