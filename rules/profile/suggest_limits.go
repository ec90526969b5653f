package profile

import (
	"fmt"
	"math"

	"dqstudio/rules"
)

// naturalRanges are the limits that a quantity has by what it is.
var naturalRanges = []struct {
	words     name
	low, high float64
	what      string
}{
	{wordsOf("month mon mo"), 1, 12, "a month"},
	{wordsOf("quarter qtr"), 1, 4, "a quarter"},
	{wordsOf("weekday dow wday"), 0, 7, "a day of the week"},
	{wordsOf("week"), 0, 53, "a week of the year"},
	{wordsOf("day"), 1, 31, "a day of the month"},
	{wordsOf("hour hr"), 0, 24, "an hour of the day"},
	{wordsOf("minute second"), 0, 60, "part of a time of day"},
	{wordsOf("age"), 0, 120, "an age"},
	{wordsOf("lat latitude"), -90, 90, "a latitude"},
	{wordsOf("lon lng longitude"), -180, 180, "a longitude"},
}

func numberLimits(c rules.ColumnProfile) []Guess {
	s, n := c.Spread, nameOf(c)
	seen := fmt.Sprintf("Values run from %s to %s.", c.Min, c.Max)
	group := "values " + c.Name
	var guesses []Guess
	for _, natural := range naturalRanges {
		// A plural, as in "days", is a duration and not a place in the calendar.
		if words := rules.NameWords(c.Name); name(words).endsIn(natural.words) && (len(words) == 1 || natural.high > 60 || s.Whole && !n.has(wordsOf("per a of"))) {
			guesses = append(guesses, Guess{Rule: between(c, natural.low, natural.high), Group: group, Strict: natural.high <= 60,
				Reason: "It looks like " + natural.what + ". " + seen})
		}
	}
	if isIdentifier(c) || isSerial(c) || n.has(growingWords) || isEncodedTime(s) {
		return append(guesses, floorOfGrowing(c, seen, group)...)
	}
	if s.Whole && s.Low >= 0 && s.High < 1e14 && (identifies(c) || n.endsIn(wordsOf("code"))) {
		longest := math.Pow(10, float64(max(len(spelled(c.Kind, s.High)), 3))) - 1
		if c.Personal != "" {
			longest = max(longest, 99999) // a postal code may have lost its leading zeros
		}
		return append(guesses, Guess{Rule: between(c, 0, longest), Group: group, Reason: seen + " It is a code, so only its number of digits is limited."})
	}
	signed := n.has(signedWords)
	if s.Rows < fewestRows || s.Low == s.High {
		if s.Low >= 0 && !signed {
			guesses = append(guesses, Guess{Rule: atLeast(c, 0), Group: group, Reason: "No value is negative."})
		}
		return guesses
	}
	low, high := widened(s, s.Low, s.High, signed)
	if s.Negatives > 0 && !signed && share(s.Negatives, s.Rows) <= doubtful {
		// A few negatives are slips if they lie far from the rest, or the rest ends well above zero.
		// Otherwise they are the end of a tail.
		first, fifth := s.At(0.01).Number, s.At(0.05).Number
		slips := first > 0 && (s.Low < -fifth || first > fifth-first) && isAmount(c)
		_, above := widened(s, 0, s.High, false)
		guesses = append(guesses, Guess{Rule: between(c, 0, above), Optional: !slips, Certain: slips, Group: group,
			Reason: fmt.Sprintf("%s Only %s of %s are negative.", seen, counted(s.Negatives), counted(s.Rows))})
	}
	if max(-low, high) < largestSummed {
		guesses = append(guesses, Guess{Rule: between(c, low, high), Group: group, Strict: true, Reason: seen + " The limits leave room for new ones."})
	}
	return append(guesses, outliers(c, signed)...)
}

// isEncodedTime reports whether whole numbers look like 20240131, or like seconds since 1970.
func isEncodedTime(s *rules.Spread) bool {
	within := func(low, high float64) bool { return s.Low >= low && s.High < high }
	return s.Whole && (within(1900_01_01, 2100_01_01) || within(1900_01, 2100_01) || within(9e8, 2.2e9) || within(9e11, 2.2e12))
}

func floorOfGrowing(c rules.ColumnProfile, seen, group string) []Guess {
	s, floor := c.Spread, 0.0
	switch {
	case share(s.Negatives, s.Rows) > doubtful:
		return nil
	case nameOf(c).has(wordsOf("year yr")) && s.Low >= 1000:
		floor = math.Floor(s.Low/100-0.5) * 100
	case s.Zeros == 0 && s.Whole && (isIdentifier(c) || isSerial(c)) && s.Rows >= 1000:
		floor = 1
	}
	return []Guess{{Rule: atLeast(c, floor), Group: group, Reason: seen + " New ones will be higher, so there is no upper limit."}}
}

// widened returns round limits beyond low and high. The room is greater where a tail is long, the
// rows are few, or the values rise or fall with time.
func widened(s *rules.Spread, low, high float64, signed bool) (float64, float64) {
	room := 0.5 + 10/math.Sqrt(float64(s.Rows))
	room *= 1 + 5*s.Trend*s.Trend + 2*math.Abs(s.Trend)
	median, span := s.At(0.5).Number, high-low
	above := high + room*max(high-median, span/2, math.Abs(high)/5)
	below := low - room*max(median-low, span/2, math.Abs(low)/5)
	switch {
	case low >= 0 && high <= 1 && high > 0.5 && !signed:
		return 0, 1
	case low >= 0 && high == 100 && !signed:
		return 0, 100
	case signed:
	case low > median/4 && low > 0 && s.Trend > -0.6:
		below = max(low/4, min(below, low/2))
	case low >= 0:
		below = 0
	case high < 0:
		above = min(above, 0)
	}
	below, above = -roundedUp(-below), roundedUp(above)
	if s.Whole {
		return math.Floor(below), math.Ceil(above)
	}
	return below, above
}

// roundedUp returns the next number that a person might have picked.
func roundedUp(number float64) float64 {
	if number == 0 {
		return 0
	}
	unit := math.Pow(10, math.Floor(math.Log10(math.Abs(number))))
	if math.Abs(number) < 3*unit {
		unit /= 2
	}
	return significant(math.Ceil(number/unit)*unit, 3)
}

// outliers offers limits that only a few far-off values break. They may be faults, or a long tail.
func outliers(c rules.ColumnProfile, signed bool) []Guess {
	s := c.Spread
	low, high := s.At(0.01).Number, s.At(0.99).Number
	below, above := widened(s, low, high, signed)
	if low == high || s.High < 5*above && s.Low > below-5*(high-low) {
		return nil
	}
	guesses := []Guess{{Rule: between(c, below, above), Optional: true,
		Reason: fmt.Sprintf("98%% of the values lie from %s to %s, and a few are far outside.", s.At(0.01).Value, s.At(0.99).Value)}}
	if len(c.Path) == 1 {
		guesses = append(guesses, Guess{Rule: on(c, "has_no_outliers"), Optional: true, Reason: "A few values are far from the median. These limits move with the data."})
	}
	return guesses
}

func limit(number float64) rules.Value {
	if number == math.Trunc(number) && math.Abs(number) < 1e15 {
		return rules.Int(int64(number))
	}
	return rules.Float(number)
}

func between(c rules.ColumnProfile, low, high float64) rules.Rule {
	return on(c, "is_in_range", argument("min_limit", limit(low)), argument("max_limit", limit(high)))
}

func atLeast(c rules.ColumnProfile, low float64) rules.Rule {
	return on(c, "is_not_less_than", argument("limit", limit(low)))
}
