package check

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Validate returns what is wrong with a rule as far as can be told without its table: everything
// for which DQX refuses a file, faults in SQL, patterns and schemas, and bad tolerances. An unknown
// function is a warning.
func Validate(r rules.Rule) rules.Problems {
	problems := validateShape(r)
	if len(problems) == 0 {
		for _, c := range Expand(r) {
			problems = append(problems, c.Validate()...)
		}
	}
	return Locate(r, problems)
}

// Validate is the package's Validate for one check, without lines.
func (c Check) Validate() rules.Problems {
	problems := validateShape(c.Rule)
	if len(problems) > 0 {
		return problems
	}
	for _, p := range ruleExpressions {
		if text := c.Rule.Get(p.Name).Text; text != "" {
			if _, err := sqlexpr.Parse(text); err != nil {
				problems = append(problems, Problem(p.Name, err))
			}
		}
	}
	problems = append(problems, c.validateTolerance()...)
	if c.Func == nil {
		return append(problems, unknownFunction(c.Rule.Function()))
	}
	return append(problems, arguments(c).validate()...)
}

func unknownFunction(name string) rules.Problem {
	message := fmt.Sprintf("the studio does not know the function %s, so it cannot evaluate it", name)
	known := make([]string, len(catalogue))
	for i, f := range catalogue {
		known[i] = f.Name
	}
	if nearest := sqlexpr.Nearest(name, known); nearest != "" {
		message += "; did you mean " + nearest + "?"
	}
	return rules.Problem{Field: "function", Message: message, Warning: true}
}

// Locate gives the problems of a rule's checks their place in the rule as written.
func Locate(r rules.Rule, problems rules.Problems) rules.Problems {
	var located rules.Problems
	seen, expanded := map[rules.Problem]bool{}, map[string]bool{}
	for _, item := range r.ForEachColumn().Items {
		expanded[argumentField(itemArgument(item))] = true
	}
	for _, p := range problems {
		if expanded[p.Field] {
			p.Field = "for_each_column"
		}
		if p.Field == argumentField("query") && IsCrossTable(r) {
			p.Field = argumentField(violationsArgument)
		}
		p.Line = r.LineOf(p.Field)
		if !seen[p] {
			located, seen[p] = append(located, p), true
		}
	}
	return located
}

func appendNew[S ~[]T, T comparable](list S, items ...T) S {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func problem(field, format string, args ...any) rules.Problems {
	return rules.Problems{{Field: field, Message: fmt.Sprintf(format, args...)}}
}

// validateShape checks the keys that every rule has, whatever its function.
func validateShape(r rules.Rule) (problems rules.Problems) {
	if r.Kind != rules.MapValue {
		return problem("", "a rule must be a map with the key check")
	}
	block := r.Get("check")
	problems = append(misspelled(r.Value, ruleKeys), misspelled(block, checkKeys)...)
	if Size(r) > MaxSize {
		problems = append(problems, problem("arguments", "hold more than %d values, once for_each_column is expanded: keep a long list in a table, and use foreign_key", MaxSize)...)
	}
	for _, key := range []struct {
		field string
		value rules.Value
		kind  rules.ValueKind
		noun  string
	}{
		{"name", r.Get("name"), rules.TextValue, "text"},
		{"filter", r.Get("filter"), rules.TextValue, "text"},
		{"message_expr", r.Get("message_expr"), rules.TextValue, "text"},
		{"user_metadata", r.Get("user_metadata"), rules.MapValue, "a map"},
		{"check", block, rules.MapValue, "a map with the keys function and arguments"},
		{"function", block.Get("function"), rules.TextValue, "text"},
		{"arguments", r.Arguments(), rules.MapValue, "a map"},
		{"for_each_column", r.ForEachColumn(), rules.ListValue, "a list of columns"},
	} {
		if key.value.IsSet() && key.value.Kind != key.kind {
			problems = append(problems, problem(key.field, "must be %s", key.noun)...)
		}
	}
	if c := r.Criticality(); c != rules.CriticalityError && c != rules.CriticalityWarn {
		problems = append(problems, problem("criticality", "must be error or warn, not %s", r.Get("criticality"))...)
	}
	if r.Function() == "" && len(problems) == 0 {
		problems = problem("function", "choose a check")
	}
	if each := r.ForEachColumn(); each.Kind == rules.ListValue && len(each.Items) == 0 {
		problems = append(problems, problem("for_each_column", "must list at least one column")...)
	} else if len(each.Items) > MaxChecks {
		problems = append(problems, problem("for_each_column", "may list at most %d columns", MaxChecks)...)
	}
	return problems
}

func (a arguments) validate() (problems rules.Problems) {
	for _, written := range a.Rule.Arguments().Fields {
		if _, known := a.Func.Param(written.Key); !known && (written.Key != violationsArgument || !IsCrossTable(a.Rule)) {
			problems = append(problems, problem(argumentField(written.Key), "%s has no such argument; it takes %s", a.Func.Name, a.Func.paramNames())...)
		}
	}
	for _, p := range a.Func.Params {
		if fault := p.fault(a.value(p.Name)); fault != "" {
			problems = append(problems, problem(argumentField(p.Name), "%s", fault)...)
		}
	}
	if len(problems) == 0 && a.Func.validate != nil {
		return a.Func.validate(a)
	}
	return problems
}

func (f *Func) paramNames() string {
	names := make([]string, len(f.Params))
	for i, p := range f.Params {
		names[i] = p.Name
	}
	return strings.Join(names, ", ")
}

// needsOne demands exactly one of some arguments.
func (a arguments) needsOne(advice string, names ...string) rules.Problems {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !a.has(name) })
	switch len(given) {
	case 0:
		return problem(argumentField(names[0]), "%s", advice)
	case 1:
		return nil
	}
	return problem(argumentField(given[1]), "give either %s or %s, not both", given[0], given[1])
}

func (a arguments) needsReference() rules.Problems {
	return a.needsOne("choose the other table", refTable.Name, refDataFrame.Name)
}

// needsPairs demands that a list of the other table's columns is as long as one of ours.
func (a arguments) needsPairs(ours, theirs string) rules.Problems {
	if want, got := len(a.value(ours).Items), len(a.value(theirs).Items); got != want {
		return problem(argumentField(theirs), "must list as many columns as %s does: %d, not %d", ours, want, got)
	}
	return nil
}
