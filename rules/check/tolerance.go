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

func (c Check) validateTolerance() rules.Problems {
	_, problems := ToleranceOf(c.Rule)
	switch {
	case len(problems) > 0:
		return problems
	case IsCrossTable(c.Rule):
		return refuseCrossTableShare(c.Rule)
	case c.Func != nil && c.Func.ofTable != nil && c.Func.ofTable(arguments(c)):
		return refuseTableTolerance(c.Rule)
	}
	return nil
}

func refuseTableTolerance(r rules.Rule) rules.Problems {
	const why = "this check judges the table as a whole, so it has no number of failing rows to tolerate; remove the tolerance"
	return append(refuseTolerance(r, rules.MetaToleranceRows, why), refuseTolerance(r, rules.MetaTolerancePercent, why)...)
}

func refuseCrossTableShare(r rules.Rule) rules.Problems {
	return refuseTolerance(r, rules.MetaTolerancePercent, "every row that a cross-table rule returns fails, so there is no share to tolerate; give a number of rows instead")
}

// refuseTolerance lets 0 stand, which tolerates nothing.
func refuseTolerance(r rules.Rule, key, why string) rules.Problems {
	if amount, _ := strconv.ParseFloat(r.Metadata(key), 64); amount == 0 {
		return nil
	}
	return problem("user_metadata."+key, "%s", why)
}
