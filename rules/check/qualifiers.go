package check

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// leadingName finds one part of a dotted name, with its dot.
var leadingName = regexp.MustCompile("^(?:`(?:[^`]|``)*`|[^.`]+)\\s*\\.\\s*")

// qualified is a column or a star, with the names that stand before its last dot.
type qualified struct {
	start  int
	before []string
}

// requalify renames tables where they stand before a column, as in sales.orders.id.
func requalify(r rules.Rule, tables []rules.TableName, renamed func(rules.TableName) rules.TableName) rules.Rule {
	return rewrite(r, func(p Param, text string) string {
		if p.Kind == KindColumnName {
			return text
		}
		for _, name := range qualifiedNames(parseText(p.Kind, text)) {
			if length, parts := newQualifier(name.before, tables, renamed); length > 0 {
				rest := text[name.start:]
				for range length {
					rest = leadingName.ReplaceAllString(rest, "")
				}
				text = text[:name.start] + strings.Join(lists.Map(parts, sqlexpr.QuoteName), ".") + "." + rest
			}
		}
		return text
	})
}

// qualifiedNames lists the last first, so that changing one does not move the next.
func qualifiedNames(root sqlexpr.Node) (found []qualified) {
	if root == nil {
		return nil
	}
	sqlexpr.Walk(root, func(n sqlexpr.Node) bool {
		switch n := n.(type) {
		case *sqlexpr.ColumnRef:
			found = append(found, qualified{n.Start, n.Parts[:len(n.Parts)-1]})
		case *sqlexpr.Star:
			found = append(found, qualified{n.Start, n.Qualifier})
		}
		return true
	})
	slices.SortFunc(found, func(a, b qualified) int { return b.start - a.start })
	return slices.CompactFunc(found, func(a, b qualified) bool { return a.start == b.start })
}

// newQualifier says how many of the first names are those of a renamed table, and what replaces them.
func newQualifier(names []string, tables []rules.TableName, renamed func(rules.TableName) rules.TableName) (length int, parts []string) {
	for length = min(len(names), 3); length >= 2; length-- {
		for _, from := range tables {
			if !slices.EqualFunc(names[:length], []string{from.Catalog, from.Schema, from.Table}[3-length:], strings.EqualFold) {
				continue
			}
			switch to := renamed(from); {
			case to.Is(from):
				return 0, nil
			case !strings.EqualFold(to.Table, from.Table):
				return length, []string{from.Table} // the old name stays on, as an alias
			default:
				return length, []string{to.Catalog, to.Schema, to.Table}[3-length:]
			}
		}
	}
	return 0, nil
}
