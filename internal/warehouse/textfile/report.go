package textfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dqstudio/internal/warehouse/cell"
	"dqstudio/rules"
)

func (c *conversion) report(found *findings, v verdict) Result {
	result := Result{Reading: c.reading, Nested: map[string]rules.Type{}}
	reading := &result.Reading
	reading.RejectedRows, reading.Rejected = found.rejected, found.rejects
	reading.Questions = slices.Concat(reading.Questions, c.layoutQuestions(found, v.plans), v.questions, c.missingWordQuestions(found, v.plans))
	if found.blankLines > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("Skipped %s.", counted(found.blankLines, "empty line")))
	}
	if found.emptyRows > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("Skipped %s at the end.", counted(found.emptyRows, "row of bare separators")))
	}
	if found.headers > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("Skipped %s with the header again.", counted(found.headers, "line")))
	}
	if nulls := found.nullRows; nulls.count > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("Read %s as missing values, from line %d. Delete any that only leave a gap.", counted(nulls.count, "row of bare separators"), nulls.first))
	}
	used := &reading.Used
	used.MissingWords, used.Types = c.missingWords, map[string]rules.TypeKind{}
	used.DecimalMark, used.DateOrder = c.options.DecimalMark, c.options.DateOrder
	for i, column := range c.columns[:c.keptColumns(found)] {
		chosen, traits := v.plans[i], found.columns[i].traits
		if column.nested != nil && c.fixed[i] == "" {
			result.Nested[column.name] = *column.nested
			continue
		}
		used.Types[column.name] = chosen.kind
		if c.fixed[i] == "" {
			reading.Inferred = append(reading.Inferred, column.name)
			if note, applies := serialNote(column.name, &found.columns[i]); applies {
				reading.Notes = append(reading.Notes, note)
			}
			if traits&^(cell.Blank|cell.Missing) == 0 {
				reading.Empty = append(reading.Empty, column.name)
			}
			if chosen != textPlan && (!c.spellsDates || !traits.Has(cell.ISO)) {
				reading.Respelled = append(reading.Respelled, column.name)
			}
		}
		if chosen.mark != 0 && traits.Has(bothMarks|marksInDoubt) {
			used.DecimalMark = cmp.Or(used.DecimalMark, string(chosen.mark))
		}
		if chosen.typ().Family() == rules.FamilyTime && traits.Has(cell.YearLast) {
			used.DateOrder = cmp.Or(used.DateOrder, chosen.dateOrder())
		}
	}
	return result
}

// missingWordQuestions points out a word that is NULL among the file's numbers, and text in another column.
func (c *conversion) missingWordQuestions(found *findings, plans []plan) (questions []rules.Question) {
	if len(c.options.MissingWords) > 0 {
		return nil
	}
	for w, word := range usualMissingWords {
		var asText []string
		isNull := false
		for i, column := range c.columns {
			switch count := found.columns[i].missing[w]; {
			case count > 0 && plans[i] != textPlan:
				isNull = true
			case count > 0 && c.fixed[i] == "":
				asText = append(asText, fmt.Sprintf("%s (%s)", column.name, counted(count, "row")))
			}
		}
		if isNull && len(asText) > 0 {
			questions = append(questions, rules.Question{Problem: rules.Problem{Field: "missing_words", Message: fmt.Sprintf(
				"%s means a missing value in other columns, but is kept as text in %s: set the missing words to %[1]s if it means that there too, or else the type to string",
				word, strings.Join(asText, ", "))}})
		}
	}
	return questions
}

func (c *conversion) layoutQuestions(found *findings, plans []plan) []rules.Question {
	questions := c.totalsQuestions(found, plans)
	if found.rejected > found.rows && c.reading.Used.Separator != "" && c.options.Separator == "" && c.options.HeaderRow == 0 {
		questions = append(questions, ask(optionSeparator, "", found.rejects[0].Line, "most lines could not be read as rows: check the separator and the header row"))
	}
	for _, name := range slices.Sorted(maps.Keys(c.options.Types)) {
		if !slices.ContainsFunc(c.columns, func(column sourceColumn) bool { return strings.EqualFold(column.name, name) }) {
			questions = append(questions, ask(optionTypes, name, 0, "a type is set for %s, but there is no such column", name))
		}
	}
	return questions
}

// counted writes a count and a phrase whose noun is "line", "row" or "cell".
func counted[N int | int64](n N, phrase string) string {
	if n != 1 {
		phrase = strings.NewReplacer("line", "lines", "row", "rows", "cell", "cells").Replace(phrase)
	}
	return fmt.Sprint(n, " ", phrase)
}
