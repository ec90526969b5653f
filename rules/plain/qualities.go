package plain

import (
	"slices"

	"dqstudio/rules"
)

// test is what is said of a subject: "is positive", "starts with A".
type test struct {
	apply func(*scene, operand) (claim, error)
	sort  testSort
}

// testSort holds what the words around a test need to know of it.
type testSort uint16

const (
	// limiting tests still limit after "can be": a list, a range or a maximum.
	limiting testSort = 1 << iota
	// bareValue is a value with no word before it, which could belong to the words before.
	bareValue
	absence
	presence
	// requirement is "required", whose negation allows and does not forbid.
	requirement
	uniqueness
	// sign is "positive" or "negative", which "or zero" may follow.
	sign
	// partial tests look for something inside a value, so "only" cannot go with them.
	partial
	// ageing tests can be said of a row, and are then about its age.
	ageing
)

func (t test) is(sort testSort) bool { return t.sort&sort != 0 }

func (t test) not() test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		c, err := t.apply(s, subject)
		return c.not(), err
	}}
}

// ofFamily is a test that suits only some types, which what names.
func ofFamily(what string, families []rules.Family, apply func(operand) claim) test {
	return test{apply: func(_ *scene, subject operand) (claim, error) {
		if !slices.Contains(families, subject.family) {
			return claim{}, refusal("%s does not hold %s.", subject, what)
		}
		return apply(subject), nil
	}}
}

func ofNumbers(apply func(operand) claim) test {
	return ofFamily("numbers", []rules.Family{rules.FamilyNumber}, apply)
}

func ofText(apply func(operand) claim) test {
	return ofFamily("text", []rules.Family{rules.FamilyText}, apply)
}

// ofCodes also suits numbers, since a file's column of digits is read as one.
func ofCodes(apply func(operand) claim) test {
	return ofFamily("text", []rules.Family{rules.FamilyText, rules.FamilyNumber}, apply)
}

func refused(fault error) test {
	return test{apply: func(*scene, operand) (claim, error) { return claim{}, fault }}
}
