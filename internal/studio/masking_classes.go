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

// declaredColumns holds names in lower case.
type declaredColumns struct {
	personal, plain []string
	isLive          bool
}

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

// declarations is what each live or proposed version says of a table's columns. A proposed class counts
// at once, and a live one until its removal is approved.
type declarations []declaredColumns

func (all declarations) personal() (columns []string) {
	for _, d := range all {
		columns = append(columns, d.personal...)
	}
	return columns
}

// suspectsAmong lists the columns that may hold the values of a personal one which is missing. Only the
// version that misses it, or a live one, can clear a column: any other proposal is one author's word.
func (all declarations) suspectsAmong(present []string) (suspects []string) {
	var cleared []string
	for _, d := range all {
		if d.isLive {
			cleared = append(cleared, d.plain...)
		}
	}
	for _, d := range all {
		if slices.ContainsFunc(d.personal, func(column string) bool { return !slices.Contains(present, column) }) {
			suspects = append(suspects, slices.DeleteFunc(slices.Clone(present), func(column string) bool {
				return slices.Contains(d.plain, column) || slices.Contains(cleared, column)
			})...)
		}
	}
	return suspects
}

func (m *masking) declared(ctx context.Context, table rules.TableName) (all declarations, err error) {
	kinds := slices.DeleteFunc(slices.Sorted(maps.Keys(m.kinds)), func(kind rules.Kind) bool {
		_, classes := m.kinds[kind].(classingKind)
		return !classes
	})
	inUse, err := m.state.VersionsInUse(store.Recent(ctx), kinds, table)
	if err != nil {
		return nil, err
	}
	unread := map[string]store.VersionInUse{}
	for _, version := range inUse {
		if !slices.ContainsFunc(version.Tables, table.Is) {
			continue
		} else if known, ok := m.classed.Get(classing{version.ID, table.Key()}); ok {
			all = append(all, declaredColumns{known.personal, known.plain, version.Live})
		} else {
			unread[version.ID] = version
		}
	}
	versions, err := m.state.VersionsByID(ctx, slices.Collect(maps.Keys(unread)))
	for _, version := range versions {
		read := declaredIn(m.kinds[unread[version.ID].Kind].(classingKind).personalColumns(version, table))
		m.classed.Add(classing{version.ID, table.Key()}, read)
		all = append(all, declaredColumns{read.personal, read.plain, unread[version.ID].Live})
	}
	return all, err
}

func (m *masking) suspects(ctx context.Context, name rules.TableName, declared declarations) []string {
	if len(declared.personal()) == 0 {
		return nil
	}
	table, _ := m.tables.open(ctx, name) // one that cannot be opened has no columns to show
	return declared.suspectsAmong(lists.Map(table.Columns, func(c rules.Column) string { return strings.ToLower(c.Name) }))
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
