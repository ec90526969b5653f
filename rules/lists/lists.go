// Package lists holds the few slice operations that the standard library lacks.
package lists

import (
	"slices"
	"strings"
)

// Map converts each item. The result is never nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// ContainsFold reports whether name is among names, in any letter case.
func ContainsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
