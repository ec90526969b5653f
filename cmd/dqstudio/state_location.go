package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/store"
)

// stateFlags say where the studio keeps its own data.
type stateFlags struct {
	State string `env:"DQX_STATE" default:"${defaultState}" placeholder:"DIR|URL" help:"A folder for SQLite, or a postgres:// or databricks:// URL (default: ${default})."`
}

const (
	defaultState   = ".dqstudio"
	defaultCatalog = "dqx"
)

// openState opens a folder, a postgres:// URL or a databricks:// URL.
func openState(ctx context.Context, location string) (*store.Store, error) {
	if !workspace.IsAddress(location) {
		return store.Open(ctx, location)
	}
	config, state, err := parseDatabricksState(location)
	if err != nil {
		return nil, err
	}
	connection, err := workspace.New(config)
	if err != nil {
		return nil, err
	}
	return state.open(ctx, connection)
}

func parseDatabricksState(location string) (workspace.Config, databricksState, error) {
	address, err := workspace.ParseAddress(location, "catalog", "schema", "lakebase", "lakebase_database", "lakebase_schema")
	option := address.Options.Get
	return address.Config, databricksState{option("catalog"), option("schema"), option("lakebase"), option("lakebase_database"), option("lakebase_schema")}, err
}

// ownSchema is the schema of the studio's Delta tables, or zero if it has none.
func ownSchema(location string) rules.Scope {
	if _, state, err := parseDatabricksState(location); err == nil && workspace.IsAddress(location) {
		return state.schema()
	}
	return rules.Scope{}
}

// databricksState says where in a workspace the studio keeps its own data.
type databricksState struct {
	Catalog          string `env:"DQX_CATALOG" placeholder:"NAME" help:"The catalog of the studio's Delta tables (default: the export volume's, else dqx)."`
	Schema           string `env:"DQX_SCHEMA" placeholder:"NAME" help:"Their schema (default: dq_studio)."`
	LakebaseEndpoint string `env:"DQX_LAKEBASE_ENDPOINT" placeholder:"NAME" help:"Keep the state in Lakebase, at projects/P/branches/B/endpoints/E, and not in Delta."`
	LakebaseDatabase string `env:"DQX_LAKEBASE_DATABASE_NAME" placeholder:"NAME" help:"The database there (default: databricks_postgres)."`
	LakebaseSchema   string `env:"DQX_LAKEBASE_SCHEMA" placeholder:"NAME" help:"The schema there, which is made at start (default: dq_studio)."`
}

func (d databricksState) schema() rules.Scope {
	return rules.Scope{Catalog: cmp.Or(d.Catalog, defaultCatalog), Schema: cmp.Or(d.Schema, store.DefaultSchema)}
}

func (d databricksState) database() string {
	return cmp.Or(d.LakebaseDatabase, workspace.DefaultLakebaseDatabase)
}

// unlessOff returns "" for the words that stand for no value where a variable must have one.
func unlessOff(value string) string {
	if value = strings.TrimSpace(value); slices.Contains([]string{"-", "disabled", "off", "none"}, strings.ToLower(value)) {
		return ""
	}
	return value
}

// open never falls back to Delta from a Lakebase that is named: that would show an empty studio.
func (d databricksState) open(ctx context.Context, connection *workspace.Workspace) (*store.Store, error) {
	delta, err := connection.App().OpenSchema(ctx, d.schema())
	if err != nil {
		return nil, err
	}
	if unlessOff(d.LakebaseEndpoint) == "" {
		return store.OpenDelta(ctx, delta)
	}
	lakebase, err := d.lakebase(ctx, connection)
	if err != nil {
		return nil, errors.Join(err, delta.Close())
	}
	return store.OpenLakebase(ctx, lakebase, delta)
}

func (d databricksState) lakebase(ctx context.Context, connection *workspace.Workspace) (store.Lakebase, error) {
	config, logIn, err := connection.App().Lakebase(ctx, unlessOff(d.LakebaseEndpoint), d.database())
	return store.Lakebase{Config: config, LogIn: logIn, Schema: d.LakebaseSchema}, err
}

// localFolder is where files are kept: with a SQLite state, or else where that would be.
func localFolder(location string) string {
	if strings.Contains(location, "://") {
		return defaultState
	}
	return location
}
