package form

import (
	"errors"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Clause is one row of the condition builder: a column, an operator and what it is compared with.
type Clause struct {
	// Or joins it to the clause before by "or" instead of "and", which binds tighter.
	Or       bool   `json:",omitempty"`
	Column   string `json:",omitempty"`
	Operator string `json:",omitempty"`
	// OnColumn says that Value names another column.
	OnColumn bool   `json:",omitempty"`
	Value    string `json:",omitempty"`
	// Items are the ticked entries of a list. Value then holds further ones, a line each.
	Items []string `json:",omitempty"`
}

// Operand is what an operator compares its column with.
type Operand uint8

// The operands.
const (
	NoOperand Operand = iota
	OneValue
	ManyValues
)

// Operator is an entry of the builder's operator list.
type Operator struct {
	Key, Label string
	Operand    Operand
	// template is Spark SQL in which $1 is the column and $2 the value; a list has none.
	template string
	families []rules.Family
	ordered  bool
}

var (
	onText     = []rules.Family{rules.FamilyText}
	onTime     = []rules.Family{rules.FamilyTime}
	onSortable = []rules.Family{rules.FamilyNumber, rules.FamilyText, rules.FamilyTime}
	onScalars  = append([]rules.Family{rules.FamilyBoolean}, onSortable...)
)

var operators = []Operator{
	{"eq", "is", OneValue, "$1 = $2", onScalars, false},
	{"ne", "is not", OneValue, "$1 != $2", onScalars, false},
	{"in", "is one of", ManyValues, "", onSortable, false},
	{"not_in", "is none of", ManyValues, "", onSortable, false},
	{"present", "is present", NoOperand, "$1 IS NOT NULL", nil, false},
	{"missing", "is missing", NoOperand, "$1 IS NULL", nil, false},
	{"gt", "is more than", OneValue, "$1 > $2", onSortable, true},
	{"ge", "is at least", OneValue, "$1 >= $2", onSortable, true},
	{"lt", "is less than", OneValue, "$1 < $2", onSortable, true},
	{"le", "is at most", OneValue, "$1 <= $2", onSortable, true},
	{"past", "is not in the future", NoOperand, "$1 <= current_timestamp()", onTime, false},
	{"future", "is in the future", NoOperand, "$1 > current_timestamp()", onTime, false},
	{"contains", "contains", OneValue, "contains($1, $2)", onText, false},
	{"lacks", "does not contain", OneValue, "NOT contains($1, $2)", onText, false},
	{"starts", "starts with", OneValue, "startswith($1, $2)", onText, false},
	{"ends", "ends with", OneValue, "endswith($1, $2)", onText, false},
	{"empty", "is empty text", NoOperand, "$1 = ''", onText, false},
	{"not_empty", "is not empty text", NoOperand, "$1 != ''", onText, false},
}

var timeLabels = map[string]string{"gt": "is after", "ge": "is on or after", "lt": "is before", "le": "is on or before"}

// Operators lists those that suit a column's type; all of them while no column is chosen.
func Operators(t rules.Type) []Operator {
	var suited []Operator
	for _, operator := range operators {
		if t.Kind != "" && operator.families != nil && !slices.Contains(operator.families, t.Family()) {
			continue
		}
		if label, ok := timeLabels[operator.Key]; ok && t.Family() == rules.FamilyTime {
			operator.Label = label
		}
		suited = append(suited, operator)
	}
	return suited
}

// OperatorFor returns the clause's operator, or the first that suits its column if that one does not.
func (c Clause) OperatorFor(t rules.Type) Operator {
	suited := Operators(t)
	return suited[max(0, slices.IndexFunc(suited, func(o Operator) bool { return o.Key == c.Operator }))]
}

// errUnfinished marks a form that is not wrong, only not filled in yet.
var errUnfinished = errors.New("fill this in")

func (c Clause) expr(columns Columns) (sqlexpr.Expr, error) {
	column, ok := columns.Find(c.Column)
	operator := c.OperatorFor(column.Type)
	if !ok || operator.Operand == OneValue && c.Value == "" {
		return nil, errUnfinished
	}
	subject := sqlexpr.Column(column.Path...)
	switch {
	case operator.Operand == NoOperand:
		return sqlexpr.Build(operator.template, subject), nil
	case operator.Operand == ManyValues:
		list := &sqlexpr.InList{X: subject, Not: operator.Key == "not_in"}
		// Sorted, so that the order in which a page lists the ticks is never taken for an edit.
		for _, text := range slices.Concat(slices.Sorted(slices.Values(c.Items)), lines(c.Value)) {
			item, err := typed(text, column.Type, false)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		if len(list.Items) == 0 {
			return nil, errUnfinished
		}
		return list, nil
	case c.OnColumn:
		other, ok := columns.Find(c.Value)
		if !ok {
			return nil, errUnfinished
		}
		return sqlexpr.Build(operator.template, subject, sqlexpr.Column(other.Path...)), nil
	}
	value, err := typed(c.Value, column.Type, operator.ordered)
	if err != nil {
		return nil, err
	}
	return sqlexpr.Build(operator.template, subject, value), nil
}

func (c Clause) takesList(columns Columns) bool {
	column, _ := columns.Find(c.Column)
	return c.OperatorFor(column.Type).Operand == ManyValues
}

// clauseOf returns the builder's row for a condition, if one says exactly that.
func clauseOf(e sqlexpr.Expr, columns Columns) (Clause, bool) {
	subject, operands := takeApart(e)
	column, ok := columns.of(subject)
	if !ok {
		return Clause{}, false
	}
	for _, operator := range Operators(column.Type) {
		if !operator.builds(e, subject, operands) {
			continue
		}
		clause := Clause{Column: column.SQL, Operator: operator.Key}
		if operator.Operand == NoOperand || clause.take(operands, operator, column.Type, columns) {
			return clause, true
		}
	}
	return Clause{}, false
}

func takeApart(e sqlexpr.Expr) (subject sqlexpr.Expr, operands []sqlexpr.Expr) {
	switch e := e.(type) {
	case *sqlexpr.Unary:
		return takeApart(e.X)
	case *sqlexpr.Binary:
		return e.Left, []sqlexpr.Expr{e.Right}
	case *sqlexpr.InList:
		return e.X, e.Items
	case *sqlexpr.Is:
		return e.X, nil
	case *sqlexpr.FuncCall:
		if len(e.Args) == 2 {
			return e.Args[0], e.Args[1:]
		}
	}
	return nil, nil
}

func (o Operator) builds(e, subject sqlexpr.Expr, operands []sqlexpr.Expr) bool {
	switch o.Operand {
	case ManyValues:
		list, ok := e.(*sqlexpr.InList)
		return ok && len(operands) > 0 && list.Not == (o.Key == "not_in")
	case OneValue:
		return len(operands) == 1 && sqlexpr.Format(sqlexpr.Build(o.template, subject, operands[0])) == sqlexpr.Format(e)
	default:
		return sqlexpr.Format(sqlexpr.Build(o.template, subject)) == sqlexpr.Format(e)
	}
}

// take fills in the clause's value, and reports whether typing it gives the operands back.
func (c *Clause) take(operands []sqlexpr.Expr, operator Operator, t rules.Type, columns Columns) bool {
	if other, ok := columns.of(operands[0]); ok && operator.Operand == OneValue {
		c.OnColumn, c.Value = true, other.SQL
		return true
	}
	for _, operand := range operands {
		text, ok := typedText(operand, t, operator.ordered)
		if !ok {
			return false
		} else if operator.Operand == OneValue {
			c.Value = text
			return text != ""
		}
		c.Items = append(c.Items, text)
	}
	return true
}
