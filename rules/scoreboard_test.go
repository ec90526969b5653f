package rules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"dqstudio/rules/lists"
)

func TestABoardThatIsKeptUpIsLikeANewOne(t *testing.T) {
	random, days := rand.New(rand.NewPCG(5, 6)), []string{"2027-01-01", "2027-01-02"}
	statuses := []CheckStatus{Passed, Passed, Failed, NotEvaluated}
	var board Scoreboard
	byTable, settings := map[string][]Standing{}, SettingsByTable{}
	for range 60 {
		var keys []string
		var given []Standing
		for _, n := range random.Perm(200)[:1+random.IntN(5)] {
			table := TableName{Catalog: "a", Schema: "s", Table: fmt.Sprint("T", n)}
			var suites []Standing
			for range random.IntN(3) {
				suite := Standing{Suite: Suite{Table: table}, Broke: random.IntN(9) == 0, Days: []DayScore{{days[random.IntN(2)], 100 * random.Float64()}}}
				for range 3 {
					status := statuses[random.IntN(4)]
					suite.Clauses = append(suite.Clauses, ClauseStanding{
						Clause: Clause{Dimension: Dimension(fmt.Sprint(random.IntN(3))), Title: NewID()}, Status: status, Before: statuses[random.IntN(4)],
						Score: ScoreOf(CheckResult{Status: status, FailedRows: random.Int64N(3), CheckedRows: 7}),
					})
				}
				suites = append(suites, suite)
			}
			settings[table.Key()] = TableSettings{Ownership: Ownership{Domain: fmt.Sprint(random.IntN(40))}}
			byTable[table.Key()], keys, given = suites, append(keys, table.Key()), append(given, suites...)
		}
		last, was := board, spelled(t, board.Insights)
		board = board.With(lists.Set(keys), given, settings, days)
		if got, want := spelled(t, board.Insights), spelled(t, InsightsOf(slices.Concat(slices.Collect(maps.Values(byTable))...), settings, days)); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		} else if spelled(t, last.Insights) != was {
			t.Fatal("the earlier board has changed")
		}
	}
}
