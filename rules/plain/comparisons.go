package plain

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

// bound is one or two comparisons: "at least 5", "between 1 and 10".
type bound []comparison

type comparison struct {
	op    sqlexpr.Operator
	limit operand
}

// unit is the one unit that the bound's numbers have between them. With two, it is "mixed".
func (b bound) unit() string {
	first, last := b[0].limit.unit, b[len(b)-1].limit.unit
	if first != "" && last != "" && first != last {
		return "mixed"
	}
	return cmp.Or(first, last)
}

func (b bound) test() test {
	t := test{apply: b.apply}
	if len(b) == 2 || b[0].op == sqlexpr.OpLessEqual {
		t.sort = limiting
	}
	return t
}

func (b bound) apply(s *scene, subject operand) (claim, error) {
	b = slices.Clone(b)
	for i := range b {
		var err error
		if b[i].limit, err = s.use(b[i].limit); err != nil {
			return claim{}, err
		}
	}
	if unit := b.unit(); unit != "digit" && unit != "character" && b[0].op != sqlexpr.OpEqual && b[0].op != sqlexpr.OpNotEqual {
		subject = s.comparable(subject)
		for i := range b {
			b[i].limit = s.comparable(b[i].limit)
		}
	}
	switch unit := b.unit(); {
	case unit == "digit":
		return b.ofDigits(s, subject)
	case unit == "character" && subject.unit == "":
		if subject = lengthOf(subject); subject.fault != nil {
			return claim{}, subject.fault
		}
	case unit != "" && unit != subject.unit:
		if err := b.convert(s, subject, unit); err != nil {
			return claim{}, err
		}
	}
	var claims []claim
	for _, c := range b {
		made, err := compare(subject, c.op, c.limit)
		if err != nil {
			return made, err
		}
		claims = append(claims, made)
	}
	return b.spanning(subject, claims)
}

// spanning joins a bound's claims, as one range if both ends are included.
func (b bound) spanning(subject operand, claims []claim) (claim, error) {
	both, err := joined(claims, sqlexpr.And)
	if len(b) == 1 {
		return both, err
	}
	low, high := b[0].limit, b[1].limit
	if b[0].op != sqlexpr.OpLess && b[0].op != sqlexpr.OpLessEqual && (low.amount != nil && high.amount != nil && low.amount.Cmp(high.amount) > 0 || !high.from.IsZero() && low.from.After(high.from)) {
		return both, refusal("The first limit is higher than the second.")
	}
	if claims[0].check.Function() == "is_not_less_than" && claims[1].check.Function() == "is_not_greater_than" {
		limits := []rules.Field{argument("min_limit", claims[0].check.Argument("limit")), argument("max_limit", claims[1].check.Argument("limit"))}
		both.check, both.opposite = checkOn(subject, "is_in_range", limits...), checkOn(subject, "is_not_in_range", limits...)
	}
	return both, err
}

// ofDigits reads "5 digits" and "between 7 and 15 digits": that many, and nothing else.
func (b bound) ofDigits(s *scene, subject operand) (claim, error) {
	count, err := b.repetition()
	if err != nil {
		return claim{}, err
	}
	return matching(`^\d`+count+`$`).apply(s, subject)
}

// repetition is the bound as a regular expression counts: {5} or {7,15}.
func (b bound) repetition() (string, error) {
	least, most := int64(0), ""
	for _, c := range b {
		if c.limit.amount == nil || !c.limit.amount.IsInt() || c.limit.amount.Sign() <= 0 || c.limit.amount.Cmp(big.NewRat(999, 1)) > 0 {
			return "", errNoMeaning
		}
		switch n := c.limit.amount.Num().Int64(); c.op {
		case sqlexpr.OpEqual:
			return fmt.Sprintf("{%d}", n), nil
		case sqlexpr.OpGreater:
			least = n + 1
		case sqlexpr.OpGreaterEqual:
			least = n
		case sqlexpr.OpLess:
			most = fmt.Sprint(n - 1)
		case sqlexpr.OpLessEqual:
			most = fmt.Sprint(n)
		default:
			return "", errNoMeaning
		}
	}
	return fmt.Sprintf("{%d,%s}", least, most), nil
}

var comparisonChecks = map[sqlexpr.Operator][2]string{
	sqlexpr.OpGreaterEqual: {"is_not_less_than", "limit"}, sqlexpr.OpLessEqual: {"is_not_greater_than", "limit"},
	sqlexpr.OpEqual: {"is_equal_to", "value"}, sqlexpr.OpNotEqual: {"is_not_equal_to", "value"},
}

var familyWords = map[rules.Family]string{rules.FamilyNumber: "a number", rules.FamilyText: "text", rules.FamilyTime: "a date", rules.FamilyBoolean: "true or false"}

func compare(subject operand, op sqlexpr.Operator, limit operand) (claim, error) {
	if subject.family == rules.FamilyTime {
		limit = asYear(limit)
	}
	isEquality := op == sqlexpr.OpEqual || op == sqlexpr.OpNotEqual
	switch {
	case subject.family != limit.family || familyWords[subject.family] == "":
		return claim{}, refusal("%s is %s, so it cannot be compared with %s.", subject, cmp.Or(familyWords[subject.family], "not a single value"), limit)
	case subject.column != "" && subject.column == limit.column:
		return claim{}, refusal("That compares %s with itself.", subject)
	case subject.family == rules.FamilyTime:
		return compareTimes(subject, op, limit), nil
	case subject.family != rules.FamilyNumber && !isEquality:
		return claim{}, refusal("%s is %s, which is not higher or lower than anything.", subject, familyWords[subject.family])
	case isEquality && (limit.column == "" && limit.kind == rules.TypeDouble || subject.column == "" && subject.kind == rules.TypeDouble):
		// Floating point would fail 0.1 + 0.2 = 0.3.
		near := claim{holds: sqlexpr.Build("abs($1 - $2) < 0.000001", subject.sql, limit.sql)}
		if op == sqlexpr.OpNotEqual {
			return near.not(), nil
		}
		return near, nil
	}
	return plainComparison(subject, op, limit.sql), nil
}

func plainComparison(subject operand, op sqlexpr.Operator, limit sqlexpr.Expr) claim {
	check := func(op sqlexpr.Operator) rules.Rule {
		if names, found := comparisonChecks[op]; found && subject.column != "" {
			return checkOn(subject, names[0], argument(names[1], limitValue(limit)))
		}
		return rules.Rule{}
	}
	return claim{&sqlexpr.Binary{Op: op, Left: subject.sql, Right: limit}, check(op), check(inverses[op])}
}

// limitValue writes a limit as a checks file has it.
func limitValue(limit sqlexpr.Expr) rules.Value {
	if literal, ok := limit.(*sqlexpr.Literal); ok && literal.Type.Family() == rules.FamilyTime {
		return rules.Text(literal.Value)
	} else if ok && literal.Type.Family() != rules.FamilyText {
		if value, err := dqx.ParseValue(literal.Value); err == nil && (value.Kind != rules.FloatValue || len(literal.Value) < 16) {
			return value
		}
	}
	return rules.Text(sqlexpr.Format(limit))
}

func compared(op sqlexpr.Operator, limit operand) test { return bound{{op, limit}}.test() }
