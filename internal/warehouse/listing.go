package warehouse

import (
	"cmp"
	"slices"
	"strings"

	"dqstudio/rules"
)

// SortByName puts a listing in the order that Engine.Tables promises.
func SortByName(entries []rules.TableEntry) {
	compare := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	slices.SortFunc(entries, func(a, b rules.TableEntry) int {
		return cmp.Or(compare(a.Name.Catalog, b.Name.Catalog), compare(a.Name.Schema, b.Name.Schema), compare(a.Name.Table, b.Name.Table))
	})
}
