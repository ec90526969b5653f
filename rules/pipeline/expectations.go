package pipeline

import (
	"path"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Action is what becomes of a row that breaks an expectation.
type Action string

// The actions, as an expectations file names its lists.
const (
	Keep Action = "expect"
	Drop Action = "expect_or_drop"
	Stop Action = "expect_or_fail"
)

var actions = []Action{Keep, Drop, Stop}

// Expectation is a condition that is true for a good row.
type Expectation struct {
	Action                Action
	Name, Constraint, Tag string
	Disabled              bool
}

var expectationsShape = block(lists.Map(actions, func(action Action) key {
	return may(string(action), listOf(block(must("name", word), must("constraint", word), may("tag", text), may("enabled", flag))))
})...)

// Expectations reads a target's file or, one after another, the files of its folder.
func (n *Node) Expectations(folder Folder) (all []Expectation, report Report) {
	if n.ExpectationsPath() == "" {
		return nil, report
	}
	names := []string{n.ExpectationsPath()}
	if _, isFile := folder.Read(names[0]); !isFile {
		names = slices.DeleteFunc(folder.List(names[0]), func(name string) bool {
			skipped := path.Ext(name) != ".json" && !strings.HasSuffix(name, "_expectations.yaml") && !strings.HasSuffix(name, "_expectations.yml")
			if skipped && path.Base(name)[0] != '.' {
				report.warn(n.place(), "skipped_file", "the pipeline skips %s: in a folder it reads *.json and *_expectations.yaml", name)
			}
			return skipped
		})
	}
	if len(names) == 0 {
		report.warn(n.place().at(n.Config.Get("data_quality")), "missing_file", "%s is not here, so its expectations are not checked", n.ExpectationsPath())
	}
	for _, name := range names {
		content, _ := folder.Read(name)
		read, found := readExpectations(name, content)
		for i := range found.Errors {
			found.Errors[i].Node, found.Errors[i].File = n.Name, name
		}
		all = append(all, read...)
		if len(read)+len(found.Errors) == 0 {
			report.warn(n.place(), "no_expectations", "%s holds no expectations", name)
		}
		report.Add(found)
	}
	seen := map[string]bool{}
	for _, expectation := range all {
		if seen[expectation.Name] && !expectation.Disabled {
			report.warn(n.place(), "duplicate_expectation", "two expectations are called %s, and the pipeline keeps only one", expectation.Name)
		}
		seen[expectation.Name] = seen[expectation.Name] || !expectation.Disabled
	}
	return all, report
}

func readExpectations(name, content string) (read []Expectation, report Report) {
	document, err := Parse(name, content)
	if err != nil {
		return nil, Unreadable(err)
	}
	checker{report: &report, place: place{line: document.Line}}.check(expectationsShape, orElse(document, rules.Map()))
	for _, action := range actions {
		for _, item := range document.Get(string(action)).Items {
			read = append(read, Expectation{action, item.Get("name").Text, item.Get("constraint").Text, item.Get("tag").Text,
				!orElse(item.Get("enabled"), rules.Bool(true)).IsTrue()})
		}
	}
	return read, report
}

// ExpectationsFile is the document that holds some expectations.
func ExpectationsFile(all []Expectation) rules.Value {
	file := rules.Map()
	for _, action := range actions {
		var items []rules.Value
		for _, e := range all {
			if e.Action == action {
				items = append(items, object(textPair("name", e.Name), textPair("constraint", e.Constraint), pair("tag", unlessEmpty(rules.Text(e.Tag)))))
			}
		}
		file = file.With(string(action), unlessEmpty(rules.List(items...)))
	}
	return file
}

// QuarantineMode says what a target does with the rows that break any of its expectations.
type QuarantineMode string

// The modes. Under Flag every row stays, whatever the expectations' actions.
const (
	NoQuarantine    QuarantineMode = ""
	QuarantineFlag  QuarantineMode = "flag"
	QuarantineTable QuarantineMode = "table"
)

// Quality reports whether a target's expectations are in force, and its quarantine's mode.
func (n *Node) Quality() (enabled bool, mode QuarantineMode) {
	quality := n.Config.Get("data_quality")
	enabled = orElse(quality.Get("enabled"), rules.Bool(quality.IsSet())).IsTrue()
	return enabled, QuarantineMode(quality.Get("quarantine").Get("mode").Text)
}
