package store

import (
	"context"

	"dqstudio/rules"
)

var comments = headTable[rules.Comment]{
	parts:   []Part{Comments},
	partKey: func(c *rules.Comment) string { return c.DocumentID },
	head:    func(c *rules.Comment) *rules.Head { return &c.Head },
	table: table[rules.Comment]{
		name:    "dq_comments",
		columns: []string{"id", "revision", "document_id", "version", "thread_id", "anchor", "author", "body", "created_at", "resolved_by"},
		fields: func(c *rules.Comment) []any {
			return []any{&c.ID, &c.Revision, &c.DocumentID, &c.Version, &c.ThreadID, &c.Anchor, &c.Author, &c.Body, micros{&c.CreatedAt}, &c.ResolvedBy}
		},
	},
}

// SaveComment stores a new or changed comment.
func (s *State) SaveComment(ctx context.Context, comment rules.Comment) error {
	return comments.save(ctx, s.db, comment)
}

// Comment returns one comment.
func (s *State) Comment(ctx context.Context, id string) (rules.Comment, error) {
	return comments.get(ctx, s.db, "comment", id)
}

// Comments returns a document's comments, oldest first.
func (s *State) Comments(ctx context.Context, documentID string) ([]rules.Comment, error) {
	return comments.read(ctx, s.db, "WHERE document_id = ? ORDER BY created_at, id", documentID)
}
