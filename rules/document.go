package rules

import (
	"slices"
	"time"
)

// Kind is a sort of document. All kinds share one lifecycle.
type Kind string

// The kinds, and what a version's body holds.
const (
	// KindRule is a Rule as YAML.
	KindRule Kind = "rule"
	// KindContract is a data contract's file, and then its settings in the studio.
	KindContract Kind = "contract"
	// KindSchema is a table's declaration as YAML.
	KindSchema Kind = "schema"
	// KindPipeline is a Lakeflow pipeline's nodespec, and the files that it names.
	KindPipeline Kind = "pipeline"
)

// Status is the state of a document's current version.
type Status string

// The statuses.
const (
	StatusDraft     Status = "draft"
	StatusPending   Status = "pending_approval"
	StatusApproved  Status = "approved"
	StatusRejected  Status = "rejected"
	StatusRetired   Status = "retired"
	StatusDiscarded Status = "discarded"
	// StatusLive is only a filter: a version is in service, whatever has been proposed since.
	StatusLive Status = "live"
)

// Statuses lists what a list can be filtered by.
var Statuses = []Status{StatusLive, StatusDraft, StatusPending, StatusApproved, StatusRejected, StatusRetired, StatusDiscarded}

// Source is how a document came to be.
type Source string

// The sources.
const (
	SourceEditor   Source = "ui"
	SourceSQL      Source = "sql"
	SourceImport   Source = "import"
	SourceAPI      Source = "api"
	SourceProfiler Source = "profiler"
	SourceWords    Source = "description"
	SourceLibrary  Source = "library"
	// SourceFolder is a file that is reviewed elsewhere, such as in git, and goes live as it is.
	SourceFolder Source = "folder"
)

// Sources lists what a list can be filtered by.
var Sources = []Source{SourceEditor, SourceSQL, SourceImport, SourceAPI, SourceProfiler, SourceWords, SourceLibrary}

// Document is something that goes through review.
type Document struct {
	Head
	Kind   Kind
	Source Source
	Status Status
	// Current is the newest version that has not been discarded.
	Current Version
	// Approved is the last version that was approved; zero if there is none.
	Approved Version
	// LastNumber is the highest version number given out.
	LastNumber int
	// Hands lists who has saved or submitted since the last approval.
	Hands []string
	// Origin is the digest of the first version's body, by which a repeated import is recognised.
	Origin string
	// Verdict is the reason for a rejection, and UpdatedBy then the approver who gave it.
	Verdict              string
	UpdatedBy            string
	CreatedAt, UpdatedAt time.Time
}

// Version is one saved state of a document. It never changes.
type Version struct {
	Content
	ID        string
	Number    int
	Author    string
	CreatedAt time.Time
}

// InForce reports whether the version exists, and is no retirement.
func (v Version) InForce() bool { return v.Number > 0 && !v.Retires }

// Content is what a version says.
type Content struct {
	Table TableName
	Body  string
	// Retires marks a version that, once approved, takes the document out of service.
	Retires bool
	Facets
}

// Facets are what a kind reads from a body so that lists and permissions need not understand it.
type Facets struct {
	Title, Owner string
	Labels       []Label
	// Identity is equal for versions that do the same, whatever they are called.
	Identity string
	// Words is what a text search looks in.
	Words  string
	Tables NamedTables
	// Columns lists what is read from each of Tables, by the table's key.
	Columns map[string][]string
}

// Live returns the version in service.
func (d Document) Live() (Version, bool) {
	if !d.Approved.InForce() {
		return Version{}, false
	}
	return d.Approved, true
}

// IsLive reports whether a version is in service.
func (d Document) IsLive() bool {
	_, live := d.Live()
	return live
}

// InForceOrCurrent is the live version or, if there is none, the current one.
func (d Document) InForceOrCurrent() Version {
	if live, ok := d.Live(); ok {
		return live
	}
	return d.Current
}

// IsOpen reports whether the current version is a change that has not been settled.
func (d Document) IsOpen() bool {
	return d.Status == StatusDraft || d.Status == StatusPending || d.Status == StatusRejected
}

// HadHand reports whether a person has saved or submitted since the last approval.
func (d Document) HadHand(email string) bool { return slices.Contains(d.Hands, email) }

// DocumentFilter narrows a list of documents. Zero fields match everything, but retired and
// discarded documents are listed only when Status asks for them. With StatusLive, the other fields
// describe the live version; otherwise, the current one.
type DocumentFilter struct {
	Table  TableName
	Status Status
	Source Source
	// Label is "key" or "key=value".
	Label, Owner, Domain, Text string
	CrossTable                 bool
	// Hand and NotHand keep the documents that a person has, or has not, had a hand in.
	Hand, NotHand string
	// Discussed keeps open changes that have an unresolved thread.
	Discussed bool
	Paging
}

// Tally counts a table's documents.
type Tally struct{ Live, Pending, Drafts int }

// FieldChange is one field of a document in two versions. A side that lacks the field is "".
type FieldChange struct {
	// Key anchors comments; Label is for reading.
	Key, Label    string
	Before, After string
}

// LineChange is one line of the difference between two bodies. A side that lacks it has number 0.
type LineChange struct {
	Before, After int
	Text          string
}

// Comparison is the difference between two versions. Before is zero when After stands alone.
type Comparison struct {
	Before, After Version
	Fields        []FieldChange
	Lines         []LineChange
}
