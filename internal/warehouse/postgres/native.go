package postgres

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract/native"
)

// BindNative implements warehouse.NativeBinder.
func (e *Engine) BindNative(ctx context.Context, query string, open warehouse.Opener) (string, error) {
	statement, opened, err := pointAtTables(ctx, query, open)
	if err != nil {
		return "", err
	}
	tree, err := e.parseTree(ctx, statement)
	if err != nil {
		return "", err
	}
	if err := e.admitTables(ctx, tree, opened); err != nil {
		return "", err
	}
	return statement, e.admitFunctions(ctx, tree)
}

// pointAtTables makes each name that open knows mean the table that it gives. A bare name is left as
// it is under an outer CTE, so that a CTE of the query's own still hides it.
func pointAtTables(ctx context.Context, query string, open warehouse.Opener) (statement string, opened []rules.TableName, err error) {
	var ctes []string
	statement = native.Replace(query, native.Mentions(query), func(m native.Mention) (int, int, string) {
		written := query[m.Start:m.End]
		table, openErr := open(ctx, rules.JoinName(m.Parts...))
		if openErr != nil {
			if len(m.Parts) > 1 || !errors.Is(openErr, rules.ErrNotFound) {
				err = openErr
			}
			return m.Start, m.End, written
		}
		opened = append(opened, table.Stored)
		last := m.Parts[len(m.Parts)-1]
		if !strings.HasSuffix(written, `"`) {
			last = strings.ToLower(last)
		}
		switch cte := warehouse.QuoteName(last) + " AS NOT MATERIALIZED (TABLE " + qualified(table.Stored) + ")"; {
		case len(m.Parts) > 1 && m.HasAlias, len(m.Parts) > 1 && last == table.Stored.Table:
			written = qualified(table.Stored)
		case len(m.Parts) > 1:
			written = qualified(table.Stored) + " AS " + warehouse.QuoteName(last)
		case !slices.Contains(ctes, cte):
			ctes = append(ctes, cte)
		}
		return m.Start, m.End, written
	})
	statement = "SELECT * FROM (\n" + statement + "\n) AS written"
	if len(ctes) > 0 {
		statement = "WITH " + strings.Join(ctes, ", ") + "\n" + statement
	}
	return statement, opened, err
}

// parseTree has the server print the tree that its parser makes of a statement, which is neither
// planned nor run. A plan would not do: it leaves out VALUES and LIMIT, and works out constants.
func (e *Engine) parseTree(ctx context.Context, statement string) (string, error) {
	ctx, cancel := warehouse.WithTimeLimit(ctx, e.queryTimeout)
	defer cancel()
	var tree strings.Builder
	config := e.pool.Config().ConnConfig
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { tree.WriteString(notice.Detail + "\n") }
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return "", explain(ctx, err)
	}
	defer conn.Close(context.WithoutCancel(ctx))
	const printing = "SET LOCAL client_min_messages = log; SET LOCAL debug_pretty_print = off; SET LOCAL debug_print_parse = on"
	if _, err := conn.PgConn().Exec(ctx, begin+printing).ReadAll(); err != nil {
		return "", explain(ctx, err)
	}
	tree.Reset()
	if _, err := conn.PgConn().Prepare(ctx, "", statement, nil); err != nil {
		return "", explain(ctx, err)
	}
	if !strings.Contains(tree.String(), "{QUERY") {
		return "", rules.Errorf(rules.ErrInvalid, "this server does not show how it parses a query, so the query cannot be checked")
	}
	return tree.String(), nil
}

var (
	tableInTree    = regexp.MustCompile(`\s:relid\s+(\d+)`)
	functionInTree = regexp.MustCompile(`\s:(?:funcid|opfuncid|aggfnoid|winfnoid|tsmhandler)\s+(\d+)`)
)

func idsIn(tree string, field *regexp.Regexp) string {
	var ids []string
	for _, match := range field.FindAllStringSubmatch(tree, -1) {
		ids = append(ids, match[1])
	}
	return "{" + strings.Join(ids, ",") + "}"
}

func (e *Engine) admitTables(ctx context.Context, tree string, opened []rules.TableName) error {
	const query = `SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.oid = ANY ($1::text::oid[])`
	return e.forEachRow(ctx, query, []any{idsIn(tree, tableInTree)}, func(row warehouse.Scanner) error {
		name := rules.TableName{Catalog: e.catalog}
		if err := row.Scan(&name.Schema, &name.Table); err != nil || slices.Contains(opened, name) {
			return err
		}
		return rules.Errorf(rules.ErrInvalid, "a query may not read %s, which is not one of the contract's tables", rules.JoinName(name.Schema, name.Table))
	})
}

// harmless matches the built-in functions that are not immutable only because they depend on the
// clock, the time zone or the locale.
var harmless = regexp.MustCompile(`^(now|(clock|statement|transaction)_timestamp|age|extract|date(_\w+)?|time(tz|stamp|stamptz)?(_\w+)?|timezone|` +
	`overlaps|interval_\w+|make_timestamptz|generate_series|to_(char|date|timestamp|number|json|jsonb)|concat(_ws)?|format|anytextcat|textanycat|` +
	`array_to_(string|json)|row_to_json|jsonb?_(agg|object_agg|build_\w+)|quote_\w+|length|convert_(from|to)|money|numeric|random|bernoulli|system)$`)

// admitFunctions allows what is built in, or compiled into an extension, and depends on nothing but its arguments. Any other
// function might read a table or a file, or act on the server.
func (e *Engine) admitFunctions(ctx context.Context, tree string) error {
	const query = `SELECT proname, oid < 16384 AND proname !~ '^pg_', provolatile = 'i', probin IS NOT NULL
		FROM pg_catalog.pg_proc WHERE oid = ANY ($1::text::oid[])`
	return e.forEachRow(ctx, query, []any{idsIn(tree, functionInTree)}, func(row warehouse.Scanner) error {
		var name string
		var builtIn, immutable, ofExtension bool
		if err := row.Scan(&name, &builtIn, &immutable, &ofExtension); err != nil || immutable && (builtIn || ofExtension) || builtIn && harmless.MatchString(name) {
			return err
		}
		return rules.Errorf(rules.ErrInvalid, "a query may not call %s: only built-in functions that read nothing but their arguments are allowed", name)
	})
}
