// Package databricks is the engine for tables in Unity Catalog, which a SQL warehouse checks in place.
package databricks

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// Config says what an engine serves.
type Config struct {
	// Own is the schema of the studio's tables, which no rule may read.
	Own rules.Scope
	// QueryTimeout of zero is no limit.
	QueryTimeout time.Duration
	// ColumnsLife is how long a table is taken to keep its columns, which spares the editor a request on each keystroke.
	ColumnsLife time.Duration
}

// Engine is a warehouse.Engine on one workspace. It reads as the identity in each call's context.
type Engine struct {
	workspace *workspace.Workspace
	config    Config
	// catalogs gives Unity Catalog's name for each of the studio's. It is nil if all are served.
	catalogs map[string]string
}

// New returns an engine that serves every catalog, and closes the workspace when it is closed.
func New(w *workspace.Workspace, config Config) *Engine { return &Engine{workspace: w, config: config} }

// Serve limits an engine that is not yet in use to some catalogs, each under a name in lower case.
func (e *Engine) Serve(name, catalog string) {
	if e.catalogs == nil {
		e.catalogs = map[string]string{}
	}
	e.catalogs[name] = catalog
}

// Workspace is the connection that the engine reads through.
func (e *Engine) Workspace() *workspace.Workspace { return e.workspace }

// Dialect implements warehouse.Engine.
func (e *Engine) Dialect() rules.Dialect { return rules.Spark }

// Close implements warehouse.Engine.
func (e *Engine) Close() error {
	e.workspace.Close()
	return nil
}

// Query implements warehouse.Engine. Rows are streamed.
func (e *Engine) Query(ctx context.Context, statement string, each func(warehouse.Scanner) error) error {
	as, err := e.workspace.As(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := warehouse.WithTimeLimit(ctx, e.config.QueryTimeout)
	defer cancel()
	// In brackets only a query is valid.
	rows, err := as.SQL.QueryContext(ctx, "(\n"+statement+"\n)")
	if err != nil {
		return workspace.Explain(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return workspace.Explain(ctx, rows.Err())
}

// Sample implements warehouse.Engine. The sample is a subquery, which picks the same rows for as
// long as the table's files and the warehouse's size stay the same.
func (e *Engine) Sample(ctx context.Context, table warehouse.Table, n int64) (warehouse.Table, error) {
	if n <= 0 || table.Sample != nil {
		return table, nil
	}
	most := min(n, mostSampled)
	if warehouse.IsGlancing(ctx) {
		most = max(most, mostScannedAtAGlance)
	}
	var rows int64
	counting := fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s counted LIMIT %d) limited", table.Relation, most+1)
	if err := e.Query(ctx, counting, func(row warehouse.Scanner) error { return row.Scan(&rows) }); err != nil || rows <= min(n, mostSampled) {
		return table, err
	} else if n > mostSampled {
		return table, rules.InvalidField("sample", "A sample on Databricks has at most %d rows. Check every row instead.", mostSampled)
	}
	table.Sample = &rules.Sample{Rows: n, TableRows: rules.UnknownCount, Method: "picked at random"}
	order := " ORDER BY rand(1)"
	if warehouse.IsGlancing(ctx) && rows > mostScannedAtAGlance {
		table.Sample.Method, order = "the first that the warehouse read", ""
	}
	table.Relation = fmt.Sprintf("(SELECT * FROM %s drawn%s LIMIT %d)", table.Relation, order, n)
	return table, nil
}

// mostScannedAtAGlance is the largest table that is read whole for a preview's random sample.
const mostScannedAtAGlance = 2_000_000

// mostSampled bounds a sample, which one worker holds.
const mostSampled = 100_000_000

func relation(name rules.TableName) string {
	return workspace.Qualified(name.Catalog, name.Schema, name.Table)
}

// stored returns Unity Catalog's name for a table, if the engine serves it.
func (e *Engine) stored(name rules.TableName) (rules.TableName, error) {
	stored := name
	if e.catalogs != nil {
		stored.Catalog = e.catalogs[strings.ToLower(name.Catalog)]
	}
	// Unity Catalog allows none of these in a name, and a name goes into a path.
	unfit := func(part string) bool { return part == "" || strings.ContainsAny(part, "./ \x00") }
	if unfit(stored.Catalog) || unfit(stored.Schema) || unfit(stored.Table) || !e.serves(stored) {
		return stored, notFound(name)
	}
	return stored, nil
}

func (e *Engine) serves(stored rules.TableName) bool {
	return stored.Scope().Folded() != e.config.Own.Folded() || !strings.HasPrefix(strings.ToLower(stored.Table), "dq_")
}

func notFound(name rules.TableName) error {
	return rules.Errorf(rules.ErrNotFound, "There is no table %s in Unity Catalog. Write its name as catalog.schema.table.", name)
}
