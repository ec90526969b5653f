//go:build cgo

package duckdb

import (
	"context"
	"slices"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// ListingStamp implements warehouse.Stamped.
func (e *Engine) ListingStamp(context.Context) (warehouse.Stamp, error) {
	if len(e.files.named) > 0 {
		return nil, nil
	}
	var stamps []warehouse.Stamp
	for _, catalog := range e.files.catalogs {
		stamp := catalog.Stamp()
		if stamp == nil {
			return nil, nil
		}
		stamps = append(stamps, stamp)
	}
	return func(ctx context.Context, in []rules.Scope) bool {
		return !slices.ContainsFunc(stamps, func(holds warehouse.Stamp) bool { return !holds(ctx, in) })
	}, nil
}

// Entry implements warehouse.Filed.
func (e *Engine) Entry(name rules.TableName) (rules.TableEntry, error) {
	source, err := e.files.find(name)
	return source.TableEntry, err
}
