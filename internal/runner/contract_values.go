package runner

import (
	"cmp"
	"context"
	"errors"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/plan"
	"dqstudio/rules/sqlexpr"
)

// Opener finds the tables that a contract names. Any of its names for the judged table is that table.
func (c ContractRequest) Opener() warehouse.Opener {
	return func(ctx context.Context, name string) (warehouse.Table, error) {
		if c.Promised.Answers(name) {
			return c.Table, nil
		} else if c.Open == nil {
			return warehouse.Table{}, rules.Errorf(rules.ErrNotFound, "there is no table %s", name)
		}
		table, err := c.Open(ctx, name)
		if err == nil && table.Engine != c.Table.Engine {
			err = rules.Errorf(rules.ErrInvalid, "%s is in another source, and a query can only read the tables of one", name)
		}
		return table, err
	}
}

// judgeValue runs a clause's measure or query. It returns only the errors that are not the clause's fault.
func (r *Runner) judgeValue(ctx context.Context, request ContractRequest, c *ContractCheck) (err error) {
	value := rules.Cell{Null: true}
	if c.SQL, err = r.ValueStatement(ctx, request, c.Clause); err == nil {
		var rows [][]rules.Cell
		if rows, err = collect(ctx, request.Table.Engine, plan.Statement{SQL: c.SQL, Width: 1}); len(rows) > 0 {
			value = rows[0][0]
		}
	}
	switch {
	case err == nil:
		c.JudgeValue(c.Judged, value)
	case c.SQL != "" && isStatementFault(err):
		c.Judged.Status, c.Judged.Reason, c.Judged.Detail = rules.NotEvaluated, "the database could not run the query", err.Error()
	case isStatementFault(err), errors.Is(err, rules.ErrNotFound), errors.Is(err, rules.ErrForbidden), sqlexpr.KindOf(err) != 0:
		c.Judged.Status, c.Judged.Reason = rules.NotEvaluated, err.Error()
	default:
		return err
	}
	return nil
}

// ValueStatement returns, without running it, the statement that gives the value of a clause's
// measure or query as text. It opens every table that this reads, and is "" for any other clause.
func (r *Runner) ValueStatement(ctx context.Context, request ContractRequest, clause contract.Clause) (string, error) {
	measure, isMeasure := clause.Measure()
	query, isQuery := clause.Promise.(contract.Query)
	binder, isNative := request.Table.Engine.(warehouse.NativeBinder)
	switch {
	case isQuery && isNative && request.SQL != rules.Spark:
		bound, err := binder.BindNative(ctx, native.Requote(query.SQL, func(name string) string {
			column, _ := request.Table.Column(name)
			return cmp.Or(column.Name, name)
		}), request.Opener())
		if err != nil {
			return "", err
		}
		return "SELECT CAST(dq_value AS VARCHAR) FROM (\n" + bound + "\n) AS measured(dq_value) LIMIT 1", nil
	case isQuery:
		return r.sparkValue(ctx, request, query.SQL)
	case isMeasure:
		return r.sparkValue(ctx, request, measure.SQL)
	}
	return "", nil
}

// sparkValue compiles Spark SQL, which our own parser checks on every engine.
func (r *Runner) sparkValue(ctx context.Context, request ContractRequest, sql string) (string, error) {
	query, err := sqlexpr.ParseQuery(sql)
	if err != nil {
		return "", err
	}
	open, dialect := request.Opener(), request.Table.Engine.Dialect()
	over := plan.Plan{Dialect: dialect, Table: planned(request.Table), Now: r.now().UTC(), Open: func(name string) (plan.Table, error) {
		table, err := open(ctx, name)
		return planned(table), err
	}}
	returned, err := over.Returned(query)
	if err != nil {
		return "", err
	}
	first := returned.Table.Columns[:1]
	text, err := sqlexpr.Scope{Dialect: dialect, Columns: first, Alias: "measured", Now: over.Now}.Compile(sqlexpr.Build("CAST($1 AS STRING)", sqlexpr.Column(first[0].Name)))
	if err != nil {
		return "", err
	}
	return "SELECT " + text.SQL + " FROM " + returned.Table.Relation + " AS measured LIMIT 1", nil
}
