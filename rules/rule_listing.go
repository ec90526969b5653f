package rules

import "time"

// RuleSummary is a rule's document together with what lists show of its current version.
type RuleSummary struct {
	Document
	Rule     Rule
	Sentence Sentence
	// LiveSentence is the live version's, where that reads differently.
	LiveSentence Sentence
	Dimension    Dimension
	// Unknown marks a function that the studio cannot evaluate.
	Unknown bool
	// Gone lists what the rule names that no longer exists.
	Gone []Gone
}

// Gone is a table that no longer exists or, when Column is set, one of its columns.
type Gone struct {
	Table  TableName
	Column string
	// Mended is set when only the live version names it, and an open change no longer does.
	Mended bool
}

func (g Gone) String() string {
	text := "The column " + g.Column + " is gone from " + g.Table.String()
	if g.Column == "" {
		text = "The table " + g.Table.String() + " is gone"
	}
	if g.Mended {
		text += ", so the live version cannot be evaluated until the open change is approved"
	}
	return text
}

// NeedsRepair reports whether something that the rule names has gone, with no change that mends it.
func (s RuleSummary) NeedsRepair() bool { return len(s.Gone) > 0 && !s.Gone[0].Mended }

// Breakage is a table that has gone or lost columns, and the rules that still name them.
type Breakage struct {
	Table TableName
	// TableGone is set when the table itself is missing.
	TableGone bool
	// Target is the table that the rules would be pointed at; zero until one is chosen.
	Target Table
	// Columns lists what the rules read and Target lacks.
	Columns []string
	Rules   []RuleSummary
}

// Breakages is what a look at tables has found.
type Breakages struct {
	Items []Breakage
	// Unchecked counts the tables that have not been looked at this time.
	Unchecked int
	// IsEarlier is set if none has, and Items holds only what is left of those found at the last look.
	IsEarlier bool
	// LookedAt is zero unless that look reached every table.
	LookedAt time.Time
}

// ImportEntry is one rule of a file that is being imported.
type ImportEntry struct {
	Rule     Rule
	Name     string
	Problems Problems
	// Known marks a rule that the table already has, or that the file has given before.
	Known bool
}

// IsNew reports whether importing would save the entry.
func (e ImportEntry) IsNew() bool { return !e.Known && len(e.Problems.Blocking()) == 0 }
