package rules

import (
	"maps"
	"slices"
	"time"
)

// TrendDays is how many days of scores a standing keeps.
const TrendDays = 90

// Standing is how a suite stands after its last run. Insights read only these, so they cost the same
// however many runs there have been. Its ID is the suite's key.
type Standing struct {
	Head
	Suite Suite
	Home  Scope
	RunID string
	At    time.Time
	// Broke is set when the last run could not be done; the rest then comes from the one before.
	Broke, Passed bool
	Totals        Totals
	Clauses       []ClauseStanding
	// Days holds each day's last score, oldest first.
	Days []DayScore
	// Marks holds how far each schedule of new rows has got, by the schedule's id.
	Marks map[string]Mark `json:",omitempty"`
}

// ClauseStanding is a clause's verdict, and the one before it.
type ClauseStanding struct {
	Clause
	Criticality              Criticality
	Status, Before           CheckStatus
	FailedRows, FailedBefore int64
	CheckedRows              int64
	Score                    Score
}

// DayScore is a score, from 0 to 100, on a day that is written 2006-01-02.
type DayScore struct {
	Day   string  `json:"day"`
	Score float64 `json:"score"`
}

// Score is unknown while the suite cannot be run.
func (s Standing) Score() (score Score) {
	for _, clause := range s.Clauses {
		if !s.Broke {
			score = score.Plus(clause.Score)
		}
	}
	return score
}

// Supersedes reports whether the standing already comes from a later run than the given one.
func (s Standing) Supersedes(run Run) bool { return s.At.After(run.BeganAt) }

// After returns the standing once a finished run is taken in. Days are those of zone.
func (s Standing) After(run Run, zone *time.Location) Standing {
	if s.RunID == run.ID {
		return s
	}
	if run.Outcome != nil && run.Outcome.Mark.Column != "" && judgedAnything(run.Outcome.Result) {
		marks := map[string]Mark{}
		maps.Copy(marks, s.Marks)
		marks[run.ScheduleID], s.Marks = run.Outcome.Mark, marks
	}
	if s.Supersedes(run) {
		return s
	}
	s.Suite, s.Home, s.RunID, s.At = run.Suite, run.Tables.Home(), run.ID, run.BeganAt
	s.Suite.Labels = nil
	if s.Broke, s.Passed = run.Outcome == nil, run.Passed; s.Broke {
		return s
	}
	s.Totals, s.Clauses = run.Totals, s.clausesAfter(run)
	if score := s.Score(); score.Known() {
		today := DayScore{run.BeganAt.In(zone).Format(time.DateOnly), score.Percent()}
		s.Days = append(slices.DeleteFunc(slices.Clone(s.Days), func(day DayScore) bool { return day.Day >= today.Day }), today)
		s.Days = s.Days[max(0, len(s.Days)-TrendDays):]
	}
	return s
}

func judgedAnything(result Result) bool {
	return slices.ContainsFunc(result.Checks, func(check CheckResult) bool { return check.Status != NotEvaluated })
}

func (s Standing) clausesAfter(run Run) []ClauseStanding {
	earlier := map[string]ClauseStanding{}
	for _, clause := range s.Clauses {
		earlier[clause.Key] = clause
	}
	clauses := make([]ClauseStanding, len(run.Outcome.Clauses))
	for _, check := range run.Outcome.Result.Checks {
		clauses[check.Rule].Score = clauses[check.Rule].Score.Plus(ScoreOf(check))
	}
	for i, verdict := range run.Outcome.Verdicts() {
		before, known := earlier[run.Outcome.Clauses[i].Key]
		if verdict.PipelineOnly {
			verdict.Status = NoRows
		}
		now := ClauseStanding{
			Criticality: verdict.Criticality, Status: verdict.Status, FailedRows: verdict.FailedRows, CheckedRows: verdict.CheckedRows, Score: clauses[i].Score,
		}
		if known && verdict.Status == NoRows && run.Totals.Extent == NewRows {
			now = before // nothing new says nothing new
		}
		now.Clause, now.Before, now.FailedBefore = run.Outcome.Clauses[i], before.Status, before.FailedRows
		clauses[i] = now
	}
	return clauses
}
