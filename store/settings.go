package store

import (
	"context"
	"errors"
	"strings"

	"dqstudio/rules"
)

// settingsID is the row that holds the studio's settings.
const settingsID = "studio"

var settings = headTable[rules.Settings]{
	head: func(s *rules.Settings) *rules.Head { return &s.Head },
	table: table[rules.Settings]{
		name:    "dq_app_settings",
		columns: []string{"id", "revision", "setting_value"},
		fields:  func(s *rules.Settings) []any { return []any{&s.ID, &s.Revision, jsonOf(s)} },
	},
}

// Settings returns the stored settings, or the defaults.
func (s *State) Settings(ctx context.Context) (rules.Settings, error) {
	stored, err := settings.get(ctx, s.db, "setting", settingsID)
	if errors.Is(err, rules.ErrNotFound) {
		stored, err = rules.DefaultSettings(), nil
		stored.ID = settingsID
	}
	return stored, err
}

// SaveSettings stores changed settings.
func (s *State) SaveSettings(ctx context.Context, changed rules.Settings) error {
	return settings.save(ctx, s.db, changed)
}

var tableSettings = headTable[rules.TableSettings]{
	head: func(t *rules.TableSettings) *rules.Head { return &t.Head },
	table: table[rules.TableSettings]{
		name:    "dq_table_settings",
		columns: []string{"id", "revision", "catalog_name", "schema_name", "table_name", "owner", "domain", "read_options"},
		fields: func(t *rules.TableSettings) []any {
			return []any{&t.ID, &t.Revision, &t.Name.Catalog, &t.Name.Schema, &t.Name.Table, &t.Owner, &t.Domain, jsonOf(&t.Reading)}
		},
		keys: []string{"owner_key", "domain_key", "catalog_key", "schema_key"},
		keyValues: func(t *rules.TableSettings) []any {
			return []any{strings.ToLower(t.Owner), strings.ToLower(t.Domain), catalogKey(t.Name.Scope()), schemaKey(t.Name.Scope())}
		},
	},
}

// TableSettings returns the settings of each table or schema, by its key; blank ones where none
// are stored.
func (s *State) TableSettings(ctx context.Context, names ...rules.TableName) (map[string]rules.TableSettings, error) {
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
	return query(ctx, s.db, func(o *rules.Ownership) []any { return []any{&o.Owner, &o.Domain} },
		"SELECT DISTINCT owner, domain FROM dq_table_settings t"+w.String()+" ORDER BY owner, domain LIMIT 200", w.args...)
}
