package contract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract/native"
	"dqstudio/rules/lists"
)

// RuleOptions shape the rules that are made of a contract.
type RuleOptions struct {
	// NoSchema leaves out the rule on the table's columns. StrictSchema makes it demand their order too.
	NoSchema, StrictSchema bool
	// Warn makes every rule a warning.
	Warn bool
	// Bare leaves out the metadata that says which contract a rule came from.
	Bare bool
	// Live is the table that the rules are for, or zero.
	Live rules.Table
	// Locate gives the name in use for another table of the contract, or "". It may be nil.
	Locate func(name string) string
}

// Rules returns a table's clauses as DQX rules that give the same verdicts in a pipeline, and lists
// the promises that no rule can make.
func (c Contract) Rules(table Table, options RuleOptions) (list []rules.Rule, omitted []LeftOut) {
	hasSchema := options.NoSchema
	for _, clause := range table.Clauses {
		if shape, isShape := clause.Promise.(Shape); isShape && hasSchema {
			continue
		} else if isShape { // One rule stands for all that is said of the columns.
			clause.Name, clause.On, hasSchema = table.Name+"_schema_validation", nil, true
			clause.Promise = Shape{Columns: table.Columns, Closed: shape.Closed}
		}
		rule, err := c.Rule(table, clause, options)
		if note, isNote := clause.Promise.(Note); isNote && !note.InWords {
			continue
		} else if err != nil {
			omitted = append(omitted, LeftOut{table.Name, clause.Name, err.Error()})
		} else {
			list = append(list, rule)
		}
	}
	return list, omitted
}

// Rule returns one clause as a DQX rule, or says why it has none.
func (c Contract) Rule(table Table, clause Clause, options RuleOptions) (rules.Rule, error) {
	if options.Warn {
		clause.Criticality = rules.CriticalityWarn
	}
	if options.Locate == nil {
		options.Locate = func(string) string { return "" }
	}
	rule, err := c.ruleOf(table, clause, options)
	rule = Relocate(rule, options.Locate)
	if err != nil || options.Bare {
		return rule, err
	}
	kind := "predefined"
	switch promise := clause.Promise.(type) {
	case Shape:
		kind = "schema_validation"
	case Check:
		if promise.Aspect == "" {
			kind = "explicit"
		}
	}
	metadata := Writing{rule.Get("user_metadata")}
	metadata.SetText("contract_id", cmp.Or(c.ID, "unknown")).SetText("contract_version", cmp.Or(c.Version, "unknown")).
		SetText("odcs_version", c.Standard).SetText("schema", table.Name).SetText("rule_type", kind).SetText("field", clause.On.String())
	if kind == "predefined" || clause.Dimension != "" {
		metadata.SetText(rules.MetaDimension, string(cmp.Or(clause.Dimension, check.Dimension(rule))))
	}
	return rule.WithKey("user_metadata", metadata.SetText(rules.MetaDescription, clause.Description).Value), nil
}

func (c Contract) ruleOf(table Table, clause Clause, options RuleOptions) (rules.Rule, error) {
	if rule, ok := clause.RowRule(options.Live); ok {
		return clause.limited(rule)
	}
	switch promise := clause.Promise.(type) {
	case Shape:
		return clause.schemaRule(promise, options)
	case Unsupported:
		return rules.Rule{}, errors.New(promise.Reason)
	case Note:
		return rules.Rule{}, errors.New(cmp.Or(promise.Reason, "it only describes"))
	case RowCount:
		functions := map[string]string{">=": "is_aggr_not_less_than", "<=": "is_aggr_not_greater_than", "==": "is_aggr_equal", "!=": "is_aggr_not_equal"}
		if op, limit, ok := promise.Comparison(); ok && functions[op] != "" {
			return clause.named(rules.NewRule(functions[op], argument("column", rules.Text("*")), argument("aggr_type", rules.Text("count")), argument("limit", listed(limit))), clause.Filter), nil
		}
	case Query:
		query, err := native.SparkQuery(promise.SQL, c.SQL)
		if err != nil {
			return rules.Rule{}, fmt.Errorf("its query runs only as part of the contract, since %w", err)
		}
		query = native.RenameTables(query, func(name string) string {
			if table.Answers(name) {
				return Subject
			}
			return ""
		})
		if promise.NullIsZero && !promise.ComparesText() {
			return clause.queryRule(query, promise.Assertion, promise.Holds(rules.Int(0))), nil
		}
		return clause.queryRule(query, promise.Assertion, false), nil
	}
	measure, _ := clause.Measure()
	return clause.queryRule(measure.SQL, measure.Assertion, measure.NullPasses), nil
}

// ComparesText reports whether the assertion speaks of text.
func (a Assertion) ComparesText() bool {
	return isText(a.values[0]) || isText(a.values[1]) || slices.ContainsFunc(a.parts, Assertion.ComparesText)
}

// queryRule fails the table unless the one value of a query satisfies an assertion.
func (c Clause) queryRule(query string, assertion Assertion, nullPasses bool) rules.Rule {
	sql := fmt.Sprintf("SELECT NOT coalesce(%s, %t) AS condition\nFROM (SELECT first(result) AS result FROM (\n%s\n) AS measured(result)) AS one_row",
		assertion.SQL("result"), nullPasses, query)
	return c.named(rules.NewRule("sql_query", argument("query", rules.Text(sql))), "")
}

// limited turns a limit on failing rows into a query that counts them, since a pipeline knows no tolerance.
func (c Clause) limited(rule rules.Rule) (rules.Rule, error) {
	if c.Limit == nil {
		return rule, nil
	}
	condition, ok := c.Condition()
	if !ok {
		_, high, bounded := c.Limit.Bounds()
		if !bounded || high.Strict || !c.Limit.Holds(rules.Int(0)) || !high.IsSet() {
			return rule, errors.New("a rule cannot put such a limit on its failing rows")
		}
		return rule.WithMetadata(either(c.Limit.Percent, rules.MetaTolerancePercent, rules.MetaToleranceRows), rules.Text(high.Value.Text)), nil
	}
	count := "count_if(NOT (" + condition + "))"
	if c.Limit.Percent {
		count = "coalesce(try_divide(100D * " + count + ", count(*)), 0)"
	}
	c.Filter = rule.Filter()
	return c.queryRule(c.Aggregate(count), c.Limit.Assertion, false), nil
}

func (c Clause) schemaRule(shape Shape, options RuleOptions) (rules.Rule, error) {
	var typed []rules.Column
	for _, column := range shape.Columns {
		declared, known := column.Spark()
		live, exists := options.Live.Column(column.Name)
		if exists && len((Shape{Columns: []Column{column}, AnyWidth: true}).Differences(options.Live)) == 0 {
			typed = append(typed, rules.Column{Name: live.Name, Type: live.Type})
		} else if known {
			typed = append(typed, rules.Column{Name: column.Name, Type: declared})
		}
	}
	if len(typed) == 0 {
		present := lists.Map(shape.Columns, func(column Column) string { return Path{column.Name}.SQL() + " IS NULL" })
		return c.named(rules.NewRule("sql_expression", argument("expression", rules.Text("true OR "+strings.Join(present, " OR ")))), ""), nil
	}
	complete := len(typed) == len(shape.Columns)
	rule := rules.NewRule("has_valid_schema", argument("expected_schema", rules.Text(check.SchemaDDL(typed))), argument("strict", rules.Bool(options.StrictSchema && complete)))
	if !complete {
		rule = rule.WithArgument("columns", rules.Texts(lists.Map(shape.Columns, func(column Column) string { return Path{column.Name}.SQL() })...))
	}
	return c.named(rule, ""), nil
}
