package profile

import (
	"fmt"
	"regexp"
	"strings"

	"dqstudio/rules"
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
		add(matching(regex), "The values have few layouts, and most are like "+t.Patterns[0].Value+" (A: a capital, a: small letters, 9: a digit).")
	}
	settled := c.Distinct >= 30 && t.PatternRows >= 200
	switch has := t.Having; {
	case has.Spaces == 0 && has.Others == 0 && (has.Digits > 0 || has.Smalls == 0):
		class := strings.Join([]string{ifAny(has.Capitals, "A-Z"), ifAny(has.Smalls, "a-z"), ifAny(has.Digits, "0-9")}, "")
		length := "+"
		if t.Shortest == t.Longest && !grows(c) {
			length = fmt.Sprintf("{%d}", t.Longest)
		} else if settled && !grows(c) {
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
