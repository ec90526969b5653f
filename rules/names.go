package rules

import (
	"strings"
	"unicode"
)

// NameWords splits a column's or a table's name into its words, in lower case: order_total,
// OrderTotal and "Order total" all give order and total. Digits are a word of their own.
func NameWords(name string) (words []string) {
	characters, start := []rune(name), 0
	for i := 0; i <= len(characters); i++ {
		gap := i == len(characters) || !unicode.In(characters[i], unicode.Letter, unicode.Digit, unicode.Mark)
		if gap || i > start && startsWord(characters, i) {
			if i > start {
				words = append(words, strings.ToLower(string(characters[start:i])))
			}
			start = i
			if gap {
				start++
			}
		}
	}
	return words
}

func startsWord(characters []rune, i int) bool {
	before, here := characters[i-1], characters[i]
	endsAcronym := unicode.IsUpper(before) && i+1 < len(characters) && unicode.IsLower(characters[i+1]) && string(characters[i+1:]) != "s"
	return unicode.IsDigit(before) != unicode.IsDigit(here) || unicode.IsUpper(here) && (unicode.IsLower(before) || endsAcronym)
}

// Singular undoes the regular English plurals of a word in lower case. It serves to compare two
// words, so it need not give a real one.
func Singular(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"tuses", "tus"}, {"xes", "x"}, {"ches", "ch"}, {"ss", "ss"}, {"tus", "tus"}, {"s", ""}} {
		if stem, found := strings.CutSuffix(word, ending[0]); found && len(stem+ending[1]) > 1 {
			return stem + ending[1]
		}
	}
	return word
}
