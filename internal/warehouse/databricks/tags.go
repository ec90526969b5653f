package databricks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

const tagsLife = time.Minute

// Tags implements warehouse.Tagger. The REST API would take a request for each column, and a scope
// that an app cannot ask for, so this reads the information schema.
func (e *Engine) Tags(ctx context.Context, in rules.Scope) (map[string]rules.TableTags, error) {
	stored, err := e.stored(rules.TableName{Catalog: in.Catalog, Schema: "information_schema", Table: "table_tags"})
	if err != nil {
		return nil, err
	}
	as, err := e.workspace.As(ctx)
	if err != nil {
		return nil, err
	}
	statement := fmt.Sprintf(`SELECT * FROM (
		SELECT schema_name, table_name, '' AS column_name, tag_name, tag_value FROM %s UNION ALL
		SELECT schema_name, table_name, column_name, tag_name, tag_value FROM %s) tags
		WHERE %s IN ('', lower(schema_name)) ORDER BY tag_name`,
		relation(stored), workspace.Qualified(stored.Catalog, stored.Schema, "column_tags"), sqlexpr.QuoteString(in.Folded().Schema))
	return workspace.Remember(ctx, as, "tags "+in.Folded().String(), tagsLife, func(ctx context.Context) (map[string]rules.TableTags, error) {
		byTable := map[string]rules.TableTags{}
		err := e.Query(ctx, statement, func(row warehouse.Scanner) error {
			name := rules.TableName{Catalog: in.Catalog}
			var column, key string
			var value sql.NullString
			err := row.Scan(&name.Schema, &name.Table, &column, &key, &value)
			tags, known := byTable[name.Key()]
			if !known {
				tags.Columns = map[string][]rules.Label{}
			}
			if label := (rules.Label{Key: key, Value: value.String}); column == "" {
				tags.Table = append(tags.Table, label)
			} else {
				tags.Columns[strings.ToLower(column)] = append(tags.Columns[strings.ToLower(column)], label)
			}
			byTable[name.Key()] = tags
			return err
		})
		if errors.Is(err, rules.ErrNotFound) {
			err = nil // a catalog such as hive_metastore has no information schema, and no tags
		}
		return byTable, err
	})
}
