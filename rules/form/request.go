package form

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
)

// Part is one of a condition's two lists of clauses.
type Part string

// The parts.
const (
	IfPart   Part = "if"
	ThenPart Part = "then"
)

// Clauses returns a part of the condition.
func (c *Condition) Clauses(part Part) *[]Clause {
	if part == IfPart {
		return &c.If
	}
	return &c.Then
}

// The names of the controls that belong to no Field.
const (
	YAMLControl       = "yaml"
	ColumnControl     = "pick_column"
	LabelKeyControl   = "label_key"
	LabelValueControl = "label_value"
)

// ItemsControl names the controls that hold a list's picked entries.
func (field Field) ItemsControl() string { return field.Key + ".items" }

// ClauseControl names one control of every clause of a part: "join", "column", "operator",
// "against" or "value". Each clause sends all five, so the lists line up.
func (field Field) ClauseControl(part Part, control string) string {
	return field.Key + "." + string(part) + "." + control
}

// ClauseItemsControl names the controls that hold one clause's ticked values.
func (field Field) ClauseItemsControl(part Part, index int) string {
	return field.ClauseControl(part, "items"+strconv.Itoa(index))
}

// Fill takes over what the page's controls hold.
func (f *Form) Fill(sent url.Values, tables Tables) {
	text := func(name string) string { return strings.ReplaceAll(sent.Get(name), "\r\n", "\n") }
	switch {
	case f.AsYAML:
		f.YAML = text(YAMLControl)
		return
	case f.Picking:
		f.Column = text(ColumnControl)
		return
	}
	for _, field := range f.Fields(tables) {
		input := f.Inputs[field.Key]
		if field.Kind == check.KindCondition {
			input.Condition.SQL = text(field.Key)
			for _, part := range []Part{IfPart, ThenPart} {
				clauses := input.Condition.Clauses(part)
				*clauses = field.clauses(sent, part, *clauses)
			}
		} else {
			input.Text = edited(input.Text, text(field.Key))
			input.Items = sent[field.ItemsControl()]
			if field.Kind != check.KindLimits {
				input.Items = slices.DeleteFunc(input.Items, func(item string) bool { return item == "" })
			}
		}
		f.Inputs[field.Key] = input
	}
	before := f.Labels
	f.Labels = nil
	for i, key := range sent[LabelKeyControl] {
		label := rules.Label{Key: key, Value: nth(sent[LabelValueControl], i)}
		if i < len(before) {
			label.Value = edited(before[i].Value, label.Value)
		}
		f.Labels = append(f.Labels, label)
	}
}

// edited returns what a box now holds. A one-line box drops line breaks, which is not an edit.
func edited(before, sent string) string {
	if sent == strings.NewReplacer("\r", "", "\n", "").Replace(before) {
		return before
	}
	return sent
}

func (field Field) clauses(sent url.Values, part Part, before []Clause) (clauses []Clause) {
	for i, column := range sent[field.ClauseControl(part, "column")] {
		control := func(name string) string { return nth(sent[field.ClauseControl(part, name)], i) }
		clauses = append(clauses, Clause{
			Or: control("join") == "or", Column: column, Operator: control("operator"),
			OnColumn: control("against") == "column", Value: control("value"), Items: sent[field.ClauseItemsControl(part, i)],
		})
		if i < len(before) && before[i].Column != column {
			clauses[i].Items = nil // they were the other column's values
		}
	}
	return clauses
}

func nth(values []string, i int) string {
	if i < len(values) {
		return values[i]
	}
	return ""
}
