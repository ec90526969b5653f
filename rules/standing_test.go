package rules

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestABriefGivesTheSameInsights(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	statuses, days := []CheckStatus{Passed, Passed, Passed, Failed, NoRows, NotEvaluated}, []string{"2027-01-02", "2027-01-03", "2027-01-05"}
	var whole, brief []Standing
	for i := range 50 {
		standing := Standing{Suite: Suite{Table: TableName{"c", "s", fmt.Sprint("t", i%30)}}, Broke: i%13 == 0}
		for range 8 {
			status := statuses[random.IntN(len(statuses))]
			standing.Clauses = append(standing.Clauses, ClauseStanding{
				Clause: Clause{Dimension: []Dimension{Validity, "completeness"}[random.IntN(2)]},
				Status: status, Before: statuses[random.IntN(len(statuses))], Score: ScoreOf(CheckResult{Status: status}),
			})
		}
		for day := 1; day <= 5; day++ {
			standing.Days = append(standing.Days, DayScore{fmt.Sprint("2027-01-0", day), []float64{100, 100, 50, noScore}[random.IntN(4)]})
		}
		whole, brief = append(whole, standing), append(brief, standing.Brief())
	}
	if got, want := spelled(t, InsightsOf(brief, nil, days)), spelled(t, InsightsOf(whole, nil, days)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func spelled(t *testing.T, insights Insights) string {
	t.Helper()
	text, err := json.Marshal(insights)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
