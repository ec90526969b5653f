// Package plain reads everyday English about a table into rules, with no language model. A
// sentence gives rules only if every word of it is accounted for, and in just one way.
package plain

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
	"dqstudio/rules/profile"
)

// MaxText is the longest description, in bytes, and mostTokens the longest sentence.
const (
	MaxText    = 20_000
	mostTokens = 600
)

// Setting is what a description is about. Only Table is needed.
type Setting struct {
	Table rules.Table
	// Profile tells which words are values of a column, and how the data spells them. Without one,
	// more values need quotes.
	Profile rules.Profile
	// Neighbours are the other tables that may be named.
	Neighbours []profile.Neighbour
}

// CheckText refuses a description that is blank, too long or not text.
func CheckText(text string) error {
	if len(text) > MaxText {
		return rules.InvalidField("text", "Keep a description to %d characters.", MaxText)
	} else if !utf8.ValidString(text) {
		return rules.InvalidField("text", "The description is not UTF-8 text.")
	} else if strings.TrimSpace(text) == "" {
		return rules.InvalidField("text", "Describe what good data looks like.")
	}
	return nil
}

// Read returns the rules that a description asks for, and each sentence that it did not understand.
func Read(text string, setting Setting) (found rules.Findings) {
	v := newVocabulary(setting)
	var it *operand
	seen := map[string]bool{}
	for _, sentence := range Sentences(text) {
		meant, err := v.understand(sentence, it)
		it = meant.it
		if err != nil {
			found.Omissions = append(found.Omissions, rules.Omission{Text: sentence, Reason: err.Error()})
		}
		for _, rule := range meant.rules {
			if !seen[rule.String()] {
				seen[rule.String()] = true
				reason := strings.Join(append([]string{"From “" + sentence + "”."}, meant.notes...), " ")
				found.Candidates = append(found.Candidates, rules.Candidate{Table: setting.Table.Name, Rule: rule, Reason: reason, Words: sentence})
			}
		}
	}
	return found
}

// meaning is what one reading of a sentence comes to.
type meaning struct {
	rules []rules.Rule
	notes []string
	it    *operand
}

func (m meaning) key() string {
	return strings.Join(lists.Set(lists.Map(m.rules, rules.Rule.String)), "\n")
}

func (v *vocabulary) understand(sentence string, it *operand) (meaning, error) {
	p := &parser{vocabulary: v, grammar: english(), sentence: sentence, tokens: tokensOf(sentence), known: map[place][]reading{}}
	var readings []reading
	if len(p.tokens) <= mostTokens {
		readings = p.read(string(sentences), 0)
	}
	if len(p.tokens) > mostTokens || p.steps > mostSteps {
		return meaning{}, refusal("The sentence is too long. Split it into shorter ones.")
	}
	var meanings []meaning
	var fault error
	understood := 0
	for _, r := range readings {
		s := &scene{vocabulary: v, it: it}
		made, err := r.meaning.(statement)(s)
		if r.end < len(p.tokens) {
			if err == nil {
				understood = max(understood, r.end)
			}
			continue
		}
		if err == nil && len(made) == 0 {
			err = errOnlyAllows
		}
		if m := (meaning{lists.Map(made, v.normalized), s.notes, s.it}); err == nil {
			meanings = append(meanings, m)
		} else if !errors.Is(err, errNoMeaning) {
			fault = cmp.Or(fault, err)
		}
	}
	if len(meanings) == 0 {
		return meaning{}, cmp.Or(fault, p.stuck(understood))
	}
	// A reading that takes every name as it stands beats one that has to complete a name.
	slices.SortStableFunc(meanings, func(a, b meaning) int { return cmp.Compare(len(a.notes), len(b.notes)) })
	for _, other := range meanings {
		if len(other.notes) == len(meanings[0].notes) && other.key() != meanings[0].key() {
			return meaning{}, refusal("That could mean “%s” or “%s”. Say it another way.", meanings[0].words(), other.words())
		}
	}
	return meanings[0], nil
}

func (m meaning) words() string {
	return strings.Join(lists.Map(m.rules, func(r rules.Rule) string { return check.Sentence(r).String() }), "; ")
}

func (v *vocabulary) normalized(rule rules.Rule) rules.Rule { return check.Normalize(rule, v.Table) }
