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
	Broke bool
	// FailedRunID is the last run that did not pass, for as long as its failure stands.
	FailedRunID string
	FailedAt    time.Time `json:",omitzero"`
	Departures  []Departure
	Clauses     []ClauseStanding
	// Sound sums up by dimension the clauses that a Brief leaves out.
	Sound []NamedScore `json:",omitempty"`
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
	Seen                     Sighting `json:",omitzero"`
}

// DayScore is a score, from 0 to 100, on a day that is written 2006-01-02. In a standing it may be NoScore.
type DayScore struct {
	Day   string  `json:"day"`
	Score float64 `json:"score"`
}

// NoScore marks a day on which nothing was judged.
const NoScore = -1

// Score is 0 while the suite cannot be run, as it is for a rule that cannot be evaluated.
func (s Standing) Score() (score Score) {
	if s.Broke {
		return Score{0, 1}
	}
	for _, clause := range s.Clauses {
		score = score.Plus(clause.Score)
	}
	for _, dimension := range s.Sound {
		score = score.Plus(dimension.Score)
	}
	return score
}

// Brief is a much smaller standing that gives the same insights. It has only the clauses that are in
// trouble or have changed, and the days on which the score did.
func (s Standing) Brief() Standing {
	clauses, sound := s.Clauses, ScoresByName{}
	s.Clauses, s.Marks = nil, nil
	for _, clause := range clauses {
		if clause.IsTroubled() || clause.Change() > 0 {
			s.Clauses = append(s.Clauses, clause)
		} else {
			sound.Add(NamedScore{string(clause.Dimension), clause.Score, 1})
		}
	}
	s.Sound = sound.WorstFirst()
	s.Days = slices.CompactFunc(slices.Clone(s.Days), func(a, b DayScore) bool { return a.Score == b.Score })
	return s
}

// Supersedes reports whether the standing already comes from a later run than the given one.
func (s Standing) Supersedes(run Run) bool { return s.At.After(run.BeganAt) }

// After returns the standing once a finished run is taken in. Days are those of zone.
func (s Standing) After(run Run, zone *time.Location) Standing {
	if s.RunID == run.ID {
		return s
	}
	if run.Outcome != nil && run.Outcome.Mark.Column != "" && judgedByAll(run.Outcome.Result) {
		marks := map[string]Mark{}
		maps.Copy(marks, s.Marks)
		marks[run.ScheduleID], s.Marks = run.Outcome.Mark, marks
	}
	if s.Supersedes(run) {
		return s
	}
	s.Suite, s.Home, s.RunID, s.At = run.Suite.brief(), run.Tables.Home(), run.ID, run.BeganAt
	if s.Broke, s.Departures = run.Outcome == nil, run.Totals.Departures; !s.Broke {
		s.Clauses = s.clausesAfter(run)
	}
	if !run.Passed {
		s.FailedRunID, s.FailedAt = run.ID, run.BeganAt
	} else if !slices.ContainsFunc(s.Clauses, func(c ClauseStanding) bool { return c.Status == Failed && c.Criticality == CriticalityError }) {
		s.FailedRunID, s.FailedAt = "", time.Time{}
	}
	today := DayScore{run.BeganAt.In(zone).Format(time.DateOnly), NoScore}
	if score := s.Score(); score.Known() {
		today.Score = score.Percent()
	}
	s.Days = append(slices.DeleteFunc(slices.Clone(s.Days), func(day DayScore) bool { return day.Day >= today.Day }), today)
	s.Days = s.Days[max(0, len(s.Days)-TrendDays):]
	return s
}

// judgedByAll reports whether every rule saw the rows, so that a mark may pass them.
func judgedByAll(result Result) bool {
	return !slices.ContainsFunc(result.Checks, func(check CheckResult) bool { return check.Status == NotEvaluated && !check.PipelineOnly })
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
		if !known && len(s.Clauses) > 0 {
			before.Status = NoRows // a new rule, in a suite that has run before
		}
		if verdict.PipelineOnly {
			verdict.Status = NoRows
		}
		now := ClauseStanding{
			Criticality: verdict.Criticality, Status: verdict.Status, FailedRows: verdict.FailedRows, CheckedRows: verdict.CheckedRows, Score: clauses[i].Score,
		}
		switch nothingNew := verdict.Status == NoRows && run.Totals.Extent == NewRows; {
		case verdict.Status == NotEvaluated:
		case known && nothingNew && before.Status != NotEvaluated, before.Status == Failed && !before.Seen.CoveredBy(run, verdict):
			now = before
		case verdict.Status == Failed:
			now.Seen = before.Seen.With(run)
		}
		now.Clause, now.Before, now.FailedBefore = run.Outcome.Clauses[i], before.Status, before.FailedRows
		clauses[i] = now
	}
	return clauses
}
