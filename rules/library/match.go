package library

import (
	"slices"
	"strings"

	"dqstudio/rules"
)

// LongestPattern bounds a pattern, in bytes.
const LongestPattern = 10_000

// Types lists what a slot's type may be: the families first.
var Types = strings.Fields("number text time boolean collection string tinyint smallint int bigint float double decimal date timestamp timestamp_ntz")

func fits(slot rules.Slot, column rules.Column, tags rules.TableTags) bool {
	key, value, valued := strings.Cut(slot.Tag, "=")
	isWanted := func(tag rules.Label) bool {
		return strings.EqualFold(tag.Key, strings.TrimSpace(key)) && (!valued || strings.EqualFold(tag.Value, strings.TrimSpace(value)))
	}
	return (slot.Type == "" || slot.Type == string(column.Type.Family()) || slot.Type == string(column.Type.Kind)) &&
		(slot.Tag == "" || slices.ContainsFunc(tags.Columns[strings.ToLower(column.Name)], isWanted))
}

// Matches returns each way to fill the slots from a table's columns. Where several slots each fit
// several columns, those go together whose names are otherwise alike: promo_start with promo_end.
// unpaired lists the first slot's columns whose partner is not clear.
func Matches(slots []rules.Slot, table rules.Table, tags rules.TableTags) (matches [][]string, unpaired []string) {
	if len(slots) == 0 {
		return [][]string{nil}, nil
	}
	fitting := make([][]string, len(slots))
	for i, slot := range slots {
		pattern := rules.ParsePattern(slot.Pattern)
		for _, column := range table.Columns {
			if pattern.MatchesColumn(column.Name) && fits(slot, column, tags) {
				fitting[i] = append(fitting[i], column.Name)
			}
		}
	}
	for _, first := range fitting[0] {
		match := []string{first}
		for i, slot := range slots[1:] {
			others := slices.DeleteFunc(slices.Clone(fitting[i+1]), func(name string) bool { return slices.Contains(match, name) })
			alike := slices.IndexFunc(others, func(name string) bool { return rest(name, slot) == rest(first, slots[0]) })
			if alike >= 0 {
				match = append(match, others[alike])
			} else if len(others) == 1 && !slices.ContainsFunc(fitting[0], func(name string) bool {
				return rest(name, slots[0]) == rest(others[0], slot) && slot.Type == slots[0].Type
			}) {
				match = append(match, others[0])
			}
		}
		if len(match) == len(slots) {
			matches = append(matches, match)
		} else if !slices.ContainsFunc(fitting, func(names []string) bool { return len(names) == 0 }) {
			unpaired = append(unpaired, first)
		}
	}
	return matches, unpaired
}

// rest is a column's name without the words that its slot's pattern has.
func rest(name string, slot rules.Slot) string {
	own := rules.NameWords(slot.Pattern)
	return strings.Join(slices.DeleteFunc(rules.NameWords(name), func(word string) bool { return slices.Contains(own, word) }), " ")
}
