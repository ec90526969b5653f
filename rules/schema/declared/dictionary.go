package declared

import (
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/schema"
	"dqstudio/rules/scoreboard"
)

// Entry is one table of the dictionary.
type Entry struct {
	Document rules.Document
	Table    schema.Table
	Columns  []Column
	// Rules holds the live rules that are about no one column.
	Rules []Rule
	// Quality is zero until the table's rules have been run.
	Quality rules.TableScore
}

// Column is a column with the live rules that read it.
type Column struct {
	schema.Column
	Rules []Rule
}

// Rule is a live rule, and its latest result. That is zero until this version of it has been run.
type Rule struct {
	ID       string
	Sentence rules.Sentence
	Result   rules.CheckResult
}

// NewEntry gives each of a table's columns its rules, as their live versions are summarised.
func NewEntry(d rules.Document, t schema.Table, live []rules.RuleSummary, standing rules.Standing) Entry {
	clauses := map[string]rules.ClauseStanding{}
	for _, clause := range standing.Clauses {
		clauses[clause.DocumentID] = clause
	}
	entry, position := Entry{Document: d, Table: t}, map[string]int{}
	if standing.RunID != "" {
		entry.Quality = *scoreboard.Of([]rules.Standing{standing}, nil, nil).Tables[0]
	}
	for i, c := range t.Columns {
		entry.Columns, position[strings.ToLower(c.Name)] = append(entry.Columns, Column{Column: c}), i
	}
	for _, summary := range live {
		rule, placed := Rule{ID: summary.ID, Sentence: summary.Sentence}, false
		if c := clauses[rule.ID]; c.Version == summary.Approved.Number && !standing.Broke {
			rule.Result = rules.CheckResult{Criticality: c.Criticality, Status: c.Status, CheckedRows: c.CheckedRows, FailedRows: c.FailedRows}
		}
		for _, name := range summary.Approved.Columns[summary.Approved.Table.Key()] {
			if i, declared := position[strings.ToLower(name)]; declared {
				entry.Columns[i].Rules, placed = append(entry.Columns[i].Rules, rule), true
			}
		}
		if !placed {
			entry.Rules = append(entry.Rules, rule)
		}
	}
	return entry
}

// Narrowed keeps the columns that a search is about: those that hold a word of it which the table's
// own name lacks. If none does, the search is about the table, and all are kept.
func (e Entry) Narrowed(search string, onlyPersonal bool) Entry {
	if onlyPersonal {
		e.Columns, e.Rules = slices.DeleteFunc(slices.Clone(e.Columns), func(c Column) bool { return c.PII == "" }), nil
	}
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(search)), func(word string) bool {
		return strings.Contains(e.Document.Current.Table.Key(), word)
	})
	matching := slices.DeleteFunc(slices.Clone(e.Columns), func(c Column) bool {
		text := strings.ToLower(columnWords(c.Column))
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	})
	if len(matching) > 0 {
		e.Columns, e.Rules = matching, nil
	}
	return e
}
