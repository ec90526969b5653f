package rules

// Candidate is a rule that is offered to someone, who may save it.
type Candidate struct {
	Table TableName
	Rule  Rule
	// Reason says why it is offered: what the data shows, or the words that it came from.
	Reason string
	// Words is the sentence that the built-in reader made it from.
	Words string `json:"-"`
	// Optional marks one that is offered but not advised, as when some rows break it.
	Optional bool
	// Checks are the results of its dry run, and Sample says which rows that judged, if not all.
	Checks []CheckResult
	Sample *Sample
	// Changes is set if the candidate is a new version of a stored rule.
	Changes *ChangedRule
	// Known says that the table has such a rule already. It is worked out on each reading.
	Known bool `json:"-"`
}

// ChangedRule is the stored version that a candidate would follow.
type ChangedRule struct {
	ID      string
	Version int
	Before  Sentence
}

// Omission is something that gave no candidate, and why.
type Omission struct {
	// Text is a sentence that was not understood, a model's faulty rule, or a table's name.
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// Findings is what came of one request for rules.
type Findings struct {
	Candidates []Candidate
	Omissions  []Omission
}

// Add appends the findings of another part of the same request.
func (f *Findings) Add(more Findings) {
	f.Candidates, f.Omissions = append(f.Candidates, more.Candidates...), append(f.Omissions, more.Omissions...)
}

// Suggestions is what a request for rules asked and found.
type Suggestions struct {
	Source Source
	// Description is set if the source is plain language, and Template names a library's rule.
	Description Description
	Template    string
	// Model names the language model that was asked, if one was.
	Model string
	Findings
}

// Description asks for rules in plain language.
type Description struct {
	Text string
	// Tables holds one table, or those that a cross-table query may read.
	Tables []TableName
	// RuleID is the rule that the text changes, if any. Tables is then not needed.
	RuleID string
	// BuiltIn asks the built-in reader even where there is a model.
	BuiltIn bool
}

// ModelSettings is what an admin decides about the language model.
type ModelSettings struct {
	Head `json:"-"`
	// ShareValues lets prompts hold the columns' ranges and commonest values.
	ShareValues bool `json:"share_values"`
}
