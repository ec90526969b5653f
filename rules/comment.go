package rules

import (
	"strconv"
	"time"
)

// MaxCommentLength bounds a comment or a reason, in bytes.
const MaxCommentLength = 10_000

// Comment is one message on a version of a document.
type Comment struct {
	Head
	DocumentID string
	Version    int
	// ThreadID is the id of the thread's first comment.
	ThreadID     string
	Anchor       Anchor
	Author, Body string
	CreatedAt    time.Time
	// ResolvedBy is set on the first comment of a resolved thread.
	ResolvedBy string
}

// Anchor is the field or line that a thread is about; "" for the version as a whole.
type Anchor string

// FieldAnchor is the anchor of a FieldChange.
func FieldAnchor(key string) Anchor { return Anchor("field:" + key) }

// LineAnchor is the anchor of a line of a version's body.
func LineAnchor(number int) Anchor { return Anchor("line:" + strconv.Itoa(number)) }

// Thread is a first comment and its replies.
type Thread struct {
	Comment
	Replies []Comment
	// About names the field, or quotes the line, as it stood in the thread's version.
	About string
}
