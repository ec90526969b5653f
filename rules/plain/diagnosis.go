package plain

import (
	"cmp"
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
	strangers, named, family := p.strangers(), "", rules.FamilyOther
	for at := len(p.tokens) - 1; at >= 0; at-- {
		if names := p.read(string(columnNames), at); len(names) > 0 {
			named = p.written(at, names[len(names)-1].end)
			if column, ok := names[len(names)-1].meaning.(operand); ok {
				family = column.family
			}
		}
	}
	switch {
	case understood > 0:
		return refusal("The part “%s” was not understood, so none of the sentence was used.", strings.TrimLeft(p.written(understood, len(p.tokens)), ", "))
	case named != "" && len(strangers) > 0:
		return refusal("“%s” was not understood. Put values in quotes, and use the columns' own names.", strings.Join(strangers[:min(len(strangers), 5)], "”, “"))
	case named != "":
		return refusal("This way of saying it was not understood. Try a sentence such as “%s %s”.", named, p.exampleFor(named, family))
	}
	names := lists.Map(p.Table.Columns, func(c rules.Column) string { return c.Name })
	if len(strangers) > 0 && sqlexpr.Nearest(strangers[0], names) != "" {
		return refusal("It names no column of %s. Did you mean %s?", p.Table.Name.Table, sqlexpr.Nearest(strangers[0], names))
	}
	return refusal("It names no column of %s.", p.Table.Name.Table)
}

var examples = map[rules.Family]string{rules.FamilyNumber: "is between 0 and 100", rules.FamilyTime: "is not in the future", rules.FamilyText: "is one of 'a', 'b'"}

// exampleFor ends a sentence about a column, as the grammar reads one.
func (p *parser) exampleFor(named string, family rules.Family) string {
	words := singularWords(named)
	for _, neighbour := range p.Neighbours {
		if table := singularWords(neighbour.Table.Name.Table); len(words) > 0 && slices.Equal(table, words[:max(1, len(words)-1)]) {
			return "must exist in " + neighbour.Table.Name.Table
		}
	}
	if len(words) > 0 && words[len(words)-1] == "id" {
		return "is unique"
	}
	return cmp.Or(examples[family], "is required")
}
