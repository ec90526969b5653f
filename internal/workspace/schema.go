package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Qualified spells a catalog, a schema, a table or a principal for a statement.
func Qualified(parts ...string) string {
	return strings.Join(lists.Map(parts, func(part string) string { return sqlexpr.Identifier(rules.Spark, part) }), ".")
}

// OpenSchema is OpenSQL for a schema that is made if it is not there.
func (p *Principal) OpenSchema(ctx context.Context, schema rules.Scope) (*sql.DB, error) {
	// IF NOT EXISTS alone would need the right to make schemas even when an admin has made this one.
	err := p.findSchema(ctx, schema)
	if errors.Is(err, rules.ErrNotFound) {
		_, err = p.SQL.ExecContext(ctx, "CREATE SCHEMA IF NOT EXISTS "+Qualified(schema.Catalog, schema.Schema))
	}
	if err != nil {
		return nil, fmt.Errorf("the schema %s cannot be found or made: %w", schema, err)
	}
	return p.OpenSQL(schema), nil
}
