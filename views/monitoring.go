package views

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// ScheduleURL is a schedule's page.
func ScheduleURL(id string) string { return "/schedules/" + id }

func incidentURL(id string) string { return "/incidents/" + id }

func quarantineURL(runID, clauseKey string) string {
	return WithQuery(RunURL(runID)+"/quarantine", "rule", clauseKey)
}

func documentURL(kind rules.Kind, id string) string {
	return DocumentURL(rules.Document{Head: rules.Head{ID: id}, Kind: kind})
}

// scoreText never rounds a fault away.
func scoreText(score float64) string {
	return strings.Replace(strconv.FormatFloat(math.Floor(score*10+1e-9)/10, 'f', 1, 64), "100.0", "100", 1)
}

func scoreTone(score float64) string {
	switch {
	case score >= 95:
		return "good"
	case score >= 80:
		return "warn"
	}
	return "bad"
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

func dayPoints(trend []rules.DayScore) []chartPoint {
	return lists.Map(trend, func(day rules.DayScore) chartPoint {
		date, _ := time.Parse(time.DateOnly, day.Day)
		return chartPoint{label: date.Format("2 Jan"), text: scoreText(day.Score), value: day.Score}
	})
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

// recordedLook is runLook that also tells waiting from running, and warnings from a clean pass.
func recordedLook(run rules.Run) look {
	if run.IsWaiting() {
		return look{"Waiting", "clock", ""}
	} else if run.Passed && run.Totals.Extent == rules.NewRows && run.Totals.Rows == 0 {
		return look{"Nothing new", "circle-minus", ""}
	} else if run.Passed && run.Totals.Checks > 0 && !run.Totals.Score.Known() {
		return look{"Nothing judged", "circle-minus", ""}
	} else if run.Passed && run.Totals.Troubled > 0 {
		return look{"Passed, with warnings", "triangle-alert", "warn"}
	}
	return runLook(run)
}

var incidentLooks = map[rules.IncidentStatus]look{
	rules.IncidentOpen:         {"Open", "circle-dot", "bad"},
	rules.IncidentAcknowledged: {"Acknowledged", "user-check", "accent"},
	rules.IncidentSnoozed:      {"Snoozed", "bell-off", ""},
	rules.IncidentFalseAlarm:   {"False alarm", "circle-minus", ""},
	rules.IncidentResolved:     {"Resolved", "circle-check", "good"},
	rules.IncidentAny:          {label: "Any status"},
}

func findingLook(finding rules.Finding) look {
	switch finding.Type {
	case rules.AlertRunBroke:
		return look{"Could not run", "triangle-alert", "bad"}
	case rules.AlertNotEvaluated:
		return look{"Not evaluated", "circle-question-mark", "warn"}
	}
	return criticalityLook(finding.Severity)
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
