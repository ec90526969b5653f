// Package profile measures a table's columns inside its engine, and suggests the rules that they
// bear out. It writes the statements and reads their rows; the caller runs them.
package profile

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Source is a table, and the means to run a statement on it.
type Source struct {
	Table   rules.Table
	Dialect rules.Dialect
	// Relation is the engine's SQL for the table.
	Relation string
	// Query calls each for every row, with a function that reads it as sql.Rows.Scan does.
	Query func(statement string, each func(scan func(...any) error) error) error
	// Scope gives the filter its clock.
	Scope sqlexpr.Scope
}

// Take profiles a table in at most three statements, however wide it is: a count, if a sample is
// wanted; the measures; and the trends.
func Take(source Source, options rules.ProfileOptions) (rules.Profile, error) {
	p := rules.Profile{Table: source.Table.Name, TakenAt: source.Scope.Now, Options: options}
	chosen, err := chosenColumns(source.Table, options.Columns)
	if err != nil {
		return p, err
	}
	for _, column := range chosen {
		p.Columns = append(p.Columns, flattened(nil, column)...)
	}
	t := taking{Source: source, profile: &p, dialect: dialects[source.Dialect]}
	t.Scope.Dialect, t.Scope.Columns, t.Scope.Alias = source.Dialect, source.Table.Columns, "t"
	for _, step := range []func() error{t.narrow, t.measure, t.measureTrends} {
		if err := step(); err != nil {
			return p, err
		}
	}
	for i := range p.Columns {
		p.Columns[i].Personal = personalData(source.Table.Name.Table, p.Columns[i])
	}
	return p, nil
}

// CheckOptions refuses what Take would refuse before it reads a row.
func CheckOptions(table rules.Table, dialect rules.Dialect, options rules.ProfileOptions) error {
	_, err := chosenColumns(table, options.Columns)
	if err == nil {
		_, err = conditionOf(sqlexpr.Scope{Dialect: dialect, Columns: table.Columns}, options)
	}
	return err
}

func chosenColumns(table rules.Table, names []string) (chosen []rules.Column, err error) {
	if len(names) == 0 {
		return table.Columns, nil
	}
	for _, name := range names {
		column, found := table.Column(name)
		if !found {
			return nil, rules.InvalidField("columns", "%s has no column %s.", table.Name.Table, name)
		}
		if !slices.ContainsFunc(chosen, func(other rules.Column) bool { return other.Name == column.Name }) {
			chosen = append(chosen, column)
		}
	}
	return chosen, nil
}

// flattened returns a blank profile for a column or, if it is a struct, for each field in it.
func flattened(parent []string, column rules.Column) (leaves []rules.ColumnProfile) {
	path := append(slices.Clip(parent), column.Name)
	for _, field := range column.Type.Fields {
		leaves = append(leaves, flattened(path, field)...)
	}
	if len(leaves) > 0 {
		return leaves
	}
	leaf := rules.ColumnProfile{Name: column.Name, Path: path, Type: column.Type.String(), Kind: column.Type.Kind}
	if len(parent) > 0 {
		leaf.Name = sqlexpr.Format(sqlexpr.Column(path...))
	}
	return []rules.ColumnProfile{leaf}
}

// taking is a profile in the making.
type taking struct {
	Source
	dialect
	profile *rules.Profile
	// with defines the sample, if there is one, for the WITH clause of a statement.
	with []string
}

// narrow makes Relation the rows that the filter and the sample leave.
func (t *taking) narrow() error {
	options := t.profile.Options
	condition, err := conditionOf(t.Scope, options)
	if err != nil {
		return err
	} else if condition != "" {
		t.Relation = fmt.Sprintf("(SELECT * FROM %s t WHERE %s)", t.Relation, condition)
	}
	if options.Sample == 0 {
		return nil
	}
	var rows int64
	err = t.Query("SELECT count(*) FROM "+t.Relation+" t", func(scan func(...any) error) error { return scan(&rows) })
	if err != nil || rows <= options.Sample {
		return err
	}
	// A first draw of a little too many leaves few rows to be shuffled.
	drawn := (1.05*float64(options.Sample) + 1000) / float64(rows)
	t.with = []string{fmt.Sprintf("dq_sample AS %s(SELECT * FROM %s t WHERE %s < %.12f ORDER BY %s LIMIT %d)",
		t.once, t.Relation, t.draw, drawn, t.shuffle, options.Sample)}
	t.Relation, t.profile.Sample = "dq_sample", &rules.Sample{Rows: options.Sample, TableRows: rows, Method: "picked at random"}
	return nil
}

// conditionOf returns the engine's SQL for the filter, or "" if there is none.
func conditionOf(scope sqlexpr.Scope, options rules.ProfileOptions) (string, error) {
	if options.Sample < 0 {
		return "", rules.InvalidField("sample", "Give a number of rows, or 0 for every row.")
	} else if options.Filter == "" {
		return "", nil
	}
	var compiled sqlexpr.Compiled
	parsed, err := sqlexpr.Parse(options.Filter)
	if err == nil {
		compiled, err = scope.CompileCondition(parsed)
	}
	switch {
	case err != nil:
		return "", rules.InvalidField("filter", "%v", err)
	case compiled.Aggregate || compiled.Window:
		return "", rules.InvalidField("filter", "A filter judges one row at a time, so it cannot hold a total or a window.")
	}
	return compiled.SQL, nil
}

func (t *taking) statement(query string, with ...string) string {
	if with = slices.Concat(t.with, with); len(with) == 0 {
		return query
	}
	return "WITH " + strings.Join(with, ", ") + " " + query
}

func (t *taking) compile(expressions ...sqlexpr.Expr) (sql []string, err error) {
	return lists.Map(expressions, func(e sqlexpr.Expr) string {
		compiled, failure := t.Scope.Compile(e)
		if failure != nil {
			err = failure
		}
		return compiled.SQL
	}), err
}
