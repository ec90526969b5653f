package store

import (
	"context"
	"fmt"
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

// Original reads the schema as a DQX Studio's.
func (p Plain) Original(ctx context.Context) (original Original, err error) {
	original.Rules, err = query(ctx, p.db, func(r *OriginalRule) []any {
		return []any{&r.ID, &r.Table, &r.Check, &r.Status, &r.CreatedBy, &r.UpdatedBy}
	},
		"SELECT rule_id, table_fqn, coalesce("+p.checkAsText+", ''), status, coalesce(created_by, ''), coalesce(updated_by, '') FROM dq_quality_rules ORDER BY created_at, rule_id")
	if err == nil {
		original.Mappings, err = query(ctx, p.db, func(m *OriginalMapping) []any { return []any{&m.Role, &m.Group} }, "SELECT role, group_name FROM dq_role_mappings")
	}
	if err != nil {
		return original, fmt.Errorf("read DQX Studio's tables: %w", err)
	}
	return original, nil
}
