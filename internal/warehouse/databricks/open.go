package databricks

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/databricks/databricks-sdk-go/service/catalog"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// Open implements warehouse.Engine. That someone can open a table does not show that they can read it.
func (e *Engine) Open(ctx context.Context, name rules.TableName, _ rules.ReadOptions) (warehouse.Table, error) {
	info, err := e.describe(ctx, name, e.config.ColumnsLife)
	if err != nil {
		return warehouse.Table{}, err
	}
	stored := rules.TableName{Catalog: info.CatalogName, Schema: info.SchemaName, Table: info.Name}
	table := warehouse.Table{Engine: e, Stored: stored, Relation: relation(stored)}
	table.Name, table.Format, table.Rows = stored, formatOf(info.TableType), rules.UnknownCount
	if e.catalogs != nil {
		table.Name.Catalog = name.Catalog
	}
	byPosition := func(a, b catalog.ColumnInfo) int { return cmp.Compare(a.Position, b.Position) }
	for _, column := range slices.SortedStableFunc(slices.Values(info.Columns), byPosition) {
		table.Columns = append(table.Columns, rules.Column{Name: column.Name, Type: typeOf(column), NotNull: !column.Nullable})
	}
	if len(table.Columns) == 0 {
		return table, rules.Errorf(rules.ErrForbidden, "Unity Catalog shows you no columns of %s.", name)
	}
	return table, nil
}

func (e *Engine) describe(ctx context.Context, name rules.TableName, life time.Duration) (*catalog.TableInfo, error) {
	stored, err := e.stored(name)
	if err != nil {
		return nil, err
	}
	as, err := e.workspace.As(ctx)
	if err != nil {
		return nil, err
	}
	info, err := workspace.Remember(ctx, as, "table "+stored.Key(), life, func(ctx context.Context) (*catalog.TableInfo, error) {
		info, err := catalog.NewTables(as.API).Get(ctx, catalog.GetTableRequest{FullName: inPath(stored)})
		return info, workspace.Explain(ctx, err)
	})
	if errors.Is(err, rules.ErrNotFound) {
		err = notFound(name)
	}
	return info, err
}

// inPath escapes a name, which the SDK puts into a request's path as it is.
func inPath(stored rules.TableName) string {
	return url.PathEscape(stored.Catalog + "." + stored.Schema + "." + stored.Table)
}
