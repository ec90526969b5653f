package check

import (
	"slices"

	"dqstudio/rules"
)

// MaxChecks is the most checks that one run may have.
const MaxChecks = 10_000

// Check is a rule applied to one column or key: what a result has one verdict for.
type Check struct {
	// Rule has no for_each_column.
	Rule rules.Rule
	// Func is nil for an unknown function.
	Func *Func
}

// Expand returns a rule's checks: one for each item of for_each_column, or else the rule itself.
func Expand(r rules.Rule) []Check {
	f, _ := Lookup(r.Function())
	items := r.ForEachColumn().Items
	if len(items) == 0 {
		return []Check{{r, f}}
	}
	checks := make([]Check, len(items))
	for i, item := range items {
		checks[i] = Check{r.WithCheckKey("for_each_column", rules.Value{}).WithArgument(itemArgument(item), item), f}
	}
	return checks
}

// itemArgument names the argument that an item of for_each_column becomes.
func itemArgument(item rules.Value) string {
	if item.Kind == rules.ListValue {
		return "columns"
	}
	return "column"
}

// Dimension is the one in user_metadata, else the function's, else validity.
func Dimension(r rules.Rule) rules.Dimension {
	if written := rules.Dimension(r.Metadata(rules.MetaDimension)); slices.Contains(rules.Dimensions, written) {
		return written
	}
	if f, ok := Lookup(r.Function()); ok {
		return f.Dimension
	}
	return rules.Validity
}
