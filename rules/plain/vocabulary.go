package plain

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// vocabulary is what words can refer to: a table's columns, their values, and its neighbours.
type vocabulary struct {
	Setting
	// names holds the columns that each key may mean, from the surest sort of key to the least sure.
	names [3]map[string][]rules.Column
	// nouns are the words for one of the table's rows.
	nouns map[string]bool
	// endings counts the columns whose names end in each word.
	endings map[string]int
	// isNamed says that the table's name tells what its rows are.
	isNamed bool
	// counted are the words in the names of columns of numbers, which can follow a number: "4 guests".
	counted  map[string]bool
	profiles map[string]rules.ColumnProfile
}

const (
	exactName = iota
	respelledName
	shortenedName
)

func newVocabulary(setting Setting) *vocabulary {
	v := &vocabulary{Setting: setting, nouns: wordSet("row record entry everyone person"), counted: map[string]bool{}, endings: map[string]int{}, profiles: map[string]rules.ColumnProfile{}}
	for _, c := range setting.Profile.Columns {
		v.profiles[c.Name] = c
	}
	if words := singularWords(setting.Table.Name.Table); len(words) > 0 {
		v.nouns[strings.Join(words, " ")], v.nouns[words[len(words)-1]] = true, true
		v.isNamed = slices.ContainsFunc(words, func(word string) bool { return entities[word] })
	}
	for i := range v.names {
		v.names[i] = map[string][]rules.Column{}
	}
	for _, column := range setting.Table.Columns {
		if words := spelledOut(singularWords(column.Name)); len(words) > 0 {
			v.endings[words[len(words)-1]]++
		}
	}
	for i, column := range setting.Table.Columns {
		if words := singularWords(column.Name); len(words) == 2 && words[1] == "id" && (i == 0 || v.profiles[column.Name].Present > 0) && !v.repeats(column.Name, i == 0) {
			v.nouns[words[0]] = true
		}
		v.learn(column)
	}
	return v
}

// repeats reports whether a column's values are shared by rows. A lenient answer overlooks a few faults.
func (v *vocabulary) repeats(column string, lenient bool) bool {
	c := v.profiles[column]
	return c.Distinct < c.Present && (!lenient || c.Distinct*10 < c.Present*7)
}

func singularWords(text string) []string { return lists.Map(rules.NameWords(text), rules.Singular) }

func (v *vocabulary) learn(column rules.Column) {
	add := func(sureness int, key string) {
		if known := v.names[sureness][key]; key != "" && (len(known) == 0 || known[len(known)-1].Name != column.Name) {
			v.names[sureness][key] = append(known, column)
		}
	}
	words := singularWords(column.Name)
	add(exactName, strings.Join(words, ""))
	if len(words) == 0 {
		return
	}
	for _, word := range words {
		v.counted[word] = v.counted[word] || column.Type.Family() == rules.FamilyNumber && !structural[word] && len(word) > 3
	}
	words = spelledOut(words)
	last, head := words[len(words)-1], words[:len(words)-1]
	add(respelledName, looseKey(words))
	add(shortenedName, stemmedKey(words))
	for _, ending := range addedEndings[last] {
		add(respelledName, looseKey(append(slices.Clip(words), ending)))
	}
	for _, ending := range familyEndings[column.Type.Family()] {
		add(shortenedName, stemmedKey(append(slices.Clip(words), ending)))
	}
	if column.Type.Family() == rules.FamilyTime {
		if !timeEndings[last] {
			head = words
		}
		for _, ending := range []string{"date", "time", "timestamp"} {
			if len(head) > 0 {
				add(shortenedName, stemmedKey(append(slices.Clip(head), ending)))
			}
		}
	}
	if plainEndings[last] && !v.nouns[strings.Join(head, " ")] || last == "at" || last == "on" || last == "date" && column.Type.Family() == rules.FamilyTime && !v.nouns[strings.Join(head, " ")] {
		add(shortenedName, stemmedKey(head))
	}
	for i := 1; i < len(words); i++ {
		if rest := words[i:]; len(rest) == 1 && last != "id" && v.endings[last] > 1 {
			add(shortenedName, stemmedKey(rest)) // so that it is known to be unclear
		} else if v.nouns[strings.Join(words[:i], " ")] || i == 1 && (words[0] == "is" || words[0] == "ha") {
			add(respelledName, looseKey(rest))
		} else if len(rest) > 1 || !plainEndings[last] && !timeEndings[last] && !structural[last] || last == "name" {
			add(shortenedName, stemmedKey(rest))
		}
	}
}
