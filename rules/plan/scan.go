package plan

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Counts is what a scan finds.
type Counts struct {
	// Rows counts all rows; the next three those that fail an error check, a warning, and either.
	Rows, ErrorRows, WarningRows, FailingRows int64
	// Checked and Failed have an entry for each step.
	Checked, Failed []int64
}

// Scan is a statement that gives one row of counts.
type Scan struct {
	Statement
	// These are positions in that row. Position 0 counts all rows, and -1 stands for none.
	errorRows, warningRows, failingRows int
	checked, failed                     []int
}

// flags gives each distinct condition a column, so that it is evaluated once.
type flags struct {
	values []value
	names  map[string]string
}

func (f *flags) of(condition string) string {
	if f.names == nil {
		f.names = map[string]string{}
	}
	if f.names[condition] == "" {
		f.names[condition] = "dq_flag" + strconv.Itoa(len(f.values))
		f.values = append(f.values, value{f.names[condition], condition})
	}
	return f.names[condition]
}

// anyOf is the condition that a row fails at least one of the steps.
func (f *flags) anyOf(steps []*Step) string {
	var names []string
	for _, step := range steps {
		if !step.NeverFails() {
			names = append(names, f.of(step.fails))
		}
	}
	if len(names) == 0 {
		return never
	}
	return strings.Join(names, " OR ")
}

// Admit refuses more steps than the engine can judge in one scan.
func (p Plan) Admit(steps []*Step) error {
	limit := p.dialect().maxColumns
	if limit > 0 && p.Scan(steps).Width+len(p.Table.Columns) > limit {
		return rules.Errorf(rules.ErrTooLarge, "%s can run about %d checks and filters on this table at once, and there are %d checks: split the rules",
			p.dialect().title, limit-len(p.Table.Columns), len(steps))
	}
	return nil
}

// Scan counts the rows that each step judges and fails.
func (p Plan) Scan(steps []*Step) Scan {
	var scan Scan
	var flagged flags
	counters, positions := []string{"count(*)"}, map[string]int{never: -1}
	count := func(condition string) int {
		if _, known := positions[condition]; !known {
			positions[condition] = len(counters)
			counters = append(counters, fmt.Sprintf(p.dialect().countIf, condition))
		}
		return positions[condition]
	}
	for _, step := range steps {
		checked := 0
		if step.scope != "" {
			checked = count(flagged.of(step.scope))
		}
		scan.checked, scan.failed = append(scan.checked, checked), append(scan.failed, count(flagged.anyOf([]*Step{step})))
	}
	isWarning := func(s *Step) bool { return s.Check.Rule.Criticality() == rules.CriticalityWarn }
	levels := []value{
		{"dq_error", flagged.anyOf(slices.DeleteFunc(slices.Clone(steps), isWarning))},
		{"dq_warning", flagged.anyOf(slices.DeleteFunc(slices.Clone(steps), func(s *Step) bool { return !isWarning(s) }))},
	}
	scan.errorRows, scan.warningRows, scan.failingRows = count("dq_error"), count("dq_warning"), count("dq_error OR dq_warning")

	n := needsOf(steps)
	from := p.rows(n)
	if len(flagged.values) > 0 {
		from = fmt.Sprintf("(SELECT\n  %s\nFROM %s %s%s)", lines(lists.Map(flagged.values, value.String)), from, rowAlias, p.dialect().fence)
	}
	from = extended(from, levels, "")
	scan.Statement = Statement{fmt.Sprintf("%sSELECT\n  %s\nFROM %s %s", with(n.summaries), lines(counters), from, rowAlias), len(counters)}
	return scan
}

func lines(items []string) string { return strings.Join(items, ",\n  ") }

// Counts reads the row that the statement gave.
func (s Scan) Counts(row []rules.Cell) Counts {
	at := func(position int) int64 {
		if position < 0 {
			return 0
		}
		return integer(row[position])
	}
	return Counts{at(0), at(s.errorRows), at(s.warningRows), at(s.failingRows), lists.Map(s.checked, at), lists.Map(s.failed, at)}
}

// integer reads a cell that holds a BIGINT. NULL is 0.
func integer(cell rules.Cell) int64 {
	n, _ := strconv.ParseInt(cell.Text, 10, 64)
	return n
}

// Verdict is a statement that gives 1 if a measure fails and 0 if not, even when the table has no
// rows. There is none for a step that needs a row to judge.
func (p Plan) Verdict(step *Step) (Statement, bool) {
	n := needsOf([]*Step{step})
	sql := fmt.Sprintf("%sSELECT count(*) FROM %s %s WHERE %s", with(n.summaries), withJoins("(SELECT 1 AS one)", n.joins), rowAlias, step.verdict)
	return Statement{sql, 1}, step.verdict != ""
}

// Selection is the rows that fail any of Failing and none of Passing.
type Selection struct{ Failing, Passing []*Step }

// selected returns the start of a statement, its FROM and WHERE, and the flags that it has.
func (p Plan) selected(s Selection) (start, from string, flagged *flags) {
	flagged = &flags{}
	condition := flagged.anyOf(s.Failing)
	if len(s.Passing) > 0 {
		condition = fmt.Sprintf("(%s) AND (%s) IS NOT TRUE", condition, flagged.anyOf(s.Passing))
	}
	n := needsOf(slices.Concat(s.Failing, s.Passing))
	return with(n.summaries), fmt.Sprintf("FROM %s %s\nWHERE %s", extended(p.rows(n), flagged.values, ""), rowAlias, condition), flagged
}

// Count is a statement that counts the selected rows.
func (p Plan) Count(s Selection) Statement {
	start, from, _ := p.selected(s)
	return Statement{start + "SELECT count(*) " + from, 1}
}

// Fetch is a statement that gives the selected rows as text, up to a limit if that is above 0. A last
// column holds the row's failures, for Messages to read.
func (p Plan) Fetch(s Selection, spelling Spelling, limit int) Statement {
	start, from, flagged := p.selected(s)
	cells := append(p.cells(spelling), p.messages(s.Failing, flagged))
	for i := range cells {
		cells[i] += " AS cell" + strconv.Itoa(i)
	}
	statement := fmt.Sprintf("%sSELECT\n  %s\n%s", start, lines(cells), from)
	if limit > 0 {
		statement += "\nLIMIT " + strconv.Itoa(limit)
	}
	return Statement{statement, len(cells)}
}

// Rehearse is a statement that works out the message of every failing row and returns none of them.
func (p Plan) Rehearse(steps []*Step) Statement {
	start, from, flagged := p.selected(Selection{Failing: steps})
	return Statement{fmt.Sprintf("%sSELECT max(%s) %s", start, p.messages(steps, flagged), from), 1}
}

// messages lists a row's failures in one text, which costs nothing for the steps that it passes.
// Each is the step's index, a space and the message, and a record separator stands between them.
func (p Plan) messages(steps []*Step, flagged *flags) string {
	items := []string{"CAST(NULL AS " + p.dialect().text + ")"}
	for i, step := range steps {
		if !step.NeverFails() {
			items = append(items, fmt.Sprintf("CASE WHEN %s THEN '%d ' || replace(%s, chr(30), ' ') END", flagged.of(step.fails), i, step.message))
		}
	}
	return fmt.Sprintf(p.dialect().joinTexts, lines(items))
}

// Messages reads the last cell of a fetched row. It yields indexes into Failing, with their messages.
func Messages(cell rules.Cell) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for item := range strings.SplitSeq(cell.Text, "\x1e") {
			index, message, _ := strings.Cut(item, " ")
			if i, err := strconv.Atoi(index); err == nil && !yield(i, message) {
				return
			}
		}
	}
}
