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

// Audit searches the log, newest first.
func (s *State) Audit(ctx context.Context, filter rules.AuditFilter) (rules.Page[rules.AuditEntry], error) {
	var w where
	w.hasWords("words", filter.Text)
	if filter.Subject != "" {
		w.and("subject = ?", filter.Subject)
	}
	if !filter.From.IsZero() {
		w.and("changed_at >= ?", micros{&filter.From})
	}
	if !filter.To.IsZero() {
		w.and("changed_at < ?", micros{&filter.To})
	}
	if err := w.before("changed_at", filter.Cursor); err != nil {
		return rules.Page[rules.AuditEntry]{}, err
	}
	entries, err := auditLog.read(ctx, s.db, w.String()+" ORDER BY changed_at DESC, id DESC"+limit(filter.Paging), w.args...)
	return pageOf(entries, filter.Paging, func(e rules.AuditEntry) position { return position{At: e.At.UnixMicro(), ID: e.ID} }), err
}

// History returns everything that was done to one record, oldest first.
func (s *State) History(ctx context.Context, id string) ([]rules.AuditEntry, error) {
	return auditLog.read(ctx, s.db, "WHERE subject_id = ? ORDER BY changed_at, id", id)
}
