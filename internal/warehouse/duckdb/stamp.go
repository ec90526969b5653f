//go:build cgo

package duckdb

import (
	"slices"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// ListingStamp implements warehouse.Stamped.
func (e *Engine) ListingStamp() warehouse.Stamp {
	if len(e.files.named) > 0 {
		return nil
	}
	var stamps []warehouse.Stamp
	for _, catalog := range e.files.catalogs {
		stamp := catalog.Stamp()
		if stamp == nil {
			return nil
		}
		stamps = append(stamps, stamp)
	}
	return func(in []rules.Scope) bool {
		return !slices.ContainsFunc(stamps, func(holds warehouse.Stamp) bool { return !holds(in) })
	}
}

// Entry implements warehouse.Stamped.
func (e *Engine) Entry(name rules.TableName) (rules.TableEntry, error) {
	source, err := e.files.find(name)
	return source.TableEntry, err
}
