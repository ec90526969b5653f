package profile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// valueList guesses the values of a closed set: one whose every member has been seen again and
// again, so that a new one is more likely a slip than news.
func valueList(c rules.ColumnProfile) []Guess {
	n := nameOf(c)
	if c.Distinct > topValues || identifies(c) || c.Text != nil && c.Text.Longest >= longestValue || n.has(growingWords) {
		return nil
	}
	members := withoutSlips(c)
	if len(members) == 0 || slices.ContainsFunc(members, func(f rules.Frequency) bool { return datedValue.MatchString(f.Value) }) {
		return nil
	}
	size, rare := int64(len(members)), int64(0)
	for _, member := range members {
		if member.Rows <= 2 {
			rare++
		}
	}
	isFlag := size == 2 && c.Spread != nil && c.Spread.Low == 0 && c.Spread.High == 1
	coded := n.endsIn(codeWords)
	closed := c.Present >= 8*size && share(rare, c.Present) < strays/2 && rare*5 <= size && size > 1
	open := !coded && (n.endsIn(openWords) || isIdentifier(c) || isCounted(members) && c.Text != nil || gainsValues(c)) || isPartOfCalendar(members)
	if open && size > 10 && !closed || c.Spread != nil && (!c.Spread.Whole || size >= 10) || c.Present < 5*size || !closed && size >= 10 {
		return nil
	}
	allowed := lists.Map(members, func(f rules.Frequency) rules.Value {
		if number, err := strconv.ParseInt(f.Value, 10, 64); err == nil && c.Text == nil {
			return rules.Int(number)
		} else if c.Text == nil {
			return rules.Text(f.Value)
		}
		return rules.Text(sqlexpr.QuoteString(f.Value))
	})
	slices.SortFunc(allowed, func(a, b rules.Value) int { return strings.Compare(a.Text, b.Text) })
	reason := fmt.Sprintf("%s rows hold only these %d values, and the rarest is in %s of them.", counted(c.Present), size, counted(members[size-1].Rows))
	if size == 1 {
		reason = "Every row has this one value so far."
	}
	if size < c.Distinct {
		reason = fmt.Sprintf("Nearly all of %s rows hold one of these %d values. The others look like slips.", counted(c.Present), size)
	}
	return []Guess{{Rule: on(c, "is_in_list", argument("allowed", rules.List(allowed...))), Group: "values " + c.Name, Reason: reason,
		Certain: size < c.Distinct && closed, Optional: !closed || open || c.Spread != nil && !coded && !isFlag}}
}

var digits = regexp.MustCompile(`\d+`)

// isCounted reports whether values differ only by a number, as Sprint 1 and Sprint 2 do.
func isCounted(members []rules.Frequency) bool {
	stem := digits.ReplaceAllString(members[0].Value, "9")
	return len(members) > 1 && !slices.ContainsFunc(members, func(f rules.Frequency) bool { return digits.ReplaceAllString(f.Value, "9") != stem })
}

// gainsValues reports whether values that are not rare first appeared in the latest rows.
func gainsValues(c rules.ColumnProfile) bool {
	rare := slices.DeleteFunc(slices.Clone(c.Top), func(f rules.Frequency) bool { return f.Rows >= 8 })
	return c.Text != nil && c.Text.Newcomers > int64(len(rare))
}

var calendars = []name{
	wordsOf("jan feb mar apr may jun jul aug sep oct nov dec"), wordsOf("mon tue wed thu fri sat sun"), {"q1", "q2", "q3", "q4"}, wordsOf("spr sum aut win"), wordsOf("spr sum fal win"),
}

// isPartOfCalendar reports whether values are some of the months, weekdays, quarters or seasons, but not all.
func isPartOfCalendar(members []rules.Frequency) bool {
	return slices.ContainsFunc(calendars, func(calendar name) bool {
		return len(members) < len(calendar) && !slices.ContainsFunc(members, func(f rules.Frequency) bool {
			return !slices.Contains(calendar, strings.ToLower(f.Value[:min(len(f.Value), 3)]))
		})
	})
}

// withoutSlips leaves out blanks, and rare values that are a far commoner one misspelled or that
// alone have capitals.
func withoutSlips(c rules.ColumnProfile) []rules.Frequency {
	return slices.DeleteFunc(slices.Clone(c.Top), func(rare rules.Frequency) bool {
		if c.Text == nil || share(rare.Rows, c.Present) > doubtful {
			return false
		}
		text := strings.TrimSpace(rare.Value)
		commoner := slices.DeleteFunc(slices.Clone(c.Top), func(usual rules.Frequency) bool { return usual.Rows <= 10*rare.Rows })
		aloneHasCapitals := len(commoner) > 1 && share(rare.Rows, c.Present) < doubtful/4 && text != strings.ToLower(text) &&
			!slices.ContainsFunc(commoner, func(usual rules.Frequency) bool { return !lowerCaseWords.MatchString(usual.Value) })
		return text == "" || aloneHasCapitals || slices.ContainsFunc(commoner, func(usual rules.Frequency) bool {
			return strings.EqualFold(text, usual.Value) || usual.Rows > 100*rare.Rows && isMisspelling(text, usual.Value)
		})
	})
}

var lowerCaseWords = regexp.MustCompile(`^\p{Ll}[\p{Ll} _-]*$`)

// isMisspelling looks only at the words that differ, or a long name would pass for a slip of its sibling.
func isMisspelling(text, of string) bool {
	own, theirs := strings.Fields(text), strings.Fields(of)
	without := func(words, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(others, word) }), " ")
	}
	text, of = without(own, theirs), without(theirs, own)
	return len(text) > 3 && !strings.ContainsAny(text, "0123456789") && sqlexpr.Nearest(text, []string{of}) != ""
}
