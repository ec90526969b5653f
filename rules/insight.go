package rules

import (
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
	Ownership
	Score Score
	Trend []DayScore
	// RunID and At are its latest run's. Broke is set if any of its suites could not be run.
	RunID         string
	At            time.Time
	Broke, Passed bool
	Troubled      int
	Departures    []Departure

	key string
}

// NamedScore is the score of a domain or a dimension.
type NamedScore struct {
	Name  string
	Score Score
	// Count is how many tables or rules it covers.
	Count int
}

// RuleStanding is a clause with where it was last run.
type RuleStanding struct {
	ClauseStanding
	Suite Suite
	RunID string
	// tableKey and place, among its table's, order those that are otherwise alike.
	tableKey string
	place    int
}

// IsTroubled reports whether the clause failed or was not evaluated.
func (c ClauseStanding) IsTroubled() bool { return c.Status == Failed || c.Status == NotEvaluated }

// change ranks how a clause differs from the run before; 0 is not at all.
func (c ClauseStanding) change() int {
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

// InsightsOf sums up standings. The trend covers the given days, which are written 2006-01-02.
func InsightsOf(standings []Standing, settings SettingsByTable, days []string) Insights {
	return Scoreboard{}.With(nil, standings, settings, days).Insights
}

// rank puts a table that could not be run before any score, and one with nothing judged after.
func (t *TableScore) rank() float64 {
	if t.Broke {
		return -1
	} else if !t.Score.Known() {
		return 101
	}
	return t.Score.Percent()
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
