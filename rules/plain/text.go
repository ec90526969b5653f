package plain

import (
	"regexp"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

var (
	// A word in small letters is not taken for text to look for, since "starts with a letter" has one too.
	literalText   = regexp.MustCompile(`^[^a-z]+$|[^\pL\s]`)
	announcesText = wordSet("word prefix suffix text string")
	regexSigns    = regexp.MustCompile(`[\\^$\[{]|\.[*+]`)
)

var onlyLetters = regexp.MustCompile(`^\pL{2,}$`)

// mayBeAKind reports whether a bare word after "contains" could name a sort of thing, as PII does.
func (p *parser) mayBeAKind(at int) bool {
	if p.tokens[at].quoted || !onlyLetters.MatchString(p.tokens[at].text) || at == 0 || announcesText[p.wordAt(at-1)] {
		return false
	}
	return slices.ContainsFunc(p.tokens[:at], func(t token) bool {
		return t.word == "contain" || t.word == "include" || t.word == "have" && p.wordAt(at+1) == "in"
	})
}

func scanLiteral(p *parser, at int) []reading {
	if p.mayBeAKind(at) {
		return nil
	}
	if t := p.tokens[at]; t.quoted && t.text != "" || !t.quoted && (literalText.MatchString(t.text) || at > 0 && announcesText[p.wordAt(at-1)] && !structural[t.word]) && !strings.ContainsAny(t.text, ",()^") && t.text != ":" && t.word != "null" && t.word != "not" {
		return []reading{{at + 1, t.text}}
	}
	return nil
}

// scanRegex takes only what is plainly a regular expression: "AA-999" is a picture of a value.
func scanRegex(p *parser, at int) []reading {
	t := p.tokens[at]
	end := at + 1
	for !t.quoted && end < len(p.tokens) && p.tokens[end].from == p.tokens[end-1].to && (p.wordAt(end) != "," || end+1 < len(p.tokens) && p.tokens[end+1].from == p.tokens[end].to) {
		end++
		t.text = p.written(at, end)
	}
	if len(t.text) > 2 && strings.HasPrefix(t.text, "/") && strings.HasSuffix(t.text, "/") {
		t.text = t.text[1 : len(t.text)-1]
	}
	if !regexSigns.MatchString(t.text) || sqlexpr.CheckRegex(t.text) != nil {
		return nil
	}
	return []reading{{end, t.text}}
}

// scanSeenPrefix reads "starts with http". A word in small letters counts if values do start with it.
func scanSeenPrefix(p *parser, at int) []reading {
	if verb := p.wordAt(at); verb != "start" && verb != "begin" || p.wordAt(at+1) != "with" || p.wordAt(at+2) == "" || structural[p.wordAt(at+2)] {
		return nil
	}
	prefix := p.tokens[at+2].text
	return []reading{{at + 3, test{apply: func(s *scene, subject operand) (claim, error) {
		if !slices.ContainsFunc(s.profiles[subject.column].Top, func(f rules.Frequency) bool { return strings.HasPrefix(f.Value, prefix) }) {
			return claim{}, errNoMeaning
		}
		return having("startswith", []string{prefix}).apply(s, subject)
	}}}}
}

// positively is a test with an "and" in it, which a "not" would make unclear.
func positively(t test) test {
	return test{apply: func(s *scene, subject operand) (claim, error) {
		if s.excluding {
			return claim{}, errAmbiguous
		}
		return t.apply(s, subject)
	}}
}

// having is the test that text starts with, ends with or contains one of some texts.
func having(function string, texts []string) test {
	suits := ofCodes
	if strings.Contains(strings.Join(texts, ""), ".") {
		suits = ofText // 1.50 and 1.5 are one number
	}
	return suits(func(o operand) claim {
		return claim{holds: sqlexpr.Or(lists.Map(texts, func(text string) sqlexpr.Expr { return sqlexpr.Call(function, asText(o), sqlexpr.String(text)) })...)}
	})
}

func addText(g *grammar) {
	literals.scan(g, scanLiteral)
	regexes.scan(g, scanRegex)
	g.phrases["text"] = `[a|the] [letter|prefix|suffix|word|text|string|character] <literal> [sign|symbol|character|prefix]`
	literalSets.say(g, `$text [[, $text [, $text [, $text]]] [,] or <literals>]`, func(m match) []string { return append(literals.all(m), literalSets.of(m)...) })
	actions.say(g, `(contain|include) [both] $text and $text`, func(m match) test {
		texts := literals.all(m)
		return positively(both(having("contains", texts[:1]), having("contains", texts[1:])))
	})
	actions.say(g, `have $text in (it|them)`, func(m match) test { return having("contains", literals.all(m)) })
	actions.scan(g, scanSeenPrefix)
	for function, verb := range map[string]string{"startswith": `(start|begin) with`, "endswith": `end (with|in)`, "contains": `contain|include`} {
		actions.say(g, `(`+verb+`) [either] <literals>`, func(m match) test {
			if function == "contains" && numberText.MatchString(literalSets.of(m)[0]) {
				return refused(errNoMeaning)
			}
			return test{having(function, literalSets.of(m)).apply, map[string]testSort{"contains": partial}[function]}
		})
	}
	qualities.say(g, `prefixed (with|by) <literals>`, func(m match) test { return having("startswith", literalSets.of(m)) })
	actions.say(g, `(match|follow|fit|conform to|satisfy) [the|this] [regex|regexp|regular expression|pattern|format] [pattern] [:] <regex>`, func(m match) test { return matching(regexes.of(m)) })
	addLengths(g)
	addClasses(g)
}
