package check

import (
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// MapTables gives each table that a rule names its name at a target, in full. named lists the
// tables that those names stood for when the rule was saved, its own first. A ref_df_name stays, since
// the pipeline supplies that table under the name.
func MapTables(r rules.Rule, named rules.NamedTables, mapped func(rules.TableName) rules.TableName) rules.Rule {
	supplied := r.Argument(refDataFrame.Name)
	var interim, final []rules.TableName
	r = requalify(r, named, mapped)
	for i, written := range Tables(r) {
		from, err := rules.ParseTableName(written)
		if err != nil {
			continue
		}
		meant := meantBy(rules.SplitName(written), named, from)
		to := mapped(meant)
		// A file's table has no name that a pipeline would know, until a target gives it one.
		if to.Is(from) || to.Is(meant) && (to.Catalog == rules.DefaultCatalog || to.Catalog == rules.UploadCatalog) {
			continue
		}
		// By way of a name that nothing has, so that one new name is never taken for another's old one.
		between := rules.TableName{Catalog: "dq_renamed", Schema: "n" + strconv.Itoa(i), Table: to.Table}
		r, interim, final = renameSource(r, from, between), append(interim, between), append(final, to)
	}
	for i := range final {
		r = renameSource(r, interim[i], final[i])
	}
	if supplied.IsSet() {
		r = r.WithArgument(refDataFrame.Name, supplied)
	}
	return r
}

// meantBy finds the table that a name of fewer than three parts stood for, nearest to the rule's own first.
func meantBy(parts []string, named rules.NamedTables, otherwise rules.TableName) rules.TableName {
	if len(parts) == 3 || len(named) == 0 {
		return otherwise
	}
	near := rules.TableName{Catalog: named[0].Catalog, Schema: named[0].Schema, Table: otherwise.Table}
	if len(parts) == 2 {
		near.Schema = otherwise.Schema
	}
	if at := slices.IndexFunc(named, near.Is); at >= 0 {
		return named[at]
	}
	return otherwise
}

// HidesTable reports whether a table's full name is in SQL of the rule that cannot be read, and so cannot be mapped.
func HidesTable(r rules.Rule, name rules.TableName) bool {
	var found bool
	rewrite(r, func(p Param, text string) string {
		unread := parseText(p.Kind, text) == nil && (p.Kind == KindQuery || p.Kind.isExpression())
		found = found || unread && strings.Contains(strings.ToLower(strings.ReplaceAll(text, "`", "")), strings.ToLower(name.Catalog+"."+name.Schema+"."+name.Table))
		return text
	})
	return found
}
