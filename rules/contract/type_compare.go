package contract

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// Shift is how the values that one declaration admits stand to those of an earlier one.
type Shift int

// The shifts. Changed is neither wider nor narrower.
const (
	Same Shift = iota
	Wider
	Narrower
	Changed
)

// and is the shift of two parts together.
func (s Shift) and(other Shift) Shift { return s | other }

func shiftOf(order int) Shift {
	return map[int]Shift{0: Same, 1: Wider, -1: Narrower}[max(-1, min(1, order))]
}

// ladders lists the kinds that widen into each other, narrowest first.
var ladders = [][]rules.TypeKind{
	{rules.TypeTinyInt, rules.TypeSmallInt, rules.TypeInt, rules.TypeBigInt},
	{rules.TypeFloat, rules.TypeDouble},
}

// specialTexts are read as text, and are still types of their own.
var specialTexts = []string{"uuid", "uniqueidentifier", "inet", "cidr", "xml", "time"}

// CompareTypes says how a type has changed. Synonyms are the same type.
func CompareTypes(before, after Type) Shift {
	switch {
	case before.Logical != "" && after.Logical != "" && before.Logical != after.Logical && before.Written == after.Written:
		return Changed
	case len(before.Kinds) == 0 || len(after.Kinds) == 0 || before.isSpecialText() || after.isSpecialText():
		if strings.EqualFold(before.String(), after.String()) {
			return Same
		}
		return Changed
	case (before.Written == "") != (after.Written == "") && before.Category() == after.Category():
		return compareWithCategory(before, after)
	}
	from, to := before.Kinds[0], after.Kinds[0]
	for _, ladder := range ladders {
		if i, j := slices.Index(ladder, from), slices.Index(ladder, to); i >= 0 && j >= 0 {
			return shiftOf(j - i)
		}
	}
	if before.Family() == rules.FamilyTime && before.Family() == after.Family() && from != rules.TypeDate && to != rules.TypeDate {
		return changedUnless(before.hasZone() == after.hasZone()).and(shiftOf(after.fractionDigits() - before.fractionDigits()))
	} else if from != to {
		return Changed
	}
	padding := shiftOf(either(before.isPadded(), 1, 0) - either(after.isPadded(), 1, 0))
	return compareSizes(before, after).and(padding).and(compareInner(before.Key, after.Key)).and(compareInner(before.Element, after.Element)).
		and(compareFields(before.Fields, after.Fields))
}

// compareWithCategory is for two types of which one only names the category.
func compareWithCategory(before, after Type) Shift {
	category, exact, shift := before, after, Narrower
	if after.Written == "" {
		category, exact, shift = after, before, Wider
	}
	return either(exact.Size == 0 && !exact.isPadded() && (exact.Kinds[0] == category.Kinds[0] || exact.Family() != rules.FamilyNumber), Same, shift)
}

// hasZone reads a bare timestamp as the standard does.
func (t Type) hasZone() bool { return len(t.Kinds) == 1 && t.is(rules.TypeTimestamp) }

func (t Type) fractionDigits() int {
	digits := 6
	if size := typeSize.FindStringSubmatch(t.Written); size != nil {
		digits, _ = strconv.Atoi(size[1])
	}
	return digits
}

var padded = regexp.MustCompile(`(?i)^(n?char|character|bpchar)\s*(\(|$)`)

func (t Type) isPadded() bool { return padded.MatchString(t.Written) }

func (t Type) isSpecialText() bool {
	name := strings.ToLower(t.String())
	return t.is(rules.TypeString) && slices.ContainsFunc(specialTexts, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func compareSizes(before, after Type) Shift {
	switch {
	case before.Size == 0 && after.Size == 0:
		return Same
	case after.Size == 0:
		return Wider
	case before.Size == 0:
		return Narrower
	}
	return shiftOf((after.Size - after.Scale) - (before.Size - before.Scale)).and(shiftOf(after.Scale - before.Scale))
}

func compareInner(before, after *Type) Shift {
	if before == nil || after == nil {
		return Same
	}
	return CompareTypes(*before, *after)
}

func compareFields(before, after []Column) (shift Shift) {
	if len(before) == 0 || len(after) == 0 {
		return Same
	}
	for _, field := range before {
		i := slices.IndexFunc(after, func(other Column) bool { return strings.EqualFold(other.Name, field.Name) })
		if i < 0 {
			shift, after = shift.and(Narrower), append(slices.Clip(after), field)
		} else {
			shift = shift.and(CompareTypes(field.Type, after[i].Type))
		}
	}
	return shift.and(shiftOf(len(after) - len(before)))
}
