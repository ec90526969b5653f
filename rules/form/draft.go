package form

import (
	"encoding/json"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// Draft is one rule that is open in the editor. The page holds it between requests, so the server
// keeps nothing, and every save is checked afresh.
type Draft struct {
	Form
	// ID and Seen name the stored rule and the version that was opened; both are zero for a new one.
	ID   string `json:",omitempty"`
	Seen int    `json:",omitempty"`
	// Original is that version's YAML.
	Original string `json:",omitempty"`
	// Table is that version's, which for a cross-table rule is its name.
	Table rules.TableName `json:",omitzero"`
	// Tried is set once a save was tried, after which blank fields count as mistakes.
	Tried bool `json:",omitempty"`
}

// Encode writes the draft for a hidden field.
func (d Draft) Encode() string {
	data, _ := json.Marshal(d) // text, numbers and booleans cannot fail
	return string(data)
}

// DecodeDraft is the inverse of Encode.
func DecodeDraft(text string) (draft Draft, err error) {
	if json.Unmarshal([]byte(text), &draft) != nil || draft.Inputs == nil {
		return draft, rules.Errorf(rules.ErrInvalid, "The editor's state cannot be read. Copy your work, and reload the page.")
	}
	return draft, nil
}

// IsBlank reports whether the draft is a new rule that has not been started.
func (d Draft) IsBlank() bool { return d.ID == "" && d.Function == "" && !d.AsYAML }

// Changed reports whether there is anything to save, given what the form reads as and its table.
func (d Draft) Changed(outcome Outcome, table rules.TableName) bool {
	if d.ID == "" {
		return !d.IsBlank()
	}
	original, _ := dqx.ParseRule(d.Original)
	return !outcome.Complete() || !d.Table.Is(table) || !original.Equal(outcome.Rule.Value)
}
