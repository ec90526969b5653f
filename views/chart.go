package views

import (
	"fmt"
	"math"
	"strings"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// chartPoint is a value of a chart. Its label is on the axis and, with its text, in the tooltip.
type chartPoint struct {
	label, text string
	value       float64
	// tone is "", "good", "warn" or "bad". url may be "".
	tone, url string
}

func (p chartPoint) tooltip() string { return strings.TrimSuffix(p.label+": "+p.text, ": ") }

// scale is the values at the bottom and the top of a chart.
type scale struct{ low, high float64 }

// scaleOf spans the points with round numbers.
func scaleOf(points []chartPoint) scale {
	s := scale{math.Inf(1), math.Inf(-1)}
	for _, point := range points {
		s.low, s.high = min(s.low, point.value), max(s.high, point.value)
	}
	if s.high-s.low <= 1e-9*math.Abs(s.high) {
		if s.high == 0 {
			return scale{0, 1}
		}
		s.low -= math.Abs(s.high) / 10
	}
	span := s.high - s.low
	step := math.Pow(10, math.Floor(math.Log10(span)))
	return scale{math.Floor(s.low/step+1e-9) * step, math.Ceil(s.high/step-1e-9) * step}
}

// down is how far from the top a value is, as a percentage.
func (s scale) down(value float64) float64 { return 100 * (s.high - value) / (s.high - s.low) }

// across is how far from the left the middle of the ith of n points is, as a percentage.
func across(i, n int) float64 { return 100 * (float64(i) + 0.5) / float64(n) }

func share(percentage float64) string { return fmt.Sprintf("%.2f%%", percentage) }

// path joins the points, in a box of 100 by 100.
func (s scale) path(points []chartPoint) string {
	var path strings.Builder
	for i, point := range points {
		fmt.Fprintf(&path, "%.2f,%.2f ", across(i, len(points)), s.down(point.value))
	}
	return path.String()
}

// area is path, closed along the bottom.
func (s scale) area(points []chartPoint) string {
	return fmt.Sprintf("%.2f,100 %s%.2f,100", across(0, len(points)), s.path(points), across(len(points)-1, len(points)))
}

// barHeight keeps a value above 0 visible, as a percentage of the tallest.
func barHeight(value float64, points []chartPoint) float64 {
	tallest := 0.0
	for _, point := range points {
		tallest = max(tallest, point.value)
	}
	if value <= 0 {
		return 0
	}
	return max(1.5, 100*value/tallest)
}

// axisLabels returns those of the first, middle and last points.
func axisLabels(points []chartPoint) []string {
	if n := len(points); n > 2 {
		return []string{points[0].label, points[n/2].label, points[n-1].label}
	} else if n == 2 {
		return []string{points[0].label, points[1].label}
	}
	return []string{points[0].label}
}

// chartSummary stands in for a chart, for someone who cannot see it.
func chartSummary(label string, points []chartPoint) string {
	return fmt.Sprintf("%s. From %s, to %s.", label, points[0].tooltip(), points[len(points)-1].tooltip())
}

func dayPoints(trend []rules.DayScore) []chartPoint {
	return lists.Map(trend, func(day rules.DayScore) chartPoint {
		date, _ := time.Parse(time.DateOnly, day.Day)
		return chartPoint{label: date.Format("2 Jan"), text: scoreText(day.Score), value: day.Score}
	})
}
