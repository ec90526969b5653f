package check

import (
	"fmt"
	"time"

	"dqstudio/rules"
)

// Param is one argument of a check function. Forms, validation and the reference are made from it.
type Param struct {
	// Name is the argument's key in a checks file.
	Name string
	// Label and Help are what a steward reads in the form.
	Label, Help string
	Kind        ParamKind
	Required    bool
	// Default is what DQX uses when the argument is left out; Absent if there is none.
	Default rules.Value
	// Choices lists the values of a Choice.
	Choices []string
	// OfReference marks a parameter whose columns are the reference table's.
	OfReference bool
	// Star lets a column be "*", for the rows themselves.
	Star bool
	// Advanced parameters are folded away in the form until they are set.
	Advanced bool

	// clause ends the rule's sentence when the argument differs from its default.
	clause string
	// unit makes a number read as a span of time.
	unit time.Duration
	// anyCase lets a Choice be written in any case, and anyChoice lets it be another word.
	anyCase, anyChoice bool
	// mayBeAbsent lets ColumnNames name what the table lacks.
	mayBeAbsent bool
	// check says what is wrong with a value of the right type, or "".
	check func(rules.Value) string
}

// ParamKind decides how an argument is read and which control edits it.
type ParamKind string

// The kinds of parameter.
const (
	KindColumn      ParamKind = "column"       // a column, or any Spark SQL expression
	KindColumnName  ParamKind = "column name"  // a column, never an expression
	KindColumns     ParamKind = "columns"      // a list of KindColumn
	KindColumnNames ParamKind = "column names" // a list of KindColumnName
	KindLimit       ParamKind = "limit"        // a number, date, boolean or Spark SQL expression
	KindLimits      ParamKind = "limits"       // a list of KindLimit
	KindCondition   ParamKind = "condition"    // a Spark SQL condition
	KindQuery       ParamKind = "query"        // a Spark SQL SELECT
	KindTable       ParamKind = "table"        // the name of another table
	KindSchema      ParamKind = "schema"       // columns in Spark's DDL
	KindRegex       ParamKind = "regex"        // a Java regular expression
	KindText        ParamKind = "text"
	KindTexts       ParamKind = "texts"
	KindChoice      ParamKind = "choice"
	KindInteger     ParamKind = "integer"
	KindNumber      ParamKind = "number"
	KindBoolean     ParamKind = "boolean"
	KindMap         ParamKind = "map" // edited as one line of YAML
)

func required(name, label string, kind ParamKind, help string) Param {
	return Param{Name: name, Label: label, Kind: kind, Help: help, Required: true}
}

func optional(name, label string, kind ParamKind, help string) Param {
	return Param{Name: name, Label: label, Kind: kind, Help: help}
}

func flag(name, label string, byDefault bool, help string) Param {
	return optional(name, label, KindBoolean, help).or(rules.Bool(byDefault))
}

// choice offers the given words, of which the first is the default.
func choice(name, label, help string, choices ...string) Param {
	return Param{Name: name, Label: label, Kind: KindChoice, Help: help, Choices: choices, Default: rules.Text(choices[0])}
}

func (p Param) or(byDefault rules.Value) Param { p.Default = byDefault; return p }
func (p Param) advanced() Param                { p.Advanced = true; return p }
func (p Param) ofReference() Param             { p.OfReference = true; return p }
func (p Param) inAnyCase() Param               { p.anyCase = true; return p }
func (p Param) orAbsent() Param                { p.mayBeAbsent = true; return p }
func (p Param) saying(clause string) Param     { p.clause = clause; return p }

func (p Param) checked(check func(rules.Value) string) Param { p.check = check; return p }

func (p Param) atLeast(least float64) Param {
	return p.checked(func(v rules.Value) string {
		if n, _ := v.Number(); n >= least {
			return ""
		}
		return fmt.Sprintf("must be %v or more", least)
	})
}

// Parameters that several functions share.
var (
	column        = required("column", "Column", KindColumn, "The column to check.")
	caseSensitive = flag("case_sensitive", "Match capitals exactly", true, "Turn this off to treat ABC and abc as the same.").saying(", ignoring capitals")
	rowFilter     = optional("row_filter", "Measure only rows where", KindCondition, "Other rows are left out of the calculation.").advanced().saying(", counting only rows where {row_filter}")
	groupBy       = optional("group_by", "For each", KindColumnNames, "Works separately on each group of rows that share these columns.").saying(", for each {group_by}")
	absTolerance  = optional("abs_tolerance", "Allowed difference", KindNumber, "Numbers this close to each other count as equal.").atLeast(0).advanced().saying(", give or take {abs_tolerance}")
	relTolerance  = optional("rel_tolerance", "Allowed relative difference", KindNumber, "As a share of the larger number: 0.01 is 1%.").atLeast(0).advanced().saying(", within a share of {rel_tolerance}")
	refTable      = optional("ref_table", "Other table", KindTable, "The table to compare with.")
	refDataFrame  = optional("ref_df_name", "Other table's name in the pipeline", KindTable, "Use this instead when the pipeline supplies the other table under a name of its own.").advanced()
	customMessage = optional("msg", "Message", KindText, "What a failing row is told.").advanced()
	customName    = optional("name", "Name in results", KindText, "Used when the rule itself has no name.").advanced()
)

func negate(label, help string) Param { return flag("negate", label, false, help).advanced() }

// span is a whole number of some unit of time. It is kept within about a thousand years, so that
// every engine can add it to today.
func (p Param) span(unit time.Duration) Param {
	p.unit = unit
	return p.within(-maxSpan(unit), maxSpan(unit))
}

const day = 24 * time.Hour

func maxSpan(unit time.Duration) int64 { return 400_000 * int64(day/unit) }

func (p Param) within(least, most int64) Param {
	return p.checked(func(v rules.Value) string {
		if n, _ := v.Number(); n >= float64(least) && n <= float64(most) {
			return ""
		}
		return fmt.Sprintf("must be between %d and %d", least, most)
	})
}

func (p Param) above(floor float64) Param {
	return p.checked(func(v rules.Value) string {
		if n, _ := v.Number(); n > floor {
			return ""
		}
		return fmt.Sprintf("must be more than %v", floor)
	})
}
