package contract

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// Assertion is a condition on one value, called result: an ObservaKit assert, an ODCS operator or
// a dbt threshold. It is a tree, and is never run as code.
type Assertion struct {
	// op is a comparison of the two values, or else "and", "or" or "not" of the parts.
	op     string
	values [2]operand
	parts  []Assertion
}

// operand is a constant, or the result where it is Absent.
type operand = rules.Value

// Compare asserts that result stands to a value as an operator says: ==, !=, <, <=, > or >=.
func Compare(op string, value rules.Value) Assertion {
	return Assertion{op: op, values: [2]operand{{}, value}}
}

// Within asserts that result lies between bounds, of which at least one is set.
func Within(low, high Bound) Assertion {
	var parts []Assertion
	for _, end := range []struct {
		op string
		Bound
	}{{">", low}, {"<", high}} {
		if end.IsSet() && end.Strict {
			parts = append(parts, Compare(end.op, end.Value))
		} else if end.IsSet() {
			parts = append(parts, Compare(end.op+"=", end.Value))
		}
	}
	return joined("and", parts)
}

// IsZero asserts that result is 0.
func IsZero() Assertion { return Compare("==", rules.Int(0)) }

func joined(op string, parts []Assertion) Assertion {
	if len(parts) == 1 {
		return parts[0]
	}
	return Assertion{op: op, parts: parts}
}

var (
	opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
	mirrored  = map[string]string{"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
)

// Not asserts the opposite.
func (a Assertion) Not() Assertion { return Assertion{op: "not", parts: []Assertion{a}} }

// Holds judges a result, which is text, a number, a boolean or null.
func (a Assertion) Holds(result rules.Value) bool {
	holds := func(part Assertion) bool { return part.Holds(result) }
	switch a.op {
	case "and":
		return !slices.ContainsFunc(a.parts, func(part Assertion) bool { return !holds(part) })
	case "or":
		return slices.ContainsFunc(a.parts, holds)
	case "not":
		return !holds(a.parts[0])
	}
	for i, value := range a.values {
		if value.Kind == rules.Absent {
			a.values[i] = result
		}
	}
	order, comparable := compareValues(a.values[0], a.values[1])
	if !comparable {
		return a.op == "!="
	}
	return order == 0 && strings.HasSuffix(a.op, "=") && a.op != "!=" ||
		order < 0 && (a.op[0] == '<' || a.op == "!=") || order > 0 && (a.op[0] == '>' || a.op == "!=")
}

// compareValues orders numbers exactly, booleans as 0 and 1, and text and times by their spelling.
func compareValues(a, b rules.Value) (order int, comparable bool) {
	x, aIsNumber := numberOf(a)
	y, bIsNumber := numberOf(b)
	switch {
	case !a.IsSet() || !b.IsSet():
		return 0, !a.IsSet() && !b.IsSet()
	case aIsNumber && bIsNumber:
		return x.Cmp(y), true
	case isText(a) && isText(b):
		return strings.Compare(a.Text, b.Text), true
	}
	return 0, false
}

func isText(v rules.Value) bool { return v.Kind == rules.TextValue || v.Kind == rules.TimeValue }

func numberOf(v rules.Value) (*big.Rat, bool) {
	if v.IsTrue() {
		return big.NewRat(1, 1), true
	} else if v.Kind == rules.BoolValue {
		return new(big.Rat), true
	}
	return number(v.Text)
}

// decimalNumber keeps exponents small enough to be worked out exactly.
var decimalNumber = regexp.MustCompile(`^[-+]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,3})?$`)

func number(text string) (*big.Rat, bool) {
	if !decimalNumber.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func numberValue(text string) rules.Value {
	n, _ := number(text)
	if n.IsInt() && !strings.Contains(text, ".") {
		return rules.Value{Kind: rules.IntValue, Text: n.Num().String()}
	}
	f, _ := n.Float64()
	return rules.Float(f)
}

// Number reads a value that is a number, or text that spells one.
func Number(written rules.Value) (rules.Value, bool) {
	_, isNumber := number(written.Text)
	return BoundOf(written, false).Value, isNumber
}

// MentionsNone reports whether the assertion says what a missing result means.
func (a Assertion) MentionsNone() bool {
	return a.values[0].Kind == rules.NullValue || a.values[1].Kind == rules.NullValue || slices.ContainsFunc(a.parts, Assertion.MentionsNone)
}

// Comparison returns the assertion as result, an operator and a number, if it is that simple.
func (a Assertion) Comparison() (op string, value rules.Value, ok bool) {
	if a.op == "not" {
		op, value, ok = a.parts[0].Comparison()
		return opposites[op], value, ok
	}
	op, subject, value := a.op, a.values[0], a.values[1]
	if value.Kind == rules.Absent {
		op, subject, value = mirrored[op], value, subject
	}
	_, isNumber := numberOf(value)
	return op, value, isNumber && subject.Kind == rules.Absent
}

// Bounds returns the one range of numbers that satisfies the assertion, if there is such a range.
func (a Assertion) Bounds() (low, high Bound, ok bool) {
	if a.op == "and" && len(a.parts) == 2 {
		low, high, _ = a.parts[0].Bounds()
		otherLow, otherHigh, _ := a.parts[1].Bounds()
		if low.IsSet() && !high.IsSet() && !otherLow.IsSet() && otherHigh.IsSet() {
			return low, otherHigh, true
		}
		return otherLow, high, otherLow.IsSet() && high.IsSet() && !low.IsSet() && !otherHigh.IsSet()
	}
	op, value, ok := a.Comparison()
	if !ok || op == "!=" {
		return low, high, false
	}
	bound := Bound{Value: value, Strict: len(op) == 1}
	if op[0] != '<' {
		low = bound
	}
	if op[0] != '>' {
		high = bound
	}
	return low, high, true
}

// AllowsOnlyZero reports whether no count but 0 satisfies the assertion.
func (a Assertion) AllowsOnlyZero(percent bool) bool {
	_, high, ok := a.Bounds()
	if !ok || !high.IsSet() || !a.Holds(rules.Int(0)) {
		return false
	}
	limit, _ := numberOf(high.Value)
	return limit.Sign() == 0 || !percent && !a.Holds(rules.Int(1))
}

// String spells the assertion as ParseAssertion reads it.
func (a Assertion) String() string {
	return a.spell(func(op string, a, b operand) string { return pythonOperand(a) + " " + op + " " + pythonOperand(b) })
}

// SQL spells the assertion about an expression, in a way that every engine reads alike.
func (a Assertion) SQL(subject string) string {
	spell := func(value operand) string {
		if value.Kind == rules.Absent {
			return subject
		}
		return Literal(value)
	}
	return a.spell(func(op string, a, b operand) string {
		if a.Kind == rules.NullValue {
			a, b = b, a
		}
		if b.Kind == rules.NullValue {
			return spell(a) + either(op == "!=", " IS NOT NULL", " IS NULL")
		}
		return spell(a) + " " + strings.Replace(op, "==", "=", 1) + " " + spell(b)
	})
}

func (a Assertion) spell(comparison func(op string, a, b operand) string) string {
	if len(a.parts) == 0 {
		return comparison(a.op, a.values[0], a.values[1])
	}
	texts := make([]string, len(a.parts))
	for i, part := range a.parts {
		texts[i] = part.spell(comparison)
		if len(part.parts) > 0 || a.op == "not" {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	if a.op == "not" {
		return "not " + texts[0]
	}
	return strings.Join(texts, " "+a.op+" ")
}

func pythonOperand(value operand) string {
	switch value.Kind {
	case rules.Absent:
		return "result"
	case rules.NullValue:
		return "None"
	case rules.BoolValue:
		return strings.ToUpper(value.Text[:1]) + value.Text[1:]
	case rules.TextValue:
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value.Text) + "'"
	}
	return value.Text
}

// Literal spells a value in Spark SQL.
func Literal(value rules.Value) string {
	if isText(value) {
		return sqlexpr.QuoteString(value.Text)
	}
	return value.Text
}

var operatorWords = map[string]string{"==": "", "!=": "not ", "<": "under ", "<=": "at most ", ">": "over ", ">=": "at least "}

// Words completes "The count …", with a unit after each number.
func (a Assertion) Words(unit string) string {
	if op, value, ok := a.Comparison(); ok {
		return "is " + operatorWords[op] + value.Text + unit
	} else if low, high, ok := a.Bounds(); ok && !low.Strict && !high.Strict {
		return "is between " + low.Value.Text + unit + " and " + high.Value.Text + unit
	} else if low, high, ok := a.Outside(); ok {
		return "is not between " + low.Text + unit + " and " + high.Text + unit
	}
	return "satisfies " + a.String()
}

// Outside returns the range, ends included, that the assertion forbids, if that is all that it does.
func (a Assertion) Outside() (low, high rules.Value, ok bool) {
	if a.op != "not" {
		return low, high, false
	}
	from, to, ok := a.parts[0].Bounds()
	return from.Value, to.Value, ok && from.IsSet() && to.IsSet() && !from.Strict && !to.Strict
}
