package rules

// Review is everything that a document's page shows.
type Review struct {
	Document Document
	// Versions are oldest first.
	Versions []Version
	History  []AuditEntry
	Threads  []Thread
	Comparison
	// Assessment classifies the comparison, for the kinds that others rely on.
	Assessment Assessment
	// Actions lists what the caller may do now. Blocked says why approving is not among them.
	Actions []Action
	Blocked string
	// Frozen says why the document cannot be changed here at all, or is "".
	Frozen string
}
