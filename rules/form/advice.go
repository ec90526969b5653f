package form

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
)

// slips finds what is valid DQX, but is most likely not what the person meant.
func (f Form) slips(rule rules.Rule, tables Tables) (problems rules.Problems) {
	if isAbove(rule.Argument("min_limit"), rule.Argument("max_limit")) {
		problems = append(problems, rules.Problem{Field: argumentPrefix + "max_limit", Message: "This is below the lowest value, so nothing lies between them."})
	}
	if f.Function == "is_not_in_near_future" && !rule.Argument("offset").IsSet() {
		problems = append(problems, rules.Problem{Field: argumentPrefix + "offset", Message: "With no span of time here, no row can fail.", Warning: true})
	}
	subject, _ := f.Subject(tables)
	for _, field := range f.Fields(tables) {
		input := f.Inputs[field.Key]
		advise := func(format string, args ...any) {
			problems = append(problems, rules.Problem{Field: field.Key, Message: fmt.Sprintf(format, args...), Warning: true})
		}
		typedLists := []string{}
		if field.Kind == check.KindLimits && input.Mode == Plain || field.Kind == check.KindTexts {
			typedLists = lines(input.Text)
		}
		for _, clause := range slices.Concat(input.Condition.If, input.Condition.Then) {
			if clause.takesList(tables.ColumnsFor(field)) {
				typedLists = append(typedLists, lines(clause.Value)...)
			}
		}
		if i := slices.IndexFunc(typedLists, func(line string) bool { return strings.Contains(line, ",") }); i >= 0 {
			advise("%q counts as one value. For several, put each on a line of its own.", typedLists[i])
		}
		upperBound := field.Name == "max_limit" || f.Function == "is_not_greater_than" && field.Name == "limit"
		if day, ok := timeLiteral(strings.TrimSpace(input.Text)); ok && upperBound && day.Type.Kind == rules.TypeDate && hasTimeOfDay(subject.Type) {
			advise("A date alone means midnight at its start. To take in that whole day, write %s 23:59:59.", day.Value)
		}
	}
	return problems
}

func hasTimeOfDay(t rules.Type) bool {
	return t.Family() == rules.FamilyTime && t.Kind != rules.TypeDate
}

// isAbove compares two limits, if both are plain numbers or both are dates.
func isAbove(low, high rules.Value) bool {
	lowNumber, lowIsNumber := low.Number()
	highNumber, highIsNumber := high.Number()
	lowTime, lowIsTime := timeLiteral(low.Text)
	highTime, highIsTime := timeLiteral(high.Text)
	return lowIsNumber && highIsNumber && lowNumber > highNumber ||
		lowIsTime && highIsTime && strings.TrimSuffix(lowTime.Value, " 00:00:00") > highTime.Value
}
