package check

import (
	"cmp"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// binder turns one valid check into a Test. Every argument is resolved before the declaration's
// fails is called, so a declaration handles no errors.
type binder struct {
	arguments
	planner      Planner
	table, other Relation
	// bound holds the expressions of each argument, and whatever else a message may show.
	bound    map[string][]sqlexpr.Expr
	told     map[string]sqlexpr.Expr
	problems rules.Problems
	// unreadable holds the cases in which text could not be converted, each with its message.
	unreadable []sqlexpr.When
	// message is the template of the failure message, which a declaration may replace.
	message string
	test    Test
}

// Test resolves a check that Validate accepts against a table. With any problem there is no test;
// a Warning among them is something that DQX can do and this engine cannot.
func (c Check) Test(p Planner) (Test, rules.Problems) {
	b := &binder{arguments: arguments(c), planner: p, table: p.Rows(), bound: map[string][]sqlexpr.Expr{}, told: map[string]sqlexpr.Expr{}}
	b.message, b.test.Field = b.wording().message, b.mainField()
	b.bindAll()
	if len(b.problems) > 0 {
		return Test{}, b.problems
	}
	b.test.Scope = b.expr("filter")
	b.test.Fails = c.Func.fails(b)
	b.test.Message, b.test.Redacted = b.failureMessage(), b.redactedMessage
	for _, unreadable := range b.unreadable {
		b.test.Fails = sqlexpr.Or(unreadable.If, b.test.Fails)
	}
	return b.test, b.problems
}

// mainField is the last required argument: the limit, pattern or list, where there is one.
func (b *binder) mainField() string {
	for _, p := range slices.Backward(b.Func.Params) {
		if p.Required {
			return argumentField(p.Name)
		}
	}
	return "function"
}

func (b *binder) bindAll() {
	if name := b.reference(); name != "" {
		var err error
		if b.other, err = b.planner.Reference(b.text(name)); err != nil {
			b.refuse(argumentField(name), err)
		}
	}
	for _, p := range b.Func.Params {
		if p.Kind.isExpression() && !p.mayBeAbsent && b.has(p.Name) && !p.isStar(b.value(p.Name)) {
			b.bind(argumentField(p.Name), p, b.value(p.Name))
		}
	}
	for _, p := range ruleExpressions {
		if written := b.Rule.Get(p.Name); !isBlank(written) {
			b.bind(p.Name, p, written)
		}
	}
}

// ruleExpressions are the keys of a rule, beside its arguments, that hold SQL.
var ruleExpressions = []Param{{Name: "filter", Kind: KindCondition}, {Name: "message_expr", Kind: KindColumn}}

func (b *binder) bind(field string, p Param, value rules.Value) {
	relation := b.table
	if p.OfReference {
		relation = b.other
	}
	if relation == nil {
		return
	}
	for _, item := range p.items(value) {
		e, err := parseItem(p.Kind.itemKind(), item)
		if exact, ok := (rules.Table{Columns: relation.Columns()}).Column(item.Text); ok && p.OfReference {
			e, err = sqlexpr.Column(exact.Name), nil
		}
		if err != nil {
			b.refuse(field, err)
			return
		}
		t, ok := b.try(field, relation, e)
		switch {
		case !ok:
			return
		case p.Kind == KindCondition && t.Kind == rules.TypeVoid:
			e = sqlexpr.Build("CAST(NULL AS BOOLEAN)")
		case p.Kind == KindCondition && t.Kind != rules.TypeBoolean:
			b.complain(field, "must be a condition that is true or false, but this gives %s", familyNoun(t))
		case !p.OfReference:
			e = b.planner.OverTable(e)
		}
		b.bound[p.Name] = append(b.bound[p.Name], e)
	}
}

// try returns the type of e, or blames a field for its fault.
func (b *binder) try(field string, relation Relation, e sqlexpr.Expr) (rules.Type, bool) {
	t, err := relation.Type(e)
	if err != nil {
		b.refuse(field, err)
	}
	return t, err == nil
}

func (b *binder) refuse(field string, err error) {
	b.problems = append(b.problems, Problem(field, err))
}

func (b *binder) complain(field, format string, args ...any) {
	b.refuse(field, rules.Errorf(rules.ErrInvalid, format, args...))
}

// Problem blames a field for an error. What is valid but cannot be evaluated here is a warning.
func Problem(field string, err error) rules.Problem {
	return rules.Problem{Field: field, Message: err.Error(), Warning: sqlexpr.KindOf(err) == sqlexpr.Unsupported}
}

// expr returns an argument's expression, or nil if it was left out.
func (b *binder) expr(name string) sqlexpr.Expr { return cmp.Or(b.bound[name]...) }

func (b *binder) exprs(name string) []sqlexpr.Expr { return slices.Clone(b.bound[name]) }

// show lets the message quote a value as {=name}.
func (b *binder) show(name string, e sqlexpr.Expr) { b.bound[name] = []sqlexpr.Expr{e} }

// tell lets the message hold words that depend on the row as {=name}.
func (b *binder) tell(name string, words sqlexpr.Expr) { b.told[name] = words }

// typeOf is for expressions whose parts were resolved. A fault shows when the test is compiled.
func (b *binder) typeOf(e sqlexpr.Expr) rules.Type {
	t, _ := b.table.Type(e)
	return t
}

func (b *binder) negatable(fails sqlexpr.Expr) sqlexpr.Expr {
	if b.flag("negate") {
		return sqlexpr.Not(fails)
	}
	return fails
}

// measured is the condition on the rows that a table-wide check looks at, or nil for all. Both
// filters apply, where DQX lets one replace the other.
func (b *binder) measured() sqlexpr.Expr { return Both(b.expr("filter"), b.expr("row_filter")) }

// judgeMeasured makes the check blame only the rows that it measures.
func (b *binder) judgeMeasured() { b.test.Scope = b.measured() }
