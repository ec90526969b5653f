package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
)

// counts is a contender's answer: failing rows by ruleName, and the totals below.
type counts map[string]int64

const (
	inputRows   = "rows"
	errorRows   = "rows with an error"
	warningRows = "rows with a warning"
	writtenRows = "rows written"
	// surplus ends the name of a count of duplicates that leaves out the first row of each key.
	surplus = " (surplus)"
)

func ruleName(index int) string { return fmt.Sprint("rule", index+1) }

func readOurs(output []byte) (counts, error) {
	var result rules.Result
	if err := json.Unmarshal(output, &result); err != nil {
		return nil, err
	}
	found := counts{inputRows: result.InputRows, errorRows: result.ErrorRows, warningRows: result.WarningRows}
	for i, check := range result.Checks {
		if check.Status == rules.NotEvaluated {
			return nil, fmt.Errorf("%s was not evaluated: %s", check.Name, check.Reason)
		}
		found[ruleName(i)] = check.FailedRows
	}
	return found, nil
}

// readBaseline reads the number of rows, a count per rule, and then the named totals.
func readBaseline(output []byte, totals []string) (counts, error) {
	fields := strings.Fields(string(output))
	names := []string{inputRows}
	for i := range len(fields) - 1 - len(totals) {
		names = append(names, ruleName(i))
	}
	if names = append(names, totals...); len(names) != len(fields) {
		return nil, errors.New("too few counts")
	}
	found := counts{}
	for i, field := range fields {
		count, err := strconv.ParseInt(field, 10, 64)
		if err != nil {
			return nil, err
		}
		found[names[i]] = count
	}
	return found, nil
}

var (
	sodaCheck = regexp.MustCompile(`\| (rule\d+) .*\| (missing|invalid|failed_rows|duplicate)_count: (\d+)`)
	sodaTotal = regexp.MustCompile(`\| Checks +\| +(\d+)`)
)

func readSoda(output []byte) (counts, error) {
	found := counts{}
	for _, match := range sodaCheck.FindAllStringSubmatch(string(output), -1) {
		name := match[1]
		if match[2] == "duplicate" {
			name += surplus
		}
		found[name], _ = strconv.ParseInt(match[3], 10, 64) // The pattern admits only digits.
	}
	if total := sodaTotal.FindSubmatch(output); total == nil || string(total[1]) != strconv.Itoa(len(found)) {
		return nil, fmt.Errorf("only %d checks have a count", len(found))
	}
	return found, nil
}

// withLinesOf adds the number of lines in a file to what read finds, and removes the file.
func withLinesOf(path string, read func([]byte) (counts, error)) func([]byte) (counts, error) {
	return func(output []byte) (counts, error) {
		found, err := read(output)
		if err != nil {
			return nil, err
		}
		content, err := os.ReadFile(path)
		found[writtenRows] = int64(bytes.Count(content, []byte{'\n'}))
		return found, errors.Join(err, os.Remove(path))
	}
}

// agreeWith checks every count against ours.
func (c counts) agreeWith(ours counts) error {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		rule, isSurplus := strings.CutSuffix(name, surplus)
		want, known := ours[rule]
		// Every repeated key has at least two rows, of which all but one are surplus.
		if got := c[name]; !known || got != want && !isSurplus || isSurplus && (2*got < want || got >= max(want, 1)) {
			return fmt.Errorf("%s is %d, and dqstudio has %d", name, got, want)
		}
	}
	return nil
}
