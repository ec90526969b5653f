package registry

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// Locator finds the studio's table for a name in a contract.
type Locator struct {
	// Catalog and Schema replace the contract's own, if they are set.
	Catalog, Schema string
	// Chosen holds the tables that a person has picked.
	Chosen []Mapping
	byName map[string][]rules.TableName
}

// Among returns the locator for a list of the tables that exist.
func (l Locator) Among(tables []rules.TableName) Locator {
	l.byName = map[string][]rules.TableName{}
	for _, table := range tables {
		l.byName[strings.ToLower(table.Table)] = append(l.byName[strings.ToLower(table.Table)], table)
	}
	return l
}

// Exists reports whether the studio has a table.
func (l Locator) Exists(table rules.TableName) bool {
	return slices.ContainsFunc(l.byName[strings.ToLower(table.Table)], table.Is)
}

// find returns the one table that a name can mean or, failing that, where the name would put it.
// A name that leaves out its schema is looked for in home first.
func (l Locator) find(name string, home rules.Scope) (table rules.TableName, found bool) {
	parts := rules.SplitName(name)
	if len(parts) == 0 || len(parts) > 3 {
		return table, false
	}
	parts = append([]string{"", ""}, parts...)[len(parts)-1:]
	catalog, schema := cmp.Or(l.Catalog, parts[0]), cmp.Or(l.Schema, parts[1])
	table = rules.TableName{Catalog: cmp.Or(catalog, home.Catalog), Schema: cmp.Or(schema, home.Schema), Table: parts[2]}
	for _, fits := range []func(rules.TableName) bool{
		table.Is,
		func(t rules.TableName) bool { // A warehouse's database need not have its name here.
			return (schema == "" || strings.EqualFold(t.Schema, schema)) && (l.Catalog == "" || strings.EqualFold(t.Catalog, l.Catalog))
		},
	} {
		matches := slices.DeleteFunc(slices.Clone(l.byName[strings.ToLower(table.Table)]), func(t rules.TableName) bool { return !fits(t) })
		if len(matches) == 1 {
			return matches[0], true
		} else if len(matches) > 1 {
			break
		}
	}
	return table, false
}

// Map finds every table that a contract names. What a person has chosen comes first, and then what
// an earlier version had. One of its own tables that does not exist yet is mapped to where it will be.
func (l Locator) Map(c contract.Contract, earlier Settings) (mappings []Mapping) {
	home := rules.Scope{Catalog: rules.DefaultCatalog, Schema: rules.DefaultSchema}
	locate := func(table contract.Table) (rules.TableName, bool) {
		if i := slices.IndexFunc(l.Chosen, func(m Mapping) bool { return table.Answers(m.Name) }); i >= 0 {
			return l.Chosen[i].Table, true
		}
		kept, wasMapped := earlier.Mapped(table.Location)
		if !wasMapped && c.Format == contract.DBT {
			kept, wasMapped = earlier.inOtherTarget(table.Location)
		}
		located, found := l.find(table.Location, home)
		if wasMapped && l.Catalog+l.Schema == "" && (l.Exists(kept) || !found) {
			return kept, true
		}
		return located, found
	}
	for i, table := range c.Tables {
		located, _ := locate(table)
		mappings = append(mappings, Mapping{table.Location, located})
		if i == 0 && !located.IsZero() {
			home = located.Scope()
		}
	}
	for _, name := range c.References() {
		located, found := locate(contract.Table{Location: name})
		// A name for another table never stands for one of the contract's own, which would agree with itself.
		isOwn := slices.ContainsFunc(mappings[:len(c.Tables)], func(m Mapping) bool { return m.Table.Is(located) })
		if found && (!isOwn || contract.Table{Location: located.String()}.Answers(name)) {
			mappings = append(mappings, Mapping{name, located})
		}
	}
	return mappings
}

// inOtherTarget finds the one mapping whose name ends as a dbt table's does, since each target of a
// project has a catalog and schemas of its own.
func (s Settings) inOtherTarget(location string) (rules.TableName, bool) {
	parts := rules.SplitName(location)
	matches := slices.DeleteFunc(slices.Clone(s.Tables), func(m Mapping) bool {
		return len(parts) == 0 || !contract.Table{Location: m.Name}.Answers(rules.JoinName(parts[len(parts)-1]))
	})
	if len(matches) != 1 {
		return rules.TableName{}, false
	}
	return matches[0].Table, true
}
