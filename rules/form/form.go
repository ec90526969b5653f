// Package form turns a rule into what the editor's controls hold, and back. A field that nobody
// touched keeps exactly what was written, and so do keys that the form does not show.
package form

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// Form is the state of one rule in the editor. It may be unfinished or wrong, which a Rule may not.
type Form struct {
	// YAML is the rule that the fields started from or, with AsYAML, the text being edited.
	YAML   string
	AsYAML bool `json:",omitempty"`
	// Function is "" until a check is picked. Picking shows the list of checks, for Column.
	Function string `json:",omitempty"`
	Picking  bool   `json:",omitempty"`
	Column   string `json:",omitempty"`
	// Inputs are by the Field of a rules.Problem.
	Inputs map[string]Input
	Labels []rules.Label `json:",omitempty"`
}

// Tables is what a form's pickers choose from.
type Tables struct {
	Own, Reference Columns
	// CrossTable is set for a rule that is a query and belongs to no table.
	CrossTable bool
}

// Field is one control of the form.
type Field struct {
	check.Param
	// Key names it in a request and in a rules.Problem.
	Key string
}

// The fields that every rule has.
var (
	Filter       = Field{check.Param{Kind: check.KindCondition, Label: "Only rows where", Help: "Other rows are not judged."}, "filter"}
	Criticality  = Field{check.Param{Kind: check.KindChoice, Label: "Criticality", Required: true, Choices: []string{"error", "warn"}}, "criticality"}
	Name         = Field{check.Param{Kind: check.KindText, Label: "Name"}, "name"}
	Message      = Field{check.Param{Kind: check.KindLimit, Label: "Custom message", Help: "What a failing row is told, in place of the usual message."}, "message_expr"}
	Description  = metadataField(rules.MetaDescription, check.KindText, "Description", "")
	Owner        = metadataField(rules.MetaOwner, check.KindText, "Owner", "")
	Dimension    = metadataField(rules.MetaDimension, check.KindChoice, "Quality dimension", "")
	PipelineOnly = metadataField(rules.MetaPipelineOnly, check.KindBoolean, "Pipeline only", "For a check that only the pipeline can evaluate. It is listed apart, and does not stop a run from passing.")
	MostRows     = metadataField(rules.MetaToleranceRows, check.KindInteger, "Tolerate up to (rows)", "")
	MostPercent  = metadataField(rules.MetaTolerancePercent, check.KindNumber, "Tolerate up to (%)", "")

	commonFields = []Field{Filter, Criticality, Name, Message, Description, Owner, Dimension, PipelineOnly, MostRows, MostPercent}
)

// LabelsKey is the field of a problem with the labels.
const LabelsKey = "labels"

const (
	argumentPrefix = "arguments."
	metadataPrefix = "user_metadata."
	columnKey      = argumentPrefix + "column"
	// CrossTableFunction is the check of every cross-table rule.
	CrossTableFunction = "sql_query"
)

func metadataField(key string, kind check.ParamKind, label, help string) Field {
	return Field{check.Param{Kind: kind, Label: label, Help: help}, metadataPrefix + key}
}

// New returns the form of a rule whose check is still to be picked, for a column or "".
func New(column string) Form {
	return Form{YAML: "criticality: error\n", Picking: true, Column: column, Inputs: map[string]Input{Criticality.Key: {Text: string(rules.CriticalityError)}}}
}

// Of opens a rule.
func Of(rule rules.Rule, tables Tables) Form {
	f := Form{YAML: dqx.RuleYAML(rule), Function: rule.Function(), Inputs: map[string]Input{}, Labels: rule.Labels()}
	if each := rule.ForEachColumn(); each.IsSet() && !f.canRepeat(each, tables) {
		f.AsYAML = true
		return f
	}
	// A limit's type depends on the measure, and on the column, which comes before it.
	f.Inputs[argumentPrefix+"aggr_type"] = Input{Text: rule.Argument("aggr_type").Text}
	for _, field := range f.Fields(tables) {
		f.Inputs[field.Key] = inputOf(field.Param, field.read(rule), f.setting(field, tables))
		if each := rule.ForEachColumn(); field.Key == columnKey && each.IsSet() {
			f.Inputs[columnKey] = Input{Mode: AsEach, Items: lists.Map(each.Strings(), tables.Own.pickerValue)}
		}
	}
	f.Inputs[Criticality.Key] = Input{Text: string(rule.Criticality())}
	return f
}

// canRepeat reports whether the form can show a for_each_column: single columns, for a check of one.
func (f Form) canRepeat(each rules.Value, tables Tables) bool {
	_, known := check.Lookup(f.Function)
	return !known || slices.ContainsFunc(f.Arguments(tables), func(field Field) bool { return field.Key == columnKey }) &&
		!slices.ContainsFunc(each.Items, func(item rules.Value) bool { return !item.IsScalar() })
}

// Arguments returns the fields of the chosen check; none for a check that the studio does not know.
func (f Form) Arguments(tables Tables) []Field {
	if tables.CrossTable {
		key := "query"
		if base, _ := dqx.ParseRule(f.YAML); base.Argument("sql_query").IsSet() {
			key = "sql_query"
		}
		return []Field{{check.Param{Name: key, Kind: check.KindQuery, Required: true, Label: "Query",
			Help: "Spark SQL. Every row that it returns is a violation. Name tables as catalog.schema.table."}, argumentPrefix + key}}
	}
	function, ok := check.Lookup(f.Function)
	if !ok {
		return nil
	}
	return lists.Map(function.Params, func(param check.Param) Field { return Field{param, argumentPrefix + param.Name} })
}

// Fields returns all of the form's fields.
func (f Form) Fields(tables Tables) []Field { return slices.Concat(f.Arguments(tables), commonFields) }

// Subject is the column that the check is about, if it is about exactly one or is repeated for several.
func (f Form) Subject(tables Tables) (Column, bool) {
	input := f.Inputs[columnKey]
	if input.Mode == AsEach && len(input.Items) > 0 {
		return tables.Own.Find(input.Items[0])
	}
	return tables.Own.Find(input.Text)
}

// Reference is the other table that the check compares with, as far as it is chosen.
func (f Form) Reference() string {
	if f.AsYAML {
		rule, _ := dqx.ParseRule(f.YAML)
		return rule.Reference()
	}
	return cmp.Or(f.Inputs[argumentPrefix+"ref_table"].Text, f.Inputs[argumentPrefix+"ref_df_name"].Text)
}

// ValueColumns lists the columns whose real values the form's controls offer.
func (f Form) ValueColumns(tables Tables) (columns Columns) {
	offer := func(column Column, families ...rules.Family) {
		if slices.Contains(families, column.Type.Family()) && !slices.ContainsFunc(columns, func(c Column) bool { return c.SQL == column.SQL }) {
			columns = append(columns, column)
		}
	}
	if f.AsYAML || f.Picking {
		return nil
	}
	subject, _ := f.Subject(tables)
	for _, field := range f.Fields(tables) {
		if field.Kind == check.KindLimits {
			offer(subject, onScalars...)
		} else if field.Name == "value" {
			offer(subject, onText...)
		}
		condition := f.Inputs[field.Key].Condition
		for _, clause := range slices.Concat(condition.If, condition.Then) {
			column, _ := tables.ColumnsFor(field).Find(clause.Column)
			if operand := clause.OperatorFor(column.Type).Operand; !field.OfReference && operand == ManyValues {
				offer(column, onScalars...)
			} else if !field.OfReference && operand == OneValue {
				offer(column, rules.FamilyText, rules.FamilyBoolean)
			}
		}
	}
	return columns
}

// ColumnsFor returns the columns that a field picks from.
func (t Tables) ColumnsFor(field Field) Columns {
	if field.OfReference {
		return t.Reference
	}
	return t.Own
}

func (f Form) setting(field Field, tables Tables) setting {
	return setting{tables.ColumnsFor(field), f.comparedType(field, tables)}
}

// comparedType is the type of what a field's limit is compared with; zero if there is no one such type.
func (f Form) comparedType(field Field, tables Tables) rules.Type {
	subject, _ := f.Subject(tables)
	otherFamily := func(name string) bool {
		column, _ := tables.Own.Find(name)
		return column.Type.Family() != subject.Type.Family()
	}
	switch measure := f.Inputs[argumentPrefix+"aggr_type"].Text; {
	case field.Key == Message.Key:
		return rules.Type{Kind: rules.TypeString} // like a limit, it is SQL in which text needs quotes
	case field.Name == "base_timestamp":
		return rules.Type{Kind: rules.TypeTimestamp}
	case strings.Contains(f.Function, "aggr") && !slices.Contains([]string{"min", "max", "mode"}, strings.ToLower(measure)):
		return rules.Type{Kind: rules.TypeDouble}
	case slices.ContainsFunc(f.Inputs[columnKey].Items, otherFamily):
		return rules.Type{}
	}
	return subject.Type
}

func (field Field) read(rule rules.Rule) rules.Value {
	if name, ok := strings.CutPrefix(field.Key, argumentPrefix); ok {
		return rule.Argument(name)
	} else if key, ok := strings.CutPrefix(field.Key, metadataPrefix); ok {
		if field.Key == PipelineOnly.Key {
			return rules.Bool(rule.PipelineOnly())
		}
		return rule.Get("user_metadata").Get(key)
	}
	return rule.Get(field.Key)
}

func (field Field) write(rule rules.Rule, value rules.Value) rules.Rule {
	if name, ok := strings.CutPrefix(field.Key, argumentPrefix); ok {
		return rule.WithArgument(name, value)
	} else if key, ok := strings.CutPrefix(field.Key, metadataPrefix); ok {
		return rule.WithMetadata(key, textValue(value.String())) // DQX's metadata is text
	}
	return rule.WithKey(field.Key, value)
}
