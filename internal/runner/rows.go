package runner

import (
	"context"
	"database/sql"
	"slices"
	"strconv"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/plan"
)

// sink takes failing rows.
type sink interface {
	// start comes before any row. If it comes again, the rows so far are void.
	start(columns []rules.Column) error
	add(rules.Row) error
}

// collector is the sink that keeps rows.
type collector struct{ rules.Rows }

func (c *collector) start(columns []rules.Column) error {
	c.Rows = rules.Rows{Columns: columns}
	return nil
}

func (c *collector) add(row rules.Row) error {
	c.Rows.Rows = append(c.Rows.Rows, row)
	return nil
}

type queryFunc func(ctx context.Context, statement string, each func(warehouse.Scanner) error) error

// stream gives each row of a statement as text. The cells are reused for the next row.
func stream(ctx context.Context, query queryFunc, statement plan.Statement, each func([]rules.Cell) error) error {
	texts, cells := make([]sql.NullString, statement.Width), make([]rules.Cell, statement.Width)
	destinations := make([]any, statement.Width)
	for i := range texts {
		destinations[i] = &texts[i]
	}
	return query(ctx, statement.SQL, func(row warehouse.Scanner) error {
		if err := row.Scan(destinations...); err != nil {
			return err
		}
		for i, text := range texts {
			cells[i] = rules.Cell{Text: text.String, Null: !text.Valid}
		}
		return each(cells)
	})
}

func collect(ctx context.Context, engine warehouse.Engine, statement plan.Statement) (rows [][]rules.Cell, err error) {
	err = stream(ctx, engine.Query, statement, func(cells []rules.Cell) error {
		rows = append(rows, slices.Clone(cells))
		return nil
	})
	return rows, err
}

// columns is those of the table, then any others that cross-table queries return. A column that
// has different types in different parts is text.
func (j *job) columns() (columns []rules.Column) {
	for i, p := range j.parts {
		for _, column := range j.tracedColumns(p) {
			at := placeOf(columns, column.Name)
			if i == 0 || at < 0 {
				columns = append(columns, column)
				continue
			}
			columns[at].From = slices.Concat(columns[at].From, column.From)
			if columns[at].Type.String() != column.Type.String() {
				columns[at].Type = rules.Type{Kind: rules.TypeString}
			}
		}
	}
	return columns
}

func placeOf(columns []rules.Column, name string) int {
	found, _ := rules.Table{Columns: columns}.Column(name)
	return slices.IndexFunc(columns, func(c rules.Column) bool { return c.Name == found.Name })
}

// placesIn returns where each of the part's own columns is among the job's.
func (p *part) placesIn(columns []rules.Column) []int {
	return lists.Map(p.Table.Columns, func(column rules.Column) int { return placeOf(columns, column.Name) })
}

// fetch gives the selected rows, each with the job's columns and its failures, in bounded memory. A
// limit of 0 gives all of them.
func (j *job) fetch(p *part, selection plan.Selection, spelling plan.Spelling, limit int, each func(rules.Row) error) error {
	columns := j.columns()
	blank := slices.Repeat([]rules.Cell{{Null: true}}, len(columns))
	places := p.placesIn(columns)
	failures := make([]rules.Failure, len(selection.Failing))
	for i, step := range selection.Failing {
		failures[i] = j.failureOf(p, step)
	}
	return j.forEach(p, p.Fetch(selection, spelling, limit), limit, func(cells []rules.Cell) error {
		row := rules.Row{Cells: slices.Clone(blank)}
		for i, place := range places {
			row.Cells[place] = cells[i]
		}
		for i, message := range plan.Messages(cells[len(places)]) {
			failures[i].Message = message
			row.Failures = append(row.Failures, failures[i])
		}
		return each(row)
	})
}

// cachedRows is the most rows that go through the cache.
const cachedRows = 1000

// statementShare is the part of a fetch's progress that comes before its rows are read.
const statementShare = 0.6

// forEach gives a statement's rows: a few through the cache, or any number as they come.
func (j *job) forEach(p *part, statement plan.Statement, limit int, each func([]rules.Cell) error) error {
	if limit == 0 || limit > cachedRows {
		query := p.engine.Query
		if streamer, ok := p.engine.(warehouse.Streamer); ok {
			query = streamer.Stream
		}
		return stream(warehouse.WithProgress(j.ctx, func(done float64) { j.progress.advance(done * statementShare) }), query, statement, each)
	}
	rows, err := j.query(p, statement)
	for i := 0; err == nil && i < len(rows); i++ {
		err = each(rows[i])
	}
	return err
}

func (j *job) failureOf(p *part, step *plan.Step) rules.Failure {
	verdict := j.verdicts[p.position[step]]
	failure := rules.Failure{Check: p.position[step], Name: verdict.Name, Criticality: verdict.Criticality}
	if j.traces {
		failure.Quoting = rules.Quoting{From: j.originsOf(step), Redacted: step.Redacted()}
	}
	// The filter's and the message's columns are not what is wrong with the row.
	subject := step.Check.Rule.WithKey("filter", rules.Value{}).WithKey("message_expr", rules.Value{}).WithArgument("row_filter", rules.Value{})
	for _, name := range check.Columns(subject) {
		if column, ok := p.Table.Column(name); ok {
			failure.Columns = append(failure.Columns, column.Name)
		}
	}
	return failure
}

func (r *Runner) browse(ctx context.Context, t warehouse.Table) (*job, *part) {
	j := r.prepare(ctx, Request{Table: t})
	return j, j.parts[0]
}

// Head returns a table's first n rows.
func (r *Runner) Head(ctx context.Context, t warehouse.Table, n int) (rules.Rows, error) {
	j, p := r.browse(ctx, t)
	found, err := j.query(p, p.Head(n))
	rows := rules.Rows{Columns: j.tracedColumns(p)}
	for _, cells := range found {
		rows.Rows = append(rows.Rows, rules.Row{Cells: slices.Clone(cells)})
	}
	return rows, err
}

// TopValues returns a column's n commonest values. It leaves out
// NULL, and reads all of the table that it is given.
func (r *Runner) TopValues(ctx context.Context, t warehouse.Table, column string, n int) (values []rules.ValueCount, err error) {
	j, p := r.browse(ctx, t)
	statement, err := p.TopValues(column, n)
	if err != nil {
		return nil, err
	}
	rows, err := j.query(p, statement)
	for _, row := range rows {
		values = append(values, rules.ValueCount{Text: row[0].Text, Rows: number(row[1])})
	}
	return values, err
}

// number reads a cell that holds a count.
func number(cell rules.Cell) int64 {
	n, _ := strconv.ParseInt(cell.Text, 10, 64)
	return n
}
