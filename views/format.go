package views

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"

	"dqstudio/rules"
)

func number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Counted is "1 rule" or "1,200 rules".
func Counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// percent never rounds some rows to none, or nearly all to all.
func percent(part, whole int64) string {
	if whole == 0 {
		return ""
	}
	share := 100 * float64(part) / float64(whole)
	switch {
	case part > 0 && share < 0.01:
		return "<0.01%"
	case part < whole && share > 99.99:
		return ">99.99%"
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(share, 'f', 2, 64), "0"), ".") + "%"
}

func fullTime(ctx context.Context, at time.Time) string {
	return at.In(frameOf(ctx).Zone).Format("2 Jan 2006, 15:04:05 MST")
}

func ago(ctx context.Context, at time.Time) string {
	switch since := time.Since(at); {
	case since < 0, since >= 7*24*time.Hour:
		return at.In(frameOf(ctx).Zone).Format("2 Jan 2006")
	case since < time.Minute:
		return "just now"
	default:
		return humanize.Time(at)
	}
}

func capitalized(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + text[len(string(first)):]
	}
	return ""
}

func initial(name string) string {
	for _, first := range name {
		return string(unicode.ToUpper(first))
	}
	return ""
}

// clipped shortens text that would otherwise swell a page.
func clipped(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func itoa(n int) string { return strconv.Itoa(n) }

func versionLabel(n int) string { return "v" + itoa(n) }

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
		if open.label = versionLabel(d.Current.Number) + " " + strings.ToLower(open.label); d.Current.Retires {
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
	}
	sourceLabels = map[rules.Source]string{
		rules.SourceEditor: "Editor", rules.SourceSQL: "SQL editor", rules.SourceImport: "Import", rules.SourceAPI: "API",
	}
	familyIcons = map[rules.Family]string{
		rules.FamilyNumber: "hash", rules.FamilyText: "type", rules.FamilyTime: "calendar",
		rules.FamilyBoolean: "toggle-left", rules.FamilyCollection: "brackets", rules.FamilyOther: "braces",
	}
)

func scopeLabel(scope rules.Scope) string {
	if scope == (rules.Scope{}) {
		return "everywhere"
	}
	return "in " + scope.String()
}

func labelText(label rules.Label) string {
	if label.Value == "" {
		return label.Key
	}
	return fmt.Sprintf("%s=%s", label.Key, label.Value)
}

// option is one entry of a select.
type option struct{ value, label string }

func optionsOf[T ~string](values []T, label func(T) string) []option {
	options := make([]option, len(values))
	for i, value := range values {
		options[i] = option{string(value), label(value)}
	}
	return options
}

func tableNames(names []rules.TableName) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = name.String()
	}
	return texts
}
