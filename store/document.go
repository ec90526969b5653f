package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

var documents = headTable[rules.Document]{
	head: func(d *rules.Document) *rules.Head { return &d.Head },
	table: table[rules.Document]{
		name: "dq_quality_rules",
		columns: []string{"id", "revision", "kind", "source", "status", "version_id", "approved_version_id",
			"last_number", "hands", "origin", "verdict", "updated_by", "created_at", "updated_at"},
		fields: func(d *rules.Document) []any {
			return []any{&d.ID, &d.Revision, &d.Kind, &d.Source, &d.Status, &d.Current.ID, &d.Approved.ID,
				&d.LastNumber, lines{&d.Hands}, &d.Origin, &d.Verdict, &d.UpdatedBy, micros{&d.CreatedAt}, micros{&d.UpdatedAt}}
		},
		keys:      []string{"table_key", "live_table_key", "schema_key", "owner_key", "cross_table", "diverges", "spans", "spanned_keys"},
		keyValues: documentKeys,
	},
}

// documentKeys describes the current version. A document diverges if its approved version has another
// table, home or owner. One that is no rule spans if its versions name more than one table.
func documentKeys(d *rules.Document) []any {
	live, _ := d.Live()
	current, approved := d.Current, d.Approved
	diverges := approved.Number > 0 && (!approved.Table.Is(current.Table) || approved.Tables.Home() != current.Tables.Home() || approved.Owner != current.Owner)
	var spanned []string
	if named := (rules.NamedTables{current.Table}).With(current.Tables...).With(approved.Tables...); d.Kind != rules.KindRule && len(named) > 1 {
		spanned = lists.Map(named, rules.TableName.Key)
	}
	return []any{current.Table.Key(), live.Table.Key(), schemaKey(current.Tables.Home()), strings.ToLower(current.Owner),
		current.Table.IsCrossTable(), diverges, spanned != nil, lines{&spanned}}
}

// storedVersion is a version with the document that it was written for.
type storedVersion struct {
	rules.Version
	documentID string
}

var versions = table[storedVersion]{
	name:    "dq_quality_rules_history",
	columns: []string{"id", "number", "author", "created_at", "table_fqn", "body", "retires", "title", "owner", "labels", "identity_key", "words", "tables", "column_names"},
	fields:  func(v *storedVersion) []any { return versionFields(&v.Version) },
	keys:    []string{"document_id", "owner_key", "label_keys", "table_key", "catalog_key", "schema_key"},
	keyValues: func(v *storedVersion) []any {
		var labels []string
		for _, label := range v.Labels {
			labels = append(labels, strings.ToLower(label.Key), strings.ToLower(label.Key+"="+label.Value))
		}
		return []any{v.documentID, strings.ToLower(v.Owner), lines{&labels}, v.Table.Key(), catalogKey(v.Tables.Home()), schemaKey(v.Tables.Home())}
	},
}

func versionFields(v *rules.Version) []any {
	return []any{&v.ID, &v.Number, &v.Author, micros{&v.CreatedAt}, tableName{&v.Table}, &v.Body, &v.Retires,
		&v.Title, &v.Owner, jsonOf(&v.Labels), &v.Identity, &v.Words, jsonOf(&v.Tables), jsonOf(&v.Columns)}
}

// CommitDocuments stores changed documents, and returns the ids of those that someone else changed
// first. A new version is written before the head that points to it, so a loser's is never seen.
func (s *State) CommitDocuments(ctx context.Context, changed []rules.Document) (lost []string, err error) {
	var added []storedVersion
	var parts []Part
	var storedIDs, tableKeys []string
	for _, d := range changed {
		if tableKeys = append(tableKeys, d.Current.Table.Key()); d.Approved.Number > 0 {
			tableKeys = append(tableKeys, d.Approved.Table.Key())
		}
		if d.Revision > 0 {
			storedIDs = append(storedIDs, d.ID)
		}
		parts = append(parts, AnyDocuments, DocumentsOf(d.Kind))
		had := func(action rules.Action) bool {
			return slices.ContainsFunc(d.Changes, func(e rules.AuditEntry) bool { return e.Action == action })
		}
		if had(rules.ActionApprove) {
			parts = append(parts, AnyLive, LiveOf(d.Kind))
		}
		if had(rules.ActionSave) {
			d.Current.Words = strings.ToLower(d.Current.Words)
			added = append(added, storedVersion{d.Current, d.ID})
		}
	}
	err = s.db.changing(ctx, parts, func(db database) ([]string, error) {
		left, err := db.keysOf(ctx, documents.name, storedIDs, "table_key", "COALESCE(NULLIF(live_table_key, ''), table_key)")
		if err != nil {
			return nil, err
		}
		if err := versions.insert(ctx, db, added...); err != nil {
			return nil, err
		}
		if lost, err = documents.commit(ctx, db, changed); err != nil {
			return nil, err
		}
		return append(left, tableKeys...), db.dropLapsedNotices(ctx, changed)
	})
	return lost, err
}

// documentJoins gives each head d its current version c and its approved version a. Where nothing
// is approved, a repeats c, which spares every column a NULL.
const documentJoins = ` FROM dq_quality_rules d
	JOIN dq_quality_rules_history c ON c.id = d.version_id
	JOIN dq_quality_rules_history a ON a.id = COALESCE(NULLIF(d.approved_version_id, ''), d.version_id)`

// documentColumns has the approved version only where that is not the current one, as in most rows it is.
var documentColumns = func() string {
	approved := lists.Map(versions.columns, func(column string) string { return "CASE WHEN a.id <> c.id THEN a." + column + " END AS a_" + column })
	current := lists.Map(versions.columns, func(column string) string { return "c." + column + " AS c_" + column })
	return qualified("d", documents.columns) + ", " + strings.Join(append(current, approved...), ", ")
}()

// documentRow is documentColumns, perhaps after the number of the query that found it.
type documentRow struct {
	rules.Document
	approved rules.Version
	query    int
}

func (r *documentRow) fields() []any {
	return slices.Concat(documents.fields(&r.Document), versionFields(&r.Current), lists.Map(versionFields(&r.approved), unlessNull))
}

func (r documentRow) document() rules.Document {
	if r.Approved.ID == r.Current.ID {
		r.Approved = r.Current
	} else if r.Approved.ID != "" {
		r.Approved = r.approved
	}
	return r.Document
}

func (s *State) readDocuments(ctx context.Context, tail string, args ...any) ([]rules.Document, error) {
	rows, err := query(ctx, s.db, (*documentRow).fields, "SELECT "+documentColumns+documentJoins+tail, args...)
	return lists.Map(rows, documentRow.document), err
}

// DocumentsByID returns those of the documents that exist.
func (s *State) DocumentsByID(ctx context.Context, ids []string) (map[string]rules.Document, error) {
	found, err := inChunks(ids, func(chunk []string) ([]rules.Document, error) {
		return s.readDocuments(ctx, " WHERE d.id IN ("+marks(len(chunk))+")", anys(chunk)...)
	})
	byID := make(map[string]rules.Document, len(found))
	for _, d := range found {
		byID[d.ID] = d
	}
	return byID, err
}

// Versions returns a document's versions, oldest first. The log names those that were committed.
func (s *State) Versions(ctx context.Context, documentID string) ([]rules.Version, error) {
	return query(ctx, s.db, versionFields, "SELECT "+strings.Join(versions.columns, ", ")+` FROM dq_quality_rules_history
		WHERE id IN (SELECT version_id FROM dq_audit_log WHERE subject_id = ? UNION SELECT version_id FROM dq_quality_rules WHERE id = ?)
		ORDER BY number`, documentID, documentID)
}

// VersionsByID returns those of the versions that exist, in any order.
func (s *State) VersionsByID(ctx context.Context, ids []string) ([]rules.Version, error) {
	stored, err := versions.byIDs(ctx, s.db, ids)
	return lists.Map(stored, func(v storedVersion) rules.Version { return v.Version }), err
}

// TablesEverNamed returns the tables that any version of some documents has named.
func (s *State) TablesEverNamed(ctx context.Context, documentIDs []string) (named []rules.TableName, err error) {
	found, err := inChunks(documentIDs, func(ids []string) ([]rules.Content, error) {
		return query(ctx, s.db, func(c *rules.Content) []any { return []any{tableName{&c.Table}, jsonOf(&c.Tables)} },
			"SELECT DISTINCT table_fqn, tables FROM dq_quality_rules_history WHERE document_id IN ("+marks(len(ids))+")", anys(ids)...)
	})
	byKey := map[string]rules.TableName{}
	for _, content := range found {
		for _, name := range append(content.Tables, content.Table) {
			byKey[name.Key()] = name
		}
	}
	return slices.Collect(maps.Values(byKey)), err
}

// Naming is the tables that a document's current version names.
type Naming struct {
	ID, TableKey string
	Tables       rules.NamedTables
}

// Namings returns those of a kind of document, in any status: under up to 500 tables or, if none is given, all.
func (s *State) Namings(ctx context.Context, kind rules.Kind, tableKeys ...string) ([]Naming, error) {
	var w where
	w.among("d.table_key", tableKeys)
	w.equal("d.kind", string(kind))
	return query(ctx, s.db, func(n *Naming) []any { return []any{&n.ID, &n.TableKey, jsonOf(&n.Tables)} },
		"SELECT d.id, d.table_key, c.tables FROM dq_quality_rules d JOIN dq_quality_rules_history c ON c.id = d.version_id"+w.String(), w.args...)
}
