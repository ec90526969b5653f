package form

import (
	"errors"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// Outcome is the rule that a form describes, as far as it does.
type Outcome struct {
	Rule rules.Rule
	// Problems are inputs that cannot be read or look like slips. Blank lists the fields that are still to be filled in.
	Problems rules.Problems
	Blank    []Field
}

// Complete reports whether Rule says all that the form does.
func (o Outcome) Complete() bool { return len(o.Problems.Blocking()) == 0 && len(o.Blank) == 0 }

// Outcome reads the form.
func (f Form) Outcome(tables Tables) Outcome {
	base, err := dqx.ParseRule(f.YAML)
	switch {
	case err != nil || f.AsYAML:
		return Outcome{Rule: base, Problems: rules.ProblemsOf(err)}
	case f.Function == "":
		return Outcome{Rule: base, Blank: []Field{{check.Param{Label: "Check"}, "function"}}}
	}
	outcome, untouched := Outcome{Rule: base}, Of(base, tables)
	for _, field := range f.Fields(tables) {
		value, err := f.value(field, tables)
		before, _ := untouched.value(field, tables)
		switch {
		case errors.Is(err, errUnfinished), err == nil && field.Required && !value.IsSet():
			outcome.Blank = append(outcome.Blank, field)
		case err != nil:
			outcome.Problems = append(outcome.Problems, rules.Problem{Field: field.Key, Message: err.Error() + "."})
		}
		switch {
		case sameValue(field, value, before):
		case field.Key == columnKey && value.Kind == rules.ListValue:
			outcome.Rule = field.write(outcome.Rule, rules.Value{}).WithCheckKey("for_each_column", value)
		case field.Key == columnKey:
			outcome.Rule = field.write(outcome.Rule, value).WithCheckKey("for_each_column", rules.Value{})
		default:
			outcome.Rule = field.write(outcome.Rule, value)
		}
	}
	f.writeLabels(&outcome)
	outcome.Problems = append(outcome.Problems, f.slips(outcome.Rule, tables)...)
	return outcome
}

func (f Form) value(field Field, tables Tables) (rules.Value, error) {
	if input := f.Inputs[field.Key]; input.Mode == AsEach {
		return listValue(lists.Map(input.Items, rules.Text)), nil
	}
	return f.Inputs[field.Key].value(field.Param, f.setting(field, tables))
}

// sameValue ignores the order of a list of values, which the page shows by frequency.
func sameValue(field Field, a, b rules.Value) bool {
	if field.Kind == check.KindLimits || field.Key == columnKey && a.Kind == rules.ListValue {
		return slices.Equal(slices.Sorted(slices.Values(a.Strings())), slices.Sorted(slices.Values(b.Strings())))
	}
	return a.Equal(b)
}

func (f Form) writeLabels(outcome *Outcome) {
	kept := map[string]bool{}
	for _, label := range f.Labels {
		switch key := strings.TrimSpace(label.Key); {
		case key == "" && label.Value == "":
		case key == "", rules.IsReservedMetadata(key), kept[key]:
			outcome.Problems = append(outcome.Problems, rules.Problem{Field: LabelsKey,
				Message: "Each label needs a key of its own, other than description, owner and dimension."})
		default:
			kept[key] = true
			if !slices.Contains(outcome.Rule.Labels(), label) {
				outcome.Rule = outcome.Rule.WithMetadata(key, rules.Text(strings.TrimSpace(label.Value)))
			}
		}
	}
	for _, label := range outcome.Rule.Labels() {
		if !kept[label.Key] {
			outcome.Rule = outcome.Rule.WithMetadata(label.Key, rules.Value{})
		}
	}
}
