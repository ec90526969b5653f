package plain

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

func builtIn(function string, arguments ...rules.Field) test {
	return ofText(func(o operand) claim { return claim{check: checkOn(o, function, arguments...)} })
}

func matching(regex string) test {
	return ofCodes(func(o operand) claim {
		check := checkOn(o, "regex_match", argument("regex", rules.Text(regex)))
		return claim{sqlexpr.Build("$1 RLIKE $2", asText(o), sqlexpr.String(regex)), check, check.WithArgument("negate", rules.Bool(true))}
	})
}

// countryCode has the length that the column's codes have, unless one is named.
var countryCode = test{apply: func(s *scene, subject operand) (claim, error) {
	if text := s.profiles[subject.column].Text; text != nil && len(text.Patterns) > 0 && text.Patterns[0].Value == "AAA" {
		return threeLetterCountry.apply(s, subject)
	}
	return builtIn("is_valid_country_code").apply(s, subject)
}}

var threeLetterCountry = builtIn("is_valid_country_code", argument("code_format", rules.Text("alpha-3")))

func coordinate(function string) test {
	return ofCodes(func(o operand) claim { return claim{check: checkOn(o, function)} })
}

// formats are the sorts of value that have a name. A column whose name ends in one of the words
// holds that sort, so "email is valid" needs to say no more.
var formats = []struct {
	pattern, words string
	test           test
}{
	{`email [address]`, "email emailaddress", builtIn("is_valid_email")},
	{`uuid | guid`, "uuid guid", builtIn("is_valid_uuid")},
	{`(ipv4 | ip v4) [address]`, "ipv4", builtIn("is_valid_ipv4_address")},
	{`(ipv6 | ip v6) [address]`, "ipv6", builtIn("is_valid_ipv6_address")},
	{`ip [address]`, "ip ipaddress", matching(`^(((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)|([0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{0,4})$`)},
	{`url | web address | link`, "url website", matching(`^https?://[^\s/]+\.[^\s/]+\S*$`)},
	{`(phone|telephone) number`, "phone phonenumber", matching(`^\+?[ (]*(\d[ ().-]*){7,15}$`)},
	{`json [string|document|text]`, "json", builtIn("is_valid_json")},
	{`[$iso] country code`, "countrycode", countryCode},
	{`[$iso] ((2|two) letter | alpha 2 | alpha-2) [$iso] country code | iso (3166|3166-1) alpha-2 [code]`, "", builtIn("is_valid_country_code")},
	{`[$iso] ((3|three) letter | alpha 3 | alpha-3) [$iso] country code | iso (3166|3166-1) alpha-3 [code]`, "", threeLetterCountry},
	{`[$iso] [(3|three) letter] [$iso] currency [code]`, "currency currencycode", builtIn("is_valid_currency_code")},
	{`[$iso] [(2|two) letter] language code`, "languagecode", builtIn("is_valid_language_code")},
	{`ssn | [us] social security number`, "ssn", builtIn("is_valid_national_id")},
	{`[us] zip code`, "zip zipcode", matching(`^\d{5}(-\d{4})?$`)},
	{`latitude`, "lat latitude", coordinate("is_latitude")},
	{`longitude`, "lon lng longitude", coordinate("is_longitude")},
}

// validByName is "is valid", said of a column whose name tells what it holds.
var validByName = test{apply: func(s *scene, subject operand) (claim, error) {
	words := singularWords(subject.column)
	for _, format := range formats {
		for i := range words {
			if slices.Contains(strings.Fields(format.words), strings.Join(words[i:], "")) {
				return format.test.apply(s, subject)
			}
		}
	}
	return claim{}, refusal("Say what makes %s valid: a format, a range or a list of values.", subject)
}}

func wholeValue(t test) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		if s.excluding || s.supposing {
			return claim{}, refusal("Only a whole value can be checked for a format. To look inside one, give the text in quotes.")
		}
		return t.apply(s, subject)
	}}
}

// validTime reads a file's column as it was written, even where its type was inferred.
func validTime(function, format string) test {
	return ofFamily("dates", []rules.Family{rules.FamilyText, rules.FamilyTime, rules.FamilyNumber}, func(o operand) claim {
		if format == "" {
			return claim{check: checkOn(o, "is_valid_"+function)}
		}
		return claim{check: checkOn(o, "is_valid_"+function, argument(function+"_format", rules.Text(format)))}
	})
}

var dateFormat = regexp.MustCompile(`(?i)^(yyyy[-/.]?mm[-/.]?dd|dd[-/.]?mm[-/.]?yyyy|mm[-/.]?dd[-/.]?yyyy)$`)

func addFormats(g *grammar) {
	g.phrases["iso"] = `iso [3166|3166-1|4217|639|639-1]`
	g.phrases["valid"] = `valid | well formed | proper | (properly|correctly) formatted | real | correct`
	for _, format := range formats {
		qualities.means(g, `[formatted (as|like) | in] [a] [$valid] (`+format.pattern+`) [format]`, format.test)
		actions.means(g, `(look like|follow|match|parse as) [a|the] [$valid] (`+format.pattern+`) [format|pattern]`, format.test)
		// "Must not contain URLs" is about any part of the text, and a format about the whole.
		actions.means(g, `(contain|hold|have|use) [a|the] [$valid] (`+format.pattern+`) [format|pattern]`, wholeValue(format.test))
	}
	adjectives.means(g, `valid | well formed | (properly|correctly) formatted`, validByName)
	qualities.means(g, `in a valid format | a valid address`, validByName)
	actions.means(g, `look valid | have a valid format`, validByName)
	isoCode := func(m match) test {
		return test{apply: func(s *scene, subject operand) (claim, error) {
			words, three := singularWords(subject.column), m.has("3", "three")
			switch {
			case slices.Contains(words, "country") && three:
				return threeLetterCountry.apply(s, subject)
			case slices.Contains(words, "country") && m.has("2", "two"):
				return builtIn("is_valid_country_code").apply(s, subject)
			case slices.Contains(words, "country"):
				return countryCode.apply(s, subject)
			case slices.Contains(words, "currency") && !m.has("2", "two"):
				return builtIn("is_valid_currency_code").apply(s, subject)
			case slices.Contains(words, "language") && !three:
				return builtIn("is_valid_language_code").apply(s, subject)
			}
			return claim{}, errNoMeaning
		}}
	}
	qualities.say(g, `[a] [$valid] ([(2|two|3|three) letter] $iso | $iso (2|two|3|three) letter) code`, isoCode)
	actions.say(g, `(conform to|follow|comply with|use) [the] iso (3166|3166-1|4217|639|639-1) [code|standard]`, isoCode)
	adjectives.means(g, `invalid | malformed`, validByName.not())
	dateFormats.scan(g, func(p *parser, at int) []reading {
		if text := p.tokens[at].text; dateFormat.MatchString(text) {
			return []reading{{at + 1, strings.ReplaceAll(strings.ToLower(text), "m", "M")}}
		}
		return nil
	})
	g.phrases["written"] = `[formatted (as|like) | written (as|like) | (in|with) [the] [format|form] [of]] <dateformat> [format]`
	qualities.say(g, `[a] [$valid] date [$written] | $written`, func(m match) test { return validTime("date", dateFormats.of(m)) })
	actions.say(g, `(follow|use|match|have|look like) [the] [format|pattern] <dateformat> [format|pattern]`, func(m match) test { return validTime("date", dateFormats.of(m)) })
	qualities.means(g, `[a] [$valid] (timestamp | date and time | datetime)`, validTime("timestamp", ""))
	qualities.means(g, `numeric | a [valid] number`, matching(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`))
	for letters, pattern := range map[string]string{
		"upper": `uppercase | upper case | caps | capitals | capital letters`, "lower": `lowercase | lower case`, "title": `title case`,
	} {
		cased := builtIn("has_valid_string_case", argument("case", rules.Text(letters)))
		qualities.means(g, `[written|stored] [in] [all] (`+pattern+`) [only]`, cased)
	}
}
