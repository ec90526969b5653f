package form

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// Mode is which of several controls edits an argument.
type Mode string

// The modes.
const (
	// Plain is the parameter's usual control: a picker for a column, a box for a value.
	Plain    Mode = ""
	AsColumn Mode = "column"
	AsSQL    Mode = "sql"
	// AsEach repeats the rule for several columns.
	AsEach Mode = "each"
)

// Input is what has been typed or picked for one argument.
type Input struct {
	Mode Mode   `json:",omitempty"`
	Text string `json:",omitempty"`
	// Items are the picked entries of a list. Text then holds further ones, a line each.
	Items     []string  `json:",omitempty"`
	Condition Condition `json:",omitzero"`
}

// setting is what an argument's meaning depends on.
type setting struct {
	// columns are those of the table that the argument is about.
	columns Columns
	// subject is the type of what a limit is compared with; zero if that is not known.
	subject rules.Type
}

// moments are the words that a date's limit may be.
var moments = map[string]string{"today": "current_date()", "now": "current_timestamp()"}

// isOrdered reports whether a limit is a bound, rather than something to equal.
func isOrdered(param check.Param) bool { return strings.HasSuffix(param.Name, "limit") }

// HasIf reports whether a condition is the check itself, which reads "if …, then …".
func HasIf(param check.Param) bool { return param.Kind == check.KindCondition && param.Required }

func inputOf(param check.Param, value rules.Value, in setting) Input {
	if !value.IsSet() && param.Kind == check.KindBoolean {
		value = param.Default
	}
	if !value.IsSet() {
		return Input{}
	}
	switch param.Kind {
	case check.KindColumn, check.KindColumnName:
		parsed, _ := sqlexpr.Parse(value.Text)
		_, isName := parsed.(*sqlexpr.ColumnRef)
		isName = isName || param.Star && value.Text == "*"
		if _, known := in.columns.Find(value.Text); !known && !isName && param.Kind == check.KindColumn {
			return Input{Mode: AsSQL, Text: value.String()}
		}
		return Input{Text: in.columns.pickerValue(value.String())}
	case check.KindColumns, check.KindColumnNames:
		return Input{Items: lists.Map(value.Strings(), in.columns.pickerValue)}
	case check.KindLimit:
		for word, sql := range moments {
			if value.Text == sql && in.subject.Family() == rules.FamilyTime {
				return Input{Text: word}
			}
		}
		if text, ok := typedText(limitExpr(value), in.subject, isOrdered(param)); ok && text != "" {
			return Input{Text: text}
		} else if column, ok := in.columns.of(limitExpr(value)); ok && param.Name != "" {
			return Input{Mode: AsColumn, Text: column.SQL}
		}
		return Input{Mode: AsSQL, Text: limitSQL(value)}
	case check.KindLimits:
		return listInput(value, in)
	case check.KindCondition:
		return Input{Condition: conditionOf(value.String(), in.columns, HasIf(param))}
	case check.KindTexts:
		return Input{Text: strings.Join(value.Strings(), "\n")}
	case check.KindMap:
		return Input{Text: dqx.FlowYAML(value)}
	default:
		return Input{Text: value.String()}
	}
}

const mostTicks = 200

func listInput(list rules.Value, in setting) (input Input) {
	for _, item := range list.Items {
		text, ok := typedText(limitExpr(item), in.subject, false)
		if !ok {
			return Input{Mode: AsSQL, Text: strings.Join(lists.Map(list.Items, limitSQL), "\n")}
		}
		input.Items = append(input.Items, text)
	}
	// A long list is easier to edit as text, where text can hold it.
	if text := strings.Join(input.Items, "\n"); len(input.Items) > mostTicks && slices.Equal(lines(text), input.Items) {
		return Input{Text: text}
	}
	return input
}

// value returns the argument as a checks file holds it; Absent if it is blank or the default.
func (input Input) value(param check.Param, in setting) (value rules.Value, err error) {
	text := strings.TrimSpace(input.Text)
	switch param.Kind {
	case check.KindCondition:
		text, err = input.Condition.sql(in.columns)
		return textValue(text), err
	case check.KindColumns, check.KindColumnNames:
		return listValue(lists.Map(input.Items, rules.Text)), nil
	case check.KindLimits:
		return input.limits(in)
	case check.KindTexts:
		return listValue(lists.Map(lines(input.Text), rules.Text)), nil
	case check.KindBoolean:
		if on := text == "true"; on != param.Default.IsTrue() {
			value = rules.Bool(on)
		}
		return value, nil
	case check.KindRegex:
		return textValue(input.Text), nil // a space at either end may be meant
	}
	if text == "" {
		return value, nil
	}
	switch param.Kind {
	case check.KindLimit:
		if input.Mode != Plain || strings.HasPrefix(text, "{{") && in.subject.Family() != rules.FamilyText {
			return rules.Text(text), nil
		}
		if sql, ok := moments[strings.ToLower(text)]; ok && in.subject.Family() == rules.FamilyTime {
			return rules.Text(sql), nil
		}
		literal, err := typed(input.Text, in.subject, isOrdered(param))
		if err != nil {
			return value, err
		}
		return limitValue(literal), nil
	case check.KindInteger:
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return value, fmt.Errorf("%q is not a whole number", text)
		}
		return rules.Int(n), nil
	case check.KindNumber:
		if strings.Contains(param.Label, "%") {
			text = strings.TrimRight(text, " %")
		}
		if _, err := typed(text, rules.Type{Kind: rules.TypeDouble}, false); err != nil {
			return value, err
		}
		return numberValue(text), nil
	case check.KindMap:
		if plainNumber.MatchString(text) {
			text = "percentile: " + text // the one setting that a measure needs
		}
		return dqx.ParseValue(text)
	case check.KindChoice:
		if text == param.Default.Text && !param.Required {
			return value, nil
		}
	}
	return rules.Text(text), nil
}

func (input Input) limits(in setting) (rules.Value, error) {
	if input.Mode == AsSQL {
		return listValue(lists.Map(lines(input.Text), rules.Text)), nil
	}
	var items []rules.Value
	seen := map[string]bool{}
	for _, text := range slices.Concat(input.Items, lines(input.Text)) {
		literal, err := typed(text, in.subject, false)
		if err != nil {
			return rules.Value{}, err
		}
		if !seen[literal.Value] {
			seen[literal.Value], items = true, append(items, limitValue(literal))
		}
	}
	return listValue(items), nil
}

func textValue(text string) rules.Value {
	if text == "" {
		return rules.Value{}
	}
	return rules.Text(text)
}

func listValue(items []rules.Value) rules.Value {
	if len(items) == 0 {
		return rules.Value{}
	}
	return rules.List(items...)
}

func lines(text string) (found []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			found = append(found, line)
		}
	}
	return found
}
