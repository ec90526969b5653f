package store

import (
	"cmp"
	"context"
	"slices"

	"dqstudio/rules"
)

var exportTargets = headTable[rules.ExportTarget]{
	head: func(t *rules.ExportTarget) *rules.Head { return &t.Head },
	table: table[rules.ExportTarget]{
		name:    "dq_export_targets",
		columns: []string{"id", "revision", "target", "deleted"},
		fields:  func(t *rules.ExportTarget) []any { return []any{&t.ID, &t.Revision, jsonOf(t), &t.Deleted} },
	},
}

// ExportTargets returns the targets in use, by name.
func (s *State) ExportTargets(ctx context.Context) ([]rules.ExportTarget, error) {
	targets, err := exportTargets.read(ctx, s.db, "WHERE NOT deleted")
	slices.SortFunc(targets, func(a, b rules.ExportTarget) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.AppliesTo.Key(), b.AppliesTo.Key()))
	})
	return targets, err
}

// ExportTarget returns one target, deleted or not.
func (s *State) ExportTarget(ctx context.Context, id string) (rules.ExportTarget, error) {
	return exportTargets.get(ctx, s.db, "export target", id)
}

// SaveExportTarget stores a new or changed target.
func (s *State) SaveExportTarget(ctx context.Context, target rules.ExportTarget) error {
	return exportTargets.save(ctx, s.db, target)
}

var exportRecords = headTable[rules.ExportRecord]{
	parts:   []Part{ExportRecords},
	partKey: func(r *rules.ExportRecord) string { return r.Table.Key() },
	head:    func(r *rules.ExportRecord) *rules.Head { return &r.Head },
	table: table[rules.ExportRecord]{
		name: "dq_exports",
		columns: []string{"id", "revision", "target_name", "table_fqn", "catalog_name", "schema_name",
			"destination", "digest", "document_ids", "exported_by", "exported_at", "error"},
		fields: func(r *rules.ExportRecord) []any {
			return []any{&r.ID, &r.Revision, &r.Target, tableName{&r.Table}, &r.Home.Catalog, &r.Home.Schema,
				&r.Destination, (*string)(&r.Digest), lines{&r.Documents}, &r.ExportedBy, micros{&r.ExportedAt}, &r.Error}
		},
		keys:      []string{"table_key", "catalog_key", "schema_key"},
		keyValues: func(r *rules.ExportRecord) []any { return []any{r.Table.Key(), catalogKey(r.Home), schemaKey(r.Home)} },
	},
}

// ExportRecords returns the records within some scopes, of up to 500 tables or, if none is given, of all.
func (s *State) ExportRecords(ctx context.Context, scopes []rules.Scope, tableKeys ...string) ([]rules.ExportRecord, error) {
	var w where
	w.among("table_key", tableKeys)
	w.within(scopes, "e")
	return exportRecords.read(ctx, s.db, "e"+w.String(), w.args...)
}

// ExportsTo returns the records of what was last written to a destination.
func (s *State) ExportsTo(ctx context.Context, destination rules.Destination) ([]rules.ExportRecord, error) {
	return exportRecords.read(ctx, s.db, "WHERE destination = ?", destination.Key())
}

// SaveExportRecord stores a new or changed record.
func (s *State) SaveExportRecord(ctx context.Context, record rules.ExportRecord) error {
	return exportRecords.save(ctx, s.db, record)
}
