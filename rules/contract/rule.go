package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// RowRule returns the DQX rule that finds the rows which break a clause. A clause that judges the
// table as a whole has none. The live table may be zero.
func (c Clause) RowRule(live rules.Table) (rules.Rule, bool) {
	rule, ok := c.check(live)
	if !ok {
		return rule, false
	}
	filters := slices.DeleteFunc([]string{c.Filter, c.parentFilter(), rule.Filter()}, func(f string) bool { return f == "" })
	if len(filters) > 1 {
		filters = []string{"(" + strings.Join(filters, ") AND (") + ")"}
	}
	return c.named(rule, strings.Join(filters, "")), true
}

// named gives a rule the clause's name and criticality, and puts its keys in the usual order.
func (c Clause) named(rule rules.Rule, filter string) rules.Rule {
	var head Writing
	head.SetText("name", c.Name).SetText("criticality", string(c.Criticality)).SetText("filter", filter)
	for _, field := range rule.Fields {
		if !head.Get(field.Key).IsSet() {
			head.Set(field.Key, field.Value)
		}
	}
	return rules.Rule{Value: head.Value}
}

// parentFilter keeps a field from being missed in a row that has no object to hold it.
func (c Clause) parentFilter() string {
	if _, required := c.Promise.(Present); !required || len(c.On) < 2 || c.On.InList() {
		return ""
	}
	return c.On[:len(c.On)-1].SQL() + " IS NOT NULL"
}

func argument(key string, value rules.Value) rules.Field { return rules.Field{Key: key, Value: value} }

func pathList(paths []Path) rules.Value { return rules.Texts(lists.Map(paths, Path.SQL)...) }

func (c Clause) check(live rules.Table) (rules.Rule, bool) {
	switch promise := c.Promise.(type) {
	case Check:
		return promise.Rule, true
	case Unique:
		rule := rules.NewRule("is_unique", argument("columns", pathList(promise.Columns)))
		if promise.NullsRepeat {
			rule = rule.WithArgument("nulls_distinct", rules.Bool(false))
		}
		return rule, c.Limit == nil
	case Reference:
		return rules.NewRule("foreign_key", argument("columns", pathList(promise.Columns)),
			argument("ref_columns", pathList(promise.To)), argument("ref_table", rules.Text(promise.Table))), true
	}
	subject := c.On.SQL()
	if list, isList := c.Promise.(OneOf); isList && len(c.On) == 1 {
		subject, c.Promise = list.fitted(c.On, live)
	}
	if rule, ok := builtIn(c.Promise, argument("column", rules.Text(subject))); ok && !c.On.InList() {
		return rule, true
	}
	expression, ok := c.condition(subject)
	rule := rules.NewRule("sql_expression", argument("expression", rules.Text(expression)))
	if len(c.On) > 0 {
		rule = rule.WithArgument("columns", rules.Texts(c.On[:1].SQL()))
	}
	return rule, ok
}

// fitted returns a list in the terms of its column. Text is compared as text, so that 01 is not 1.
// A file's column that only looks like numbers or booleans cannot hold the list's other words.
func (o OneOf) fitted(on Path, live rules.Table) (subject string, _ OneOf) {
	column, _ := live.Column(on[0])
	asText := OneOf{lists.Map(o.Values, func(v rules.Value) rules.Value { return rules.Text(v.Text) }), o.Not}
	if column.Type.Kind == rules.TypeString {
		return on.SQL(), asText
	} else if live.Reading == nil {
		return on.SQL(), o
	}
	o.Values = slices.DeleteFunc(slices.Clone(o.Values), func(v rules.Value) bool { return !couldBe(v.Text, column.Type.Family()) })
	if len(o.Values) == 0 {
		return "CAST(" + on.SQL() + " AS STRING)", asText
	}
	return on.SQL(), o
}

func couldBe(text string, family rules.Family) bool {
	_, isNumber := number(text)
	switch family {
	case rules.FamilyNumber:
		return isNumber
	case rules.FamilyBoolean:
		return lists.ContainsFold([]string{"true", "false", "yes", "no", "t", "f", "y", "n"}, text)
	case rules.FamilyTime:
		return isISODate(text)
	}
	return true
}

func isISODate(text string) bool {
	return len(text) >= len("2024-01-31") && text[4] == '-' && text[7] == '-'
}

// builtIn returns the function of the catalogue that makes a promise about a value, if there is one.
func builtIn(promise Promise, column rules.Field) (rules.Rule, bool) {
	switch promise := promise.(type) {
	case Present:
		return rules.NewRule("is_not_null", column), true
	case OneOf:
		values := rules.List(lists.Map(promise.Values, listed)...)
		if promise.Not {
			return rules.NewRule("is_not_in_list", column, argument("forbidden", values)), true
		}
		return rules.NewRule("is_in_list", column, argument("allowed", values)), true
	case Pattern:
		rule := rules.NewRule("regex_match", column, argument("regex", rules.Text(promise.Regex)))
		if promise.Not {
			rule = rule.WithArgument("negate", rules.Bool(true))
		}
		return rule, true
	case Range:
		switch low, high := promise.Min, promise.Max; {
		case promise.Of != OfValue || promise.Format != "" || low.Strict || high.Strict:
		case low.IsSet() && high.IsSet():
			return rules.NewRule("is_in_range", column, argument("min_limit", low.limit()), argument("max_limit", high.limit())), true
		case low.IsSet():
			return rules.NewRule("is_not_less_than", column, argument("limit", low.limit())), true
		default:
			return rules.NewRule("is_not_greater_than", column, argument("limit", high.limit())), true
		}
	}
	return rules.Rule{}, false
}

// listed quotes text, which DQX would take for a column.
func listed(value rules.Value) rules.Value {
	if isText(value) {
		return rules.Text(Literal(value))
	}
	value.Line = 0
	return value
}

// limit is the bound as an argument of a check.
func (b Bound) limit() rules.Value {
	if isText(b.Value) {
		return rules.Text(b.SQL())
	}
	return listed(b.Value)
}

// SQL spells the bound in Spark SQL, a date or a time with its type.
func (b Bound) SQL() string {
	if b.IsSQL {
		return "(" + b.Value.Text + ")"
	}
	if text := b.Value.Text; isText(b.Value) && isISODate(text) {
		typed := either(strings.Contains(text, ":"), "TIMESTAMP ", "DATE ") + Literal(b.Value)
		if _, err := sqlexpr.Parse(typed); err == nil {
			return typed
		}
	}
	return Literal(b.Value)
}

// Condition is the Spark SQL that is false in a row that breaks a promise about one value.
func (c Clause) Condition() (string, bool) { return c.condition(c.On.SQL()) }

func (c Clause) condition(subject string) (string, bool) {
	if !c.On.InList() {
		return ConditionOf(c.Promise, subject)
	}
	// Each list on the path is entered with forall, whose variable starts the rest of the path.
	var opening, closing string
	var inner Path
	for i, step := range c.On {
		if step != Items {
			inner = inner.With(step)
			continue
		}
		item := "item" + strconv.Itoa(i)
		opening, closing, inner = opening+"forall("+inner.SQL()+", "+item+" -> ", closing+")", Path{item}
	}
	condition, ok := ConditionOf(c.Promise, inner.SQL())
	if _, required := c.Promise.(Present); required && len(inner) > 1 {
		condition = inner[:len(inner)-1].SQL() + " IS NULL OR " + condition
	}
	return opening + condition + closing, ok
}

// ConditionOf is the Spark SQL that is false where a subject breaks a promise about one value.
func ConditionOf(promise Promise, subject string) (string, bool) {
	switch promise := promise.(type) {
	case Present:
		return subject + " IS NOT NULL", true
	case OneOf:
		return subject + either(promise.Not, " NOT", "") + " IN (" + strings.Join(lists.Map(promise.Values, Literal), ", ") + ")", true
	case Pattern:
		return subject + either(promise.Not, " NOT", "") + " RLIKE " + sqlexpr.QuoteString(promise.Regex), true
	case Condition:
		return strings.ReplaceAll(promise.SQL, Subject, subject), true
	case All:
		first, _ := ConditionOf(promise[0], subject)
		second, _ := ConditionOf(promise[1], subject)
		return first + " AND " + second, true
	case Range:
		return promise.condition(subject), true
	}
	return "", false
}

func (r Range) condition(subject string) string {
	subject = cmp.Or(map[Quantity]string{OfLength: "LENGTH(" + subject + ")", OfItems: "array_size(" + subject + ")"}[r.Of], subject)
	if r.Format != "" {
		read := func(text string) string {
			return fmt.Sprintf("coalesce(try_to_timestamp(CAST(%s AS STRING), %s), try_cast(%[1]s AS TIMESTAMP))", text, sqlexpr.QuoteString(r.Format))
		}
		subject = read(subject)
		for _, bound := range []*Bound{&r.Min, &r.Max} {
			if bound.IsSet() && !isISODate(bound.Value.Text) {
				bound.Value, bound.IsSQL = rules.Text("to_timestamp("+sqlexpr.QuoteString(bound.Value.Text)+", "+sqlexpr.QuoteString(r.Format)+")"), true
			}
		}
	}
	if r.Min.IsSet() && r.Min.Value.Equal(r.Max.Value) && !r.Min.Strict && !r.Max.Strict {
		return subject + " = " + r.Min.SQL()
	}
	var halves []string
	for i, bound := range []Bound{r.Min, r.Max} {
		if bound.IsSet() {
			halves = append(halves, subject+[]string{" >", " <"}[i]+either(bound.Strict, " ", "= ")+bound.SQL())
		}
	}
	return strings.Join(halves, " AND ")
}
