package check

import (
	"math/big"
	"regexp"
	"strconv"

	"dqstudio/rules"
)

// Tolerance is how many rows may fail before a check does. The zero value allows none.
type Tolerance struct {
	rows    *int64
	percent *big.Rat
}

var plainNumber = regexp.MustCompile(`^(\d{1,20}\.?\d{0,20}|\.\d{1,20})(e-?\d{1,2})?$`)

// ToleranceOf reads a rule's tolerance from its user_metadata.
func ToleranceOf(r rules.Rule) (t Tolerance, problems rules.Problems) {
	if text := r.Metadata(rules.MetaToleranceRows); text != "" {
		if rows, err := strconv.ParseInt(text, 10, 64); err == nil && rows >= 0 {
			t.rows = &rows
		} else {
			problems = problem("user_metadata."+rules.MetaToleranceRows, "must be a whole number of rows, 0 or more")
		}
	}
	if text := r.Metadata(rules.MetaTolerancePercent); text != "" {
		if plainNumber.MatchString(text) {
			t.percent, _ = new(big.Rat).SetString(text)
		}
		if t.percent == nil || t.percent.Cmp(big.NewRat(100, 1)) > 0 {
			problems = append(problems, problem("user_metadata."+rules.MetaTolerancePercent, "must be a number from 0 to 100")...)
		}
	}
	return t, problems
}

// Allows reports whether so many failing rows, of those checked, are within every limit given.
// The share is compared exactly.
func (t Tolerance) Allows(failed, checked int64) bool {
	switch {
	case failed == 0:
		return true
	case t.rows != nil && failed > *t.rows:
		return false
	case t.percent != nil:
		return big.NewRat(100*failed, checked).Cmp(t.percent) <= 0
	}
	return t.rows != nil
}
