package check

import "dqstudio/rules"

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
	// Advanced parameters are folded away in the form until they are set.
	Advanced bool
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
