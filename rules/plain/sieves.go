package plain

import (
	"errors"
	"fmt"
	"slices"

	"dqstudio/rules/sqlexpr"
)

// siftPredicates drops the chains in which a bare value follows a word that cannot lead to one.
func siftPredicates(_ *parser, readings []reading) []reading {
	return slices.DeleteFunc(readings, func(r reading) bool {
		chain := r.meaning.([]link)
		return len(chain) > 1 && chain[1].isBare() && !chain[1].negated && !chain[0].is(absence|sign)
	})
}

// siftClauses keeps one of the clauses that end alike and say the same, in a condition and out of one.
func siftClauses(p *parser, readings []reading) []reading {
	seen := map[string]bool{}
	return slices.DeleteFunc(readings, func(r reading) bool {
		key, meaningless := fmt.Sprint(r.end), true
		for _, supposing := range []bool{false, true} {
			s := &scene{vocabulary: p.vocabulary, supposing: supposing}
			claims, err := r.meaning.(clause)(s)
			if errors.Is(err, errUnclearIt) {
				return false
			}
			key += fmt.Sprint(err, s.notes, s.demands)
			if s.it != nil {
				key += s.it.String()
			}
			for _, c := range claims {
				key += c.check.String() + c.opposite.String()
				if c.holds != nil {
					key += sqlexpr.Format(c.holds)
				}
			}
			meaningless = meaningless && errors.Is(err, errNoMeaning)
		}
		known := seen[key]
		seen[key] = true
		return meaningless || known
	})
}
