package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"dqstudio/rules"
)

// reports prints the result of checking a table, by the name of a format.
var reports = map[string]func(w io.Writer, table string, result rules.Result) error{
	"text":  printResultText,
	"json":  printResultJSON,
	"junit": printResultJUnit,
}

func printResultJSON(w io.Writer, _ string, result rules.Result) error { return printJSON(w, result) }

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printResultText(w io.Writer, table string, result rules.Result) error {
	grouped := message.NewPrinter(language.English)
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "STATUS\tCHECK\tFAILED\tCHECKED\tSHARE")
	var notes []string
	for _, c := range result.Checks {
		counts := "-\t-\t-"
		if c.Status == rules.NoRows || c.CheckedRows > 0 {
			counts = grouped.Sprintf("%d\t%d\t%s", c.FailedRows, c.CheckedRows, percentage(c.FailedRows, c.CheckedRows))
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\n", statusWords(c), printable(c.Name), counts)
		if c.Reason != "" {
			notes = append(notes, printable(c.Name+": "+c.Explanation()))
		}
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	if len(notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	}
	verdict := "passed"
	if !result.Passed() {
		verdict = "did not pass"
	}
	summary := grouped.Sprintf("\n%s %s. Rows: %d checked, %d with errors, %d with warnings, %d valid.\n",
		printable(table), verdict, result.InputRows, result.ErrorRows, result.WarningRows, result.ValidRows)
	if sample := result.Sample; sample != nil && sample.TableRows != rules.UnknownCount {
		summary += grouped.Sprintf("This is a sample of the table's %d rows. The rows were %s.\n", sample.TableRows, sample.Method)
	} else if sample != nil {
		summary += fmt.Sprintf("This is a sample. The rows were %s.\n", sample.Method)
	}
	if result.RejectedRows > 0 {
		summary += grouped.Sprintf("Lines that could not be read, and were not checked: %d.\n", result.RejectedRows)
	}
	_, err := io.WriteString(w, summary)
	return err
}

func statusWords(c rules.CheckResult) string {
	switch {
	case c.PipelineOnly:
		return "pipeline only"
	case c.Tolerated:
		return "tolerated"
	case c.Status == rules.Failed && c.Criticality == rules.CriticalityWarn:
		return "warning"
	case c.Status == rules.Failed || c.Status == rules.NotEvaluated:
		return strings.ToUpper(strings.ReplaceAll(string(c.Status), "_", " "))
	}
	return strings.ReplaceAll(string(c.Status), "_", " ")
}

// percentage never rounds some rows to none or to all.
func percentage(part, whole int64) string {
	if whole == 0 {
		return "-"
	}
	switch share := math.Round(10_000*float64(part)/float64(whole)) / 100; {
	case share == 0 && part > 0:
		return "<0.01%"
	case share == 100 && part < whole:
		return ">99.99%"
	default:
		return strconv.FormatFloat(share, 'f', -1, 64) + "%"
	}
}

// printable keeps a name or a value from moving the cursor or breaking the table.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
