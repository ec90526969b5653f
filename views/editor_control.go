package views

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/form"
)

// control is a field of the open card, with all that drawing it needs.
type control struct {
	form.Field
	form.Input
	page *EditorPage
}

func (c control) isSet() bool {
	if c.Kind == check.KindBoolean {
		return (c.Text == "true") != c.Default.IsTrue()
	}
	return c.Text != "" || len(c.Items)+len(c.Condition.Then) > 0 || c.Condition.AsSQL
}

func (c control) id() string { return "field-" + c.Key }

func (c control) columns() form.Columns { return c.page.Pickers.ColumnsFor(c.Field) }

func (c control) columnOptions() (options []option) {
	if c.Star {
		options = append(options, option{"*", "* (the rows themselves)"})
	}
	for _, column := range c.columns() {
		options = append(options, option{column.SQL, column.Label()})
	}
	return options
}

func (c control) isHalfWidth() bool {
	return c.Key != form.Message.Key && slices.Contains([]check.ParamKind{check.KindLimit, check.KindInteger, check.KindNumber, check.KindChoice}, c.Kind)
}

// modeChoice is one of the controls that a field can switch between.
type modeChoice struct {
	mode  form.Mode
	label string
}

func (c control) modes() []modeChoice {
	sql := modeChoice{form.AsSQL, "SQL"}
	switch {
	case c.Key == form.Message.Key:
		return []modeChoice{{form.Plain, "Text"}, sql}
	case c.Kind == check.KindColumn && c.Name == "column":
		return []modeChoice{{form.Plain, "One"}, {form.AsEach, "Several"}, sql}
	case c.Kind == check.KindColumnName && c.Name == "column":
		return []modeChoice{{form.Plain, "One"}, {form.AsEach, "Several"}}
	case c.Kind == check.KindColumn:
		return []modeChoice{{form.Plain, "Column"}, sql}
	case c.Kind == check.KindLimit:
		return []modeChoice{{form.Plain, "Value"}, {form.AsColumn, "Column"}, sql}
	case c.Kind == check.KindLimits:
		return []modeChoice{{form.Plain, "Values"}, sql}
	case c.Kind == check.KindCondition:
		return []modeChoice{{form.Plain, "Builder"}, sql}
	}
	return nil
}

func (c control) mode() form.Mode {
	if c.Condition.AsSQL {
		return form.AsSQL
	}
	return c.Mode
}

// subject is the column whose values the control offers, if there is one.
func (c control) subject() form.Column {
	column, _ := c.page.card().Subject(c.page.Pickers)
	return column
}

// listedValue is one line of a list to tick.
type listedValue struct {
	value, label, note string
	ticked             bool
}

// listedValues are the column's own values, after any ticked ones that it does not hold.
func (p *EditorPage) listedValues(column form.Column, items []string) (listed []listedValue) {
	ticked := map[string]bool{}
	for _, item := range items {
		ticked[item] = true
	}
	var held []listedValue
	for _, value := range p.Values[column.SQL] {
		entry := listedValue{value: value.Text, label: value.Text, ticked: ticked[value.Text]}
		if value.Rows != rules.UnknownCount {
			entry.note = Counted(value.Rows, "row")
		}
		held = append(held, entry)
		delete(ticked, value.Text)
	}
	for _, item := range items {
		if ticked[item] {
			listed = append(listed, listedValue{value: item, label: item, ticked: true})
		}
	}
	return append(listed, held...)
}

func (c control) listedColumns() (listed []listedValue) {
	for _, item := range c.Items {
		if _, known := c.columns().Find(item); !known {
			listed = append(listed, listedValue{value: item, label: item, ticked: true})
		}
	}
	for _, column := range c.columns() {
		listed = append(listed, listedValue{column.SQL, column.Label(), string(column.Type.Kind), slices.Contains(c.Items, column.SQL)})
	}
	return listed
}

func (p *EditorPage) valueTexts(column form.Column) (texts []string) {
	for _, value := range p.Values[column.SQL] {
		texts = append(texts, value.Text)
	}
	return texts
}

func limitHint(t rules.Type) string {
	if t.Family() == rules.FamilyTime {
		return valueHint(t) + ", today or now"
	}
	return valueHint(t)
}

func valueHint(t rules.Type) string {
	switch t.Family() {
	case rules.FamilyNumber:
		return "A number"
	case rules.FamilyTime:
		return "2025-12-31"
	case rules.FamilyBoolean:
		return "true or false"
	default:
		return "A value"
	}
}

func (c control) attributes() templ.Attributes {
	return templ.Attributes{"id": c.id(), "name": c.Key, "aria-describedby": "problems-" + c.Key}
}

// isGroup reports whether the field is several controls, which a label cannot point at.
func (c control) isGroup() bool {
	several := []check.ParamKind{check.KindColumns, check.KindColumnNames, check.KindLimits, check.KindCondition}
	return c.Mode == form.AsEach || c.mode() != form.AsSQL && slices.Contains(several, c.Kind)
}

// speaksForItself is true of the fields that nearly every check has, whose switches say what they take.
func (c control) speaksForItself() bool {
	return c.Required && (c.Name == "column" || strings.HasSuffix(c.Name, "limit")) && !strings.Contains(c.page.card().Function, "aggr")
}
