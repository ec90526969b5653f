package plan

import (
	"fmt"
	"slices"
	"strings"

	"dqstudio/rules/lists"
)

// NoneOf is a step that fails the rows that pass all of some steps. As a Selection's Passing, beside
// a Failing that has those steps, it picks their rows and still gives every reason.
func NoneOf(steps []*Step) *Step {
	return &Step{fails: "(((" + strings.Join(lists.Map(steps, func(step *Step) string { return step.fails }), ") OR (") + ")) IS NOT TRUE)"}
}

// Glance scans a table's first n rows with those of the steps that need no other row.
func (p Plan) Glance(steps []*Step, n int) Scan {
	p.Table.Relation = fmt.Sprintf("(SELECT * FROM %s %s LIMIT %d)", p.Table.Relation, rowAlias, n)
	return p.Scan(slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool {
		return len(s.summaries)+len(s.joins)+len(s.windows)+len(s.additions) > 0
	}))
}
