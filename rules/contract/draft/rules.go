// Package draft makes a first contract from what a team already has: a table and its rules, or a
// data dictionary.
package draft

import (
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// FromRules is a contract that promises a table's columns and all that some rules say of it. A rule
// becomes a standard promise only where that means exactly the same.
func FromRules(live rules.Table, list []rules.Rule) contract.Contract {
	table := contract.Table{Name: live.Name.Table, Location: live.Name.String(), Columns: lists.Map(live.Columns, func(column rules.Column) contract.Column {
		return columnOf(column, live.Reading != nil)
	})}
	var clauses contract.Clauses
	for _, rule := range list {
		for _, each := range check.Expand(check.Normalize(rule, live)) {
			for _, clause := range clausesOf(each, live) {
				clauses.Add(clause)
			}
		}
	}
	table.Clauses = clauses.List()
	return contract.Contract{ID: live.Name.String(), Name: live.Name.Table, Version: "1.0.0", Tables: []contract.Table{table}}
}

// columnOf declares only the category of a type that was worked out from a text file.
func columnOf(live rules.Column, inferred bool) contract.Column {
	column := contract.Column{Name: live.Name, Type: contract.TypeOf(live.Type)}
	if category := column.Type.Category(); inferred && category != "" {
		column.Type = contract.ParseLogicalType(category, "")
	}
	for _, field := range live.Type.Fields {
		column.Fields = append(column.Fields, columnOf(field, inferred))
	}
	if live.Type.Kind == rules.TypeArray {
		column.Items = new(columnOf(rules.Column{Type: *live.Type.Element}, inferred))
	}
	return column
}

func clausesOf(c check.Check, live rules.Table) []contract.Clause {
	rule := c.Rule
	clause := contract.Clause{Name: c.Name(), Criticality: rule.Criticality(), Description: rule.Metadata(rules.MetaDescription)}
	if column, ok := pathOf(rule.Argument("column"), live); ok {
		clause.On = column
	}
	promises := standard(rule, clause.On, live)
	limit, hasOneLimit := limitOf(rule)
	if len(promises) == 0 || rule.Filter() != "" || !hasOneLimit || limit != nil && (len(promises) > 1 || rule.Function() == "is_unique") {
		clause.Promise = contract.Check{Rule: rule}
		return []contract.Clause{clause}
	}
	return lists.Map(promises, func(promise contract.Promise) contract.Clause {
		if key, ok := promise.(contract.Unique); ok && len(key.Columns) == 1 {
			clause.On = key.Columns[0]
		} else if key, ok := promise.(contract.Reference); ok && len(key.Columns) == 1 {
			clause.On = key.Columns[0]
		}
		clause.Promise, clause.Limit = promise, limit
		return clause
	})
}

func limitOf(rule rules.Rule) (_ *contract.Limit, ok bool) {
	rows, inRows := contract.Number(rules.Text(rule.Metadata(rules.MetaToleranceRows)))
	percent, inPercent := contract.Number(rules.Text(rule.Metadata(rules.MetaTolerancePercent)))
	switch {
	case inRows:
		return &contract.Limit{Assertion: contract.Compare("<=", rows)}, !inPercent
	case inPercent:
		return &contract.Limit{Assertion: contract.Compare("<=", percent), Percent: true}, true
	}
	return nil, true
}

// pathOf reads an argument that is plainly one of the table's columns.
func pathOf(argument rules.Value, live rules.Table) (contract.Path, bool) {
	parts := rules.SplitName(argument.Text)
	if len(parts) != 1 {
		return nil, false
	}
	column, exists := live.Column(parts[0])
	return contract.Path{column.Name}, exists
}

func pathsOf(argument rules.Value, live rules.Table) (paths []contract.Path) {
	for _, item := range argument.Items {
		path, ok := pathOf(item, live)
		if !ok {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}

// constant reads an argument that is a value, and not a column or an expression.
func constant(argument rules.Value) (rules.Value, bool) {
	if digits, exact := argument.Decimal(); exact {
		return contract.Number(rules.Text(digits))
	} else if argument.Kind != rules.TextValue {
		return argument, argument.IsScalar()
	}
	if bound := (contract.Bound{Value: argument}); bound.SQL() != contract.Literal(argument) { // a date
		return argument, true
	}
	parsed, _ := sqlexpr.Parse(argument.Text)
	if literal, ok := parsed.(*sqlexpr.Literal); ok && literal.Type.Kind == rules.TypeString {
		return rules.Text(literal.Value), true
	}
	return contract.Number(argument)
}

func standard(rule rules.Rule, on contract.Path, live rules.Table) []contract.Promise {
	takesOnly := func(names ...string) bool {
		return !slices.ContainsFunc(rule.Arguments().Fields, func(f rules.Field) bool { return !slices.Contains(names, f.Key) })
	}
	key := pathsOf(rule.Argument("columns"), live)
	switch function := rule.Function(); {
	case function == "is_unique" && key != nil && takesOnly("columns", "nulls_distinct"):
		return []contract.Promise{contract.Unique{Columns: key, NullsRepeat: rule.Argument("nulls_distinct").Text == "false"}}
	case function == "foreign_key" && key != nil && takesOnly("columns", "ref_columns", "ref_table"):
		to := lists.Map(rule.Argument("ref_columns").Strings(), func(name string) contract.Path { return rules.SplitName(name) })
		return []contract.Promise{contract.Reference{Columns: key, Table: rule.Reference(), To: to}}
	case rule.Argument("column").Text == "*" && takesOnly("column", "aggr_type", "limit") && slices.Contains([]string{"", "count"}, rule.Argument("aggr_type").Text):
		op := map[string]string{"is_aggr_not_less_than": ">=", "is_aggr_not_greater_than": "<=", "is_aggr_equal": "==", "is_aggr_not_equal": "!="}[function]
		if rows, ok := contract.Number(rule.Argument("limit")); ok && op != "" {
			return []contract.Promise{contract.RowCount{Assertion: contract.Compare(op, rows)}}
		}
	case on != nil && takesOnly("column", "allowed", "regex", "limit", "min_limit", "max_limit"):
		return ofValue(rule)
	}
	return nil
}

func ofValue(rule rules.Rule) []contract.Promise {
	exact := true
	bound := func(name string) contract.Bound {
		value, ok := constant(rule.Argument(name))
		exact = exact && ok
		return contract.Bound{Value: value}
	}
	var promises []contract.Promise
	switch rule.Function() {
	case "is_not_null":
		promises = append(promises, contract.Present{})
	case "is_not_null_and_not_empty":
		promises = append(promises, contract.Present{}, contract.Range{Of: contract.OfLength, Min: contract.Bound{Value: rules.Int(1)}})
	case "is_not_null_and_is_in_list":
		promises = append(promises, contract.Present{})
		fallthrough
	case "is_in_list":
		promises = append(promises, contract.OneOf{Values: lists.Map(rule.Argument("allowed").Items, func(item rules.Value) rules.Value {
			value, ok := constant(item)
			exact = exact && ok
			return value
		})})
	case "regex_match":
		promises = append(promises, contract.Pattern{Regex: rule.Argument("regex").Text})
	case "is_in_range":
		promises = append(promises, contract.Range{Of: contract.OfValue, Min: bound("min_limit"), Max: bound("max_limit")})
	case "is_not_less_than":
		promises = append(promises, contract.Range{Of: contract.OfValue, Min: bound("limit")})
	case "is_not_greater_than":
		promises = append(promises, contract.Range{Of: contract.OfValue, Max: bound("limit")})
	case "is_valid_email", "is_valid_uuid", "is_valid_ipv4_address", "is_valid_ipv6_address":
		promises = append(promises, contract.Check{Aspect: "format", Rule: rule})
	}
	if !exact {
		return nil
	}
	return promises
}
