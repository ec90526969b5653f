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

// textFormats are tried on a column whose patterns, and name where one is given, point to them.
var textFormats = []struct {
	what, function string
	pattern        *regexp.Regexp
	words          name
	arguments      []rules.Field
}{
	{"email addresses", "is_valid_email", emailPattern, nil, nil},
	{"UUIDs", "is_valid_uuid", regexp.MustCompile(`^([Aa9]+-){4}[Aa9]+$`), nil, nil},
	{"IPv4 addresses", "is_valid_ipv4_address", ipv4Pattern, nil, nil},
	{"IPv6 addresses", "is_valid_ipv6_address", regexp.MustCompile(`^([Aa9]*:){3,7}[Aa9]*$`), nil, nil},
	{"web addresses", "regex_match", regexp.MustCompile(`^a://`), nil, []rules.Field{argument("regex", rules.Text(`^https?://[^\s/]+\.[^\s/]+\S*$`))}},
	{"JSON", "is_valid_json", regexp.MustCompile(`^\{\s*"`), nil, nil},
	{"country codes", "is_valid_country_code", regexp.MustCompile(`^AA$`), countryWords, nil},
	{"country codes", "is_valid_country_code", regexp.MustCompile(`^AAA$`), countryWords, []rules.Field{argument("code_format", rules.Text("alpha-3"))}},
	{"currency codes", "is_valid_currency_code", regexp.MustCompile(`^AAA$`), wordsOf("currency ccy curr cur"), nil},
	{"language codes", "is_valid_language_code", regexp.MustCompile(`^a$`), wordsOf("language lang"), nil},
	{"dates", "is_valid_date", regexp.MustCompile(`^9999-99-99$`), nil, nil},
	{"dates", "is_valid_date", slashedDate, nil, []rules.Field{argument("date_format", rules.Text("d/M/yyyy"))}},
	{"dates", "is_valid_date", slashedDate, nil, []rules.Field{argument("date_format", rules.Text("M/d/yyyy"))}},
	{"dates and times", "is_valid_timestamp", regexp.MustCompile(`^9999-99-99[ A]99:99`), nil, nil},
}

var (
	countryWords = wordsOf("country nation nationality iso")
	slashedDate  = regexp.MustCompile(`^99?/99?/9999$`)
	// datedValue matches text that holds a year or a version, of which there will be later ones.
	datedValue = regexp.MustCompile(`(^|\D)(19|20)\d\d(\D|$)|\d\.\d+\.\d|^[vV]\d`)
)

func formats(c rules.ColumnProfile) (guesses []Guess) {
	for _, format := range textFormats {
		if mostlyShaped(c, format.pattern) && (format.words == nil || nameOf(c).has(format.words)) {
			guesses = append(guesses, Guess{Rule: on(c, format.function, format.arguments...), Group: "values " + c.Name,
				Format: true, Certain: format.words == nil && format.arguments == nil, Reason: "The values look like " + format.what + "."})
		}
	}
	return guesses
}

// valueList guesses the values of a closed set: one whose every member has been seen again and
// again, so that a new one is more likely a slip than news.
func valueList(c rules.ColumnProfile) []Guess {
	n := nameOf(c)
	if c.Distinct > topValues || c.Personal != "" || c.Text != nil && c.Text.Longest >= longestValue || n.has(growingWords) {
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
	open := !coded && (n.endsIn(openWords) || isIdentifier(c))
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
		Optional: !closed || open || c.Spread != nil && !coded && !isFlag}}
}

// withoutSlips leaves out blanks, and rare values that are a far commoner one misspelled.
func withoutSlips(c rules.ColumnProfile) []rules.Frequency {
	return slices.DeleteFunc(slices.Clone(c.Top), func(rare rules.Frequency) bool {
		if c.Text == nil || share(rare.Rows, c.Present) > doubtful {
			return false
		}
		text := strings.TrimSpace(rare.Value)
		return text == "" || slices.ContainsFunc(c.Top, func(usual rules.Frequency) bool {
			misspelled := len(text) > 3 && !strings.ContainsAny(text, "0123456789") && usual.Rows > 100*rare.Rows && sqlexpr.Nearest(text, []string{usual.Value}) != ""
			return misspelled || usual.Rows > 10*rare.Rows && strings.EqualFold(text, usual.Value)
		})
	})
}

// patterns guesses how a column's values are written, from the strictest way to the loosest.
func patterns(c rules.ColumnProfile) (guesses []Guess) {
	t := c.Text
	if t.PatternRows < fewestRows || c.Distinct < 5 {
		return nil
	}
	add := func(rule rules.Rule, reason string) {
		guesses = append(guesses, Guess{Rule: rule, Reason: reason, Group: "values " + c.Name, Strict: len(guesses) > 0 || t.Having.Digits == 0})
	}
	matching := func(regex string) rules.Rule { return on(c, "regex_match", argument("regex", rules.Text(regex))) }
	if regex, found := layoutRegex(c); found {
		add(matching(regex), "The values are written like "+t.Patterns[0].Value+", where A is a capital and 9 a digit.")
	}
	settled := c.Distinct >= 30 && t.PatternRows >= 200
	switch has := t.Having; {
	case has.Spaces == 0 && has.Others == 0 && (has.Digits > 0 || has.Smalls == 0):
		class := strings.Join([]string{ifAny(has.Capitals, "A-Z"), ifAny(has.Smalls, "a-z"), ifAny(has.Digits, "0-9")}, "")
		length := "+"
		if t.Shortest == t.Longest {
			length = fmt.Sprintf("{%d}", t.Longest)
		} else if settled && !isIdentifier(c) {
			length = fmt.Sprintf("{%d,%d}", max(t.Shortest-1, 1), t.Longest+1)
		}
		add(matching("^["+class+"]"+length+"$"), "The values are codes, without spaces or punctuation.")
	case settled && has.Smalls == 0 && has.Capitals > 0:
		add(on(c, "has_valid_string_case", argument("case", rules.Text("upper"))), "No value has a small letter.")
	case settled && has.Digits == 0 && c.Personal == personName:
		add(matching(`^\D*$`), "No value has a digit.")
	}
	return guesses
}

func ifAny(count int64, text string) string {
	if count == 0 {
		return ""
	}
	return text
}
