package odcs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

// operators gives the comparison that each of the standard's operators makes. Two more take a range.
var operators = []struct{ key, op string }{
	{"mustBe", "=="}, {"mustNotBe", "!="}, {"mustBeGreaterThan", ">"}, {"mustBeGreaterOrEqualTo", ">="},
	{"mustBeLessThan", "<"}, {"mustBeLessOrEqualTo", "<="},
}

var (
	warnings      = strings.Fields("info warning warn low minor trivial")
	dimensions    = map[string]rules.Dimension{"conformity": rules.Validity, "coverage": rules.Completeness}
	metricAliases = map[string]string{
		"nullCount": "nullValues", "nullCheck": "nullValues", "missingCount": "missingValues", "validValues": "invalidValues", "invalidCount": "invalidValues",
		"duplicateCount": "duplicateValues", "uniqueCheck": "duplicateValues", "countCheck": "rowCount",
	}
)

func criticality(severity string) rules.Criticality {
	if slices.Contains(warnings, strings.ToLower(severity)) {
		return rules.CriticalityWarn
	}
	return rules.CriticalityError
}

var qualityKeys = strings.Fields(`id name type metric rule query engine implementation arguments severity dimension description unit
	validValues missingValues pattern properties mustBe mustNotBe mustBeGreaterThan mustBeGreaterOrEqualTo mustBeLessThan
	mustBeLessOrEqualTo mustBeBetween mustNotBeBetween`)

func (r *reader) quality(o *object, written rules.Value, on contract.Path) {
	r.Spelling(written, qualityKeys, []string{"implementation", "customProperties"})
	clause := contract.Clause{
		Origin: "quality", Line: written.Line, On: on, Description: r.Text(written, "description"), Criticality: criticality(r.Text(written, "severity")),
	}
	dimension := strings.ToLower(r.Text(written, "dimension"))
	clause.Dimension = dimensions[dimension]
	if slices.Contains(rules.Dimensions, rules.Dimension(dimension)) {
		clause.Dimension = rules.Dimension(dimension)
	}
	kind, metric := r.Text(written, "type"), cmp.Or(r.Text(written, "metric"), r.Text(written, "rule"))
	switch {
	case kind == "custom" && strings.EqualFold(r.Text(written, "engine"), "dqx"):
		r.embedded(o, written, clause)
		return
	case kind == "custom":
		clause.Promise = contract.Unsupported{Text: contract.Summarize(written.Get("implementation")), Reason: "it is written for the engine " + cmp.Or(r.Text(written, "engine"), "of another tool")}
	case kind == "text" || kind == "" && metric == "" && !written.Get("query").IsSet() && len(r.operatorsOf(written)) == 0:
		kind, clause.Promise = "text", contract.Note{Text: clause.Description, Reason: "it is a rule in words, which no engine runs", InWords: true}
		clause.Description, clause.Origin = "", "in words"
	case kind == "sql" || kind == "" && written.Get("query").IsSet():
		kind, clause.Promise = "sql", r.query(o, written, on)
	case kind == "library" || kind == "":
		kind = cmp.Or(metricAliases[metric], metric)
		r.library(o, written, kind, &clause)
	default:
		clause.Promise = r.Broken(written.Get("type"), "the type of a quality rule is library, sql, text or custom, not %s", kind)
	}
	clause.Name = cmp.Or(r.Text(written, "id"), r.Text(written, "name"), cmp.Or(on.String(), o.Name)+"_"+snakeCase(cmp.Or(kind, "quality")))
	o.clauses.Add(clause)
}

var capital = regexp.MustCompile(`[A-Z]`)

func snakeCase(name string) string { return strings.ToLower(capital.ReplaceAllString(name, "_$0")) }

func (r *reader) operatorsOf(written rules.Value) []rules.Field {
	return slices.DeleteFunc(slices.Clone(written.Fields), func(f rules.Field) bool { return !strings.HasPrefix(f.Key, "must") || !f.Value.IsSet() })
}

// assertion reads a rule's operator. If it cannot, it returns what stands for the rule instead.
func (r *reader) assertion(written rules.Value) (contract.Assertion, contract.Promise) {
	given := r.operatorsOf(written)
	if len(given) != 1 {
		return contract.Assertion{}, r.Broken(written, "a rule needs exactly one operator, such as mustBe: 0, and this one has %d", len(given))
	}
	key, value := given[0].Key, given[0].Value
	if key == "mustBeBetween" || key == "mustNotBeBetween" {
		isText := func(v rules.Value) bool { _, ok := contract.Number(v); return !ok }
		if len(value.Items) != 2 || slices.ContainsFunc(value.Items, isText) {
			return contract.Assertion{}, r.Broken(value, "%s needs two numbers, such as [1, 10]", key)
		}
		between := contract.Within(contract.BoundOf(value.Items[0], false), contract.BoundOf(value.Items[1], false))
		if key == "mustNotBeBetween" {
			return between.Not(), nil
		}
		return between, nil
	}
	limit, isNumber := contract.Number(value)
	i := slices.IndexFunc(operators, func(o struct{ key, op string }) bool { return o.key == key })
	if i < 0 {
		return contract.Assertion{}, r.Broken(value, "there is no operator %s", key)
	} else if isEquality := i < 2; !isNumber && (!isEquality || !value.IsScalar()) {
		return contract.Assertion{}, r.Broken(value, "%s needs a number", key)
	}
	return contract.Compare(operators[i].op, limit), nil
}

func (r *reader) library(o *object, written rules.Value, metric string, clause *contract.Clause) {
	arguments := written.Get("arguments")
	if valid := written.Get("validValues"); valid.IsSet() { // as version 3.0 has it
		arguments = arguments.With("validValues", valid)
	}
	if written.Get("rule").IsSet() && len(r.operatorsOf(written)) == 0 && metric != "rowCount" {
		written = written.With("mustBe", rules.Int(0))
	}
	clause.Promise = r.metric(o, written, metric, arguments, clause.On)
	if _, unsupported := clause.Promise.(contract.Unsupported); unsupported {
		return
	}
	assertion, broken := r.assertion(written)
	unit := strings.ToLower(r.Text(written, "unit"))
	percent := slices.Contains([]string{"percent", "percentage", "pct", "%"}, unit)
	switch {
	case broken != nil:
		clause.Promise = broken
	case !percent && !slices.Contains([]string{"", "row", "record", "value", "count"}, strings.TrimSuffix(unit, "s")):
		r.Warn(written.Get("unit").Line, "the unit %s is not known, so the rule is not evaluated", unit)
		clause.Promise = contract.Unsupported{Text: contract.Summarize(written), Reason: "its unit is neither rows nor percent"}
	case metric == "rowCount" && percent:
		clause.Promise = contract.Unsupported{Text: contract.Summarize(written), Reason: "a number of rows cannot be a percentage"}
	case metric == "rowCount":
		clause.Promise = contract.RowCount{Assertion: assertion}
	case !assertion.AllowsOnlyZero(percent):
		clause.Limit = &contract.Limit{Assertion: assertion, Percent: percent}
	}
}

// metric returns the promise whose breaches a metric counts.
func (r *reader) metric(o *object, written rules.Value, metric string, arguments rules.Value, on contract.Path) contract.Promise {
	switch {
	case metric == "rowCount":
		return contract.RowCount{}
	case metric == "duplicateValues" && len(arguments.Get("properties").Items) > 0:
		return contract.Unique{Columns: lists.Map(arguments.Get("properties").Strings(), o.path), NullsRepeat: true}
	case !slices.Contains(strings.Fields("nullValues missingValues invalidValues duplicateValues"), metric):
		r.Warn(written.Line, "the metric %q is not known, so it is not evaluated", metric)
		return contract.Unsupported{Text: contract.Summarize(written), Reason: "the metrics are nullValues, missingValues, invalidValues, duplicateValues and rowCount"}
	case on == nil:
		return r.Broken(written, "%s needs a column: put the rule under a property", metric)
	case metric == "duplicateValues" && on.InList():
		return contract.Unsupported{Text: contract.Summarize(written), Reason: "repeats are not counted inside a list"}
	case metric == "duplicateValues":
		return contract.Unique{Columns: []contract.Path{on}, NullsRepeat: true}
	case metric == "invalidValues":
		return r.valid(written, arguments.Get("validValues"), arguments.Get("pattern"))
	}
	missing := slices.DeleteFunc(slices.Clone(arguments.Get("missingValues").Items), func(v rules.Value) bool { return !v.IsScalar() })
	if metric == "nullValues" || len(missing) == 0 {
		return contract.Present{}
	}
	subject := contract.Subject
	if slices.ContainsFunc(missing, func(v rules.Value) bool { return v.Kind == rules.TextValue }) {
		subject, missing = "CAST("+subject+" AS STRING)", lists.Map(missing, func(v rules.Value) rules.Value { return rules.Text(v.Text) })
	}
	list := strings.Join(lists.Map(missing, contract.Literal), ", ")
	return contract.Condition{Aspect: "missingValues", SQL: contract.Subject + " IS NOT NULL AND " + subject + " NOT IN (" + list + ")", Words: "is present, and none of " + list}
}

func (r *reader) valid(written, values, pattern rules.Value) contract.Promise {
	switch {
	case !values.IsSet() && !pattern.IsSet():
		return r.Broken(written, "invalidValues needs arguments: validValues, a pattern, or both")
	case !values.IsSet():
		return r.Pattern(pattern)
	case !pattern.IsSet():
		return r.OneOf(values, "validValues")
	}
	both := contract.All{r.OneOf(values, "validValues"), r.Pattern(pattern)}
	for _, half := range both {
		if _, broken := half.(contract.Unsupported); broken {
			return half
		}
	}
	return both
}

var placeholder = regexp.MustCompile("([\"'`]?)\\$?\\{(\\w+)\\}([\"'`]?)")

func (r *reader) query(o *object, written rules.Value, on contract.Path) contract.Promise {
	location := rules.SplitName(o.Location)
	unknown := ""
	sql := placeholder.ReplaceAllStringFunc(r.Text(written, "query"), func(use string) string {
		match := placeholder.FindStringSubmatch(use)
		var name []string
		switch match[2] {
		case "object", "model", "table":
			name = location[len(location)-1:]
		case "property", "field", "column":
			name = on
		case "schema", "catalog", "database", "dataset", "project":
			name = rules.SplitName(rules.JoinName(r.server.Get(match[2]).Text))
		default:
			return use // such as a count in a regular expression
		}
		if len(name) == 0 || contract.Path(name).InList() {
			unknown = match[2]
		}
		if match[1] == match[3] {
			return native.Quote(name...)
		}
		return match[1] + strings.Join(name, ".") + match[3]
	})
	assertion, broken := r.assertion(written)
	switch {
	case !native.IsOneQuery(sql):
		return r.Broken(written, "a sql rule needs a query that is one SELECT")
	case broken != nil:
		return broken
	case unknown != "":
		return contract.Unsupported{Text: r.Text(written, "query"), Reason: "nothing here gives {" + unknown + "} a value"}
	}
	return contract.Query{SQL: native.Trim(sql), Assertion: assertion}
}

// embedded reads a DQX rule, which gets the column that it stands under if it names none.
func (r *reader) embedded(o *object, written rules.Value, clause contract.Clause) {
	implementation := written.Get("implementation")
	if parsed, err := dqx.ParseRule(implementation.Text); implementation.Kind == rules.TextValue && err == nil {
		implementation = parsed.Value
	}
	rule := withColumn(rules.Rule{Value: implementation}, clause.On)
	if own := rule.Get("criticality"); own.IsSet() {
		clause.Criticality = criticality(own.Text)
	}
	rule = rule.WithKey("criticality", rules.Text(string(clause.Criticality)))
	for _, each := range check.Expand(rule) {
		clause.Name = cmp.Or(rule.Name(), r.Text(written, "id"), r.Text(written, "name"), each.Name())
		clause.Promise = contract.Check{Rule: each.Rule}
		if problems := each.Validate(); len(problems) > 0 {
			r.Warn(written.Line, "the DQX rule %s cannot be evaluated: %s", clause.Name, problems[0])
			if len(problems.Blocking()) > 0 {
				clause.Promise = contract.Unsupported{Text: contract.Summarize(implementation), Reason: problems[0].String()}
			}
		}
		o.clauses.Add(clause)
	}
}

func withColumn(rule rules.Rule, on contract.Path) rules.Rule {
	function, known := check.Lookup(rule.Function())
	if on == nil || on.InList() || rule.ForEachColumn().IsSet() || rule.Argument("column").IsSet() || rule.Argument("columns").IsSet() {
		return rule
	} else if !known {
		return rule.WithArgument("column", rules.Text(on.SQL()))
	}
	if param, ok := function.Param("column"); ok && param.Required {
		return rule.WithArgument("column", rules.Text(on.SQL()))
	} else if param, ok := function.Param("columns"); ok && param.Required {
		return rule.WithArgument("columns", rules.Texts(on.SQL()))
	}
	return rule
}
