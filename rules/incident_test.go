package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

// runOf makes a run of one rule, some hours in, from words: a verdict or "broke", and perhaps "sample",
// "new" or "v2".
func runOf(hours int, words string) Run {
	run := Run{ID: fmt.Sprint(hours), FinishedAt: time.Date(2027, 1, 1, hours, 0, 0, 0, time.UTC)}
	verdict, rest, _ := strings.Cut(words, " ")
	clause := Clause{Key: "rule", Version: 1}
	if rest == "v2" {
		clause.Version = 2
	} else {
		run.Totals.Extent = Extent(rest)
	}
	if verdict != "broke" {
		run.Totals.Rows = map[bool]int64{true: 0, false: 10}[verdict == string(NoRows)]
		run.Outcome = &Outcome{Clauses: []Clause{clause}, Result: Result{Checks: []CheckResult{{Status: CheckStatus(verdict), Criticality: CriticalityError}}}}
	}
	if run.Totals.Extent == NewRows {
		run.Outcome.Mark.Column = "id"
	}
	run.BeganAt, run.Passed = run.FinishedAt, run.Outcome != nil && run.Outcome.Result.Passed()
	return run
}

func TestIncidentsFromRunToRun(t *testing.T) {
	// A step is a run, ten hours after the one before, or a status that a person sets. An alert is a "!".
	for steps, want := range map[string]string{
		"failed, failed, passed, failed":              "rule_failed resolved!, rule_failed open!",
		"failed, failed, failed, failed":              "rule_failed open!!",
		"failed, acknowledged, failed, failed":        "rule_failed acknowledged!",
		"failed, snoozed, failed":                     "rule_failed snoozed!",
		"failed, snoozed, failed, failed":             "rule_failed open!!",
		"failed, false_alarm, failed, failed":         "rule_failed false_alarm!",
		"failed, false_alarm, passed, failed":         "rule_failed false_alarm!, rule_failed open!",
		"failed, false_alarm, failed v2":              "rule_failed false_alarm!, rule_failed open!",
		"failed, broke, broke":                        "rule_failed open!, run_broke open!",
		"broke, failed":                               "run_broke resolved!, rule_failed open!",
		"failed, not_evaluated":                       "rule_failed open!, not_evaluated open!",
		"not_evaluated, failed":                       "not_evaluated resolved!, rule_failed open!",
		"failed, passed sample":                       "rule_failed open!",
		"failed, passed own":                          "rule_failed open!",
		"failed, no_rows":                             "rule_failed open!",
		"failed, passed new":                          "rule_failed open!",
		"failed new, passed sample":                   "rule_failed open!",
		"failed sample, passed sample":                "rule_failed resolved!",
		"failed new, no_rows new":                     "rule_failed open!",
		"failed new, no_rows new, passed new, passed": "rule_failed resolved!",
	} {
		var incidents []Incident
		alerts := map[string]int{}
		for i, step := range strings.Split(steps, ", ") {
			run := runOf(10*i, step)
			if slices.Contains(IncidentStatuses, IncidentStatus(step)) {
				incidents[0].Status, incidents[0].SnoozedUntil = IncidentStatus(step), run.FinishedAt.Add(15*time.Hour)
				continue
			}
			for _, changed := range IncidentsAfter(run, incidents, "owner", false) {
				if changed.ID == "" {
					changed.ID, incidents = fmt.Sprint(len(incidents)), append(incidents, changed)
				}
				incidents[changed.ID[0]-'0'] = changed
				if changed.AlertedRunID == run.ID {
					alerts[changed.ID]++
				}
			}
			if again := IncidentsAfter(run, incidents, "owner", false); again != nil {
				t.Errorf("%s: taking %q in twice changed %+v", steps, step, again)
			}
		}
		var got []string
		for _, incident := range incidents {
			got = append(got, fmt.Sprint(incident.Type, " ", incident.Status, strings.Repeat("!", alerts[incident.ID])))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %v, want %s", steps, got, want)
		}
	}
}

func TestScores(t *testing.T) {
	failed := func(criticality Criticality, rows, of int64) CheckResult {
		return CheckResult{Status: Failed, Criticality: criticality, FailedRows: rows, CheckedRows: of}
	}
	passed := CheckResult{Status: Passed, Criticality: CriticalityError}
	for want, checks := range map[float64][]CheckResult{
		100:  {passed, {Status: NoRows}, {Status: NotEvaluated, PipelineOnly: true}},
		99.9: {failed(CriticalityError, 1, 1_000_000)},
		90:   {failed(CriticalityError, 1, 100)},
		80:   {passed, passed, failed(CriticalityWarn, 5, 5)},
		50:   {passed, {Status: NotEvaluated}},
		0:    {failed(CriticalityError, 0, 0)},
	} {
		if got := TotalsOf(Outcome{Result: Result{Checks: checks}}).Score.Percent(); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: got %v, want %v", checks, got, want)
		}
	}
}

func TestTablePatterns(t *testing.T) {
	name := TableName{"Local", "analytics", "ride fares"}
	for pattern, want := range map[string]bool{
		"": true, "ride fares": true, "*": true, "analytics.*": true, "local.*.ride*": true, "ANALYTICS.`ride fares`": true, "*fares": true,
		"ride*": true, "trips, ride fares": true, "ride fare?": true,
		"analytics": false, "analyticsX*": false, "analytics.ride": false, "prod.*": false, "*fares*s": false, "analytics.r.de*": false,
	} {
		if MatchesTable(pattern, name) != want {
			t.Errorf("%q: want %t", pattern, want)
		}
	}
	if contract := (Suite{Table: name, DocumentID: "c", Labels: []Label{{"contract_table", "public.fares"}}}); !contract.Matches("Public.*") || contract.Matches("private.*") {
		t.Error("a contract's own name for its table is not matched")
	}
}

// RunOf serves the tests that need a package which imports this one.
var RunOf = runOf
