// Package scoreboard sums standings up into insights.
package scoreboard

import (
	"cmp"
	"hash/crc32"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Board is Insights that can take in some tables' new standings without going over all the others.
type Board struct {
	rules.Insights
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
	rules.TableScore
	dimensions        rules.ScoresByName
	troubled, changed []*rules.RuleStanding
}

// Of sums up standings. The trend covers the given days, which are written 2006-01-02.
func Of(standings []rules.Standing, settings rules.SettingsByTable, days []string) rules.Insights {
	return Board{}.With(nil, standings, settings, days).Insights
}

// With returns a board on which some tables have other standings, or none. Those of other tables must
// not be on the board yet. The days must be the same each time.
func (b Board) With(tableKeys []string, standings []rules.Standing, settings rules.SettingsByTable, days []string) Board {
	byTable := map[string][]rules.Standing{}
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
		if out[n] = append(out[n], lists.Run(b.shares[n].tables, key, func(t *scoredTable) string { return t.Key })...); len(suites) > 0 {
			in[n] = append(in[n], scoreTable(key, suites, settings, days))
		}
	}
	total := newSums(days)
	for n := range b.shares {
		if len(out[n])+len(in[n]) > 0 {
			b.shares[n] = shareOf(lists.Exchange(b.shares[n].tables, out[n], in[n], func(a, b *scoredTable) int { return cmp.Compare(a.Key, b.Key) }), days)
		}
		total.add(b.shares[n].sums)
	}
	b.Score, b.Trend, b.NotPassing, b.Unusual = total.score, total.trend.mean(days), total.notPassing, total.unusual
	b.Domains, b.Dimensions = total.domains.WorstFirst(), total.dimensions.WorstFirst()
	gone, come := listsOf(slices.Concat(out[:]...)), listsOf(slices.Concat(in[:]...))
	b.Tables = lists.Exchange(b.Tables, gone.Tables, come.Tables, worstTableFirst)
	b.Rules = lists.Exchange(b.Rules, gone.Rules, come.Rules, worstRuleFirst)
	b.Changes = lists.Exchange(b.Changes, gone.Changes, come.Changes, gravestChangeFirst)
	return b
}

func listsOf(tables []*scoredTable) (all rules.Insights) {
	for _, t := range tables {
		all.Tables, all.Rules, all.Changes = append(all.Tables, &t.TableScore), append(all.Rules, t.troubled...), append(all.Changes, t.changed...)
	}
	return all
}

// rank puts a table that could not be run before any score, and one with nothing judged after.
func rank(t *rules.TableScore) float64 {
	if t.Broke {
		return -1
	} else if !t.Score.Known() {
		return 101
	}
	return t.Score.Percent()
}

func worstTableFirst(a, b *rules.TableScore) int {
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Key, b.Key))
}

func worstRuleFirst(a, b *rules.RuleStanding) int {
	return cmp.Or(cmp.Compare(a.Criticality, b.Criticality), cmp.Compare(a.Score.Percent(), b.Score.Percent()), byTableAndPlace(a, b))
}

func gravestChangeFirst(a, b *rules.RuleStanding) int {
	return cmp.Or(b.Change()-a.Change(), byTableAndPlace(a, b))
}

func byTableAndPlace(a, b *rules.RuleStanding) int {
	return cmp.Or(cmp.Compare(a.TableKey, b.TableKey), a.Place-b.Place)
}

func scoreTable(key string, suites []rules.Standing, settings rules.SettingsByTable, days []string) *scoredTable {
	name, trend := suites[0].Suite.Table, make(dailySums, len(days))
	t := &scoredTable{TableScore: rules.TableScore{Table: name, Ownership: settings.Ownership(name), Passed: true, Key: key}}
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

func (t *scoredTable) addClauses(suite rules.Standing) {
	t.dimensions.Add(suite.Sound...)
	for _, clause := range suite.Clauses {
		t.dimensions.Add(rules.NamedScore{Name: string(clause.Dimension), Score: clause.Score, Count: 1})
		rule := &rules.RuleStanding{ClauseStanding: clause, Suite: suite.Suite, RunID: suite.RunID, TableKey: t.Key, Place: len(t.troubled) + len(t.changed)}
		if clause.IsTroubled() {
			t.troubled = append(t.troubled, rule)
		}
		if clause.Change() > 0 {
			t.changed = append(t.changed, rule)
		}
	}
}

func shareOf(tables []*scoredTable, days []string) share {
	sums := newSums(days)
	for _, t := range tables {
		sums.add(scoreSums{score: t.Score.AsOne(), domains: rules.ScoresByName{{Name: t.Domain, Score: t.Score.AsOne(), Count: 1}}, dimensions: t.dimensions})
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
