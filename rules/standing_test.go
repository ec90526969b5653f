package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/scoreboard"
)

func TestAFailureStandsUntilARunThatCanClearIt(t *testing.T) {
	for steps, want := range map[string]string{
		"failed, passed":          "passes: true, score 100, changes 1",
		"failed, passed sample":   "passes: false, score 0, changes 0",
		"failed, no_rows":         "passes: false, score 0, changes 0",
		"failed new, no_rows new": "passes: false, score 0, changes 0",
		"failed new, passed new":  "passes: true, score 100, changes 1",
		"not_evaluated, passed":   "passes: true, score 100, changes 0",
		"passed, broke":           "passes: false, score 0, changes 0",
	} {
		var standing rules.Standing
		for i, step := range strings.Split(steps, ", ") {
			standing = standing.After(rules.RunOf(i, step), time.UTC)
		}
		insights := scoreboard.Of([]rules.Standing{standing}, nil, []string{"2027-01-01"})
		got := fmt.Sprintf("passes: %t, score %v, changes %d", insights.Tables[0].Passed, insights.Score.Percent(), len(insights.Changes))
		if got != want || insights.Trend[0].Score != insights.Score.Percent() {
			t.Errorf("%s: got %s with the trend %v, want %s", steps, got, insights.Trend, want)
		}
	}
	if marks := (rules.Standing{}).After(rules.RunOf(0, "not_evaluated new"), time.UTC).Marks; marks != nil {
		t.Errorf("the mark passed rows that a rule did not judge: %v", marks)
	}
}
