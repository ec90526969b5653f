package rules

// Sighting is where runs have seen a rule fail. Only a run that looks at as much can clear it.
type Sighting struct {
	// Whole is by a run of every row, New by a schedule of new rows, and Sample the largest sample.
	Whole, New bool  `json:",omitempty"`
	Sample     int64 `json:",omitempty"`
}

// With adds a run that has seen it.
func (s Sighting) With(run Run) Sighting {
	switch {
	case run.Totals.Extent == OwnRows:
	case run.Totals.Extent == SampleRows:
		s.Sample = max(s.Sample, run.Totals.Rows)
	case run.Outcome != nil && run.Outcome.Mark.Column != "":
		s.New = true // also for its first run, since such a schedule is there to leave old rows behind
	default:
		s.Whole = true
	}
	return s
}

// CoveredBy reports whether a run's verdict can speak for the rows that failed.
func (s Sighting) CoveredBy(run Run, verdict CheckResult) bool {
	if verdict.Status == NoRows && (run.Totals.Rows == 0 || run.Totals.Extent != EveryRow) {
		return false // an empty table is no fix
	}
	switch run.Totals.Extent {
	case OwnRows:
		return s == Sighting{}
	case SampleRows:
		return !s.Whole && !s.New && run.Totals.Rows >= s.Sample
	case NewRows:
		return !s.Whole && s.Sample == 0
	}
	return true
}
