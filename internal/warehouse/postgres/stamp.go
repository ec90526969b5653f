package postgres

import (
	"context"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// ListingStamp implements warehouse.Stamped. It holds until any write on the server ends.
func (e *Engine) ListingStamp(ctx context.Context) (warehouse.Stamp, error) {
	then, err := e.snapshot(ctx)
	return func(ctx context.Context, _ []rules.Scope) bool {
		now, err := e.snapshot(ctx)
		return err == nil && now == then
	}, err
}

func (e *Engine) snapshot(ctx context.Context) (visible string, err error) {
	err = e.forEachRow(ctx, "SELECT pg_catalog.txid_current_snapshot()::text", nil, func(row warehouse.Scanner) error { return row.Scan(&visible) })
	return visible, err
}
