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
