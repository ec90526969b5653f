package rules

import "strings"

// Sentence is a rule in plain words: "amount is between 0 and 500, where region is EU".
type Sentence []Phrase

// Phrase is a run of a sentence's text, with the role that decides how a page sets it.
type Phrase struct {
	Text string
	Role PhraseRole
}

// PhraseRole tells ordinary words from the names and values among them.
type PhraseRole uint8

// The roles of a phrase.
const (
	Words       PhraseRole = iota
	ColumnName             // a column or a table
	LiteralText            // a value, without SQL's quotes
	CodeText               // SQL or a pattern
)

func (s Sentence) String() string {
	var text strings.Builder
	for _, phrase := range s {
		text.WriteString(phrase.Text)
	}
	return text.String()
}
