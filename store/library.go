package store

import (
	"context"

	"dqstudio/rules"
)

// Templates returns the library's stored rules, deleted ones included.
func (s *State) Templates(ctx context.Context) ([]rules.Template, error) {
	return templates.read(ctx, s.db, "ORDER BY id")
}

// SaveTemplate stores a changed rule of the library.
func (s *State) SaveTemplate(ctx context.Context, changed rules.Template) error {
	return templates.save(ctx, s.db, changed)
}

var templates = headTable[rules.Template]{
	head: func(t *rules.Template) *rules.Head { return &t.Head },
	table: table[rules.Template]{
		name:    "dq_library_rules",
		columns: []string{"id", "revision", "template"},
		fields:  func(t *rules.Template) []any { return []any{&t.ID, &t.Revision, jsonOf(t)} },
	},
}
