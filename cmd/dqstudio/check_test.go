//go:build cgo

package main

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"strings"
	"testing"

	"dqstudio/rules"
)

const checkedOrders = "id,status,amount,customer\n1,open,10,7\n2,paid,,7\n3,lost,30,8\n4,paid,40,7\n"

// runCheck runs the command in a new folder that holds orders.csv, customers.csv and checks.yml.
func runCheck(t *testing.T, checks string, flags ...string) (status int, out, errs string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"orders.csv": checkedOrders, "customers.csv": "id\n7\n", "checks.yml": checks} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("orders.csv", "link.csv"); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	status = run(t.Context(), append([]string{"check", "--rules", "checks.yml", "--table", "orders.csv"}, flags...), console{&stdout, &stderr})
	if left, _ := os.ReadFile("orders.csv"); string(left) != checkedOrders {
		t.Error("the input has changed")
	}
	return status, stdout.String(), stderr.String()
}

const (
	amountPresent = "- check: {function: is_not_null, arguments: {column: amount}}\n"
	statusKnown   = "- {name: status_known, criticality: warn, check: {function: is_in_list, arguments: {column: status, allowed: [open, paid]}}}\n"
	idUnique      = "- check: {function: is_unique, arguments: {columns: [id]}}\n"
	discountGiven = "- check: {function: is_not_null, arguments: {column: discount}}\n"
	customerKnown = "- check: {function: foreign_key, arguments: {columns: [customer], ref_columns: [id], ref_df_name: customers}}\n"
)

func TestCheckExitStatus(t *testing.T) {
	for name, test := range map[string]struct {
		checks, flags string
		status        int
		says          string
	}{
		"a pass":                 {idUnique, "", 0, "orders passed"},
		"a warning alone":        {statusKnown, "", 0, "1 with warnings"},
		"no rules":               {"", "", 0, "has no rules"},
		"an error":               {amountPresent, "", 1, "1 with errors"},
		"a missing column":       {discountGiven, "", 1, "NOT EVALUATED"},
		"a reference":            {customerKnown, "--table customers.csv", 1, "1 with errors"},
		"a reference not given":  {customerKnown, "", 1, "--table customers=PATH"},
		"an unreadable one":      {customerKnown, "--table customers=gone.csv", 2, "gone.csv"},
		"an unused one":          {idUnique, "--table customers=gone.csv", 0, "passed"},
		"an invalid rule":        {idUnique + "- check:\n    function: is_null\n    arguments: {colunm: id}\n", "", 1, "checks.yml: rule 2, line 4: colunm: "},
		"broken YAML":            {"- [", "", 2, "checks.yml"},
		"a variable":             {"- check: {function: is_in_list, arguments: {column: '{{ c }}', allowed: [open, paid, '{{more}}']}}", "--var c=status --var more=lost", 0, "passed"},
		"a sample":               {idUnique, "--sample 2", 0, "a sample of the table's 4 rows"},
		"a negative sample":      {idUnique, "--sample=-1", 2, "--sample"},
		"a cross-table rule":     {"- check: {function: sql_query, arguments: {sql_query: SELECT * FROM orders WHERE id > 1}}", "", 1, "3 with errors"},
		"statements":             {amountPresent, "--sql", 0, "SELECT"},
		"no statement":           {discountGiven, "--sql", 1, "rule 1 has no statement"},
		"quarantine on an input": {amountPresent, "--quarantine link.csv", 2, "would change the input orders.csv"},
		"or inside one":          {amountPresent, "--table parts=. --quarantine rows.parquet", 2, "would change the input"},
		"or of no known format":  {amountPresent, "--quarantine rows.txt", 2, ".jsonl"},
		"or in no folder":        {amountPresent, "--quarantine gone/rows.csv", 2, "no folder gone"},
	} {
		t.Run(name, func(t *testing.T) {
			if status, out, errs := runCheck(t, test.checks, strings.Fields(test.flags)...); status != test.status || !strings.Contains(out+errs, test.says) {
				t.Errorf("status %d, want %d and %q in:\n%s%s", status, test.status, test.says, out, errs)
			}
		})
	}
}

func TestCheckPrintsWhatTheManualShows(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/cli.md")
	if _, out, errs := runCheck(t, amountPresent+statusKnown+idUnique+discountGiven); err != nil || errs != "" || !strings.Contains(string(manual), "```\n"+out+"```") {
		t.Errorf("%v\n%s%s", err, out, errs)
	}
}

func TestCheckAsJSONWithQuarantine(t *testing.T) {
	_, out, _ := runCheck(t, amountPresent+statusKnown, "--format", "json", "--quarantine", "rows.jsonl")
	var result rules.Result
	rows, _ := os.ReadFile("rows.jsonl")
	if err := json.Unmarshal([]byte(out), &result); err != nil || result.ValidRows != 2 || result.Checks[1].Status != rules.Failed || strings.Count(string(rows), "\n") != 2 {
		t.Errorf("%v\n%s%s", err, out, rows)
	}
}

func TestCheckAsJUnit(t *testing.T) {
	_, out, _ := runCheck(t, amountPresent+statusKnown+discountGiven+"- {name: '<&>', filter: id > 9, "+idUnique[2:len(idUnique)-1]+"}", "--format", "junit")
	var report struct {
		Suite junitSuite `xml:"testsuite"`
	}
	err := xml.Unmarshal([]byte(out), &report)
	if s := report.Suite; err != nil || s.Tests != 4 || s.Failures != 1 || s.Errors != 1 || s.Skipped != 1 || s.Cases[3].Name != "<&>" || s.Cases[0].Failure.Message != "1 of 4 rows fail" {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestPercentageNeverRoundsToNoneOrAll(t *testing.T) {
	for part, want := range map[int64]string{0: "0%", 1: "<0.01%", 123_456: "12.35%", 999_999: ">99.99%", 1_000_000: "100%"} {
		if got := percentage(part, 1_000_000); got != want {
			t.Errorf("%d in a million is %s, want %s", part, got, want)
		}
	}
}
