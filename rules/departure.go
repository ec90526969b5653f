package rules

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Measure is a figure of a run that is compared with its own history.
type Measure string

// The measures.
const (
	RowCount    Measure = "row_count"
	FailureRate Measure = "failure_rate"
)

// Departure is a measure that is unlike its history.
type Departure struct {
	Measure Measure `json:"measure"`
	Value   float64 `json:"value"`
	Usual   float64 `json:"usual"`
	// Weekday is set when Usual is that weekday's.
	Weekday string `json:"weekday,omitempty"`
}

func (d Departure) String() string {
	text := fmt.Sprintf("%.0f rows, where about %.0f are usual", d.Value, d.Usual)
	if d.Measure == FailureRate {
		text = fmt.Sprintf("%.3g%% of rows fail, where about %.3g%% is usual", 100*d.Value, 100*d.Usual)
	}
	if d.Weekday != "" {
		text += " on a " + d.Weekday
	}
	return text
}

// How much history a comparison reads, and the least that it needs.
const (
	BaselineRuns  = 30
	BaselineWeeks = 8
	fewestRuns    = 5
	fewestWeeks   = 3
	// newNormal is how many runs in a row make a new level the usual one.
	newNormal = 3
)

// Departures compares a run with earlier ones of its suite, which are given newest first. Days are
// those of zone.
func Departures(run Run, earlier []Run, zone *time.Location) (found []Departure) {
	for _, measure := range []Measure{RowCount, FailureRate} {
		comparable := slices.DeleteFunc(slices.Clone(earlier), func(other Run) bool {
			return other.ID == run.ID || !measure.appliesTo(other) || other.Totals.Extent != run.Totals.Extent ||
				run.Totals.Extent == NewRows && other.ScheduleID != run.ScheduleID
		})
		if departure, departs := measure.compare(run, comparable, zone); departs && measure.appliesTo(run) {
			found = append(found, departure)
		}
	}
	return found
}

func (m Measure) appliesTo(run Run) bool {
	if run.Table.IsCrossTable() {
		return false
	} else if m == RowCount {
		return run.Totals.Extent == EveryRow || run.Totals.Extent == NewRows
	}
	return run.Totals.Rows > 0
}

func (m Measure) of(run Run) float64 {
	if m == RowCount {
		return float64(run.Totals.Rows)
	}
	return float64(run.Totals.FailingRows) / float64(run.Totals.Rows)
}

// slack is the least difference that matters, however steady the history.
func (m Measure) slack(usual float64, run Run) float64 {
	if m == RowCount {
		return max(0.2*usual, 1)
	}
	byChance := 4 * math.Sqrt(usual*(1-usual)/float64(run.Totals.Rows))
	return max(0.01, 0.2*usual, byChance)
}

func (m Measure) compare(run Run, earlier []Run, zone *time.Location) (Departure, bool) {
	departure, day := Departure{Measure: m, Value: m.of(run)}, run.StartedAt.In(zone).Weekday()
	isNear := func(other Run) bool { return math.Abs(departure.Value-m.of(other)) <= m.slack(m.of(other), run) }
	baseline := sameTimeOfWeek(run, earlier, zone)
	switch {
	case len(baseline) >= fewestWeeks:
		departure.Weekday = day.String()
	case len(earlier) < fewestRuns, slices.ContainsFunc(baseline, isNear),
		!slices.ContainsFunc(earlier, func(other Run) bool { return other.StartedAt.In(zone).Weekday() == day }):
		return departure, false // this weekday may well be like that
	default:
		baseline = earlier[:min(len(earlier), BaselineRuns)]
	}
	values := make([]float64, len(baseline))
	for i, other := range baseline {
		values[i] = m.of(other)
	}
	if m == RowCount && len(values) >= fewestRuns {
		withoutGrowth(values)
	}
	usual := median(values)
	for i := range values {
		values[i] = math.Abs(values[i] - usual)
	}
	departure.Usual = max(usual, 0)
	const deviations, madToDeviation = 4, 1.4826
	allowed := max(deviations*madToDeviation*median(values), m.slack(departure.Usual, run))
	isNewLevel := slices.ContainsFunc(earlier[:newNormal], func(other Run) bool { return !isNear(other) })
	return departure, isNewLevel && math.Abs(departure.Value-departure.Usual) > allowed
}

// withoutGrowth moves each of a series, newest first, to where its steady growth leads one step on.
// The growth is the median slope between pairs, which a few outliers do not move.
func withoutGrowth(values []float64) {
	var slopes []float64
	for newer := range values {
		for older := newer + 1; older < len(values); older++ {
			slopes = append(slopes, (values[newer]-values[older])/float64(older-newer))
		}
	}
	growth := median(slopes)
	for i := range values {
		values[i] += growth * float64(i+1)
	}
}

// sameTimeOfWeek picks from each earlier week the run on the same weekday that is nearest in time of day.
func sameTimeOfWeek(run Run, earlier []Run, zone *time.Location) (picked []Run) {
	for week := 1; week <= BaselineWeeks; week++ {
		then := run.StartedAt.In(zone).AddDate(0, 0, -7*week)
		var nearest Run
		for _, other := range earlier {
			at := other.StartedAt.In(zone)
			if at.YearDay() == then.YearDay() && at.Year() == then.Year() && at.Sub(then).Abs() < nearest.StartedAt.Sub(then).Abs() {
				nearest = other
			}
		}
		if !nearest.StartedAt.IsZero() {
			picked = append(picked, nearest)
		}
	}
	return picked
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
