package store

import (
	"context"
	"errors"
	"maps"
	"strings"

	"dqstudio/rules"
)

// settingsRow keeps a T in a row of dq_app_settings.
type settingsRow[T any] struct {
	headTable[T]
	id string
}

func settingsRowOf[T any](id string, head func(*T) *rules.Head) settingsRow[T] {
	return settingsRow[T]{id: id, headTable: headTable[T]{head: head, table: table[T]{
		name: "dq_app_settings", columns: []string{"id", "revision", "setting_value"},
		fields: func(value *T) []any { return []any{&head(value).ID, &head(value).Revision, jsonOf(value)} },
	}}}
}

// orDefault returns the stored value, or the given one if none is.
func (t settingsRow[T]) orDefault(ctx context.Context, db database, otherwise T) (T, error) {
	stored, err := t.get(ctx, db, "setting", t.id)
	if errors.Is(err, rules.ErrNotFound) {
		t.head(&otherwise).ID = t.id
		return otherwise, nil
	}
	return stored, err
}

var (
	settings   = settingsRowOf("studio", func(s *rules.Settings) *rules.Head { return &s.Head })
	monitoring = settingsRowOf("monitoring", func(m *rules.Monitoring) *rules.Head { return &m.Head })
	alerting   = settingsRowOf("alerts", func(a *rules.Alerting) *rules.Head { return &a.Head })
)

// Monitoring returns the settings of runs.
func (s *State) Monitoring(ctx context.Context) (rules.Monitoring, error) {
	return monitoring.orDefault(ctx, s.db, rules.DefaultMonitoring())
}

// SaveMonitoring stores them.
func (s *State) SaveMonitoring(ctx context.Context, changed rules.Monitoring) error {
	return monitoring.save(ctx, s.db, changed)
}

// Settings returns the stored settings, or the defaults.
func (s *State) Settings(ctx context.Context) (rules.Settings, error) {
	return settings.orDefault(ctx, s.db, rules.DefaultSettings())
}

// SaveSettings stores changed settings.
func (s *State) SaveSettings(ctx context.Context, changed rules.Settings) error {
	return settings.save(ctx, s.db, changed)
}

var tableSettings = headTable[rules.TableSettings]{
	parts: []Part{TableSettings},
	partKey: func(t *rules.TableSettings) string {
		if t.Name.Table == "" {
			return anyKey // a schema's are inherited by its tables
		}
		return t.ID
	},
	head: func(t *rules.TableSettings) *rules.Head { return &t.Head },
	table: table[rules.TableSettings]{
		name:    "dq_table_settings",
		columns: []string{"id", "revision", "catalog_name", "schema_name", "table_name", "owner", "domain", "read_options", "watch"},
		fields: func(t *rules.TableSettings) []any {
			return []any{&t.ID, &t.Revision, &t.Name.Catalog, &t.Name.Schema, &t.Name.Table, &t.Owner, &t.Domain, jsonOf(&t.Reading), jsonOf(&t.Watch)}
		},
		keys: []string{"owner_key", "domain_key", "catalog_key", "schema_key"},
		keyValues: func(t *rules.TableSettings) []any {
			return []any{strings.ToLower(t.Owner), strings.ToLower(t.Domain), catalogKey(t.Name.Scope()), schemaKey(t.Name.Scope())}
		},
	},
}

// TableSettings returns the settings of each table or schema, by its key; blank ones where none
// are stored.
func (s *State) TableSettings(ctx context.Context, names ...rules.TableName) (rules.SettingsByTable, error) {
	byKey := make(map[string]rules.TableSettings, len(names))
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = name.Key()
		byKey[keys[i]] = rules.TableSettings{Head: rules.Head{ID: keys[i]}, Name: name}
	}
	stored, err := tableSettings.byIDs(ctx, s.db, keys)
	for _, one := range stored {
		byKey[one.ID] = one
	}
	return byKey, err
}

// SaveTableSettings stores changed settings of tables and schemas.
func (s *State) SaveTableSettings(ctx context.Context, changed ...rules.TableSettings) error {
	return tableSettings.save(ctx, s.db, changed...)
}

// Ownerships returns the pairs of owner and domain that are in use, to suggest in forms.
func (s *State) Ownerships(ctx context.Context, scopes []rules.Scope) ([]rules.Ownership, error) {
	var w where
	w.within(scopes, "t")
	return ownerships.Get(ctx, s, scopes, func() ([]rules.Ownership, error) {
		return query(ctx, s.db, func(o *rules.Ownership) []any { return []any{&o.Owner, &o.Domain} },
			"SELECT DISTINCT owner, domain FROM dq_table_settings t"+w.String()+" ORDER BY owner, domain LIMIT 200", w.args...)
	})
}

var (
	ownerships       = Derivation[[]rules.Ownership]{From: []Part{TableSettings}, Kept: 256}
	allTableSettings = Derivation[rules.SettingsByTable]{From: []Part{TableSettings}, Kept: 1}
)

// AllTableSettings returns what is set for any table or schema, by its key. Callers must not change it.
func (s *State) AllTableSettings(ctx context.Context) (rules.SettingsByTable, error) {
	return allTableSettings.Mend(ctx, s, nil, func(last rules.SettingsByTable, changed []string) (rules.SettingsByTable, error) {
		var w where
		w.among("id", changed)
		stored, err := tableSettings.read(ctx, s.db, w.String(), w.args...)
		byKey := make(rules.SettingsByTable, len(last)+len(stored))
		maps.Copy(byKey, last)
		for _, one := range stored {
			byKey[one.ID] = one
		}
		return byKey, err
	})
}

// ModelSettings returns the stored settings of the language model, or the defaults.
func (s *State) ModelSettings(ctx context.Context) (rules.ModelSettings, error) {
	return modelSettings.orDefault(ctx, s.db, rules.ModelSettings{})
}

// SaveModelSettings stores changed settings of the language model.
func (s *State) SaveModelSettings(ctx context.Context, changed rules.ModelSettings) error {
	return modelSettings.save(ctx, s.db, changed)
}

var modelSettings = settingsRowOf("language_model", func(s *rules.ModelSettings) *rules.Head { return &s.Head })
