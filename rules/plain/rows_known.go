package plain

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

var negativePrefix = regexp.MustCompile(`(?i)^(non[- ]?|un|in\B)`)

// scanKnownValue reads "shipped" in "shipped orders": a value that just one column has, or a column
// of true and false.
func scanKnownValue(p *parser, at int) (readings []reading) {
	for end := at + 1; end <= min(at+3, len(p.tokens)) && p.tokens[end-1].isWord(); end++ {
		var found []sqlexpr.Expr
		if flag, named := p.named(at, end); named && flag.family == rules.FamilyBoolean {
			found = append(found, sqlexpr.Build("$1 = true", flag.sql))
		}
		if opposite := negativePrefix.FindString(p.written(at, end)); opposite != "" {
			key := looseKey(singularWords(p.written(at, end)[len(opposite):]))
			if flags := p.names[respelledName][key]; len(flags) == 1 && flags[0].Type.Kind == rules.TypeBoolean {
				found = append(found, sqlexpr.Build("$1 = false", sqlexpr.Column(flags[0].Name)))
			}
		}
		for _, c := range p.Profile.Columns {
			value, known := p.spelling(c.Name, p.written(at, end))
			if known && c.Text != nil && len(c.Path) == 1 && c.Distinct <= int64(len(c.Top)) && (end > at+1 || !structural[p.wordAt(at)] || len(value) > 1 && value == p.tokens[at].text && shortCode.MatchString(value)) {
				found = append(found, sqlexpr.Build("$1 = $2", sqlexpr.Column(c.Name), sqlexpr.String(value)))
			}
		}
		if len(found) > 0 {
			text := p.written(at, end)
			readings = append(readings, reading{end, condition(func(*scene) (claim, error) {
				if len(found) > 1 {
					return claim{}, refusal("Several columns have the value “%s”. Say which, as in “where status is %[1]s”.", text)
				}
				return claim{holds: found[0]}, nil
			})})
		}
	}
	return readings
}

// scanValueAsNoun reads a value as a noun: "contractors" are the rows that have the value "contractor".
func scanValueAsNoun(p *parser, at int) []reading {
	column, _ := p.named(at, at+1)
	if t := p.tokens[at]; t.isWord() && !strings.EqualFold(t.text, t.word) && !p.nouns[t.word] && (column.column == "" || column.family == rules.FamilyBoolean) {
		value := t.word
		if p.isValue(t.text) {
			value = t.text
		}
		singular := &parser{vocabulary: p.vocabulary, sentence: value, tokens: tokensOf(value)}
		return lists.Map(scanKnownValue(singular, 0), func(r reading) reading { return reading{at + 1, r.meaning} })
	}
	return nil
}

// knownOnly is a list with no words around it to say that it is one, so the column must have each value.
func knownOnly(list valueList) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		if slices.ContainsFunc(list.items, func(item listItem) bool {
			_, known := s.spelling(subject.column, item.text)
			return !known && !item.quoted
		}) {
			return claim{}, errNoMeaning
		}
		return among(list, true).apply(s, subject)
	}}
}
