package rules

import "time"

// Template is a rule of the library. It is written as an ordinary rule, whose columns are its slots.
type Template struct {
	Head  `json:"-"`
	Title string `json:"title"`
	Group string `json:"group"`
	// Versions holds every rule that it has been, oldest first.
	Versions  []Rule `json:"versions"`
	Slots     []Slot `json:"slots"`
	CreatedBy string `json:"created_by"`
	// UpdatedBy is "" for a starter that nobody has changed.
	UpdatedBy string    `json:"updated_by"`
	UpdatedAt time.Time `json:"updated_at"`
	Deleted   bool      `json:"deleted"`
}

// Rule is the newest version.
func (t Template) Rule() Rule { return t.Versions[len(t.Versions)-1] }

// Version is the number of the newest version.
func (t Template) Version() int { return len(t.Versions) }

// MayBeDeletedBy reports whether the caller added it, or is an admin.
func (t Template) MayBeDeletedBy(caller Caller) bool {
	return t.CreatedBy == caller.Email || caller.Can(MayAdminister, Scope{})
}

// Slot is a column of a template, and the columns that it stands for. Blank fields match everything.
type Slot struct {
	Name string `json:"name"`
	// Pattern is names with commas between them, in which * is any text.
	Pattern string `json:"pattern,omitempty"`
	// Type is a Family, or a TypeKind.
	Type string `json:"type,omitempty"`
	// Tag is "key" or "key=value".
	Tag string `json:"tag,omitempty"`
}

// TemplateUse is a rule that was made from a template.
type TemplateUse struct {
	RuleSummary
	// Version is the template's that its newest version has.
	Version int
}
