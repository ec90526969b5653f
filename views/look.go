package views

import (
	"strings"

	"dqstudio/rules"
)

// look is how a state is shown. It always has an icon and words, so colour is never the only signal.
type look struct{ label, icon, tone string }

var statusLooks = map[rules.Status]look{
	rules.StatusLive:      {"Live", "circle-check", "good"},
	rules.StatusDraft:     {"Draft", "circle-dashed", ""},
	rules.StatusPending:   {"In review", "clock", "accent"},
	rules.StatusApproved:  {"Approved", "circle-check", "good"},
	rules.StatusRejected:  {"Rejected", "circle-x", "bad"},
	rules.StatusRetired:   {"Retired", "archive", ""},
	rules.StatusDiscarded: {"Discarded", "trash-2", ""},
}

// statusOf shows what is in service and, beside it, any change that is open.
func statusOf(d rules.Document) (looks []look) {
	open := statusLooks[d.Status]
	if d.IsLive() {
		looks = append(looks, statusLooks[rules.StatusLive])
		open.label = versionLabel(d.Current.Number) + " " + strings.ToLower(open.label)
		if d.Current.Retires {
			open.label = "Retirement " + strings.ToLower(statusLooks[d.Status].label)
		}
	}
	if d.Status != rules.StatusApproved {
		looks = append(looks, open)
	}
	return looks
}

func criticalityLook(criticality rules.Criticality) look {
	if criticality == rules.CriticalityWarn {
		return look{"Warning", "triangle-alert", "warn"}
	}
	return look{"Error", "circle-x", "bad"}
}

func checkLook(check rules.CheckResult) look {
	switch {
	case check.PipelineOnly:
		return look{"Pipeline only", "workflow", ""}
	case check.Status == rules.NotEvaluated:
		return look{"Not evaluated", "circle-question-mark", "warn"}
	case check.Status == rules.NoRows:
		return look{"No rows", "circle-minus", ""}
	case check.Tolerated:
		return look{"Within tolerance", "circle-check", "good"}
	case check.Status == rules.Passed:
		return look{"Passed", "circle-check", "good"}
	case check.Criticality == rules.CriticalityWarn:
		return criticalityLook(check.Criticality)
	}
	return look{"Failed", "circle-x", "bad"}
}

func runLook(run rules.Run) look {
	switch {
	case run.Status == rules.RunRunning:
		return look{"Running", "loader-circle", "accent"}
	case run.Status == rules.RunCanceled:
		return look{"Cancelled", "ban", ""}
	case run.Status == rules.RunFailed:
		return look{"Could not run", "triangle-alert", "warn"}
	case run.Passed:
		return look{"Passed", "circle-check", "good"}
	}
	return look{"Did not pass", "circle-x", "bad"}
}

var (
	roleLabels = map[rules.Role]string{
		rules.RoleAdmin: "Admin", rules.RoleApprover: "Approver", rules.RoleAuthor: "Author", rules.RoleViewer: "Viewer", rules.RoleRunner: "Runner",
		rules.RoleUnmasker: "Unmasker",
	}
	sourceLabels = map[rules.Source]string{
		rules.SourceEditor: "Editor", rules.SourceSQL: "SQL editor", rules.SourceImport: "Import", rules.SourceAPI: "API",
		rules.SourceProfiler: "Profiler", rules.SourceWords: "Description", rules.SourceLibrary: "Library", rules.SourceFolder: "Folder of contracts",
	}
	familyIcons = map[rules.Family]string{
		rules.FamilyNumber: "hash", rules.FamilyText: "type", rules.FamilyTime: "calendar",
		rules.FamilyBoolean: "toggle-left", rules.FamilyCollection: "brackets", rules.FamilyOther: "braces",
	}
)

func scoreTone(score float64) string {
	switch {
	case score >= 95:
		return "good"
	case score >= 80:
		return "warn"
	}
	return "bad"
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

func findingLook(finding rules.Finding) look {
	switch finding.Type {
	case rules.AlertRunBroke:
		return look{"Could not run", "triangle-alert", "bad"}
	case rules.AlertNotEvaluated:
		return look{"Not evaluated", "circle-question-mark", "warn"}
	}
	return criticalityLook(finding.Severity)
}
