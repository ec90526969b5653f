package plain

import (
	"cmp"
	"math/big"
	"slices"

	"dqstudio/rules"
)

// convert makes sure that a limit's unit is the column's. Only percentages are converted.
func (b bound) convert(s *scene, subject operand, unit string) error {
	own := ""
	for _, word := range spelledOut(singularWords(subject.column)) {
		own = cmp.Or(map[string]string{"age": "year"}[word], units[word], own)
	}
	spread := s.profiles[subject.column].Spread
	switch {
	case subject.family != rules.FamilyNumber:
		return refusal("%s does not hold numbers.", subject)
	case units[unit] == "" && s.counted[unit]:
		if !slices.Contains(singularWords(subject.column), unit) {
			return errNoMeaning
		}
	case unit == "%" && spread != nil && spread.At(0.95).Number <= 1 && !spread.Whole && own != "%":
		s.note(subject.column + " holds fractions, so 100% was read as 1.")
		for i, c := range b {
			if c.limit.amount != nil {
				b[i].limit = constant(new(big.Rat).Quo(c.limit.amount, big.NewRat(100, 1)), "")
			}
		}
	case unit == "%" && (own != "%" && (holdsMoney(subject.column) || spread == nil || spread.At(0.75).Number > 100) || spread != nil && spread.At(0.95).Number <= 1):
		return refusal("It is not clear whether %s holds 100%% as 100 or as 1. Give the plain number.", subject)
	case unit != own && (own != "" || unit == "mixed" || unit == "cent" || unit == "m" || isDuration(unit)):
		return refusal("It is not clear that %s is measured in that unit. Give the plain number.", subject)
	case unit != own && unit != "money" && unit != "count":
		s.note("It takes " + subject.String() + " to be measured in " + unit + ".")
	}
	return nil
}

var moneyWords = wordSet("tax fee price total amount cost salary bonus tip")

func holdsMoney(column string) bool {
	words := singularWords(column)
	return len(words) > 0 && moneyWords[words[len(words)-1]]
}
