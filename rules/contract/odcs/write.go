package odcs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// Write spells a contract in ODCS 3.1: in standard terms where there are any, and otherwise as
// embedded DQX rules. It lists what it could not hold.
func Write(c contract.Contract) (rules.Value, []contract.LeftOut) {
	var root contract.Writing
	root.SetText("apiVersion", "v3.1.0").SetText("kind", "DataContract").SetText("id", c.ID).SetText("name", c.Name).
		SetText("version", cmp.Or(c.Version, "1.0.0")).SetText("status", "active").
		Set("description", new(contract.Writing).SetText("purpose", c.Description).Value)
	if c.Owner != "" {
		root.Set("team", new(contract.Writing).Append("members", new(contract.Writing).SetText("username", c.Owner).SetText("role", "owner").Value).Value)
	}
	if len(c.Consumers) > 0 {
		root.Append("customProperties", new(contract.Writing).SetText("property", "consumers").Set("value", rules.Texts(c.Consumers...)).Value)
	}
	var omitted []contract.LeftOut
	var levels []rules.Value
	for _, table := range c.Tables {
		w := writer{contract: c, table: table, elements: map[string]*contract.Writing{"": {}}, types: map[string]contract.Type{}}
		table.Walk(func(path contract.Path, column contract.Column) {
			w.elements[path.String()], w.types[path.String()] = &contract.Writing{}, column.Type
		})
		for _, clause := range table.Clauses {
			if err := w.clause(clause); err != nil {
				omitted = append(omitted, contract.LeftOut{Table: table.Name, Clause: clause.Name, Reason: err.Error()})
			}
		}
		root.Append("schema", w.object())
		levels = append(levels, w.levels...)
	}
	return root.Append("slaProperties", levels...).Value, omitted
}

type writer struct {
	contract contract.Contract
	table    contract.Table
	// elements holds the promises of each column by its path, and those of the table under "".
	elements map[string]*contract.Writing
	types    map[string]contract.Type
	levels   []rules.Value
}

func (w *writer) object() rules.Value {
	object := new(contract.Writing).SetText("name", w.table.Name).SetText("physicalName", w.table.Location).
		SetText("physicalType", "table").SetText("description", w.table.Description)
	return w.complete(object, nil, w.table.Columns)
}

func (w *writer) property(column contract.Column, path contract.Path) rules.Value {
	property := new(contract.Writing).SetText("name", column.Name).SetText("logicalType", column.Type.Category()).
		SetText("physicalType", column.Type.Written).SetText("description", column.Description).SetText("classification", column.PII)
	if column.Items != nil {
		property.Set("items", w.property(*column.Items, path.With(contract.Items)))
	}
	return w.complete(property, path, column.Fields)
}

func (w *writer) complete(element *contract.Writing, path contract.Path, columns []contract.Column) rules.Value {
	element.Append("properties", lists.Map(columns, func(c contract.Column) rules.Value { return w.property(c, path.With(c.Name)) })...)
	for _, field := range w.elements[path.String()].Fields {
		element.Set(field.Key, field.Value)
	}
	return element.Value
}

func (w *writer) clause(clause contract.Clause) error {
	if _, isShape := clause.Promise.(contract.Shape); isShape {
		return nil
	}
	element, declared := w.elements[clause.On.String()]
	if !declared {
		element = w.elements[""]
	}
	if note, isNote := clause.Promise.(contract.Note); isNote {
		if note.InWords {
			element.Append("quality", new(contract.Writing).SetText("type", "text").SetText("description", note.Text).Value)
		}
		return nil
	}
	if clause.Filter == "" && (w.level(clause) || declared && (w.term(element, clause) || w.quality(element, clause))) {
		return nil
	}
	rule, err := w.contract.Rule(w.table, clause, contract.RuleOptions{Bare: true})
	if err == nil {
		element.Append("quality", new(contract.Writing).SetText("type", "custom").SetText("engine", "dqx").
			SetText("description", clause.Description).Set("implementation", rule.Value).Value)
	}
	return err
}

func (w *writer) level(clause contract.Clause) bool {
	age, isAge := clause.Promise.(contract.Age)
	if !isAge || clause.Criticality != rules.CriticalityError {
		return false
	}
	property := "freshness"
	if age.Oldest {
		property = "retention"
	}
	amount, unit := contract.InUnits(age.Under)
	w.levels = append(w.levels, new(contract.Writing).SetText("property", property).Set("value", rules.Int(amount)).
		SetText("unit", unit+"s").SetText("element", w.table.Name+"."+clause.On.String()).Value)
	return true
}

// term writes a clause as a key of its element. Such a key has neither a severity nor a tolerance.
func (w *writer) term(element *contract.Writing, clause contract.Clause) bool {
	if clause.Limit != nil || clause.Criticality != rules.CriticalityError {
		return false
	}
	category := w.types[clause.On.String()].Category()
	switch promise := clause.Promise.(type) {
	case contract.Present:
		element.SetFlag("required", true)
		return true
	case contract.Unique:
		isPlain := len(promise.Columns) == 1 && clause.On != nil && (!promise.NullsRepeat || w.table.Requires(clause.On))
		element.SetFlag("unique", isPlain)
		return isPlain || w.primaryKey(promise.Columns)
	case contract.Reference:
		return w.relationship(element, clause, promise)
	case contract.Pattern:
		return category == "string" && !promise.Not && setOptions(element, rules.Field{Key: "pattern", Value: rules.Text(promise.Regex)})
	case contract.Range:
		options, ok := rangeOptions(promise, category)
		return ok && setOptions(element, options...)
	case contract.Check:
		for _, format := range []string{"email", "uuid", "ipv4", "ipv6"} {
			if promise.Aspect != "" && category == "string" && formatFunctions[format] == promise.Rule.Function() {
				return setOptions(element, rules.Field{Key: "format", Value: rules.Text(format)})
			}
		}
	}
	return false
}

// primaryKey marks several required columns as the table's key, unless it has one.
func (w *writer) primaryKey(key []contract.Path) bool {
	isUnfit := func(path contract.Path) bool { return w.elements[path.String()] == nil || !w.table.Requires(path) }
	for _, element := range w.elements {
		if element.Get("primaryKey").IsSet() || slices.ContainsFunc(key, isUnfit) {
			return false
		}
	}
	for i, path := range key {
		w.elements[path.String()].SetFlag("primaryKey", true).Set("primaryKeyPosition", rules.Int(int64(i+1)))
	}
	return true
}

func setOptions(element *contract.Writing, fields ...rules.Field) bool {
	options := element.Get("logicalTypeOptions")
	for _, field := range fields {
		if options.Get(field.Key).IsSet() {
			return false
		}
		options = options.With(field.Key, field.Value)
	}
	element.Set("logicalTypeOptions", options)
	return true
}

func rangeOptions(bounds contract.Range, category string) (options []rules.Field, ok bool) {
	keys := map[contract.Quantity][2]string{
		contract.OfValue: {"minimum", "maximum"}, contract.OfLength: {"minLength", "maxLength"}, contract.OfItems: {"minItems", "maxItems"},
	}[bounds.Of]
	for i, bound := range []contract.Bound{bounds.Min, bounds.Max} {
		_, isNumber := bound.Value.Number()
		isWhole := bound.Value.Kind == rules.IntValue && !bound.Strict
		option := rules.Field{Key: keys[i], Value: bound.Value}
		switch {
		case !bound.IsSet():
			continue
		case bound.IsSQL || bounds.Format != "":
			return nil, false
		case bounds.Of == contract.OfValue && (category == "date" || category == "timestamp") && !isNumber:
			option.Value = rules.Text(bound.Value.Text)
		case bounds.Of == contract.OfValue && (category == "integer" || category == "number") && isNumber:
		case bounds.Of == contract.OfLength && category == "string" && isWhole, bounds.Of == contract.OfItems && category == "array" && isWhole:
		default:
			return nil, false
		}
		if bound.Strict {
			option.Key = "exclusiveM" + option.Key[1:]
		}
		options = append(options, option)
	}
	return options, true
}

// shorthand is the form that the standard gives to a reference by name.
var shorthand = regexp.MustCompile(`^[A-Za-z_]\w*\.[A-Za-z_]\w*$`)

func (w *writer) relationship(element *contract.Writing, clause contract.Clause, key contract.Reference) bool {
	target := key.Table
	if i, declared := w.contract.TableCalled(target); declared {
		target = w.contract.Tables[i].Name
	} else if theirs, ours := rules.SplitName(target), rules.SplitName(w.table.Location); len(theirs) > 1 && slices.Equal(theirs[:len(theirs)-1], ours[:len(ours)-1]) {
		target = theirs[len(theirs)-1] // A table beside this one is found by its name alone.
	}
	from := lists.Map(key.Columns, func(path contract.Path) string { return w.table.Name + "." + path.String() })
	to := lists.Map(key.To, func(path contract.Path) string { return target + "." + path.String() })
	if slices.ContainsFunc(slices.Concat(from, to), func(name string) bool { return !shorthand.MatchString(name) }) {
		return false
	}
	relationship := new(contract.Writing).SetText("type", "foreignKey")
	if clause.On != nil {
		element.Append("relationships", relationship.SetText("to", to[0]).Value)
	} else {
		element.Append("relationships", relationship.Set("from", rules.Texts(from...)).Set("to", rules.Texts(to...)).Value)
	}
	return true
}

// quality writes a clause as a library rule or a SQL rule.
func (w *writer) quality(element *contract.Writing, clause contract.Clause) bool {
	rule, limit := new(contract.Writing).SetText("name", clause.Name), cmp.Or(clause.Limit, &contract.Limit{Assertion: contract.IsZero()})
	assertion := limit.Assertion
	metric := func(name, argument string, value rules.Value) {
		rule.SetText("type", "library").SetText("metric", name)
		if value.IsSet() {
			rule.Set("arguments", rules.Map(rules.Field{Key: argument, Value: value}))
		}
	}
	switch promise := clause.Promise.(type) {
	case contract.Present:
		metric("nullValues", "", rules.Value{})
	case contract.OneOf:
		if !promise.Not {
			metric("invalidValues", "validValues", rules.List(promise.Values...))
		}
	case contract.Pattern:
		if !promise.Not {
			metric("invalidValues", "pattern", rules.Text(promise.Regex))
		}
	case contract.Unique:
		if promise.NullsRepeat && clause.On == nil {
			metric("duplicateValues", "properties", rules.Texts(lists.Map(promise.Columns, contract.Path.String)...))
		} else if promise.NullsRepeat {
			metric("duplicateValues", "", rules.Value{})
		}
	case contract.RowCount:
		assertion = promise.Assertion
		metric("rowCount", "", rules.Value{})
	case contract.Query:
		promise = standardQuery(promise)
		assertion = promise.Assertion
		rule.SetText("type", "sql").SetText("query", promise.SQL)
	}
	operator, ok := operatorOf(assertion)
	if !ok || !rule.Get("type").IsSet() {
		return false
	}
	rule.Set(operator.Key, operator.Value)
	if limit.Percent {
		rule.SetText("unit", "percent")
	}
	if clause.Criticality == rules.CriticalityWarn {
		rule.SetText("severity", "warning")
	}
	element.Append("quality", rule.SetText("description", clause.Description).Value)
	return true
}

// standardQuery moves into the SQL what an ODCS operator cannot say.
func standardQuery(query contract.Query) contract.Query {
	_, hasOperator := operatorOf(query.Assertion)
	nullPasses := query.NullIsZero && query.Holds(rules.Int(0))
	if hasOperator && (!nullPasses || strings.HasPrefix(strings.ToLower(query.SQL), "select count(")) {
		return query
	}
	holds := query.Assertion.SQL("result")
	if nullPasses {
		holds = "result IS NULL OR " + holds
	}
	sql := "SELECT CASE WHEN " + holds + " THEN 1 ELSE 0 END\nFROM (SELECT (SELECT result FROM (\n" + query.SQL + "\n) AS written(result) LIMIT 1) AS result) AS measured"
	return contract.Query{SQL: sql, Assertion: contract.Compare("==", rules.Int(1))}
}

func operatorOf(assertion contract.Assertion) (rules.Field, bool) {
	if op, value, ok := assertion.Comparison(); ok && value.Kind != rules.BoolValue {
		i := slices.IndexFunc(operators, func(o struct{ key, op string }) bool { return o.op == op })
		return rules.Field{Key: operators[i].key, Value: value}, true
	}
	if low, high, ok := assertion.Bounds(); ok && low.IsSet() && high.IsSet() && !low.Strict && !high.Strict && !low.Value.Equal(high.Value) {
		return rules.Field{Key: "mustBeBetween", Value: rules.List(low.Value, high.Value)}, true
	}
	low, high, ok := assertion.Outside()
	return rules.Field{Key: "mustNotBeBetween", Value: rules.List(low, high)}, ok && !low.Equal(high)
}
