package export

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

var postgresTypes = map[string]string{
	"name": "VARCHAR(255)", "criticality": "VARCHAR(50) DEFAULT 'error'", "check": "JSONB", "filter": "TEXT",
	"run_config_name": "VARCHAR(255) DEFAULT 'default'", "user_metadata": "JSONB", "message_expr": "TEXT",
	"created_at": "TIMESTAMP", "rule_fingerprint": "VARCHAR(64)", "rule_set_fingerprint": "VARCHAR(64)",
}

func postgresColumn(name string) string { return `"` + name + `" ` + postgresTypes[name] }

type connector func(context.Context) (*pgx.Conn, error)

func throughLakebase(w *workspace.Workspace, endpoint, database string) connector {
	return func(ctx context.Context) (*pgx.Conn, error) {
		as, err := w.As(ctx)
		if err != nil {
			return nil, err
		}
		return as.ConnectLakebase(ctx, endpoint, database)
	}
}

// throughURL repeats neither the URL nor an error that might, since it may hold a password.
func throughURL(url, variable, database string) connector {
	return func(ctx context.Context) (*pgx.Conn, error) {
		config, err := pgx.ParseConfig(url)
		if err != nil {
			return nil, rules.Errorf(rules.ErrInvalid, "%s does not hold a postgres:// URL.", variable)
		} else if config.Database != "" && config.Database != database {
			return nil, rules.Errorf(rules.ErrInvalid, "%s is for another database than %s.", variable, database)
		}
		config.Database, config.ConnectTimeout = database, 10*time.Second
		conn, err := pgx.ConnectConfig(ctx, config)
		if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
			return nil, rules.Errorf(rules.ErrForbidden, "The Postgres of %s refused the connection (SQLSTATE %s).", variable, refused.Code)
		} else if err != nil {
			return nil, rules.Errorf(rules.ErrBusy, "The Postgres of %s cannot be reached.", variable)
		}
		return conn, nil
	}
}

type postgresTable struct {
	connect connector
	name    pgx.Identifier
}

// inTransaction runs steps while no other export is writing to the table.
func (p postgresTable) inTransaction(ctx context.Context, steps func(pgx.Tx) error) error {
	conn, err := p.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock(hashtext($1))", p.name.Sanitize()); err != nil {
			return err
		}
		return steps(tx)
	})
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return rules.Errorf(rules.ErrInvalid, "Postgres refused this: %s", refused.Message)
	}
	return err
}

func (p postgresTable) exec(ctx context.Context, statement string, args ...any) error {
	return p.inTransaction(ctx, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, statement, args...)
		return err
	})
}

func (p postgresTable) columns(ctx context.Context) (names []string, err error) {
	err = p.inTransaction(ctx, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, "SELECT array_agg(attname::text) FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped", p.name.Sanitize()).Scan(&names)
	})
	return names, err
}

func (p postgresTable) prepare(ctx context.Context, create bool, lacking []string) error {
	if create {
		return p.exec(ctx, "CREATE TABLE IF NOT EXISTS "+p.name.Sanitize()+" ("+strings.Join(lists.Map(columns, postgresColumn), ", ")+")")
	}
	const add = " ADD COLUMN IF NOT EXISTS "
	return p.exec(ctx, "ALTER TABLE "+p.name.Sanitize()+add+strings.Join(lists.Map(lacking, postgresColumn), ","+add))
}

func (p postgresTable) rows(ctx context.Context, runConfig string) ([]rules.Value, error) {
	var encoded []byte
	err := p.inTransaction(ctx, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, "SELECT coalesce(json_agg(t), '[]')::text FROM "+p.name.Sanitize()+" t WHERE run_config_name = $1", runConfig).Scan(&encoded)
	})
	if err != nil {
		return nil, err
	}
	held, err := rules.ParseJSON(encoded)
	return held.Items, err
}

func (p postgresTable) replace(ctx context.Context, runConfig, fingerprint string, rows []rules.Value) error {
	names := `"` + strings.Join(columns, `", "`) + `"`
	return p.exec(ctx, fmt.Sprintf(`WITH gone AS (DELETE FROM %s WHERE run_config_name = $1 AND ($2 = '' OR rule_set_fingerprint = $2))
		INSERT INTO %[1]s (%[2]s) SELECT %[2]s FROM json_populate_recordset(NULL::%[1]s, $3::text::json)`, p.name.Sanitize(), names),
		runConfig, fingerprint, dqx.PythonJSON(rules.List(rows...)))
}

func (p postgresTable) rename(ctx context.Context, runConfig, to string) error {
	return p.exec(ctx, "UPDATE "+p.name.Sanitize()+" SET run_config_name = $1 WHERE run_config_name = $2", to, runConfig)
}

func (postgresTable) encode(rule rules.Rule) []rules.Value {
	row := commonCells(rule).With("check", rule.Get("check")).With("user_metadata", rule.Get("user_metadata"))
	// Through JSON, a date is the text that it is stored as.
	stored, err := rules.ParseJSON([]byte(dqx.PythonJSON(row)))
	if err != nil {
		stored = row // Postgres will say what it cannot hold
	}
	return []rules.Value{stored.With("rule_fingerprint", rules.Text(check.StoredFingerprint(rule)))}
}

func (postgresTable) decode(row rules.Value) rules.Rule {
	return ruleOf(row, row.Get("check").Sorted(), row.Get("user_metadata").Sorted())
}
