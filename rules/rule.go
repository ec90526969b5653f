package rules

import (
	"cmp"
	"slices"
	"strings"
)

// Rule is one entry of a DQX checks file, exactly as written, so that unknown keys survive from
// import to export. Its accessors are lenient; package check says whether it is valid.
type Rule struct{ Value }

// Criticality says whether a failing row is an error or a warning.
type Criticality string

// The two criticalities.
const (
	CriticalityError Criticality = "error"
	CriticalityWarn  Criticality = "warn"
)

// What the studio knows about a rule beyond DQX's keys lives in user_metadata, so that the file
// stays valid DQX. Every other key there is a label.
const (
	MetaDescription      = "description"
	MetaOwner            = "owner"
	MetaDimension        = "dimension"
	MetaPipelineOnly     = "pipeline_only"
	MetaToleranceRows    = "tolerance_rows"
	MetaTolerancePercent = "tolerance_percent"
)

var reservedMetadata = []string{MetaDescription, MetaOwner, MetaDimension, MetaPipelineOnly, MetaToleranceRows, MetaTolerancePercent}

// IsReservedMetadata reports whether key has a meaning of its own and so cannot be a label.
func IsReservedMetadata(key string) bool { return slices.Contains(reservedMetadata, key) }

// Dimension is the aspect of quality that a rule guards.
type Dimension string

// The quality dimensions.
const (
	Completeness Dimension = "completeness"
	Validity     Dimension = "validity"
	Uniqueness   Dimension = "uniqueness"
	Consistency  Dimension = "consistency"
	Timeliness   Dimension = "timeliness"
	Accuracy     Dimension = "accuracy"
)

// Dimensions lists them in the order that pages show.
var Dimensions = []Dimension{Completeness, Validity, Uniqueness, Consistency, Timeliness, Accuracy}

// Label is a key and value that people sort rules by.
type Label struct{ Key, Value string }

// NewRule starts a rule of the given function.
func NewRule(function string, arguments ...Field) Rule {
	return Rule{Map(
		Field{Key: "criticality", Value: Text(string(CriticalityError))},
		Field{Key: "check", Value: Map(Field{Key: "function", Value: Text(function)}, Field{Key: "arguments", Value: Map(arguments...)})},
	)}
}

// Name is the name as written, which may be empty; check.Name derives the default.
func (r Rule) Name() string { return r.Get("name").Text }

// Criticality is error unless the rule says otherwise.
func (r Rule) Criticality() Criticality {
	if written := r.Get("criticality"); written.IsSet() {
		return Criticality(written.Text)
	}
	return CriticalityError
}

// Filter is the Spark SQL condition that picks the rows to judge, or "".
func (r Rule) Filter() string { return r.Get("filter").Text }

// Function names the check.
func (r Rule) Function() string { return r.Get("check").Get("function").Text }

// Arguments is the map of the check's arguments.
func (r Rule) Arguments() Value { return r.Get("check").Get("arguments") }

// Argument returns one argument, or the Absent value.
func (r Rule) Argument(name string) Value { return r.Arguments().Get(name) }

// Reference is the other table that the check compares with, as written, or "".
func (r Rule) Reference() string {
	return cmp.Or(r.Argument("ref_table").Text, r.Argument("ref_df_name").Text)
}

// ForEachColumn is the list of columns that the rule is repeated for.
func (r Rule) ForEachColumn() Value { return r.Get("check").Get("for_each_column") }

// Metadata returns one entry of user_metadata as text.
func (r Rule) Metadata(key string) string { return r.Get("user_metadata").Get(key).String() }

// PipelineOnly reports whether the rule is marked as one that only the pipeline can evaluate.
func (r Rule) PipelineOnly() bool { return strings.EqualFold(r.Metadata(MetaPipelineOnly), "true") }

// HasTolerance reports whether the rule lets some rows fail, which DQX would ignore.
func (r Rule) HasTolerance() bool {
	return r.Metadata(MetaToleranceRows) != "" || r.Metadata(MetaTolerancePercent) != ""
}

// Labels returns the entries of user_metadata that have no meaning of their own.
func (r Rule) Labels() []Label {
	var labels []Label
	for _, field := range r.Get("user_metadata").Fields {
		if !IsReservedMetadata(field.Key) {
			labels = append(labels, Label{field.Key, field.Value.String()})
		}
	}
	return labels
}

// WithKey returns the rule with a top-level key set. An Absent value removes it.
func (r Rule) WithKey(key string, value Value) Rule { return Rule{r.With(key, value)} }

// WithCheckKey returns the rule with a key of its check block set or removed.
func (r Rule) WithCheckKey(key string, value Value) Rule {
	return r.WithKey("check", r.Get("check").With(key, value))
}

// WithArgument returns the rule with an argument set or removed.
func (r Rule) WithArgument(name string, value Value) Rule {
	return r.WithCheckKey("arguments", r.Arguments().With(name, value))
}

// WithMetadata returns the rule with an entry of user_metadata set or removed.
func (r Rule) WithMetadata(key string, value Value) Rule {
	metadata := r.Get("user_metadata").With(key, value)
	if len(metadata.Fields) == 0 {
		metadata = Value{}
	}
	return r.WithKey("user_metadata", metadata)
}

// LineOf returns the line on which a Problem's field stood in the rule's file, else the rule's own.
func (r Rule) LineOf(field string) int {
	var value Value
	switch group, key, _ := strings.Cut(field, "."); group {
	case "arguments":
		value = r.Argument(key)
	case "user_metadata":
		value = r.Get(group).Get(key)
	case "function", "for_each_column":
		value = r.Get("check").Get(group)
	default:
		value = r.Get(group)
	}
	return max(value.Line, r.Line)
}
