package studio

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/registry"
	"dqstudio/rules/lists"
	"dqstudio/store"
)

// classingKind is a kind of document that can class columns as personal.
type classingKind interface {
	// personalColumns gives the class, or "", of each declared column of one of the version's tables, by its name.
	personalColumns(version rules.Version, table rules.TableName) map[string]string
}

func (k *contractKind) personalColumns(version rules.Version, table rules.TableName) map[string]string {
	return classesIn(k.Read(version), table)
}

// classesIn gives a nested field's class to the whole of its column.
func classesIn(read registry.Registered, table rules.TableName) map[string]string {
	classes := map[string]string{}
	promised, _ := read.Promised(table)
	promised.Walk(func(path contract.Path, column contract.Column) {
		classes[path[0]] = cmp.Or(classes[path[0]], column.PII)
	})
	return classes
}

// classing is the key of what one version says of one table.
type classing struct{ version, table string }

// standingVersions returns the versions that may class a table's columns, by its key. A proposed
// class counts at once, and a live one until its removal is approved.
func (m *masking) standingVersions(ctx context.Context) (map[string][]store.StandingVersion, error) {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(m.kinds)), func(kind rules.Kind) bool {
		_, classes := m.kinds[kind].(classingKind)
		return !classes
	})
	standing, err := m.state.StandingVersions(store.Recent(ctx), kinds)
	byTable := map[string][]store.StandingVersion{}
	for _, version := range standing {
		for _, table := range version.Tables {
			byTable[table.Key()] = append(byTable[table.Key()], version)
		}
	}
	return byTable, err
}

// declaredColumns holds names in lower case.
type declaredColumns struct{ personal, plain []string }

func declaredIn(classes map[string]string) (d declaredColumns) {
	for name, class := range classes {
		if class == "" {
			d.plain = append(d.plain, strings.ToLower(name))
		} else {
			d.personal = append(d.personal, strings.ToLower(name))
		}
	}
	return d
}

func (d *declaredColumns) add(other declaredColumns) {
	d.personal, d.plain = append(d.personal, other.personal...), append(d.plain, other.plain...)
}

// declared joins what some versions say of a table's columns.
func (m *masking) declared(ctx context.Context, table rules.TableName, standing []store.StandingVersion) (all declaredColumns, err error) {
	unread := map[string]rules.Kind{}
	for _, version := range standing {
		known, ok := m.classed.Get(classing{version.ID, table.Key()})
		if all.add(known); !ok {
			unread[version.ID] = version.Kind
		}
	}
	versions, err := m.state.VersionsByID(ctx, slices.Collect(maps.Keys(unread)))
	for _, version := range versions {
		read := declaredIn(m.kinds[unread[version.ID]].(classingKind).personalColumns(version, table))
		m.classed.Add(classing{version.ID, table.Key()}, read)
		all.add(read)
	}
	return all, err
}

// suspects lists a table's undeclared columns if a personal one is missing, whose values they may hold.
func (m *masking) suspects(ctx context.Context, name rules.TableName, declared declaredColumns) (columns []string) {
	if len(declared.personal) == 0 {
		return nil
	}
	table, _ := m.tables.open(ctx, name) // one that cannot be opened has no columns to show
	present := lists.Map(table.Columns, func(c rules.Column) string { return strings.ToLower(c.Name) })
	if !slices.ContainsFunc(declared.personal, func(column string) bool { return !slices.Contains(present, column) }) {
		return nil
	}
	return slices.DeleteFunc(present, func(column string) bool { return slices.Contains(declared.plain, column) })
}

// tagged lists, in lower case, the columns of a table that its catalog tags as personal.
func (m *masking) tagged(ctx context.Context, table rules.TableName) (columns []string, err error) {
	engine, _ := m.tables.engine(table)
	tagger, ok := engine.(warehouse.Tagger)
	if !ok || table.IsCrossTable() {
		return nil, nil
	}
	byTable, err := tagger.Tags(ctx, table.Scope())
	for column, tags := range byTable[table.Key()].Columns {
		if slices.ContainsFunc(tags, marksPersonalData) {
			columns = append(columns, column)
		}
	}
	return columns, err
}

// marksPersonalData reads a tag as a contract's classification is read. Databricks' own
// classification sets tags such as class.email_address.
func marksPersonalData(tag rules.Label) bool {
	words := rules.NameWords(tag.Key)
	switch key := strings.ToLower(tag.Key); {
	case slices.Contains(words, "pii"), slices.Contains(words, "personal"), key == "sensitive", strings.HasPrefix(key, "class."):
		return tag.Value == "" || contract.PIIClass(rules.Text(tag.Value)) != ""
	case key == "classification", key == "sensitivity":
		return contract.PIIClass(rules.Text(tag.Value)) != ""
	}
	return strings.EqualFold(tag.Value, "pii")
}
