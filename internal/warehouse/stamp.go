package warehouse

import (
	"context"

	"dqstudio/rules"
)

// Stamped is an engine that can tell, much faster than by listing its tables, that none has come or gone.
type Stamped interface {
	// ListingStamp notes how things stand. It is nil while a later change could not be told from that.
	ListingStamp(ctx context.Context) (Stamp, error)
}

// Filed is a Stamped engine whose tables are files, and whose stamp looks at the folder of each schema.
type Filed interface {
	Stamped
	// Entry is one table's, as it is now.
	Entry(name rules.TableName) (rules.TableEntry, error)
}

// Stamp reports whether no table has come to, or left, some scopes since it was made. It misses a
// folder that becomes a table only by gaining its first part, and the reverse.
type Stamp func(ctx context.Context, in []rules.Scope) (holds bool)
