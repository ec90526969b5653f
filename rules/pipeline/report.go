// Package pipeline reads, checks, lowers and migrates the dataflow specs of the Lakeflow Framework.
// A nodespec is a graph of sources, transformations and targets; lowering gives the flow spec that
// the framework runs.
package pipeline

import (
	"cmp"
	"fmt"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Finding is one thing that is wrong with a spec, or worth knowing.
type Finding struct {
	Code    string `json:"code"`
	Node    string `json:"node"`
	Message string `json:"message"`
	Line    int    `json:"line,omitempty"`
	// File is set for a finding in another file than the spec.
	File string `json:"file,omitempty"`
}

func (f Finding) String() string {
	text := f.Message
	if f.Node != "" {
		text = f.Node + ": " + text
	}
	if f.Line > 0 {
		text = fmt.Sprintf("line %d: %s", f.Line, text)
	}
	if f.File != "" {
		text = f.File + ", " + text
	}
	return text
}

// Report is what a check finds. A spec with an error is not lowered.
type Report struct {
	Errors   []Finding `json:"errors" nullable:"false"`
	Warnings []Finding `json:"warnings" nullable:"false"`
}

// place is what a finding is about.
type place struct {
	node string
	line int
}

func (p place) finding(code, format string, args ...any) Finding {
	return Finding{Code: code, Node: p.node, Message: fmt.Sprintf(format, args...), Line: p.line}
}

// at moves to a value's line, if it has one.
func (p place) at(v rules.Value) place { return place{p.node, cmp.Or(v.Line, p.line)} }

func (r *Report) fail(p place, code, format string, args ...any) {
	r.Errors = append(r.Errors, p.finding(code, format, args...))
}

func (r *Report) warn(p place, code, format string, args ...any) {
	r.Warnings = append(r.Warnings, p.finding(code, format, args...))
}

// Add joins another report to this one, and puts both in the order of their lines.
func (r *Report) Add(other Report) {
	joined := func(a, b []Finding) []Finding {
		all := append(append([]Finding{}, a...), b...)
		slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
		return slices.Compact(all)
	}
	r.Errors, r.Warnings = joined(r.Errors, other.Errors), joined(r.Warnings, other.Warnings)
}

// Err returns an ErrInvalid that lists the errors, or nil.
func (r Report) Err() error {
	return rules.Problems(lists.Map(r.Errors, func(f Finding) rules.Problem { return rules.Problem{Message: f.String()} })).Err()
}
