package store

import (
	"context"
	"errors"

	"dqstudio/rules"
)

// storedProfile keeps a profile's columns apart, so that a history can be listed without them.
type storedProfile struct {
	summary rules.Profile
	columns []rules.ColumnProfile
}

func (p *storedProfile) summaryFields() []any {
	return []any{&p.summary.ID, tableName{&p.summary.Table}, micros{&p.summary.TakenAt}, jsonOf(&p.summary)}
}

func (p storedProfile) whole() rules.Profile {
	p.summary.Columns = p.columns
	return p.summary
}

var profiles = table[storedProfile]{
	name:      "dq_profiling_results",
	columns:   []string{"id", "table_fqn", "taken_at", "summary", "column_profiles"},
	fields:    func(p *storedProfile) []any { return append(p.summaryFields(), jsonOf(&p.columns)) },
	keys:      []string{"table_key"},
	keyValues: func(p *storedProfile) []any { return []any{p.summary.Table.Key()} },
}

// AddProfile stores a profile.
func (r *Results) AddProfile(ctx context.Context, p rules.Profile) error {
	stored := storedProfile{p, p.Columns}
	stored.summary.Columns = nil
	return profiles.insert(ctx, r.db, stored)
}

// Profiles returns the profiles that have the given ids, in any order.
func (r *Results) Profiles(ctx context.Context, ids ...string) (found []rules.Profile, err error) {
	stored, err := profiles.byIDs(ctx, r.db, ids)
	for _, p := range stored {
		found = append(found, p.whole())
	}
	return found, err
}

// ProfileHistory lists a table's profiles, newest first, without their columns.
func (r *Results) ProfileHistory(ctx context.Context, name rules.TableName, paging rules.Paging) (rules.Page[rules.Profile], error) {
	var w where
	w.and("table_key = ?", name.Key())
	if err := w.before("taken_at", paging.Cursor); err != nil {
		return rules.Page[rules.Profile]{}, err
	}
	stored, err := query(ctx, r.db, (*storedProfile).summaryFields,
		"SELECT id, table_fqn, taken_at, summary FROM dq_profiling_results"+w.String()+" ORDER BY taken_at DESC, id DESC"+limit(paging), w.args...)
	found := make([]rules.Profile, len(stored))
	for i, p := range stored {
		found[i] = p.summary
	}
	return pageOf(found, paging, func(p rules.Profile) position { return position{At: p.TakenAt.UnixMicro(), ID: p.ID} }), err
}

var templates = headTable[rules.Template]{
	head: func(t *rules.Template) *rules.Head { return &t.Head },
	table: table[rules.Template]{
		name:    "dq_library_rules",
		columns: []string{"id", "revision", "template"},
		fields:  func(t *rules.Template) []any { return []any{&t.ID, &t.Revision, jsonOf(t)} },
	},
}

// Templates returns the library's stored rules, deleted ones included.
func (s *State) Templates(ctx context.Context) ([]rules.Template, error) {
	return templates.read(ctx, s.db, "ORDER BY id")
}

// SaveTemplate stores a changed rule of the library.
func (s *State) SaveTemplate(ctx context.Context, changed rules.Template) error {
	return templates.save(ctx, s.db, changed)
}

const modelSettingsID = "language_model"

var modelSettings = headTable[rules.ModelSettings]{
	head: func(s *rules.ModelSettings) *rules.Head { return &s.Head },
	table: table[rules.ModelSettings]{
		name:    settings.name,
		columns: settings.columns,
		fields:  func(s *rules.ModelSettings) []any { return []any{&s.ID, &s.Revision, jsonOf(s)} },
	},
}

// ModelSettings returns the stored settings of the language model, or the defaults.
func (s *State) ModelSettings(ctx context.Context) (rules.ModelSettings, error) {
	stored, err := modelSettings.get(ctx, s.db, "setting", modelSettingsID)
	if errors.Is(err, rules.ErrNotFound) {
		stored.ID, err = modelSettingsID, nil
	}
	return stored, err
}

// SaveModelSettings stores changed settings of the language model.
func (s *State) SaveModelSettings(ctx context.Context, changed rules.ModelSettings) error {
	return modelSettings.save(ctx, s.db, changed)
}
