package rules

import (
	"cmp"
	"slices"
	"time"
)

// Insights is how a set of tables stands.
type Insights struct {
	// Score is the mean of the tables' scores, and Trend the same for each day.
	Score Score
	Trend []DayScore
	// Tables, Domains and Rules start with the worst. Rules holds only those in trouble.
	Tables              []*TableScore
	Domains, Dimensions []NamedScore
	Rules               []*RuleStanding
	// Changes holds the rules whose verdict or count differs from the run before, the gravest first.
	Changes []*RuleStanding
	// NotPassing and Unusual count tables.
	NotPassing, Unusual int64
}

// TableScore is how a table stands, over all its suites.
type TableScore struct {
	Table TableName
	// Key is the table's.
	Key string
	Ownership
	Score Score
	Trend []DayScore
	// RunID and At are its latest run's. Broke is set if any of its suites could not be run.
	RunID         string
	At            time.Time
	Broke, Passed bool
	Troubled      int
	Departures    []Departure
}

// NamedScore is the score of a domain or a dimension.
type NamedScore struct {
	Name  string
	Score Score
	// Count is how many tables or rules it covers.
	Count int
}

// ScoresByName is sums of scores, in the order of the names.
type ScoresByName []NamedScore

// Add leaves out what has no score.
func (scores *ScoresByName) Add(others ...NamedScore) {
	for _, more := range others {
		at, known := slices.BinarySearchFunc(*scores, more.Name, func(sum NamedScore, name string) int { return cmp.Compare(sum.Name, name) })
		switch {
		case !more.Score.Known():
		case known:
			sum := &(*scores)[at]
			sum.Score, sum.Count = sum.Score.Plus(more.Score), sum.Count+more.Count
		default:
			*scores = slices.Insert(*scores, at, more)
		}
	}
}

// WorstFirst returns a copy in the order of the scores.
func (scores ScoresByName) WorstFirst() []NamedScore {
	return slices.SortedStableFunc(slices.Values(scores), func(a, b NamedScore) int { return cmp.Compare(a.Score.Percent(), b.Score.Percent()) })
}

// RuleStanding is a clause with where it was last run.
type RuleStanding struct {
	ClauseStanding
	Suite Suite
	RunID string
	// TableKey, and Place among its table's, order those that are otherwise alike.
	TableKey string
	Place    int
}

// IsTroubled reports whether the clause failed or was not evaluated.
func (c ClauseStanding) IsTroubled() bool { return c.Status == Failed || c.Status == NotEvaluated }

// Change ranks how a clause differs from the run before; 0 is not at all.
func (c ClauseStanding) Change() int {
	switch {
	case c.IsTroubled() && c.Status != c.Before && c.Before != "":
		return 4
	case c.Before == Failed && c.Status == Passed:
		return 3
	case c.Status != Failed || c.Before != Failed:
	case c.FailedRows > c.FailedBefore:
		return 2
	case c.FailedRows < c.FailedBefore:
		return 1
	}
	return 0
}

// Coverage is which tables, and which of their columns, have a live rule or contract.
type Coverage struct {
	// Tables counts all of them, and Covered those with any.
	Tables, Covered int
	Page[TableCoverage]
}

// TableCoverage is one table's.
type TableCoverage struct {
	Table TableName
	// Rules counts the live documents on it.
	Rules int
	// Columns is 0 if the table has no rule, or could not be opened in time.
	Columns int
	Bare    []string
}
