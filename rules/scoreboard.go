package rules

import (
	"cmp"
	"hash/crc32"
	"slices"

	"dqstudio/rules/lists"
)

// Scoreboard is Insights that can take in some tables' new standings without going over all the others.
type Scoreboard struct {
	Insights
	// shares split the tables by their keys. One is summed anew when a table of its changes, since
	// taking a score out of a sum would leave errors of rounding behind.
	shares [64]share
}

type share struct {
	tables []*scoredTable
	sums   scoreSums
}

// scoredTable is all that one table adds to Insights.
type scoredTable struct {
	TableScore
	dimensions        scoresByName
	troubled, changed []*RuleStanding
}

// With returns a board on which some tables have other standings, or none. Those of other tables must
// not be on the board yet. The days must be the same each time.
func (b Scoreboard) With(tableKeys []string, standings []Standing, settings SettingsByTable, days []string) Scoreboard {
	byTable := map[string][]Standing{}
	for _, key := range tableKeys {
		byTable[key] = nil
	}
	for _, standing := range standings {
		key := standing.Suite.Table.Key()
		byTable[key] = append(byTable[key], standing)
	}
	var out, in [len(b.shares)][]*scoredTable
	for key, suites := range byTable {
		n := crc32.ChecksumIEEE([]byte(key)) % uint32(len(b.shares))
		if out[n] = append(out[n], lists.Run(b.shares[n].tables, key, func(t *scoredTable) string { return t.key })...); len(suites) > 0 {
			in[n] = append(in[n], scoreTable(key, suites, settings, days))
		}
	}
	total := newSums(days)
	for n := range b.shares {
		if len(out[n])+len(in[n]) > 0 {
			b.shares[n] = shareOf(lists.Exchange(b.shares[n].tables, out[n], in[n], func(a, b *scoredTable) int { return cmp.Compare(a.key, b.key) }), days)
		}
		total.add(b.shares[n].sums)
	}
	b.Score, b.Trend, b.NotPassing, b.Unusual = total.score, total.trend.mean(days), total.notPassing, total.unusual
	b.Domains, b.Dimensions = total.domains.worstFirst(), total.dimensions.worstFirst()
	gone, come := listsOf(slices.Concat(out[:]...)), listsOf(slices.Concat(in[:]...))
	b.Tables = lists.Exchange(b.Tables, gone.Tables, come.Tables, worstTableFirst)
	b.Rules = lists.Exchange(b.Rules, gone.Rules, come.Rules, worstRuleFirst)
	b.Changes = lists.Exchange(b.Changes, gone.Changes, come.Changes, gravestChangeFirst)
	return b
}

func listsOf(tables []*scoredTable) (all Insights) {
	for _, t := range tables {
		all.Tables, all.Rules, all.Changes = append(all.Tables, &t.TableScore), append(all.Rules, t.troubled...), append(all.Changes, t.changed...)
	}
	return all
}

func worstTableFirst(a, b *TableScore) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.key, b.key))
}

func worstRuleFirst(a, b *RuleStanding) int {
	return cmp.Or(cmp.Compare(a.Criticality, b.Criticality), cmp.Compare(a.Score.Percent(), b.Score.Percent()), byTableAndPlace(a, b))
}

func gravestChangeFirst(a, b *RuleStanding) int {
	return cmp.Or(b.change()-a.change(), byTableAndPlace(a, b))
}

func byTableAndPlace(a, b *RuleStanding) int {
	return cmp.Or(cmp.Compare(a.tableKey, b.tableKey), a.place-b.place)
}

func scoreTable(key string, suites []Standing, settings SettingsByTable, days []string) *scoredTable {
	name, trend := suites[0].Suite.Table, make(dailySums, len(days))
	t := &scoredTable{TableScore: TableScore{Table: name, Ownership: settings.Ownership(name), Passed: true, key: key}}
	for _, suite := range suites {
		trend.add(suite.Days, days)
		t.Score, t.Broke, t.Passed = t.Score.Plus(suite.Score().AsOne()), t.Broke || suite.Broke, t.Passed && suite.FailedRunID == ""
		if suite.At.After(t.At) {
			t.RunID, t.At = suite.RunID, suite.At
		}
		if len(t.Departures) == 0 {
			t.Departures = suite.Departures
		}
		for _, clause := range suite.Clauses {
			if clause.IsTroubled() {
				t.Troubled++
			}
		}
		if !suite.Broke {
			t.addClauses(suite)
		}
	}
	t.Trend = trend.mean(days)
	return t
}

func (t *scoredTable) addClauses(suite Standing) {
	t.dimensions.add(suite.Sound...)
	for _, clause := range suite.Clauses {
		t.dimensions.add(NamedScore{string(clause.Dimension), clause.Score, 1})
		rule := &RuleStanding{clause, suite.Suite, suite.RunID, t.key, len(t.troubled) + len(t.changed)}
		if clause.IsTroubled() {
			t.troubled = append(t.troubled, rule)
		}
		if clause.change() > 0 {
			t.changed = append(t.changed, rule)
		}
	}
}

// scoreSums is the figures of Insights, in a form that adds up.
type scoreSums struct {
	score               Score
	trend               dailySums
	domains, dimensions scoresByName
	notPassing, unusual int64
}

func newSums(days []string) scoreSums { return scoreSums{trend: make(dailySums, len(days))} }

func (s *scoreSums) add(more scoreSums) {
	s.score, s.notPassing, s.unusual = s.score.Plus(more.score), s.notPassing+more.notPassing, s.unusual+more.unusual
	for day, sum := range more.trend {
		s.trend[day] = s.trend[day].Plus(sum)
	}
	s.domains.add(more.domains...)
	s.dimensions.add(more.dimensions...)
}

func shareOf(tables []*scoredTable, days []string) share {
	sums := newSums(days)
	for _, t := range tables {
		sums.add(scoreSums{score: t.Score.AsOne(), domains: scoresByName{{t.Domain, t.Score.AsOne(), 1}}, dimensions: t.dimensions})
		sums.trend.add(t.Trend, days)
		if !t.Passed {
			sums.notPassing++
		}
		if len(t.Departures) > 0 {
			sums.unusual++
		}
	}
	return share{tables, sums}
}

// dailySums averages trends day by day.
type dailySums []Score

// add lets a score hold until the next, so that a day on which only some tables ran does not look like a change.
func (sums dailySums) add(trend []DayScore, days []string) {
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

func (sums dailySums) mean(days []string) (mean []DayScore) {
	for i, sum := range sums {
		if sum.Known() {
			mean = append(mean, DayScore{days[i], sum.Percent()})
		}
	}
	return mean
}

// scoresByName is in the order of the names.
type scoresByName []NamedScore

func (scores *scoresByName) add(others ...NamedScore) {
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

func (scores scoresByName) worstFirst() []NamedScore {
	return slices.SortedStableFunc(slices.Values(scores), func(a, b NamedScore) int { return cmp.Compare(a.Score.Percent(), b.Score.Percent()) })
}
