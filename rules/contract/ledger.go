package contract

import (
	"cmp"
	"slices"

	"dqstudio/rules"
)

// Standing is where a clause stands in the ledger.
type Standing string

// The standings. A clause is Unchecked until its table has been run.
const (
	Passing      Standing = "passing"
	Failing      Standing = "failing"
	NotEvaluated Standing = "not_evaluated"
	Descriptive  Standing = "descriptive"
	Unchecked    Standing = "unchecked"
)

// Standings lists them, those that need attention first.
var Standings = []Standing{Failing, NotEvaluated, Unchecked, Passing, Descriptive}

// Entry is one line of a ledger.
type Entry struct {
	Clause
	Standing Standing
	// Reason explains the standing. Check is the verdict behind it, which is zero if there is none.
	Reason string
	Check  rules.CheckResult
}

// Ledger accounts for every one of some clauses, from the checks of a run, which may be none.
func Ledger(clauses []Clause, checks []rules.CheckResult) []Entry {
	byName := make(map[string]rules.CheckResult, len(checks))
	for _, check := range checks {
		byName[check.Name] = check
	}
	entries := make([]Entry, len(clauses))
	for i, clause := range clauses {
		entry := Entry{Clause: clause, Standing: Unchecked, Check: byName[clause.Name]}
		entry.Reason = entry.Check.Explanation()
		switch entry.Check.Status {
		case rules.Passed:
			entry.Standing = Passing
		case rules.NoRows:
			entry.Standing, entry.Reason = Passing, "there are no rows to judge"
		case rules.Failed:
			entry.Standing = Failing
		case rules.NotEvaluated:
			entry.Standing = NotEvaluated
		}
		switch promise := clause.Promise.(type) {
		case Note:
			entry.Standing, entry.Reason = Descriptive, cmp.Or(promise.Reason, "it says nothing that rows could break")
		case Unsupported:
			entry.Standing, entry.Reason = NotEvaluated, promise.Reason
		}
		entries[i] = entry
	}
	return entries
}

// Tally counts a ledger's entries by their standing.
type Tally map[Standing]int

// Add counts more entries.
func (t Tally) Add(entries []Entry) Tally {
	for _, entry := range entries {
		t[entry.Standing]++
	}
	return t
}

// Unrun is the result of a table that could not be checked at all.
func (t Table) Unrun(reason string) (result rules.Result) {
	for i, clause := range t.Clauses {
		if !clause.IsDescriptive() {
			check := clause.NewCheck(i)
			check.Status, check.Reason = rules.NotEvaluated, cmp.Or(check.Reason, reason)
			result.Checks = append(result.Checks, check)
		}
	}
	return result
}

// NewCheck starts the result of the clause at an index of its table.
func (c Clause) NewCheck(index int) rules.CheckResult {
	check := rules.CheckResult{Name: c.Name, Criticality: c.Criticality, Rule: index, Function: "sql_query"}
	switch promise := c.Promise.(type) {
	case Shape:
		check.Function = "has_valid_schema"
	case RowCount:
		check.Function = "row_count"
	case Age:
		check.Function = either(promise.Oldest, "retention", "freshness")
	case Unique:
		check.Function = "is_unique"
	case Unsupported:
		check.Function, check.Status, check.Reason = "unsupported", rules.NotEvaluated, promise.Reason
	default:
		if rule, ok := c.check(rules.Table{}); ok {
			check.Function = rule.Function()
		}
	}
	return check
}

// SaysMoreThanShape reports whether the table promises anything about its rows.
func (t Table) SaysMoreThanShape() bool {
	return slices.ContainsFunc(t.Clauses, func(c Clause) bool {
		_, isShape := c.Promise.(Shape)
		return !isShape && !c.IsDescriptive()
	})
}

// InOrder returns checks in the order of the table's clauses. Those that it lacks come first.
func (t Table) InOrder(checks []rules.CheckResult) []rules.CheckResult {
	place := make(map[string]int, len(t.Clauses))
	for i, clause := range t.Clauses {
		place[clause.Name] = i + 1
	}
	return slices.SortedStableFunc(slices.Values(checks), func(a, b rules.CheckResult) int { return place[a.Name] - place[b.Name] })
}
