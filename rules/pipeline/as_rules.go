package pipeline

import (
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/plan"
	"dqstudio/rules/sqlexpr"
)

// The labels in which a rule keeps what only an expectation has.
const (
	actionLabel = "expectation"
	tagLabel    = "tag"
)

// strictly is true only where a condition is: a pipeline counts NULL as broken, and a rule would let it pass.
func strictly(condition string) string {
	parsed, err := sqlexpr.Parse(condition)
	if err != nil {
		return "(" + strings.TrimSpace(condition) + "\n) IS TRUE"
	}
	if _, neverNull := parsed.(*sqlexpr.Is); neverNull {
		return strings.TrimSpace(condition)
	}
	return sqlexpr.Format(sqlexpr.Build("$1 IS TRUE", parsed))
}

func conditionRule(name, condition string) rules.Rule {
	return rules.Rule{Value: merged(object(textPair("name", name)), rules.NewRule("sql_expression", textPair("expression", condition)).Value)}
}

// Rule fails exactly the rows that break the expectation.
func (e Expectation) Rule() rules.Rule {
	rule := conditionRule(e.Name, strictly(e.Constraint))
	switch e.Action {
	case Keep:
		rule = rule.WithKey("criticality", rules.Text(string(rules.CriticalityWarn)))
	case Stop:
		rule = rule.WithMetadata(actionLabel, rules.Text(string(Stop)))
	}
	if e.Tag != "" {
		rule = rule.WithMetadata(tagLabel, rules.Text(e.Tag))
	}
	return rule
}

// Enabled leaves out the expectations that are switched off.
func Enabled(all []Expectation) (enabled []Expectation) {
	for _, e := range all {
		if !e.Disabled {
			enabled = append(enabled, e)
		}
	}
	return enabled
}

// Unfit is a rule that cannot be an expectation.
type Unfit struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// ExpectationsOf turns a table's rules into expectations: an error drops the row, and a warning keeps it.
func ExpectationsOf(table rules.Table, list []rules.Rule) (all []Expectation, leftOut []Unfit) {
	taken := map[string]bool{}
	for _, rule := range list {
		for _, c := range check.Expand(check.Normalize(rule, table)) {
			constraint, err := plan.Expectation(table, c)
			if err != nil {
				leftOut = append(leftOut, Unfit{c.Name(), err.Error()})
				continue
			}
			e := Expectation{Action: Drop, Name: c.Name(), Constraint: constraint, Tag: rule.Metadata(tagLabel)}
			if rule.Criticality() == rules.CriticalityWarn {
				e.Action = Keep
			} else if rule.Metadata(actionLabel) == string(Stop) {
				e.Action = Stop
			}
			for n := 2; taken[e.Name]; n++ {
				e.Name = fmt.Sprintf("%s_%d", c.Name(), n)
			}
			all, taken[e.Name] = append(all, e), true
		}
	}
	return all, leftOut
}
