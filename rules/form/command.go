package form

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// Command is what one of the form's buttons asks for: a verb and its details, between spaces.
type Command string

// The commands without details.
const (
	ShowYAML    Command = "yaml"
	ShowForm    Command = "form"
	ChangeCheck Command = "pick"
	AddLabel    Command = "label"
)

// Use picks a check.
func Use(function string) Command { return Command("use " + function) }

// Switch changes a field's control.
func Switch(field Field, mode Mode) Command { return Command("mode " + field.Key + " " + string(mode)) }

// AddClause adds a row to a condition.
func AddClause(field Field, part Part) Command {
	return Command("add " + field.Key + " " + string(part))
}

// RemoveClause removes a row from a condition.
func RemoveClause(field Field, part Part, index int) Command {
	return Command(fmt.Sprintf("remove %s %s %d", field.Key, part, index))
}

// RemoveLabel removes a label.
func RemoveLabel(index int) Command { return Command("unlabel " + strconv.Itoa(index)) }

// FillSchema sets a field to the table's present columns.
func FillSchema(field Field) Command { return Command("schema " + field.Key) }

// Do carries out a command. If that would lose input, it changes nothing and says why.
func (f *Form) Do(command Command, tables Tables) (refusal string) {
	words := strings.Split(string(command), " ")
	switch Command(words[0]) {
	case ShowYAML, ShowForm:
		return f.show(command == ShowYAML, tables)
	case ChangeCheck:
		subject, _ := f.Subject(tables)
		f.Picking, f.Column = true, subject.SQL
	case AddLabel:
		f.Labels = append(f.Labels, rules.Label{})
	case "unlabel":
		f.Labels = without(f.Labels, nth(words, 1))
	case "use":
		f.use(nth(words, 1), tables)
	default:
		fields := f.Fields(tables)
		if i := slices.IndexFunc(fields, func(field Field) bool { return field.Key == nth(words, 1) }); i >= 0 {
			return f.doOnField(fields[i], words, tables)
		}
	}
	return ""
}

func (f *Form) doOnField(field Field, words []string, tables Tables) (refusal string) {
	input := f.Inputs[field.Key]
	clauses := input.Condition.Clauses(Part(nth(words, 2)))
	switch words[0] {
	case "add":
		*clauses = append(*clauses, Clause{})
	case "remove":
		*clauses = without(*clauses, nth(words, 3))
	case "schema":
		input.Text = check.SchemaDDL(tables.Own.topLevel())
	case "mode":
		var problem string
		if input, problem = f.switched(field, Mode(nth(words, 2)), tables); problem != "" {
			return problem
		}
	}
	f.Inputs[field.Key] = input
	return ""
}

func without[T any](items []T, index string) []T {
	if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(items) {
		return slices.Delete(items, i, i+1)
	}
	return items
}

func (cs Columns) topLevel() (columns []rules.Column) {
	for _, column := range cs {
		if len(column.Path) == 1 {
			columns = append(columns, rules.Column{Name: column.Path[0], Type: column.Type})
		}
	}
	return columns
}

// switched returns a field's input in another mode, with as much carried over as that can hold.
func (f Form) switched(field Field, mode Mode, tables Tables) (next Input, problem string) {
	input, in := f.Inputs[field.Key], f.setting(field, tables)
	value, err := input.value(field.Param, in)
	usual := inputOf(field.Param, value, in)
	switch {
	case field.Kind == check.KindCondition && mode == AsSQL && err != nil:
		return input, "Finish or remove each row first."
	case field.Kind == check.KindCondition && mode == AsSQL:
		return Input{Condition: Condition{AsSQL: true, SQL: value.Text}}, ""
	case field.Kind == check.KindCondition && usual.Condition.AsSQL:
		return input, "The builder cannot show this SQL, since it has no brackets and few functions. Keep the SQL, or clear it to start again."
	case mode == input.Mode && field.Kind != check.KindCondition:
		return input, ""
	case mode == AsEach:
		if column, ok := in.columns.Find(input.Text); ok {
			next.Items = []string{column.SQL}
		}
		return Input{Mode: AsEach, Items: next.Items}, ""
	case input.Mode == AsEach && len(input.Items) > 1:
		return input, "Leave only one column ticked first, to switch."
	case input.Mode == AsEach:
		return Input{Mode: mode, Text: nth(input.Items, 0)}, ""
	case mode == AsSQL && field.Kind == check.KindLimits && err != nil:
		return input, "Fix what is marked before switching."
	case mode == AsSQL && field.Kind == check.KindLimits:
		return Input{Mode: AsSQL, Text: strings.Join(lists.Map(value.Items, limitSQL), "\n")}, ""
	case mode == AsSQL:
		return Input{Mode: AsSQL, Text: cmp.Or(limitSQL(value), input.Text)}, ""
	case usual.Mode == mode:
		return usual, ""
	case field.Kind == check.KindLimits:
		return input, "Some of these are not plain values. Remove them to go back to the list."
	case input.Mode == AsSQL && value.IsSet():
		return input, "Only SQL can say this. Clear it first, to switch."
	}
	return Input{Mode: mode}, ""
}

func (f *Form) show(asYAML bool, tables Tables) (refusal string) {
	outcome := f.Outcome(tables)
	switch {
	case asYAML == f.AsYAML:
	case len(outcome.Problems.Blocking()) > 0:
		return "Fix what is marked before switching."
	case asYAML:
		f.YAML, f.AsYAML, f.Picking = dqx.RuleYAML(outcome.Rule), true, false
	default:
		opened := Of(outcome.Rule, tables)
		if opened.AsYAML {
			return "The form cannot show this for_each_column, so the rule stays as YAML."
		}
		*f = opened
		f.Picking = f.Function == "" && !tables.CrossTable
	}
	return ""
}

// use changes the check, and keeps what was typed for the arguments that it needs.
func (f *Form) use(name string, tables Tables) {
	f.Picking = false
	if name != f.Function {
		base, _ := dqx.ParseRule(f.YAML)
		f.YAML, f.Function = dqx.RuleYAML(base.WithKey("check", rules.NewRule(name).Get("check"))), name
		for _, field := range f.Arguments(tables) {
			// What a switch or an optional list means differs from check to check.
			if _, typed := f.Inputs[field.Key]; !typed || !field.Required || field.Kind == check.KindChoice {
				f.Inputs[field.Key] = f.firstInput(field)
			}
		}
	}
	if subject, _ := f.Subject(tables); f.Column != "" && subject.SQL != f.Column {
		f.Inputs[columnKey] = Input{Text: f.Column}
	}
}

// firstInput is a new field's content: the picked column, where it takes the rule's own columns.
func (f Form) firstInput(field Field) Input {
	switch {
	case HasIf(field.Param):
		return Input{Condition: Condition{Then: []Clause{{Column: f.Column}}}}
	case field.Required && field.Name == "columns" && f.Inputs[columnKey].Mode == AsEach:
		return Input{Items: f.Inputs[columnKey].Items}
	case f.Column != "" && field.Required && field.Name == "columns":
		return Input{Items: []string{f.Column}}
	case f.Column != "" && field.Name == "column1":
		return Input{Text: f.Column}
	}
	return inputOf(field.Param, rules.Value{}, setting{})
}
