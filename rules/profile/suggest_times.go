package profile

import (
	"fmt"
	"slices"
	"time"

	"dqstudio/rules"
)

// timeLimits never fixes a last date: the limit ahead moves with the clock.
func timeLimits(c rules.ColumnProfile, now time.Time) (guesses []Guess) {
	const day, year = 24 * time.Hour, 365 * 24 * time.Hour
	n, group := nameOf(c), "future "+c.Name
	first, last := timeOf(c.Kind, c.Spread.At(0.001).Number), timeOf(c.Kind, c.Spread.At(0.999).Number)
	if !n.has(aheadWords) {
		rule := on(c, "is_not_in_future")
		if c.Kind != rules.TypeTimestamp && now.Sub(last) < year {
			rule = rule.WithArgument("offset", rules.Int(int64(day.Seconds()))) // it may be a local time east of UTC
		}
		guesses = append(guesses, Guess{Rule: rule, Group: group, Reason: "It records what has happened. The latest is " + c.Max + "."})
	}
	if years := max(last.Year()-now.Year(), 0)*2 + 10; years < 100 && (n.has(aheadWords) || last.After(now)) {
		guesses = append(guesses, Guess{Rule: on(c, "is_not_in_future", argument("offset", rules.Int(int64(years)*int64(year.Seconds())))), Group: group,
			Reason: fmt.Sprintf("It may lie ahead, but hardly by over %d years. The latest is %s.", years, c.Max)})
	}
	earliest := first.Year() - max(min(last.Year(), now.Year())-first.Year(), 5)
	if n.has(birthWords) {
		earliest = min(first.Year()-5, 1900)
	} else if first.Year() > 1905 {
		earliest = max(earliest, 1901) // so that 1900-01-01, which stands for "unknown", fails
	}
	if earliest < 1600 {
		return guesses
	}
	floor := time.Date(earliest, 1, 1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	return append(guesses, Guess{Rule: on(c, "is_not_less_than", argument("limit", rules.Text(floor))),
		Reason: "The earliest is " + c.Min + ". The limit leaves room for older rows."})
}

// opposites are the words that name the lower and the higher of two numbers.
var opposites = map[string]string{"min": "max", "minimum": "maximum", "low": "high", "lower": "upper", "net": "gross", "first": "last"}

// orders guesses that one time never comes after another, and that a minimum never exceeds its maximum.
func orders(p rules.Profile) (guesses []Guess) {
	const mostTimes = 8
	var times []rules.ColumnProfile
	for _, c := range p.Columns {
		if c.Spread != nil && c.Spread.Rows >= fewestRows && c.Family() == rules.FamilyTime && len(times) < mostTimes {
			times = append(times, c)
		}
	}
	for i, a := range times {
		for _, b := range times[i+1:] {
			guesses = append(guesses, inOrder(a, b), inOrder(b, a))
		}
	}
	numbers := map[string]rules.ColumnProfile{}
	for _, c := range p.Columns {
		if c.Family() == rules.FamilyNumber && c.Present >= fewestRows {
			numbers[nameOf(c).joined()] = c
		}
	}
	for _, a := range p.Columns {
		words := nameOf(a)
		if i := slices.IndexFunc(words, func(word string) bool { return opposites[word] != "" }); i >= 0 && a.Family() == rules.FamilyNumber {
			words[i] = opposites[words[i]]
			if b, found := numbers[words.joined()]; found {
				guesses = append(guesses, inOrder(a, b))
			}
		}
	}
	return guesses
}

func inOrder(earlier, later rules.ColumnProfile) Guess {
	rule := on(later, "is_not_less_than", argument("limit", rules.Text(sqlOf(earlier))))
	if later.Kind == rules.TypeDate && earlier.Kind != rules.TypeDate {
		rule = rule.WithArgument("limit", rules.Text("to_date("+sqlOf(earlier)+")"))
	}
	return Guess{
		Rule: rule, order: [2]string{earlier.Name, later.Name}, Group: "order " + min(earlier.Name, later.Name) + " " + max(earlier.Name, later.Name),
		// With few rows that have both, an order may be chance.
		Optional: min(earlier.Present, later.Present) < fewestRows,
		Reason:   fmt.Sprintf("Where a row has both, %s comes first.", earlier.Name),
	}
}

// isImplied reports whether an order between two columns follows from those through a third.
func isImplied(guesses []Guess, i int) bool {
	order := guesses[i].order
	return order[0] != "" && slices.ContainsFunc(guesses, func(first Guess) bool {
		return first.order[0] == order[0] && slices.ContainsFunc(guesses, func(second Guess) bool { return second.order == [2]string{first.order[1], order[1]} })
	})
}
