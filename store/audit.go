package store

import (
	"context"
	"strings"

	"dqstudio/rules"
)

var auditLog = table[rules.AuditEntry]{
	name:    "dq_audit_log",
	columns: []string{"id", "changed_at", "actor", "action", "subject", "subject_id", "summary", "comment", "version", "version_id"},
	fields: func(e *rules.AuditEntry) []any {
		return []any{&e.ID, micros{&e.At}, &e.Actor, &e.Action, &e.Subject, &e.SubjectID, &e.Summary, &e.Comment, &e.Version, &e.VersionID}
	},
	keys: []string{"words"},
	keyValues: func(e *rules.AuditEntry) []any {
		return []any{strings.ToLower(strings.Join([]string{e.Actor, string(e.Action), e.SubjectID, e.Summary, e.Comment}, " "))}
	},
}

// On Postgres, a search for a common word passes over entries in an index that holds their words. That is
// quicker than the table, and several times so after a copy, which leaves the rows in no order of time.
// An index has no room for long texts. Only what has been vacuumed can be read from one alone.
const (
	shortEntry = "octet_length(words) <= 1000"
	longEntry  = "octet_length(words) > 1000"

	indexAuditWords = `CREATE INDEX dq_audit_log_words ON dq_audit_log (changed_at, id) INCLUDE (words) WHERE ` + shortEntry + `;
		CREATE INDEX dq_audit_log_long ON dq_audit_log (changed_at, id) WHERE ` + longEntry + `;
		ALTER TABLE dq_audit_log SET (autovacuum_vacuum_insert_scale_factor = 0.01)`
)

// AddAuditEntry logs something that changed no record.
func (s *State) AddAuditEntry(ctx context.Context, entry rules.AuditEntry) error {
	return auditLog.insert(ctx, s.db, entry)
}

// Audit searches the log, newest first.
func (s *State) Audit(ctx context.Context, filter rules.AuditFilter) (rules.Page[rules.AuditEntry], error) {
	var w where
	words := lowered(searchWords(filter.Text))
	if holding, err := auditTrigrams.candidates(ctx, s.db, words); err != nil {
		return rules.Page[rules.AuditEntry]{}, err
	} else if holding != nil {
		w.startFromCandidates(s.db.dialect, "id", holding)
		w.hasKey = true
	} else if trigrams := trigramsOf(words); len(trigrams) > 0 && s.db.upToLast != nil && filter.Cursor == "" && filter.To.IsZero() { // a second bound could displace those
		// A word can be common, and yet missing from thousands of entries that a bulk change has just made.
		written := s.db.upToLast(trigrams)
		w.and(written.statement, written.args...)
	} else if len(words) > 0 && filter.Subject == "" {
		w.halves = []string{shortEntry, longEntry}
	}
	for _, word := range words {
		w.and(s.db.position+"(words, ?) > 0", word)
	}
	w.equal("subject", string(filter.Subject))
	w.between("changed_at", filter.From, filter.To)
	return auditLog.newestFirst(ctx, s.db, "e", w, "changed_at", filter.Paging, func(e rules.AuditEntry) position { return positionAt(e.At, e.ID) })
}

// History returns everything that was done to one record, oldest first.
func (s *State) History(ctx context.Context, id string) ([]rules.AuditEntry, error) {
	return auditLog.read(ctx, s.db, "WHERE subject_id = ? ORDER BY changed_at, id", id)
}
