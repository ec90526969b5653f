package rules

import (
	"slices"
	"strings"
)

// NamedTables lists every real table that a version or a run reads, its own table first.
type NamedTables []TableName

// Home is the schema whose viewers see the version or run.
func (t NamedTables) Home() Scope {
	if len(t) == 0 {
		return Scope{Catalog: CrossTableCatalog}
	}
	return t[0].Scope()
}

// With returns the list with the names that it lacks added.
func (t NamedTables) With(names ...TableName) NamedTables {
	for _, name := range names {
		if !slices.ContainsFunc(t, name.Is) {
			t = append(t, name)
		}
	}
	return t
}

// Reference returns the table that a rule's ref_table or ref_df_name stood for, or the zero name.
func (t NamedTables) Reference(rule Rule) TableName {
	written := rule.Reference()
	name, _ := ParseTableName(written)
	short := len(SplitName(written)) == 1
	for _, candidate := range t {
		if candidate.Is(name) || short && strings.EqualFold(candidate.Table, name.Table) {
			return candidate
		}
	}
	return TableName{}
}
