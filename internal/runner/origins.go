package runner

import (
	"context"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
	"dqstudio/rules/plan"
	"dqstudio/rules/sqlexpr"
)

// Trace makes a new runner note, on each cell, message, error and metric, the columns that it may
// quote, so that a rules.Mask can be put on it at any later time.
func (r *Runner) Trace() { r.traces = true }

// origins returns the columns of the tables that have one of the names.
func (r *Runner) origins(names []string, tables ...warehouse.Table) (found []rules.Origin) {
	if !r.traces {
		return nil
	}
	named := map[string]bool{}
	for _, name := range names {
		named[name] = true
	}
	for _, table := range tables {
		if named[sqlexpr.EveryName] && table.Engine != nil {
			found = append(found, rules.AnyOf(table.Name)...)
			continue
		}
		for _, column := range table.Columns {
			if named[strings.ToLower(column.Name)] {
				found = append(found, rules.OriginOf(table.Name, column.Name))
			}
		}
	}
	return found
}

// otherTables returns the tables that a compiled rule names.
func (j *job) otherTables(rule rules.Rule) []warehouse.Table {
	return lists.Map(check.Tables(rule), func(name string) warehouse.Table { return j.opened[name] })
}

// originsOf is what a step's message, its errors and its probes may quote.
func (j *job) originsOf(step *plan.Step) []rules.Origin {
	if !j.traces {
		return nil
	}
	names := check.Mentioned(step.Check.Rule)
	found := j.origins(names, append(j.otherTables(step.Check.Rule), j.Table)...)
	for _, name := range names {
		found = append(found, j.borrowed[name]...)
	}
	return found
}

// traceAdded notes that a step which adds another table's unmatched keys puts them in our columns.
func (j *job) traceAdded(step *plan.Step) {
	if rule := step.Check.Rule; j.traces && step.AddsRows() {
		theirs := j.origins(check.Mentioned(rule), j.otherTables(rule)...)
		for _, name := range check.Columns(rule) {
			j.borrowed[strings.ToLower(name)] = append(j.borrowed[strings.ToLower(name)], theirs...)
		}
	}
}

// traceReturned gives the columns that a cross-table rule's query returns their origins.
func (j *job) traceReturned(p *part, rule rules.Rule, query *sqlexpr.Query) {
	flow, tables := sqlexpr.FlowOf(query), append(j.otherTables(rule), j.Table)
	for i, column := range p.Table.Columns {
		p.Table.Columns[i].From = j.origins(flow.Column(column.Name), tables...)
	}
}

// tracedColumns returns a part's columns with their origins.
func (j *job) tracedColumns(p *part) []rules.Column {
	if p.returned || !j.traces {
		return p.Table.Columns
	}
	columns := p.Table.TracedColumns()
	for i, column := range columns {
		columns[i].From = append(column.From, j.borrowed[strings.ToLower(column.Name)]...)
	}
	return columns
}

// statementOrigins is what a part's scan may spell out: the values that probes found, and a mark.
func (j *job) statementOrigins(p *part) (found []rules.Origin) {
	for _, step := range p.steps {
		if step.IsTuned() {
			found = append(found, j.originsOf(step)...)
		}
	}
	if j.Since != nil {
		found = append(found, j.origins([]string{strings.ToLower(j.Since.Column)}, j.Table)...)
	}
	return found
}

// traceMetric gives a custom metric its origins. A count quotes nothing, but its error may.
func (j *job) traceMetric(metric *rules.Metric, expression string) {
	parsed, err := sqlexpr.Parse(expression)
	if err == nil && metric.Problem == "" {
		metric.From = j.origins(sqlexpr.Carried(parsed), j.Table)
	} else if err == nil {
		metric.From = j.origins(sqlexpr.Mentioned(parsed), j.Table)
	}
}

// noting returns the request with an opener that adds each table to a list.
func (c ContractRequest) noting(opened *[]warehouse.Table) ContractRequest {
	if open := c.Open; open != nil {
		c.Open = func(ctx context.Context, name string) (warehouse.Table, error) {
			table, err := open(ctx, name)
			*opened = append(*opened, table)
			return table, err
		}
	}
	return c
}

// valueSources lists the names from which a clause's measure or query may take its value. A query may
// be in the engine's dialect, where double quotes hold a name; one that cannot be read may take any.
func valueSources(clause contract.Clause) []string {
	measure, _ := clause.Measure()
	sql := measure.SQL
	if written, ok := clause.Promise.(contract.Query); ok {
		sql = strings.ReplaceAll(written.SQL, `"`, "`")
	}
	query, err := sqlexpr.ParseQuery(sql)
	if err != nil {
		return everyName
	}
	return sqlexpr.FlowOf(query).Result()
}

var everyName = []string{sqlexpr.EveryName}
