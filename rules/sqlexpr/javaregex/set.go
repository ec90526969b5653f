package javaregex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// runeSet is a set of characters, as sorted ranges that do not touch. Every class, property and
// case-insensitive letter becomes one, so that no engine's own idea of them matters.
type runeSet []runeRange

type runeRange struct{ low, high rune }

// setOf reads characters and ranges, as in "a-z_".
func setOf(text string) runeSet {
	var set runeSet
	for runes := []rune(text); len(runes) > 0; {
		if len(runes) > 2 && runes[1] == '-' {
			set, runes = append(set, runeRange{runes[0], runes[2]}), runes[3:]
		} else {
			set, runes = append(set, runeRange{runes[0], runes[0]}), runes[1:]
		}
	}
	return union(set)
}

func tableSet(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(low, high, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{low, high})
			return
		}
		for r := low; r <= high; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(set)
}

func union(sets ...runeSet) runeSet {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.low, b.low) })
	var merged runeSet
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, r.high)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) negated() runeSet {
	var gaps runeSet
	next := rune(0)
	for _, r := range s {
		if r.low > next {
			gaps = append(gaps, runeRange{next, r.low - 1})
		}
		next = r.high + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, runeRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s runeSet) intersection(other runeSet) runeSet {
	return union(s.negated(), other.negated()).negated()
}

func (s runeSet) meets(other runeSet) bool { return len(s.intersection(other)) > 0 }

// folded adds the other cases of the letters up to limit.
func (s runeSet) folded(limit rune) runeSet {
	var others runeSet
	for _, span := range s {
		for r := span.low; r <= min(span.high, limit); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, runeRange{other, other})
				}
			}
		}
	}
	return union(s, others)
}

// lastCased is past every character that has another case.
const lastCased = 0x1e943

var (
	anyCharacter    = runeSet{{0, unicode.MaxRune}}
	lineFeed        = setOf("\n")
	lineTerminators = setOf("\n\r\u0085\u2028\u2029")
	// shorthands are \d and its like. The upper-case letter is the opposite.
	shorthands = map[rune]runeSet{
		'd': setOf("0-9"), 'w': setOf("a-zA-Z0-9_"), 's': setOf(" \t-\r"), 'v': setOf("\n-\r\u0085\u2028\u2029"),
		'h': setOf(" \t\u00a0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000"),
	}
	asciiProperties = map[string]string{
		"Lower": "a-z", "Upper": "A-Z", "ASCII": "\x00-\x7f", "Alpha": "a-zA-Z", "Digit": "0-9", "Alnum": "a-zA-Z0-9",
		"Punct": "!-/:-@[-`{-~", "Graph": "!-~", "Print": " -~", "Blank": " \t", "Cntrl": "\x00-\x1f\x7f",
		"XDigit": "0-9a-fA-F", "Space": " \t-\r",
	}
	unicodeProperties = map[string][]*unicode.RangeTable{
		"isalphabetic": {unicode.L, unicode.Nl, unicode.Other_Alphabetic}, "isletter": {unicode.L}, "isdigit": {unicode.Nd},
		"islowercase": {unicode.Ll, unicode.Other_Lowercase}, "isuppercase": {unicode.Lu, unicode.Other_Uppercase},
		"ispunctuation": {unicode.P}, "iscontrol": {unicode.Cc}, "iswhite_space": {unicode.White_Space},
		"iswhitespace": {unicode.White_Space}, "javaletter": {unicode.L}, "javadigit": {unicode.Nd},
		"javaletterordigit": {unicode.L, unicode.Nd},
	}
	// caseBlindProperties replace a property under (?i).
	caseBlindProperties = map[string]string{"Lower": "Alpha", "Upper": "Alpha", "Lu": "LC", "Ll": "LC", "Lt": "LC"}
)

// property looks up what \p{name} means.
func property(name string, ignoreCase bool) (runeSet, bool) {
	if tables, ok := unicodeProperties[strings.ToLower(name)]; ok {
		return tableSet(tables...), !ignoreCase || !strings.HasSuffix(strings.ToLower(name), "case")
	}
	bare := name
	for _, prefix := range []string{"Is", "gc=", "general_category=", "sc=", "script="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	prefixed := bare != name
	if blind, ok := caseBlindProperties[bare]; ok && ignoreCase {
		bare = blind
	}
	if characters, ok := asciiProperties[bare]; ok && !prefixed {
		return setOf(characters), true
	}
	if table, ok := unicode.Categories[bare]; ok {
		return tableSet(table), true
	}
	for script, table := range unicode.Scripts {
		if prefixed && strings.EqualFold(script, bare) {
			return tableSet(table), true
		}
	}
	return nil, false
}
