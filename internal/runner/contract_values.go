package runner

import (
	"cmp"
	"context"
	"errors"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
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
		switch {
		case err != nil:
		case table.Engine != c.Table.Engine:
			err = rules.Errorf(rules.ErrInvalid, "%s is in another source, and a query can only read the tables of one", name)
		case table.Name.Is(c.Table.Name) && !(contract.Table{Location: table.Name.String()}).Answers(name):
			// Another table of the same last name is not this one, which would agree with itself.
			err = rules.Errorf(rules.ErrNotFound, "there is no table %s, only %s itself", name, c.Promised.Location)
		}
		return table, err
	}
}

// judgeValue runs a clause's measure or query. It returns only the errors that are not the clause's fault.
func (r *Runner) judgeValue(ctx context.Context, request ContractRequest, c *ContractCheck) (err error) {
	value, read := rules.Cell{Null: true}, []warehouse.Table{request.Table}
	if c.SQL, err = r.valueStatement(ctx, request.noting(&read), c.Clause); err == nil {
		var rows [][]rules.Cell
		if rows, err = collect(ctx, request.Table.Engine, plan.Statement{SQL: c.SQL, Width: 1}); len(rows) > 0 {
			value = rows[0][0]
		}
	}
	switch {
	case err == nil:
		c.JudgeValue(c.Judged, value)
		if c.Judged.Detail != "" {
			c.Judged.DetailFrom = r.origins(valueSources(c.Clause), read...)
		}
	case c.SQL != "" && isStatementFault(err):
		c.Judged.Status, c.Judged.Reason, c.Judged.Detail = rules.NotEvaluated, "the database could not run the query", err.Error()
		c.Judged.DetailFrom = r.origins(everyName, read...)
	case isStatementFault(err), errors.Is(err, rules.ErrNotFound), errors.Is(err, rules.ErrForbidden), sqlexpr.KindOf(err) != 0:
		c.Judged.Status, c.Judged.Reason = rules.NotEvaluated, err.Error()
	default:
		return err
	}
	return nil
}

// judgeFit adds to the verdict on a shape the columns whose values do not fit their declared types.
func (r *Runner) judgeFit(ctx context.Context, request ContractRequest, c *ContractCheck, shape contract.Shape) (err error) {
	fits := shape.Fits(request.Table.Table)
	if len(fits) == 0 {
		return nil
	}
	var rows [][]rules.Cell
	if c.SQL, err = r.sparkValue(ctx, request, fits.SQL()); err == nil {
		rows, err = collect(ctx, request.Table.Engine, plan.Statement{SQL: c.SQL, Width: 1})
	}
	switch verdict := c.Judged; {
	case err == nil:
		if verdict.Differences = append(verdict.Differences, fits.Differences(rows[0][0].Text)...); len(verdict.Differences) > 0 {
			verdict.Status, verdict.Reason = rules.Failed, check.DescribeDifferences(verdict.Differences)
		}
	case !isStatementFault(err) && sqlexpr.KindOf(err) == 0:
		return err
	case verdict.Status == rules.Passed:
		verdict.Status, verdict.Reason, verdict.Detail = rules.NotEvaluated, "the values could not be compared with their declared types", err.Error()
		verdict.DetailFrom = r.origins(everyName, request.Table)
	}
	return nil
}

// valueStatement returns the statement that gives the value of a clause's measure or query, as text.
func (r *Runner) valueStatement(ctx context.Context, request ContractRequest, clause contract.Clause) (string, error) {
	measure, _ := clause.Measure()
	query, isQuery := clause.Promise.(contract.Query)
	binder, isNative := request.Table.Engine.(warehouse.NativeBinder)
	switch {
	case isQuery && isNative && request.SQL != rules.Spark:
		bound, err := binder.BindNative(ctx, native.Requote(native.Unqualify(query.SQL), func(name string) string {
			column, _ := request.Table.Column(name)
			return cmp.Or(column.Name, name)
		}), request.Opener())
		if err != nil {
			return "", err
		}
		return "SELECT CAST(dq_value AS VARCHAR) FROM (\n" + bound + "\n) AS measured(dq_value) LIMIT 1", nil
	case isQuery:
		return r.sparkValue(ctx, request, query.SQL)
	}
	return r.sparkValue(ctx, request, measure.SQL)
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
