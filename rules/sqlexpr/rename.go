package sqlexpr

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// RenameColumn renames a column of the expression's own table, and leaves the rest of the text as
// typed. Text that does not parse comes back unchanged.
func RenameColumn(text, from, to string) string {
	e, err := Parse(text)
	if err != nil {
		return text
	}
	var edits []edit
	for _, column := range Columns(e) {
		if strings.EqualFold(column.Parts[0], from) {
			edits = append(edits, edit{partSpan(text, column, 0), QuoteName(to)})
		}
	}
	return applyEdits(text, edits)
}

// RenameQueryColumn renames a column of the table that a query calls {{ placeholder }}. It changes
// the names that are qualified by that table's alias, and the bare ones in any SELECT that reads it.
func RenameQueryColumn(text, placeholder, from, to string) string {
	query, err := ParseQuery(text)
	if err != nil {
		return text
	}
	var edits []edit
	Walk(query, func(n Node) bool {
		aliases := placeholderAliases(n, placeholder)
		if len(aliases) == 0 {
			return true
		}
		Walk(n, func(inner Node) bool {
			if column, ok := inner.(*ColumnRef); ok {
				part := 0
				if len(column.Parts) > 1 && lists.ContainsFold(aliases, column.Parts[0]) {
					part = 1
				}
				if strings.EqualFold(column.Parts[part], from) {
					edits = append(edits, edit{partSpan(text, column, part), QuoteName(to)})
				}
			}
			return true
		})
		return false
	})
	return applyEdits(text, edits)
}

// placeholderAliases lists the names under which a query reads {{ placeholder }}, at any depth.
func placeholderAliases(n Node, placeholder string) (aliases []string) {
	for _, table := range Tables(n) {
		if table.Placeholder && table.Name() == placeholder {
			aliases = append(aliases, cmp.Or(table.Alias, placeholder))
		}
	}
	return aliases
}

// RenameTable renames a table in an expression or a query, and leaves the rest of the text as typed.
// Text that does not parse comes back unchanged.
func RenameTable(text string, from, to rules.TableName) string {
	root, err := parseEither(text)
	if err != nil {
		return text
	}
	var edits []edit
	for _, table := range Tables(root) {
		if name, err := rules.ParseTableName(table.Name()); err != nil || table.Placeholder || name.Key() != from.Key() {
			continue
		}
		renamed := quoteNames([]string{to.Catalog, to.Schema, to.Table}, ".")
		if table.Alias == "" && !strings.EqualFold(from.Table, to.Table) && qualifies(root, from.Table) {
			renamed += " AS " + QuoteName(from.Table)
		}
		edits = append(edits, edit{table.Span, renamed})
	}
	return applyEdits(text, edits)
}

func parseEither(text string) (Node, error) {
	if query, err := ParseQuery(text); err == nil {
		return query, nil
	}
	return Parse(text)
}

// qualifies reports whether any column is written as table.column.
func qualifies(root Node, table string) (found bool) {
	Walk(root, func(n Node) bool {
		switch n := n.(type) {
		case *ColumnRef:
			found = found || lists.ContainsFold(n.Parts[:len(n.Parts)-1], table)
		case *Star:
			found = found || lists.ContainsFold(n.Qualifier, table)
		}
		return !found
	})
	return found
}

// partSpan finds one part of a dotted name in the text that it was parsed from.
func partSpan(text string, column *ColumnRef, part int) Span {
	p := parser{source: text[column.Start:column.End]}
	p.tokenize()
	inside := p.tokens[2*part]
	return Span{column.Start + inside.Start, column.Start + inside.End}
}

type edit struct {
	Span
	text string
}

func applyEdits(text string, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return a.Start - b.Start })
	var edited strings.Builder
	done := 0
	for _, e := range slices.Compact(edits) {
		edited.WriteString(text[done:e.Start] + e.text)
		done = e.End
	}
	return edited.String() + text[done:]
}
