package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// OriginalSchema is where Databricks Labs' DQX Studio keeps its tables by default.
const OriginalSchema = "dqx_studio"

// Original is the rules and role mappings of a DQX Studio, as it stores them.
type Original struct {
	Rules    []OriginalRule
	Mappings []OriginalMapping
}

// OriginalRule is a row of its dq_quality_rules. Check is one entry of a checks file, in JSON.
type OriginalRule struct{ ID, Table, Check, Status, CreatedBy, UpdatedBy string }

// OriginalMapping is a row of its dq_role_mappings.
type OriginalMapping struct{ Role, Group string }

// ReadOriginalDelta reads a DQX Studio's tables from the default schema of a warehouse's sessions.
func ReadOriginalDelta(ctx context.Context, pool *sql.DB) (Original, error) {
	return readOriginal(ctx, database{dialect: deltaDialect, session: pool}, "CAST(`check` AS STRING)")
}

// ReadOriginalPostgres reads them from a schema in Postgres or Lakebase.
func ReadOriginalPostgres(ctx context.Context, from Lakebase) (Original, error) {
	var options []stdlib.OptionOpenDB
	if from.LogIn != nil {
		options = append(options, stdlib.OptionBeforeConnect(from.LogIn))
	}
	from.Config.RuntimeParams["search_path"] = pgx.Identifier{from.Schema}.Sanitize()
	pool := stdlib.OpenDB(*from.Config, options...)
	defer pool.Close()
	return readOriginal(ctx, database{dialect: postgresDialect, session: pool}, `CAST("check" AS TEXT)`)
}

func readOriginal(ctx context.Context, db database, checkAsText string) (original Original, err error) {
	original.Rules, err = query(ctx, db, func(r *OriginalRule) []any {
		return []any{&r.ID, &r.Table, &r.Check, &r.Status, &r.CreatedBy, &r.UpdatedBy}
	},
		"SELECT rule_id, table_fqn, coalesce("+checkAsText+", ''), status, coalesce(created_by, ''), coalesce(updated_by, '') FROM dq_quality_rules ORDER BY created_at, rule_id")
	if err == nil {
		original.Mappings, err = query(ctx, db, func(m *OriginalMapping) []any { return []any{&m.Role, &m.Group} }, "SELECT role, group_name FROM dq_role_mappings")
	}
	if err != nil {
		return original, fmt.Errorf("read DQX Studio's tables: %w", err)
	}
	return original, nil
}
