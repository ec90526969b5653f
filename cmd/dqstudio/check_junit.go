package main

import (
	"encoding/xml"
	"fmt"
	"io"

	"dqstudio/rules"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
}

func printResultJUnit(w io.Writer, table string, result rules.Result) error {
	return printJUnit(w, junitSuiteOf(table, result))
}

// junitSuiteOf makes each check a test case. The report has a failure or an error exactly when
// the exit status is 1, so a warning is a case that passes and says why.
func junitSuiteOf(table string, result rules.Result) junitSuite {
	suite := junitSuite{Name: table}
	named := map[string]int{}
	for _, c := range result.Checks {
		test := junitCase{Name: c.Name, Class: table}
		named[c.Name]++
		if named[c.Name] > 1 { // CI servers keep one result for each name.
			test.Name = fmt.Sprintf("%s (%d)", c.Name, named[c.Name])
		}
		counts := fmt.Sprintf("%d of %d rows fail", c.FailedRows, c.CheckedRows)
		if c.Reason != "" {
			counts += "; " + c.Explanation()
		}
		switch {
		case c.Status == rules.NoRows:
			test.Skipped = &junitMessage{"no rows are in scope"}
			suite.Skipped++
		case c.PipelineOnly:
			test.Skipped = &junitMessage{"pipeline only: " + c.Explanation()}
			suite.Skipped++
		case c.Status == rules.NotEvaluated:
			test.Error = &junitMessage{"not evaluated: " + c.Explanation()}
			suite.Errors++
		case c.Status == rules.Failed && c.Criticality == rules.CriticalityError:
			test.Failure = &junitMessage{counts}
			suite.Failures++
		case c.Status == rules.Failed || c.Tolerated:
			test.Output = statusWords(c) + ": " + counts
		}
		suite.Cases = append(suite.Cases, test)
	}
	if result.RejectedRows > 0 {
		unread := &junitMessage{fmt.Sprintf("lines that could not be read: %d", result.RejectedRows)}
		suite.Cases, suite.Errors = append(suite.Cases, junitCase{Name: "every line is read", Class: table, Error: unread}), suite.Errors+1
	}
	if sample := result.Sample; sample != nil {
		suite.Output = fmt.Sprintf("A sample of %d rows, which were %s.", sample.Rows, sample.Method)
	}
	suite.Tests = len(suite.Cases)
	return suite
}

func printJUnit(w io.Writer, suites ...junitSuite) error {
	report, err := xml.MarshalIndent(struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}{Suites: suites}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, report)
	}
	return err
}
