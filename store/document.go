package store

import (
	"context"
	"slices"
	"strings"

	"dqstudio/rules"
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
		keys: []string{"table_key", "live_table_key"},
		keyValues: func(d *rules.Document) []any {
			live, _ := d.Live()
			return []any{d.Current.Table.Key(), live.Table.Key()}
		},
	},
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
	keys:    []string{"document_id", "owner_key", "label_keys", "catalog_key", "schema_key"},
	keyValues: func(v *storedVersion) []any {
		var labels []string
		for _, label := range v.Labels {
			labels = append(labels, strings.ToLower(label.Key), strings.ToLower(label.Key+"="+label.Value))
		}
		return []any{v.documentID, strings.ToLower(v.Owner), lines{&labels}, catalogKey(v.Tables.Home()), schemaKey(v.Tables.Home())}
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
	for _, d := range changed {
		if slices.ContainsFunc(d.Changes, func(e rules.AuditEntry) bool { return e.Action == rules.ActionSave }) {
			d.Current.Words = strings.ToLower(d.Current.Words)
			added = append(added, storedVersion{d.Current, d.ID})
		}
	}
	err = s.db.atomically(ctx, func(db database) error {
		if err := versions.insert(ctx, db, added...); err != nil {
			return err
		}
		lost, err = documents.commit(ctx, db, changed)
		return err
	})
	return lost, err
}

// documentJoins gives each head d its current version c and its approved version a. Where nothing
// is approved, a repeats c, which spares every column a NULL.
const documentJoins = ` FROM dq_quality_rules d
	JOIN dq_quality_rules_history c ON c.id = d.version_id
	JOIN dq_quality_rules_history a ON a.id = COALESCE(NULLIF(d.approved_version_id, ''), d.version_id)`

func (s *State) readDocuments(ctx context.Context, tail string, args ...any) ([]rules.Document, error) {
	type row struct {
		rules.Document
		approved rules.Version
	}
	columns := qualified("d", documents.columns) + ", " + qualified("c", versions.columns) + ", " + qualified("a", versions.columns)
	rows, err := query(ctx, s.db, func(r *row) []any {
		return slices.Concat(documents.fields(&r.Document), versionFields(&r.Current), versionFields(&r.approved))
	}, "SELECT "+columns+documentJoins+tail, args...)
	found := make([]rules.Document, len(rows))
	for i, r := range rows {
		if found[i] = r.Document; r.Approved.ID != "" {
			found[i].Approved = r.approved
		}
	}
	return found, err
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
