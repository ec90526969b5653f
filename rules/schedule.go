package rules

import (
	"strconv"
	"time"
)

// Schedule runs the suites in a scope at set times, with the studio's own rights.
type Schedule struct {
	Head
	Name string
	Timing
	Scope RunScope
	// HiddenPlaces counts those that were taken out of Scope, for a reader who may not run them.
	HiddenPlaces int `json:"-"`
	// Sample is how many rows to judge; 0 is all of them.
	Sample int64
	// NewRowsOnly judges only the rows that are new since the last run, on tables that name a column for it.
	NewRowsOnly     bool
	Paused, Deleted bool
	// NextAt is zero while it is paused.
	NextAt, LastAt time.Time
}

// Timing is a cron expression in a zone or, if Cron is "", an interval.
type Timing struct {
	Cron  string
	Every time.Duration
	Zone  string
}

// Reach is what a schedule would run as things stand, and what stands in its way.
type Reach struct {
	Suites []Suite
	// IsPartial is set for someone who may not run every table, and is told only of their own.
	IsPartial bool
	// Unmarked lists the tables that name no column for new rows, and so are judged whole.
	Unmarked []TableName
	Missing  []MissingGrant
}

// TablesJudged is the scope in words.
func (s Schedule) TablesJudged() string {
	if s.HiddenPlaces > 0 {
		return s.Scope.String() + ", with " + strconv.Itoa(s.HiddenPlaces) + " more outside your role"
	}
	return s.Scope.String()
}

// RowsJudged says which rows the schedule's runs judge.
func (s Schedule) RowsJudged() string {
	switch {
	case s.NewRowsOnly:
		return "new rows only"
	case s.Sample > 0:
		return "a sample of " + strconv.FormatInt(s.Sample, 10) + " rows"
	}
	return "every row"
}
