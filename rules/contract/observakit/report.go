package observakit

import (
	"cmp"
	"fmt"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// Entry is one check as ObservaKit's API reports it.
type Entry struct {
	Rule   string `json:"rule"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Entries spells a table's checks as ObservaKit does. A column's existence and type appear only when
// they fail, and the other checks of a missing column not at all. A warning passes.
func Entries(table contract.Table, checks []rules.CheckResult) []Entry {
	entries, missing := []Entry{}, map[string]bool{}
	for _, line := range contract.Ledger(table.Clauses, checks) {
		kind, _, _ := strings.Cut(line.Name, ":")
		isShape := kind == columnExists || kind == columnType
		if line.IsDescriptive() || isShape && line.Standing == contract.Passing || missing[line.On.String()] {
			continue
		}
		if kind == columnExists && line.Standing == contract.Failing {
			missing[line.On.String()] = true
		}
		warns := line.Standing == contract.Failing && line.Check.Criticality == rules.CriticalityWarn
		entry := Entry{Rule: line.Name, Passed: line.Standing == contract.Passing || warns, Detail: detail(line)}
		if warns {
			entry.Detail = "warning: " + entry.Detail
		}
		entries = append(entries, entry)
	}
	return entries
}

func detail(line contract.Entry) string {
	_, isUnique := line.Promise.(contract.Unique)
	switch {
	case line.Standing == contract.NotEvaluated || line.Standing == contract.Unchecked:
		return "not evaluated: " + line.Reason
	case isUnique && line.Reason == "":
		return fmt.Sprintf("%d rows share a value with another", line.Check.FailedRows)
	}
	return cmp.Or(line.Reason, fmt.Sprintf("%d rows fail", line.Check.FailedRows))
}
