package plain

import (
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

// scanValues reads "a", "a or b" and "a, b or c", to each place where such a list could end.
func scanValues(p *parser, at int) (readings []reading) {
	var list valueList
	for at < len(p.tokens) {
		if parts := strings.Split(p.tokens[at].text, "/"); len(list.items) == 0 && len(parts) > 1 && !p.tokens[at].quoted && !p.isValue(p.tokens[at].text) && !slices.ContainsFunc(parts, func(part string) bool { return len(part) < 2 }) {
			items := lists.Map(parts, func(part string) listItem { return listItem{text: part, words: tokensOf(part)} })
			return []reading{{at + 1, valueList{items, "or"}}}
		}
		end := p.itemEnd(at)
		for i := at + 1; i <= end; i++ {
			item := listItem{text: p.written(at, i), words: p.tokens[at:i]}
			_, item.isColumn = p.named(at, i)
			if p.tokens[at].quoted {
				item = listItem{text: p.tokens[at].text, quoted: true}
			}
			if i == end && !p.goesOn(end) || i < end && (structural[p.wordAt(i)] || len(p.read(string(columnNames), i)) > 0) {
				readings = append(readings, reading{i, valueList{append(slices.Clip(list.items), item), list.joiner}})
			}
			if i == end {
				list.items = append(list.items, item)
			}
		}
		next := end
		if p.wordAt(next) == "," || p.wordAt(next) == "/" || p.wordAt(next) == "|" {
			next++
		}
		if word := strings.TrimPrefix(p.wordAt(next), "n"); (word == "or" || word == "and") && !p.isCodeAt(next) && list.joiner != "and" {
			list.joiner, next = word, next+1
		} else if list.joiner != "" {
			break // "a or b, c" is no list
		}
		if end == at || next == end || slices.ContainsFunc(p.tokens[at:end], func(t token) bool { return verbs[t.word] }) && !p.isValue(p.written(at, end)) {
			break
		}
		at = next
	}
	return readings
}

// goesOn reports whether a comma and then plainly one more value follow.
func (p *parser) goesOn(at int) bool {
	if p.wordAt(at) != "," || at+2 >= len(p.tokens) || p.wordAt(at+2) != "," {
		return false
	}
	next := p.tokens[at+1]
	return len(p.read(string(columnNames), at+1)) == 0 && (next.quoted || !structural[next.word])
}

// isCodeAt tells Oregon from "or" in "CA, OR or WA".
func (p *parser) isCodeAt(at int) bool {
	return p.tokens[at].text == "OR" && p.wordAt(at-1) == "," && slices.Contains([]string{",", "or", "and", ")", ""}, p.wordAt(at+1)) && (at+1 == len(p.tokens) || !p.tokens[at+1].quoted)
}

// itemEnd is where a value that starts at a token ends at the latest.
func (p *parser) itemEnd(at int) int {
	const longest = 5
	if p.tokens[at].quoted {
		return at + 1
	}
	end := at
	for ; end < min(at+longest, len(p.tokens)) && p.tokens[end].isWord(); end++ {
		if word := p.wordAt(end); (word == "or" || word == "and" || word == "nor") && (end > at || !shortCode.MatchString(p.tokens[at].text)) {
			break
		}
	}
	return end
}
