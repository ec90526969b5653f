package scoreboard

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

func TestABoardThatIsKeptUpIsLikeANewOne(t *testing.T) {
	random, days := rand.New(rand.NewPCG(5, 6)), []string{"2027-01-01", "2027-01-02"}
	statuses := []rules.CheckStatus{rules.Passed, rules.Passed, rules.Failed, rules.NotEvaluated}
	var board Board
	byTable, settings := map[string][]rules.Standing{}, rules.SettingsByTable{}
	for range 60 {
		var keys []string
		var given []rules.Standing
		for _, n := range random.Perm(200)[:1+random.IntN(5)] {
			table := rules.TableName{Catalog: "a", Schema: "s", Table: fmt.Sprint("T", n)}
			var suites []rules.Standing
			for range random.IntN(3) {
				suite := rules.Standing{Suite: rules.Suite{Table: table}, Broke: random.IntN(9) == 0, Days: []rules.DayScore{{Day: days[random.IntN(2)], Score: 100 * random.Float64()}}}
				for range 3 {
					status := statuses[random.IntN(4)]
					suite.Clauses = append(suite.Clauses, rules.ClauseStanding{
						Clause: rules.Clause{Dimension: rules.Dimension(fmt.Sprint(random.IntN(3))), Title: rules.NewID()}, Status: status, Before: statuses[random.IntN(4)],
						Score: rules.ScoreOf(rules.CheckResult{Status: status, FailedRows: random.Int64N(3), CheckedRows: 7}),
					})
				}
				suites = append(suites, suite)
			}
			settings[table.Key()] = rules.TableSettings{Ownership: rules.Ownership{Domain: fmt.Sprint(random.IntN(40))}}
			byTable[table.Key()], keys, given = suites, append(keys, table.Key()), append(given, suites...)
		}
		last, was := board, spelled(t, board.Insights)
		board = board.With(lists.Set(keys), given, settings, days)
		if got, want := spelled(t, board.Insights), spelled(t, Of(slices.Concat(slices.Collect(maps.Values(byTable))...), settings, days)); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		} else if spelled(t, last.Insights) != was {
			t.Fatal("the earlier board has changed")
		}
	}
}

func TestABriefGivesTheSameInsights(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	statuses, days := []rules.CheckStatus{rules.Passed, rules.Passed, rules.Passed, rules.Failed, rules.NoRows, rules.NotEvaluated}, []string{"2027-01-02", "2027-01-03", "2027-01-05"}
	var whole, brief []rules.Standing
	for i := range 50 {
		standing := rules.Standing{Suite: rules.Suite{Table: rules.TableName{Catalog: "c", Schema: "s", Table: fmt.Sprint("t", i%30)}}, Broke: i%13 == 0}
		for range 8 {
			status := statuses[random.IntN(len(statuses))]
			standing.Clauses = append(standing.Clauses, rules.ClauseStanding{
				Clause: rules.Clause{Dimension: []rules.Dimension{rules.Validity, "completeness"}[random.IntN(2)]},
				Status: status, Before: statuses[random.IntN(len(statuses))], Score: rules.ScoreOf(rules.CheckResult{Status: status}),
			})
		}
		for day := 1; day <= 5; day++ {
			standing.Days = append(standing.Days, rules.DayScore{Day: fmt.Sprint("2027-01-0", day), Score: []float64{100, 100, 50, rules.NoScore}[random.IntN(4)]})
		}
		whole, brief = append(whole, standing), append(brief, standing.Brief())
	}
	if got, want := spelled(t, Of(brief, nil, days)), spelled(t, Of(whole, nil, days)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func spelled(t *testing.T, insights rules.Insights) string {
	t.Helper()
	text, err := json.Marshal(insights)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
