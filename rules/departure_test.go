package rules

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// history makes a run for each count, a step apart and newest first. The last count is a Monday's.
func history(step time.Duration, rows []int64, failing ...int64) (runs []Run) {
	monday := time.Date(2027, 3, 1, 20, 0, 0, 0, time.UTC)
	for i, count := range slices.Backward(rows) {
		run := Run{ID: fmt.Sprint(i), StartedAt: monday.Add(-time.Duration(len(rows)-1-i) * step), Totals: Totals{Rows: count}}
		if failing != nil {
			run.Totals.FailingRows = failing[i]
		}
		runs = append(runs, run)
	}
	return runs
}

func TestDepartures(t *testing.T) {
	const day = 24 * time.Hour
	week := []int64{1000, 1020, 990, 1010, 1005, 100, 110}
	weeks, steady := slices.Repeat(week, 5), slices.Repeat([]int64{1000}, 9)
	var growing []int64
	for i := range int64(60) {
		growing = append(growing, 1000+100*i)
	}
	for name, tt := range map[string]struct {
		runs []Run
		want string
	}{
		"a usual Monday":                        {history(day, append(weeks, 1015)), "[]"},
		"a Monday like a weekend":               {history(day, append(weeks, 105)), "[105 rows, where about 1000 are usual on a Monday]"},
		"a weekend like other weekends":         {history(day, slices.Concat(weeks, week[:6])), "[]"},
		"the first weekend":                     {history(day, week[:6]), "[]"},
		"the second weekend":                    {history(day, slices.Concat(week, week[:6])), "[]"},
		"steady growth":                         {history(day, growing), "[]"},
		"an empty load":                         {history(day, append(slices.Clip(growing), 0)), "[0 rows, where about 7000 are usual on a Monday]"},
		"a spike is not part of its own normal": {history(time.Minute, append(steady[:5:5], 5000)), "[5000 rows, where about 1000 are usual]"},
		"half a load":                           {history(day, append(growing, 3500)), "[3500 rows, where about 7000 are usual on a Monday]"},
		"too little history":                    {history(time.Minute, append(steady[:4:4], 5000)), "[]"},
		"a level that has lasted":               {history(time.Minute, append(steady, 5000, 5000, 5000, 5000)), "[]"},
		"a jump in failures":                    {history(time.Minute, steady, 9, 11, 10, 12, 8, 10, 9, 11, 200), "[20% of rows fail, where about 1% is usual]"},
		"failures that vary as usual":           {history(time.Minute, steady, 9, 11, 10, 12, 8, 10, 9, 11, 17), "[]"},
	} {
		if got := fmt.Sprint(Departures(tt.runs[0], tt.runs, time.UTC)); got != tt.want {
			t.Errorf("%s: got %s, want %s", name, got, tt.want)
		}
	}
	sampled := history(time.Minute, append(steady, 100))
	sampled[0].Totals.Extent = SampleRows
	if got := Departures(sampled[0], sampled, time.UTC); got != nil {
		t.Errorf("a sample was compared with whole runs: %v", got)
	}
}
