package assist

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/lists"
)

// spaced is a text's words, in the singular, each between spaces.
func spaced(text string) string {
	return " " + strings.Join(lists.Map(rules.NameWords(text), rules.Singular), " ") + " "
}

func mentions(text, name string) bool { return strings.Contains(spaced(text), spaced(name)) }

// filler asks for nothing by itself.
var filler = strings.Fields(spaced("a an the and but also too please make sure ensure check that it is are be must should every each all row for of if when then"))

// gapIn names the part of a sentence that the model neither made a rule of nor gave up on, or is "".
func (final round) gapIn(sentence string, table rules.Table) string {
	rest, isQuoted := spaced(sentence), false
	var used []string
	for _, p := range final.valid {
		if p.quote == "" || mentions(sentence, p.quote) || mentions(p.quote, sentence) {
			used = append(used, check.Columns(p.rule)...)
			rest, isQuoted = without(rest, p.quote), isQuoted || p.quote != ""
		}
	}
	named := spaced(sentence)
	for _, omission := range final.unhandled {
		rest, named = without(rest, omission.Text), without(named, omission.Text)
	}
	// Longer names go first, so that "backup email" is not taken for email.
	columns := slices.SortedFunc(slices.Values(table.Columns), func(a, b rules.Column) int { return len(b.Name) - len(a.Name) })
	restIsUsed := false
	for _, column := range columns {
		if !strings.Contains(named, spaced(column.Name)) {
			continue
		} else if !lists.ContainsFold(used, column.Name) && len(used) > 0 {
			return "what this says of " + column.Name
		}
		named, restIsUsed = without(named, column.Name), restIsUsed || len(used) > 0 && strings.Contains(rest, spaced(column.Name))
	}
	switch left := slices.DeleteFunc(strings.Fields(rest), func(word string) bool { return slices.Contains(filler, word) }); {
	case len(left) == 0 || restIsUsed:
		return ""
	case isQuoted:
		return "the part “" + strings.TrimSpace(rest) + "”"
	}
	return "this"
}

// without takes a quote out of spaced words. One that holds them all leaves none.
func without(words, quote string) string {
	if quote = spaced(quote); strings.Contains(quote, words) {
		return " "
	} else if strings.TrimSpace(quote) == "" {
		return words
	}
	return strings.ReplaceAll(words, quote, " ")
}
