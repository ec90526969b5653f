package rules

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
)

// NewID returns 16 random hex digits. Callers make every id, so a repeated write changes nothing.
func NewID() string {
	var id [8]byte
	rand.Read(id[:])
	return hex.EncodeToString(id[:])
}

// Head is the part of every changeable record that makes a change atomic and audited.
type Head struct {
	ID string
	// Revision is the one that was read; 0 for a new record. A commit succeeds only if it still holds.
	Revision int64
	// Changes are the audit entries of what has been done to the record since it was read.
	Changes []AuditEntry
}

// Record notes a change, to be committed with the record.
func (h *Head) Record(entry AuditEntry) {
	entry.ID, entry.SubjectID = NewID(), h.ID
	h.Changes = append(slices.Clip(h.Changes), entry)
}
