package main

import (
	"fmt"
	"io"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/lists"
)

// contractReports prints the results of a contract's tables, by the name of a format.
var contractReports = map[string]func(io.Writer, []testedTable) error{
	"text": printTestedText,
	"json": printTestedJSON,
	"junit": func(w io.Writer, tested []testedTable) error {
		return printJUnit(w, lists.Map(tested, func(t testedTable) junitSuite { return junitSuiteOf(t.Name, t.result) })...)
	},
}

func printTestedText(w io.Writer, tested []testedTable) error {
	tally, empty := contract.Tally{}, 0
	for _, t := range tested {
		tally.Add(contract.Ledger(t.Clauses, t.result.Checks))
		if len(t.result.Checks) == 0 {
			continue
		}
		if err := printResultText(w, t.Name, t.result); err != nil {
			return err
		}
		fmt.Fprintln(w)
		for _, check := range t.result.Checks {
			if check.Status == rules.NoRows {
				empty++
			}
		}
	}
	_, err := fmt.Fprintf(w, "Clauses: %d passing, %d failing, %d not evaluated, %d with no rows, %d only descriptive.\n",
		tally[contract.Passing]-empty, tally[contract.Failing], tally[contract.NotEvaluated], empty, tally[contract.Descriptive])
	return err
}

// clausePlace says which clause a line of the JSON is about.
type clausePlace struct {
	Contract string `json:"contract"`
	Table    string `json:"table"`
	Column   string `json:"column,omitempty"`
	Line     int    `json:"line,omitempty"`
	Clause   string `json:"clause"`
}

type placedCheck struct {
	rules.CheckResult
	clausePlace
}

// printTestedJSON prints the result of checking a table, with the counts of all tables added up.
func printTestedJSON(w io.Writer, tested []testedTable) error {
	all := struct {
		Passed bool `json:"passed"`
		rules.Result
		Checks      []placedCheck `json:"checks"`
		Descriptive []clausePlace `json:"descriptive"`
	}{Passed: true, Checks: []placedCheck{}, Descriptive: []clausePlace{}}
	for _, t := range tested {
		all.Passed = all.Passed && t.result.Passed()
		all.Add(t.result)
		for _, entry := range contract.Ledger(t.Clauses, t.result.Checks) {
			place := clausePlace{t.contract, t.Name, entry.On.String(), entry.Line, entry.Sentence().String()}
			if entry.IsDescriptive() {
				all.Descriptive = append(all.Descriptive, place)
			} else {
				all.Checks = append(all.Checks, placedCheck{entry.Check, place})
			}
		}
	}
	all.Passed = all.Passed && len(all.Checks) > 0
	return printJSON(w, all)
}
