package export

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqstudio/internal/workspace"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// deltaTypes gives the types of the columns that are not STRING.
var deltaTypes = map[string]string{
	"check":         "STRUCT<function: STRING, for_each_column: ARRAY<STRING>, arguments: MAP<STRING, STRING>>",
	"user_metadata": "MAP<STRING, STRING>",
	"created_at":    "TIMESTAMP",
}

func deltaColumns(names []string) string {
	return strings.Join(lists.Map(names, func(name string) string {
		if kind, special := deltaTypes[name]; special {
			return workspace.Qualified(name) + " " + kind
		}
		return workspace.Qualified(name) + " STRING"
	}), ", ")
}

type deltaTable struct {
	workspace *workspace.Workspace
	name      string
}

func (d deltaTable) query(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	as, err := d.workspace.As(ctx)
	if err != nil {
		return nil, err
	}
	return as.SQL.QueryContext(ctx, statement, args...)
}

// exec tries again after losing to another writer, such as the export of another table.
func (d deltaTable) exec(ctx context.Context, statement string, args ...any) error {
	const attempts = 8
	as, err := d.workspace.As(ctx)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		if _, err = as.SQL.ExecContext(ctx, statement, args...); !errors.Is(err, rules.ErrConflict) || attempt == attempts {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Duration(attempt) * 200 * time.Millisecond):
		}
	}
}

func (d deltaTable) columns(ctx context.Context) ([]string, error) {
	rows, err := d.query(ctx, "SELECT * FROM "+d.name+" LIMIT 0")
	if errors.Is(err, rules.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	return names, errors.Join(err, rows.Err())
}

func (d deltaTable) prepare(ctx context.Context, create bool, lacking []string) error {
	if create {
		return d.exec(ctx, "CREATE TABLE IF NOT EXISTS "+d.name+" ("+deltaColumns(columns)+") USING DELTA")
	}
	return d.exec(ctx, "ALTER TABLE "+d.name+" ADD COLUMNS ("+deltaColumns(lacking)+")")
}

func (d deltaTable) rows(ctx context.Context, runConfig string) (held []rules.Value, err error) {
	rows, err := d.query(ctx, `SELECT to_json(struct(*), map('timestampFormat', 'yyyy-MM-dd\'T\'HH:mm:ss.SSSSSS')) FROM `+d.name+" WHERE run_config_name = ?", runConfig)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var encoded []byte
		if err := rows.Scan(&encoded); err != nil {
			return nil, err
		}
		row, err := rules.ParseJSON(encoded)
		if err != nil {
			return nil, err
		}
		held = append(held, row)
	}
	return held, rows.Err()
}

// replace spells the rows out, since a set may be larger than parameters can be.
func (d deltaTable) replace(ctx context.Context, runConfig, fingerprint string, rows []rules.Value) error {
	old := "t.run_config_name = " + sqlexpr.QuoteString(runConfig)
	if fingerprint != "" {
		old += " AND t.rule_set_fingerprint = " + sqlexpr.QuoteString(fingerprint)
	}
	if len(rows) == 0 {
		return d.exec(ctx, "DELETE FROM "+d.name+" t WHERE "+old)
	}
	names := lists.Map(columns, func(column string) string { return workspace.Qualified(column) })
	return d.exec(ctx, fmt.Sprintf(`MERGE INTO %s t USING (SELECT inline(from_json(%s, %s, map('mode', 'FAILFAST')))) s ON false
		WHEN NOT MATCHED THEN INSERT (%s) VALUES (s.%s) WHEN NOT MATCHED BY SOURCE AND %s THEN DELETE`,
		d.name, sqlexpr.QuoteString(dqx.PythonJSON(rules.List(rows...))), sqlexpr.QuoteString("ARRAY<STRUCT<"+deltaColumns(columns)+">>"),
		strings.Join(names, ", "), strings.Join(names, ", s."), old))
}

func (d deltaTable) rename(ctx context.Context, runConfig, to string) error {
	return d.exec(ctx, "UPDATE "+d.name+" SET run_config_name = ? WHERE run_config_name = ?", to, runConfig)
}

func (d deltaTable) encode(rule rules.Rule) []rules.Value {
	each := rule.ForEachColumn().Items
	if slices.ContainsFunc(each, func(item rules.Value) bool { return item.Kind == rules.ListValue }) {
		// Lists of lists do not fit the column, so each becomes a rule of its own.
		return lists.Map(check.Expand(rule), func(c check.Check) rules.Value { return d.encode(c.Rule)[0] })
	}
	row, fingerprint := commonCells(rule), check.StoredFingerprint(rule)
	if len(each) == 0 {
		row, fingerprint = row.With("name", rules.Text(check.Name(rule))), check.Fingerprints(rule)[0]
	}
	block := rules.Map().With("function", rules.Text(rule.Function())).With("for_each_column", rules.List(each...)).With("arguments", eachAsJSON(rule.Arguments()))
	if metadata := rule.Get("user_metadata"); metadata.IsSet() {
		row = row.With("user_metadata", eachAsJSON(metadata))
	}
	return []rules.Value{row.With("check", block).With("rule_fingerprint", rules.Text(fingerprint))}
}

func (deltaTable) decode(row rules.Value) rules.Rule {
	stored := row.Get("check")
	block := rules.Map().With("function", stored.Get("function"))
	if each := stored.Get("for_each_column"); len(each.Items) > 0 {
		block = block.With("for_each_column", each)
	}
	return ruleOf(row, block.With("arguments", eachFromJSON(stored.Get("arguments"))), eachFromJSON(row.Get("user_metadata")))
}

func eachAsJSON(values rules.Value) rules.Value {
	return rules.Map(lists.Map(values.Fields, func(field rules.Field) rules.Field {
		field.Value = rules.Text(dqx.PythonJSON(field.Value))
		return field
	})...)
}

// eachFromJSON takes text that is not JSON as it is, as DQX does.
func eachFromJSON(texts rules.Value) rules.Value {
	return rules.Map(lists.Map(texts.Fields, func(field rules.Field) rules.Field {
		if parsed, err := rules.ParseJSON([]byte(field.Value.Text)); err == nil {
			field.Value = parsed
		}
		return field
	})...).Sorted()
}
