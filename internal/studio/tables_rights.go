package studio

import (
	"context"

	"dqstudio/rules"
)

// maySeeCaptured returns an ErrForbidden unless the caller may see values that were read from the
// tables earlier and stored. capturedBy is the address of whose rights read them; "" is the studio.
func (t *Tables) maySeeCaptured(ctx context.Context, caller rules.Caller, tables rules.NamedTables, capturedBy string) error {
	return caller.RequireOnAll(rules.MayRead, tables)
}

// MissingGrants lists what an admin must grant before schedules can read the tables.
func (t *Tables) MissingGrants(ctx context.Context, tables rules.NamedTables) ([]rules.MissingGrant, error) {
	return nil, nil
}
