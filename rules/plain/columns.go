package plain

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

// named returns the column that some tokens name. If they could name several, it has a fault.
func (p *parser) named(from, to int) (operand, bool) {
	text := p.written(from, to)
	if to == from+1 && p.tokens[from].quoted {
		text = p.tokens[from].text
	}
	if column, found := p.Table.Column(text); found {
		return p.columnOperand(column), true
	}
	if slices.ContainsFunc(p.tokens[from:to], func(t token) bool { return !t.isWord() }) || to == from+1 && structural[p.wordAt(from)] {
		return operand{}, false
	}
	words := slices.Concat(lists.Map(p.tokens[from:to], func(t token) []string { return singularWords(t.text) })...)
	for sureness, key := range []string{strings.Join(words, ""), looseKey(spelledOut(words)), stemmedKey(spelledOut(words))} {
		if found := p.names[sureness][key]; len(found) > 1 {
			return operand{fault: refusal("“%s” could be %s. Use the column's own name.", text,
				strings.Join(lists.Map(found, func(c rules.Column) string { return c.Name }), " or "))}, true
		} else if len(found) == 1 {
			column := p.columnOperand(found[0])
			if sureness == shortenedName {
				column.note = "“" + text + "” was read as " + found[0].Name + "."
			}
			return column, true
		}
	}
	return operand{}, false
}

func (p *parser) isName(from, to int) bool {
	column, found := p.named(from, to)
	return found && column.fault == nil
}

func (v *vocabulary) columnOperand(column rules.Column) operand {
	return operand{sql: sqlexpr.Column(column.Name), family: column.Type.Family(), kind: column.Type.Kind, column: column.Name}
}

var (
	numberPattern = regexp.MustCompile(`^-?9+(\.9+)?$`)
	timePattern   = regexp.MustCompile(`^9999-99-99([ A]99:99.*)?$`)
)

// comparable lets a column be compared as numbers or dates if it is text only because of a few bad values.
func (v *vocabulary) comparable(o operand) operand {
	text := v.profiles[o.column].Text
	if text == nil {
		return o
	}
	var numbers, times int64
	for _, pattern := range text.Patterns {
		if numberPattern.MatchString(pattern.Value) {
			numbers += pattern.Rows
		} else if timePattern.MatchString(pattern.Value) {
			times += pattern.Rows
		}
	}
	switch most := text.PatternRows * 3 / 4; {
	case numbers > most:
		o.family, o.kind = rules.FamilyNumber, rules.TypeDouble
	case times > most && len(text.Patterns[0].Value) == len(time.DateOnly):
		o.family, o.kind = rules.FamilyTime, rules.TypeDate
	case times > most:
		o.family, o.kind = rules.FamilyTime, rules.TypeTimestamp
	default:
		return o
	}
	o.sql = &sqlexpr.Cast{X: o.sql, To: rules.Type{Kind: o.kind}, Try: true}
	return o
}

func addColumns(g *grammar) {
	const longestName = 12
	columnNames.scan(g, func(p *parser, at int) (readings []reading) {
		for end := at + 1; end <= min(at+longestName, len(p.tokens)); end++ {
			column, found := p.named(at, end)
			if found && column.fault != nil && (at > 0 && p.isName(at-1, end) || end < len(p.tokens) && p.isName(at, end+1)) {
				continue // "date" is not unclear in "order date"
			} else if found {
				readings = append(readings, reading{end, column})
			}
		}
		return readings
	})
	rowNouns.scan(g, func(p *parser, at int) (readings []reading) {
		for end := at + 1; end <= min(at+3, len(p.tokens)); end++ {
			if noun := strings.Join(lists.Map(p.tokens[at:end], func(t token) string { return t.word }), " "); p.nouns[noun] {
				readings = append(readings, reading{end, noun})
			}
		}
		return readings
	})
	// Where the table's name does not tell, "every product" is every row, unless the data knows the word.
	rowsMeant.scan(g, func(p *parser, at int) []reading {
		word := p.wordAt(at)
		if at == 0 || !quantifiers[p.wordAt(at-1)] || at > 1 && structural[p.wordAt(at-2)] || !entities[word] || p.isNamed || p.nouns[word] || p.isValue(word) || p.isValue(p.tokens[at].text) {
			return nil
		} else if flag, named := p.named(at, at+1); named && flag.family == rules.FamilyBoolean {
			return nil
		}
		return []reading{{at + 1, condition(nil)}}
	})
	columns.say(g, `[$the] [(value|entry) (in|of|for) [the]] [<noun>] [column|field] <name> [column|field] [value|reading] [(of|for|on|in) [$the] <noun>]`, columnNames.of)
	columnLists.say(g, `<column> [(,|[,] and) <columns>]`, func(m match) []operand { return append(columns.all(m), columnLists.of(m)...) })
	columnPicks.say(g, `<column> (, <alternatives> | [,] (or|nor|and/or) (<column>|<alternatives>))`, func(m match) []operand {
		return append(columns.all(m), columnPicks.of(m)...)
	})
}
