package observakit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/contract"
)

// Entry is one check as ObservaKit's API reports it.
type Entry struct {
	Rule   string `json:"rule"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Result is one run of a contract, as GET /contracts/results has it.
type Result struct {
	ID          int64   `json:"id,omitempty"`
	ContractID  string  `json:"contract_id"`
	Version     *string `json:"version"`
	Table       string  `json:"table"`
	Passed      bool    `json:"passed"`
	TotalRules  int     `json:"total_rules"`
	PassedRules int     `json:"passed_rules"`
	Violations  []Entry `json:"violations"`
	ValidatedAt string  `json:"validated_at,omitempty"`
}

const unknownVersion = "unknown"

// NewResult sums entries up. Its id is its time in microseconds.
func NewResult(id, version, table string, entries []Entry, at time.Time) Result {
	result := Result{
		ID: at.UnixMicro(), ContractID: id, Version: new(cmp.Or(version, unknownVersion)), Table: table,
		TotalRules: len(entries), Violations: entries, ValidatedAt: at.UTC().Format("2006-01-02T15:04:05.000000"),
	}
	result.PassedRules = len(entries) - len(result.Fresh().Violations)
	result.Passed = result.PassedRules == len(entries)
	return result
}

// Fresh is the result as POST /contracts/validate has it: with only the entries that failed.
func (r Result) Fresh() Result {
	r.ID, r.ValidatedAt = 0, ""
	if r.Violations = slices.DeleteFunc(slices.Clone(r.Violations), func(e Entry) bool { return e.Passed }); *r.Version == unknownVersion {
		r.Version = nil
	}
	return r
}

var columnChecks = []string{columnExists, columnType, "not_null", "unique", "allowed_values", "min_value", "max_value"}

// Entries spells a table's checks as ObservaKit does. A column's existence and type appear only when
// they fail, and the other checks of a missing column not at all. A warning passes.
func Entries(checks []rules.CheckResult) []Entry {
	entries, missing := []Entry{}, map[string]bool{}
	for _, check := range checks {
		kind, column, _ := strings.Cut(check.Name, ":")
		if !slices.Contains(columnChecks, kind) {
			column = ""
		}
		failed := check.Status == rules.Failed
		if (kind == columnExists || kind == columnType) && check.Status == rules.Passed || missing[column] {
			continue
		}
		if kind == columnExists && failed && column != "" {
			missing[column] = true
		}
		entry := Entry{Rule: check.Name, Passed: !failed, Detail: cmp.Or(check.Explanation(), fmt.Sprintf("%d of %d rows fail", check.FailedRows, check.CheckedRows))}
		if check.Status == rules.NotEvaluated {
			entry.Passed, entry.Detail = check.Criticality == rules.CriticalityWarn, "not evaluated: "+entry.Detail
		} else if failed && check.Criticality == rules.CriticalityWarn {
			entry.Passed, entry.Detail = true, "warning: "+entry.Detail
		}
		entries = append(entries, entry)
	}
	return entries
}

// Rejected has an entry if some lines of the table's file could not be read, and so were not judged.
func Rejected(result rules.Result) []Entry {
	if result.RejectedRows == 0 {
		return nil
	}
	return []Entry{{Rule: "rejected_rows", Detail: fmt.Sprintf("%d lines of the file could not be read", result.RejectedRows)}}
}

// Unreadable is the entries of a table that could not be opened.
func Unreadable(table contract.Table, reason string) []Entry {
	checks := table.Unrun("the table could not be read").Checks
	for i, check := range checks {
		if strings.HasPrefix(check.Name, columnExists+":") {
			checks[i].Status = rules.Failed
		}
	}
	return append([]Entry{{Rule: "schema_fetch", Detail: reason}}, Entries(checks)...)
}

// Broken is the result of a file that no contract could be made of.
func Broken(id, file, problem string) Result {
	return NewResult(id, "", "", []Entry{{Rule: "contract_file", Detail: file + ": " + problem}}, time.Time{})
}
