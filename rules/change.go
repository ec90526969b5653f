package rules

import "slices"

// Change is one difference between two versions of a document, classified.
type Change struct {
	Contract string     `json:"contract,omitempty"`
	Table    string     `json:"table,omitempty"`
	Column   string     `json:"column,omitempty"`
	Kind     ChangeKind `json:"kind"`
	Breaking bool       `json:"breaking"`
	// Description says what changed, in a line.
	Description string `json:"description"`
}

// ChangeKind classifies a change. Package contract lists the kinds.
type ChangeKind string

// Breaks reports whether any of the changes is breaking.
func Breaks(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking })
}

// Assessment is what replacing one version with another means to those who rely on it.
type Assessment struct {
	// Changes has the breaking ones first.
	Changes []Change
	// Consumers are those who rely on the earlier version.
	Consumers []string
	// Refusal says why the change cannot be submitted, or is "".
	Refusal string
	// NeedsAcknowledgement is set where an approver has to accept the breaking changes by name.
	NeedsAcknowledgement bool
}

// Breaking returns the changes that break.
func (a Assessment) Breaking() []Change {
	return slices.DeleteFunc(slices.Clone(a.Changes), func(c Change) bool { return !c.Breaking })
}
