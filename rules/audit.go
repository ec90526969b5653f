package rules

import (
	"time"
)

// Action is what an audit entry records.
type Action string

// The actions. The first six are the lifecycle's.
const (
	ActionSave    Action = "save"
	ActionSubmit  Action = "submit"
	ActionApprove Action = "approve"
	ActionReject  Action = "reject"
	ActionRevoke  Action = "revoke"
	ActionDiscard Action = "discard"
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionDelete  Action = "delete"
	ActionSignIn  Action = "sign_in"
	ActionSignOut Action = "sign_out"
	ActionUnmask  Action = "unmask"
)

// Subject is the sort of thing that an audit entry is about. Each Kind of document is one too.
type Subject string

// The subjects other than documents.
const (
	SubjectComment    Subject = "comment"
	SubjectTable      Subject = "table"
	SubjectMapping    Subject = "role_mapping"
	SubjectPerson     Subject = "person"
	SubjectCredential Subject = "credential"
	SubjectExport     Subject = "export"
	SubjectIncident   Subject = "incident"
	SubjectSchedule   Subject = "schedule"
	SubjectTemplate   Subject = "library_rule"
	SubjectSettings   Subject = "settings"
)

// Subjects lists everything that the audit log can be narrowed to.
var Subjects = []Subject{Subject(KindRule), Subject(KindContract), Subject(KindPipeline), Subject(KindSchema), SubjectComment, SubjectTable, SubjectTemplate, SubjectExport, SubjectSchedule, SubjectIncident, SubjectMapping, SubjectPerson, SubjectCredential, SubjectSettings}

// AuditEntry is one change. Entries are never altered or deleted.
type AuditEntry struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Actor     string    `json:"actor"`
	Action    Action    `json:"action"`
	Subject   Subject   `json:"subject"`
	SubjectID string    `json:"subject_id"`
	// Summary says what was done, in a line.
	Summary string `json:"summary"`
	Comment string `json:"comment,omitempty"`
	// Version and VersionID are set for a document.
	Version   int    `json:"version,omitempty"`
	VersionID string `json:"version_id,omitempty"`
}

// AuditFilter narrows the audit log. Zero fields match everything.
type AuditFilter struct {
	Text     string
	Subject  Subject
	From, To time.Time
	Paging
}
