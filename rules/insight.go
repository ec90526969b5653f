package rules

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Insights is how a set of tables stands.
type Insights struct {
	// Score is the mean of the tables' scores, and Trend the same for each day.
	Score Score
	Trend []DayScore
	// Tables, Domains and Rules start with the worst. Rules holds only those in trouble.
	Tables              []TableScore
	Domains, Dimensions []NamedScore
	Rules               []RuleStanding
	// Changes holds the rules whose verdict or count differs from the run before, the gravest first.
	Changes []RuleStanding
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
func InsightsOf(standings []Standing, settings SettingsByTable, days []string) (insights Insights) {
	byTable := map[string][]Standing{}
	dimensions, domains := scoresByName{}, scoresByName{}
	for _, standing := range standings {
		key := standing.Suite.Table.Key()
		byTable[key] = append(byTable[key], standing)
		if standing.Broke {
			continue
		}
		for _, dimension := range standing.Sound {
			dimensions.add(dimension)
		}
		for _, clause := range standing.Clauses {
			dimensions.add(NamedScore{string(clause.Dimension), clause.Score, 1})
			rule := RuleStanding{clause, standing.Suite, standing.RunID}
			if clause.IsTroubled() {
				insights.Rules = append(insights.Rules, rule)
			}
			if clause.change() > 0 {
				insights.Changes = append(insights.Changes, rule)
			}
		}
	}
	var trends [][]DayScore
	for _, key := range slices.Sorted(maps.Keys(byTable)) {
		table := tableScoreOf(byTable[key], days)
		table.Ownership = settings.Ownership(table.Table)
		if !table.Passed {
			insights.NotPassing++
		}
		if len(table.Departures) > 0 {
			insights.Unusual++
		}
		domains.add(NamedScore{table.Domain, table.Score.AsOne(), 1})
		insights.Score, insights.Tables, trends = insights.Score.Plus(table.Score.AsOne()), append(insights.Tables, table), append(trends, table.Trend)
	}
	insights.Trend, insights.Domains, insights.Dimensions = meanTrend(trends, days), domains.worstFirst(), dimensions.worstFirst()
	slices.SortStableFunc(insights.Tables, func(a, b TableScore) int { return cmp.Compare(a.rank(), b.rank()) })
	slices.SortStableFunc(insights.Rules, func(a, b RuleStanding) int {
		return cmp.Or(cmp.Compare(a.Criticality, b.Criticality), cmp.Compare(a.Score.Percent(), b.Score.Percent()))
	})
	slices.SortStableFunc(insights.Changes, func(a, b RuleStanding) int { return b.change() - a.change() })
	return insights
}

// rank puts a table that could not be run before any score, and one with nothing judged after.
func (t TableScore) rank() float64 {
	if t.Broke {
		return -1
	} else if !t.Score.Known() {
		return 101
	}
	return t.Score.Percent()
}

func tableScoreOf(suites []Standing, days []string) TableScore {
	table := TableScore{Table: suites[0].Suite.Table, Passed: true}
	var trends [][]DayScore
	for _, suite := range suites {
		table.Score, trends = table.Score.Plus(suite.Score().AsOne()), append(trends, suite.Days)
		table.Broke, table.Passed = table.Broke || suite.Broke, table.Passed && suite.FailedRunID == ""
		if suite.At.After(table.At) {
			table.RunID, table.At = suite.RunID, suite.At
		}
		for _, clause := range suite.Clauses {
			if clause.IsTroubled() {
				table.Troubled++
			}
		}
		if len(table.Departures) == 0 {
			table.Departures = suite.Departures
		}
	}
	table.Trend = meanTrend(trends, days)
	return table
}

// meanTrend averages trends day by day. A score holds until the next, so that a day on which only
// some tables ran does not look like a change.
func meanTrend(trends [][]DayScore, days []string) (mean []DayScore) {
	sums := make([]Score, len(days))
	for _, trend := range trends {
		at := -1
		for i, day := range days {
			for at+1 < len(trend) && trend[at+1].Day <= day {
				at++
			}
			if at >= 0 && trend[at].Score != noScore {
				sums[i] = sums[i].Plus(Score{trend[at].Score / 100, 1})
			}
		}
	}
	for i, sum := range sums {
		if sum.Known() {
			mean = append(mean, DayScore{days[i], sum.Percent()})
		}
	}
	return mean
}

type scoresByName map[string]NamedScore

func (scores scoresByName) add(more NamedScore) {
	if sum := scores[more.Name]; more.Score.Known() {
		scores[more.Name] = NamedScore{more.Name, sum.Score.Plus(more.Score), sum.Count + more.Count}
	}
}

func (scores scoresByName) worstFirst() []NamedScore {
	return slices.SortedFunc(maps.Values(scores), func(a, b NamedScore) int {
		return cmp.Or(cmp.Compare(a.Score.Percent(), b.Score.Percent()), cmp.Compare(a.Name, b.Name))
	})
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
