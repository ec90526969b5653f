package views

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"dqstudio/rules"
)

// scoreText never rounds a fault away.
func scoreText(score float64) string {
	return strings.Replace(strconv.FormatFloat(math.Floor(score*10+1e-9)/10, 'f', 1, 64), "100.0", "100", 1)
}

// compact spells a figure of a chart's scale.
func compact(value float64) string {
	if math.Abs(value) >= 1000 {
		return humanize.CommafWithDigits(math.Round(value), 0)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

func percentage(value float64) string { return compact(value) + "%" }

func shortTime(ctx context.Context, at time.Time) string {
	return at.In(frameOf(ctx).Zone).Format("2 Jan, 15:04")
}

func elapsed(from, to time.Time) string {
	if took := to.Sub(from); took >= time.Second {
		return took.Round(100 * time.Millisecond).String()
	}
	return to.Sub(from).Round(time.Millisecond).String()
}

var runStatusLabels = map[rules.RunStatus]string{
	rules.RunPassed: "Passed", rules.RunNotPassed: "Did not pass", rules.RunFailed: "Could not run",
	rules.RunRunning: "Running", rules.RunCanceled: "Cancelled", rules.RunSuccess: "Finished",
}

var incidentLooks = map[rules.IncidentStatus]look{
	rules.IncidentOpen:         {"Open", "circle-dot", "bad"},
	rules.IncidentAcknowledged: {"Acknowledged", "user-check", "accent"},
	rules.IncidentSnoozed:      {"Snoozed", "bell-off", ""},
	rules.IncidentFalseAlarm:   {"False alarm", "circle-minus", ""},
	rules.IncidentResolved:     {"Resolved", "circle-check", "good"},
	rules.IncidentAny:          {label: "Any status"},
}

func failingText(failed, checked int64) string {
	return number(failed) + " of " + Counted(checked, "row")
}

var severityOptions = []option{{string(rules.CriticalityError), "Errors"}, {string(rules.CriticalityWarn), "Warnings"}}

// someOf names the first few of a list.
func someOf(names []string) string {
	const most = 12
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + number(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}
