package warehouse

import "dqstudio/rules"

// Stamped is an engine that can tell, much faster than by listing its tables, that none has come or gone.
type Stamped interface {
	// ListingStamp changes when a table comes or goes. It is "" while that cannot be told. A folder
	// that becomes a table only by gaining its first part, or the reverse, does not change it.
	ListingStamp() string
	// Entry is one table's, as it is now.
	Entry(name rules.TableName) (rules.TableEntry, error)
}
