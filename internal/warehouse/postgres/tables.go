package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// userTables selects what the role may read, less partitions, the system's tables and the studio's.
const userTables = `
	FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
	WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
		AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_' AND n.nspname <> 'dq_studio'
		AND NOT (c.relname ~ '^dq_' AND n.oid IN (SELECT relnamespace FROM pg_catalog.pg_class WHERE relname = 'dq_migrations'))
		AND pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT')`

const selectEntry = `SELECT c.oid, n.nspname, c.relname, c.relkind::text, c.relpages::bigint * current_setting('block_size')::bigint`

// stored is a table as the database knows it.
type stored struct {
	rules.TableEntry
	oid uint32
}

// Tables implements warehouse.Engine.
func (e *Engine) Tables(ctx context.Context) ([]rules.TableEntry, error) {
	found, err := e.list(ctx, "")
	entries := make([]rules.TableEntry, len(found))
	for i, table := range found {
		entries[i] = table.TableEntry
	}
	warehouse.SortByName(entries)
	return entries, err
}

func (e *Engine) list(ctx context.Context, condition string, args ...any) ([]stored, error) {
	var found []stored
	err := e.forEachRow(ctx, selectEntry+userTables+condition, args, func(row warehouse.Scanner) error {
		table := stored{TableEntry: rules.TableEntry{Name: rules.TableName{Catalog: e.catalog}, Format: "table"}}
		var kind string
		err := row.Scan(&table.oid, &table.Name.Schema, &table.Name.Table, &kind, &table.Bytes)
		if kind == "v" || kind == "m" {
			table.Format = "view"
		}
		found = append(found, table)
		return err
	})
	return found, err
}

// Open implements warehouse.Engine. A name without a schema is looked up on the role's search path.
func (e *Engine) Open(ctx context.Context, name rules.TableName, _ rules.ReadOptions) (warehouse.Table, error) {
	found, err := e.find(ctx, name)
	if err != nil {
		return warehouse.Table{}, err
	}
	columns, err := e.describe(ctx, found.oid)
	if err != nil {
		return warehouse.Table{}, err
	}
	table := warehouse.Table{Table: rules.Table{TableEntry: found.TableEntry, Rows: rules.UnknownCount}, Engine: e, Stored: found.Name}
	selected := make([]string, len(columns))
	for i, column := range columns {
		table.Columns = append(table.Columns, column.Column)
		selected[i] = column.sql + " AS " + warehouse.QuoteName(column.Name)
	}
	table.Relation = fmt.Sprintf("(SELECT %s FROM %s)", strings.Join(selected, ", "), qualified(found.Name))
	return table, nil
}

func (e *Engine) find(ctx context.Context, name rules.TableName) (stored, error) {
	shown := strings.TrimPrefix(rules.JoinName(name.Schema)+"."+rules.JoinName(name.Table), ".")
	missing := rules.Errorf(rules.ErrNotFound, "there is no table %s that the source's user may read", shown)
	if !strings.EqualFold(name.Catalog, e.catalog) || strings.ContainsRune(shown, 0) {
		return stored{}, missing
	}
	// The database folds case by its locale, so it only narrows the search, by the name's length.
	candidates, err := e.list(ctx, " AND length(c.relname) = length($1) AND ($2 OR pg_catalog.pg_table_is_visible(c.oid))", name.Table, name.Schema != "")
	if err != nil {
		return stored{}, err
	}
	var matches []stored
	for _, table := range candidates {
		schema := cmp.Or(name.Schema, table.Name.Schema)
		if table.Name.Table == name.Table && table.Name.Schema == schema {
			return table, nil
		}
		if strings.EqualFold(table.Name.Table, name.Table) && strings.EqualFold(table.Name.Schema, schema) {
			matches = append(matches, table)
		}
	}
	switch len(matches) {
	case 0:
		return stored{}, missing
	case 1:
		return matches[0], nil
	}
	return stored{}, rules.Errorf(rules.ErrInvalid, "%s could be %s or %s: write its name in the right case", shown, matches[0].Name, matches[1].Name)
}

func qualified(name rules.TableName) string {
	return warehouse.QuoteName(name.Schema) + "." + warehouse.QuoteName(name.Table)
}
