//go:build cgo

package duckdb

import (
	"maps"
	"slices"
	"strings"

	"dqstudio/rules"
)

// ListingStamp implements warehouse.Stamped.
func (e *Engine) ListingStamp() string {
	var stamps []string
	for _, name := range slices.Sorted(maps.Keys(e.files.catalogs)) {
		stamps = append(stamps, e.files.catalogs[name].Stamp())
	}
	if len(e.files.named) > 0 || slices.Contains(stamps, "") {
		return ""
	}
	return strings.Join(stamps, ", ")
}

// Entry implements warehouse.Stamped.
func (e *Engine) Entry(name rules.TableName) (rules.TableEntry, error) {
	source, err := e.files.find(name)
	return source.TableEntry, err
}
