package rules

import "math"

// Score is a weighted mean of checks' credits, kept as two sums so that scores can be combined.
type Score struct{ Credit, Weight float64 }

// ScoreOf gives a check that passed full credit, and one that was not evaluated none. One that
// failed loses the square root of the share of its rows that fail, so that a few bad rows show. An
// error weighs twice what a warning does. A check with nothing to judge here has no weight.
func ScoreOf(check CheckResult) Score {
	weight := 2.0
	if check.Criticality == CriticalityWarn {
		weight = 1
	}
	switch {
	case check.PipelineOnly || check.Status == NoRows:
		return Score{}
	case check.Status == Passed:
		return Score{weight, weight}
	case check.Status == Failed && check.FailedRows > 0 && check.FailedRows < check.CheckedRows:
		return Score{weight * (1 - math.Sqrt(float64(check.FailedRows)/float64(check.CheckedRows))), weight}
	}
	return Score{0, weight}
}

// Plus combines two scores, each with its own weight.
func (s Score) Plus(other Score) Score {
	return Score{s.Credit + other.Credit, s.Weight + other.Weight}
}

// AsOne gives the score a weight of 1, so that a table with many rules counts as one table.
func (s Score) AsOne() Score {
	if !s.Known() {
		return Score{}
	}
	return Score{s.Credit / s.Weight, 1}
}

// Known reports whether anything was judged.
func (s Score) Known() bool { return s.Weight > 0 }

// Percent runs from 0 to 100.
func (s Score) Percent() float64 { return 100 * s.AsOne().Credit }

// TotalsOf sums up an outcome.
func TotalsOf(outcome Outcome) Totals {
	result := outcome.Result
	totals := Totals{Rows: result.InputRows, FailingRows: result.InputRows - result.ValidRows, Checks: len(result.Checks)}
	for _, check := range result.Checks {
		totals.Score = totals.Score.Plus(ScoreOf(check))
		if check.IsTroubled() {
			totals.Troubled++
		}
	}
	if result.NewRowsBy != "" {
		totals.Extent = NewRows
	} else if result.Sample != nil {
		totals.Extent = SampleRows
	}
	return totals
}
