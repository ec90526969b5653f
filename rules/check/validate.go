package check

import (
	"fmt"
	"slices"
	"strconv"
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
			problems = appendNew(problems, Locate(r, c.Validate())...)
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
	_, toleranceProblems := ToleranceOf(c.Rule)
	problems = append(problems, toleranceProblems...)
	if c.Func == nil {
		return append(problems, rules.Problem{Field: "function", Warning: true,
			Message: fmt.Sprintf("the studio does not know the function %s, so it cannot evaluate it", c.Rule.Function())})
	}
	return append(problems, arguments(c).validate()...)
}

// Locate gives the problems of a rule's checks their place in the rule as written.
func Locate(r rules.Rule, problems rules.Problems) rules.Problems {
	var located rules.Problems
	for _, p := range problems {
		if slices.ContainsFunc(r.ForEachColumn().Items, func(item rules.Value) bool { return p.Field == argumentField(itemArgument(item)) }) {
			p.Field = "for_each_column"
		}
		if p.Field == argumentField("query") && IsCrossTable(r) {
			p.Field = argumentField(violationsArgument)
		}
		p.Line = r.LineOf(p.Field)
		located = appendNew(located, p)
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
	}
	return problems
}

func (a arguments) validate() (problems rules.Problems) {
	for _, written := range a.Rule.Arguments().Fields {
		if _, known := a.Func.Param(written.Key); !known && !(written.Key == violationsArgument && IsCrossTable(a.Rule)) {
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

// fault says what is wrong with an argument's value, or "".
func (p Param) fault(v rules.Value) string {
	isList := p.Kind != p.Kind.itemKind()
	switch {
	case isList && v.IsSet() && v.Kind != rules.ListValue:
		return "must be a list, such as [a, b]"
	case isList && p.Required && isBlank(v):
		return "must list at least one"
	case p.Required && isBlank(v):
		return "must be filled in"
	case !v.IsSet() || v.Equal(rules.Text("")) && slices.Contains([]ParamKind{KindColumn, KindCondition, KindTable, KindSchema}, p.Kind):
		return ""
	}
	for _, item := range p.items(v) {
		if fault := p.itemFault(item); fault != "" {
			return fault
		}
	}
	if p.check != nil {
		return p.check(v)
	}
	return ""
}

func (p Param) itemFault(v rules.Value) string {
	kind := p.Kind.itemKind()
	if noun := wrongType(kind, v); noun != "" {
		return fmt.Sprintf("must be %s, not %s", noun, spelled(v))
	}
	var err error
	switch {
	case kind == KindChoice && !p.anyChoice && !slices.Contains(p.Choices, v.Text):
		return fmt.Sprintf("must be one of %s, not %s", strings.Join(p.Choices, ", "), spelled(v))
	case p.star && v.Text == "*":
	case kind.isExpression():
		_, err = parseLeniently(kind, v)
	case kind == KindQuery:
		_, err = sqlexpr.ParseQuery(v.Text)
	case kind == KindSchema:
		_, err = sqlexpr.ParseSchema(v.Text)
	case kind == KindRegex:
		return syntaxFault(matches(sqlexpr.String(""), v.Text))
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

// syntaxFault finds what is wrong with a pattern inside a constant expression.
func syntaxFault(e sqlexpr.Expr) string {
	if _, err := (sqlexpr.Scope{Dialect: rules.DuckDB}).Compile(e); sqlexpr.KindOf(err) == sqlexpr.Syntax {
		return err.Error()
	}
	return ""
}

// wrongType names the type that v should have had, or "". DQX is strict: "3" is no integer.
func wrongType(kind ParamKind, v rules.Value) string {
	noun, fits := "text", v.Kind == rules.TextValue
	switch kind {
	case KindLimit:
		noun, fits = "a number, a date, some text or a column", v.IsSet()
	case KindInteger:
		_, err := strconv.ParseInt(v.Text, 10, 64)
		noun, fits = "a whole number", v.Kind == rules.IntValue && err == nil
	case KindNumber:
		noun = "a number"
		_, fits = v.Number()
	case KindBoolean:
		noun, fits = "true or false", v.Kind == rules.BoolValue
	case KindMap:
		noun, fits = "a map", v.Kind == rules.MapValue
	}
	if fits {
		return ""
	}
	return noun
}

func spelled(v rules.Value) string {
	text, _ := v.MarshalJSON() // never fails
	return code(string(text)).String()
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
