package rules

// Settings are what an admin can change without a restart.
type Settings struct {
	Head `json:"-"`
	// SelfApproval lets approvers approve changes that they had a hand in.
	SelfApproval bool `json:"self_approval"`
	// SampleRows is how many rows a preview judges.
	SampleRows int64 `json:"sample_rows"`
	// TimeZone is where pages show times.
	TimeZone string `json:"display_timezone"`
	// Variables give {{ name }} its value when a rule is tried or run here. Rules are stored and
	// exported with the names, for which a pipeline has values of its own.
	Variables map[string]string `json:"variables"`
	// Labels are offered in the editor.
	Labels []LabelDefinition `json:"label_definitions"`
}

// LabelDefinition is a label's key and its usual values.
type LabelDefinition struct {
	Key    string   `json:"key"`
	Values []string `json:"values"`
}

// DefaultSettings hold until an admin changes them.
func DefaultSettings() Settings { return Settings{SampleRows: 10_000, TimeZone: "UTC"} }
