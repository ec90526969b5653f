// Package plan turns a table's checks into SQL: one scan that judges every row, after any probes
// that make it faster. It does no I/O. What differs between engines is in dialect.go.
package plan

import (
	"cmp"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/sqlexpr"
)

//go:generate go test -run TestDocs -update

// Table is a table and the engine's SQL for it.
type Table struct {
	rules.Table
	// Relation is fit to follow FROM and to take an alias.
	Relation string
}

// Plan makes the statements for one table.
type Plan struct {
	Dialect rules.Dialect
	Table   Table
	// Sample, if set, holds the rows to judge. Measures still read all of Table.
	Sample *Table
	// HasWritten says that the relations of Table and Sample end in a rules.WrittenColumn for each
	// respelled column.
	HasWritten bool
	// Open finds another table on the same engine.
	Open func(name string) (Table, error)
	Now  time.Time
	// bare leaves the row's alias off its columns, for SQL that is not part of a statement of ours.
	bare bool
}

// Step is one check, compiled. Steps are independent: a statement can be made of any of them.
type Step struct {
	Check check.Check
	// OfSchema marks a verdict that the columns settle, and Differences says why it is a failure.
	OfSchema    bool
	Differences []rules.SchemaDifference
	// TableWide marks a check in which a row's verdict depends on the table's other rows.
	TableWide bool
	// Reshapes marks a check that may add or repeat rows, which other checks then judge as well.
	Reshapes bool
	// Cautions warns of what is evaluated here, but may stop a pipeline.
	Cautions rules.Problems
	// ReadsWritten marks a check of a file's own text, which runs only in a plan that HasWritten.
	ReadsWritten bool
	// Redacted gives its message without the row's values.
	Redacted func() string

	// scope is "" if every row is judged. fails is never true outside the scope.
	scope, fails, message string
	// verdict is set for a measure: its condition, which needs no row.
	verdict string
	// tunable says that probes may find a faster way.
	tunable bool
	// plain is the step that this one was tuned from, if any.
	plain *Step
	needs
}

// Step compiles a valid check of a known function, without reading any data.
func (p Plan) Step(c check.Check) (*Step, rules.Problems) { return p.compile(c, nil) }

// Statement is a SELECT and the number of its columns.
type Statement struct {
	SQL   string
	Width int
}

// Probe runs a statement and returns its few rows as text.
type Probe func(Statement) ([][]rules.Cell, error)

// Tuned returns a step that fails the same rows sooner, from what probes tell of the data. If they
// find no way, or fail, it returns the step as it was before any tuning. It is not for a scan in which any step Reshapes.
func (p Plan) Tuned(step *Step, probe Probe) *Step {
	// Below this, a probe costs more than it can save.
	const fewRows = 50_000
	step = cmp.Or(step.plain, step)
	if !step.tunable || p.dialect().scansOnly || p.Table.Rows != rules.UnknownCount && p.Table.Rows < fewRows {
		return step
	}
	if tuned, problems := p.compile(step.Check, probe); len(problems) == 0 {
		tuned.plain = step
		return tuned
	}
	return step
}

// Whole is the plan without its sample. Steps that were tuned for the sample must be tuned again.
func (p Plan) Whole() Plan {
	p.Sample = nil
	return p
}

// NeverFails reports whether it is already certain that no row fails.
func (s *Step) NeverFails() bool { return s.fails == never }

// IsTuned reports whether its SQL may spell out values that probes found.
func (s *Step) IsTuned() bool { return s.plain != nil }

// AddsRows reports whether it adds the keys that only another table has.
func (s *Step) AddsRows() bool { return len(s.additions) > 0 }

// Filtered reports whether only some rows are in scope.
func (s *Step) Filtered() bool { return s.scope != "" }

// SimplifyMessage gives every failing row one message that cannot raise an error. It reports
// whether that is a change.
func (p Plan) SimplifyMessage(step *Step) bool {
	text := `the row breaks the rule "` + check.Sentence(step.Check.Rule).String() + `", whose message raises an error on some row`
	constant, err := p.scope(nil, nil).Compile(sqlexpr.String(text))
	if err != nil || step.message == constant.SQL {
		return false
	}
	step.message = constant.SQL
	return true
}

// Cleared returns the step for data in which it is known to fail no row.
func (s *Step) Cleared() *Step {
	cleared := *s
	cleared.fails, cleared.summaries, cleared.joins = never, nil, nil
	return &cleared
}

const never = "false"

func (p Plan) compile(c check.Check, probe Probe) (*Step, rules.Problems) {
	b := &builder{Plan: p, table: p.Table, step: &Step{Check: c}, probe: probe}
	test, problems := c.Test(b)
	if len(problems) > 0 {
		return nil, problems
	}
	step := b.step
	step.OfSchema, step.Differences, step.Cautions = test.OfSchema, test.Differences, test.Cautions
	step.Redacted = test.Redacted
	fails := b.shortened(test.Fails)
	step.fails, step.message = b.sql(fails), b.sql(test.Message)
	if len(sqlexpr.Columns(fails)) == 0 && !b.readsRow && b.measures {
		step.verdict = step.fails
	}
	if test.Scope != nil {
		step.scope = b.sql(test.Scope)
		// CASE keeps a row outside the scope from raising an error.
		step.fails = "CASE WHEN " + step.scope + " THEN " + step.fails + " END"
	}
	if literal, ok := fails.(*sqlexpr.Literal); ok && literal.Value == "false" {
		step.fails = never
	}
	if b.err != nil {
		return nil, rules.Problems{check.Problem(test.Field, b.err)}
	}
	return step, nil
}

// Returned plans for the rows that a cross-table rule's query returns. In the query,
// {{ input_view }} is the plan's own table, if it has one.
func (p Plan) Returned(query *sqlexpr.Query) (Plan, error) {
	placeholders := map[string]sqlexpr.Source{}
	if p.Table.Relation != "" {
		placeholders["input_view"] = sqlexpr.Source{Columns: p.Table.Columns, Relation: p.Table.Relation}
	}
	compiled, err := p.scope(nil, placeholders).CompileQuery(query)
	p.Table = Table{rules.Table{Columns: compiled.Columns, Rows: rules.UnknownCount}, "(" + compiled.SQL + ")"}
	return p.Whole(), err
}

// rowAlias is the alias of whatever rows an expression is about.
const rowAlias = "dq_row"

func (p Plan) scope(columns []rules.Column, placeholders map[string]sqlexpr.Source) sqlexpr.Scope {
	alias := rowAlias
	if p.bare {
		alias = ""
	}
	return sqlexpr.Scope{Dialect: p.Dialect, Columns: columns, Alias: alias, Now: p.Now,
		Table: func(ref *sqlexpr.TableRef) (sqlexpr.Source, error) {
			if source, ok := placeholders[ref.Name()]; ok && ref.Placeholder {
				return source, nil
			}
			table, err := p.Open(ref.Name())
			return sqlexpr.Source{Columns: table.Columns, Relation: table.Relation}, err
		}}
}

// judged is the table whose rows get verdicts.
func (p Plan) judged() Table {
	if p.Sample != nil {
		return *p.Sample
	}
	return p.Table
}
