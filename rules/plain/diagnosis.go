package plain

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// strangers returns a sentence's words that are no part of the grammar, a name, a number or a value.
func (p *parser) strangers() (words []string) {
	for at := 0; at < len(p.tokens); at++ {
		t := p.tokens[at]
		if known := slices.Concat(p.read(string(columnNames), at), p.read(string(numbers), at), p.read(string(knownValues), at)); len(known) > 0 {
			at = slices.MaxFunc(known, func(a, b reading) int { return a.end - b.end }).end - 1
		} else if t.isWord() && !p.grammar.words[t.word] && !p.nouns[t.word] && units[t.word] == "" && len(p.read(string(factors), at)) == 0 {
			words = append(words, t.text)
		}
	}
	return words
}

// stuck says where a sentence stopped making sense, given how many of its tokens did.
func (p *parser) stuck(understood int) error {
	strangers, named := p.strangers(), ""
	for at := len(p.tokens) - 1; at >= 0; at-- {
		if names := p.read(string(columnNames), at); len(names) > 0 {
			named = p.written(at, names[len(names)-1].end)
		}
	}
	switch {
	case understood > 0:
		return refusal("The part “%s” was not understood, so none of the sentence was used.", strings.TrimLeft(p.written(understood, len(p.tokens)), ", "))
	case named != "" && len(strangers) > 0:
		return refusal("“%s” was not understood. Put values in quotes, and use the columns' own names.", strings.Join(strangers[:min(len(strangers), 5)], "”, “"))
	case named != "":
		return refusal("This way of saying it was not understood. Try “%s must …”.", named)
	}
	names := lists.Map(p.Table.Columns, func(c rules.Column) string { return c.Name })
	if len(strangers) > 0 && sqlexpr.Nearest(strangers[0], names) != "" {
		return refusal("It names no column of %s. Did you mean %s?", p.Table.Name.Table, sqlexpr.Nearest(strangers[0], names))
	}
	return refusal("It names no column of %s.", p.Table.Name.Table)
}
