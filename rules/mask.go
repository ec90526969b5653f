package rules

import (
	"fmt"
	"slices"
	"strings"
)

// MaskedText stands in for a value that its reader may not see.
const MaskedText = "[masked]"

// MaskedExplanation stands in for an error or a remark that may quote such a value.
const MaskedExplanation = "the details are masked, since they may quote personal data"

// Origin is a column from which something that is shown may have taken a value. It is kept with what
// a run captures, so that a column which is classed later is masked there too.
type Origin struct {
	Table TableName
	// Column is in lower case, or is AnyColumn.
	Column string
}

// AnyColumn is an Origin's column where it could be any of the table's.
const AnyColumn = ""

// OriginOf names a table's column.
func OriginOf(table TableName, column string) Origin { return Origin{table, strings.ToLower(column)} }

// AnyOf is the origins of something that may quote any column of the tables.
func AnyOf(tables ...TableName) (origins []Origin) {
	for _, table := range tables {
		origins = append(origins, Origin{table, AnyColumn})
	}
	return origins
}

// TracedColumns returns the table's columns, each with itself as its origin.
func (t Table) TracedColumns() []Column {
	columns := slices.Clone(t.Columns)
	for i, column := range columns {
		columns[i].From = []Origin{OriginOf(t.Name, column.Name)}
	}
	return columns
}

// Quoting is what a check's messages may quote, and the message without it.
type Quoting struct {
	From     []Origin `json:",omitempty"`
	Redacted string   `json:",omitempty"`
}

// Mask reports whether a reader is kept from a column's values. Its methods change what they are
// given. They leave counts and verdicts as they are, and NULL as NULL.
type Mask func(Origin) bool

// Hides reports whether any of the origins is masked.
func (m Mask) Hides(origins []Origin) bool { return slices.ContainsFunc(origins, m) }

func (m Mask) columns(columns []Column) {
	for i := range columns {
		columns[i].Masked = m.Hides(columns[i].From)
	}
}

// MaskCells replaces a row's values in the columns that a Mask has marked.
func MaskCells(columns []Column, cells []Cell) {
	for i := range columns {
		if columns[i].Masked && !cells[i].Null {
			cells[i].Text = MaskedText
		}
	}
}

// MaskedColumns names the columns that a Mask has marked.
func (r Rows) MaskedColumns() (names []string) {
	for _, column := range r.Columns {
		if column.Masked {
			names = append(names, column.Name)
		}
	}
	return names
}

// Rows masks cells and messages.
func (m Mask) Rows(rows *Rows) {
	if len(rows.Rows) > 0 {
		m.columns(rows.Columns)
	}
	for _, row := range rows.Rows {
		MaskCells(rows.Columns, row.Cells)
		for i, failure := range row.Failures {
			if m.Hides(failure.From) {
				row.Failures[i].Message = failure.Redacted
			}
		}
	}
}

// Checks masks the details of verdicts.
func (m Mask) Checks(checks []CheckResult) {
	for i := range checks {
		if m.Hides(checks[i].DetailFrom) {
			checks[i].Detail = MaskedExplanation
		}
		checks[i].DetailFrom = nil
	}
}

// Outcome masks all that a run found. Its quarantine is marked, and masked as it is read.
func (m Mask) Outcome(o *Outcome) {
	m.Checks(o.Result.Checks)
	m.Rows(&o.Examples)
	if o.Impact != nil {
		m.Checks(o.Impact.Before.Checks)
		m.Checks(o.Impact.After.Checks)
		m.Rows(&o.Impact.NewlyFailingRows)
		m.Rows(&o.Impact.NewlyPassingRows)
	}
	if o.Quarantine.Stored > 0 {
		m.columns(o.Quarantine.Columns)
		for i, reason := range o.Quarantine.Reasons {
			o.Quarantine.Reasons[i].Masked = m.Hides(reason.From)
		}
	}
	if m.Hides(o.StatementsFrom) {
		o.Statements, o.Mark.Value = nil, ""
	}
	for i, metric := range o.Metrics {
		o.Metrics[i].From = nil
		if m.Hides(metric.From) {
			o.Metrics[i].Value, o.Metrics[i].Problem = "", "it is masked, since it is made of personal data"
		}
	}
}

// Profile leaves a masked column only its counts and lengths.
func (m Mask) Profile(p *Profile) {
	for i := range p.Columns {
		c := &p.Columns[i]
		if c.Masked = m(OriginOf(p.Table, c.Path[0])); c.Masked {
			c.Min, c.Max, c.Top, c.Spread = "", "", nil, nil
			if c.Text != nil {
				c.Text.Patterns = []Frequency{}
			}
		}
	}
}

// Reading masks what is quoted from a table's file, in a copy, since engines share theirs.
func (m Mask) Reading(table *Table) {
	if table.Reading == nil {
		return
	}
	reading := *table.Reading
	reading.Questions, reading.Rejected = slices.Clone(reading.Questions), slices.Clone(reading.Rejected)
	for i, question := range reading.Questions {
		if m(OriginOf(table.Name, question.Column)) {
			reading.Questions[i].Message = question.withoutValues()
		}
	}
	for i, line := range reading.Rejected {
		if m.Hides(AnyOf(table.Name)) {
			reading.Rejected[i] = RejectedRow{Line: line.Line, Reason: MaskedExplanation, Text: MaskedText}
		}
	}
	table.Reading = &reading
}

func (q Question) withoutValues() string {
	subject := "the file"
	if q.Column != "" {
		subject = q.Column
	} else if q.Line > 0 {
		subject = fmt.Sprintf("line %d", q.Line)
	}
	return fmt.Sprintf("%s leaves the %s in doubt: %s", subject, strings.ReplaceAll(q.Field, "_", " "), MaskedExplanation)
}
