package runner

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// run scans every part and gives the verdicts. If a scan fails through a check's fault, that check
// is not evaluated and the sink is filled again without it.
func (j *job) run(rows sink, scan func(*part) (plan.Counts, error)) (rules.Result, error) {
	counts := make([]plan.Counts, len(j.parts))
	if err := rows.start(j.columns()); err != nil {
		return rules.Result{}, err
	}
	for i, p := range j.parts {
		j.progress.enter(j.progress.reached, scansDone, 0, len(j.parts)-i)
		if p.returned && len(p.steps) == 0 {
			continue
		}
		var err error
		if counts[i], err = scan(p); err != nil {
			if err := j.blame(p, err); err != nil {
				return rules.Result{}, err
			}
			return j.run(rows, scan)
		}
	}
	j.progress.enter(scansDone, 1, 0, 1)
	result := rules.Result{Checks: j.verdicts, Sample: j.sample}
	for i, p := range j.parts {
		if err := j.judge(p, counts[i]); err != nil {
			return rules.Result{}, err
		}
		if j.dropBroken(p) {
			return j.run(rows, scan)
		}
		// Beside a table, the rows that a query returns are not rows of the input.
		if !p.returned || j.parts[0].returned {
			result.InputRows += counts[i].Rows
			result.ErrorRows += counts[i].ErrorRows
			result.WarningRows += counts[i].WarningRows
			result.ValidRows += counts[i].Rows - counts[i].FailingRows
		}
	}
	if j.Table.Reading != nil {
		result.RejectedRows = j.Table.Reading.RejectedRows
	}
	j.progress.advance(1)
	return result, nil
}

// count scans a part, leaving out the work of checks that are known to fail no row.
func (j *job) count(p *part) (plan.Counts, error) {
	scan := p.Scan(p.steps)
	if rows, known := j.cache.get(j.keyOf(p, scan.SQL)); known {
		return scan.Counts(rows[0]), nil
	}
	steps, keys := slices.Clone(p.steps), make([]cacheKey, len(p.steps))
	if !p.reshaped() {
		for i, step := range steps {
			keys[i] = j.keyOf(p, "gives 0: "+p.Count(plan.Selection{Failing: []*plan.Step{step}}).SQL)
			if _, clean := j.cache.get(keys[i]); clean {
				steps[i] = step.Cleared()
			}
		}
	}
	counts, err := j.scan(p, p.Plan, steps)
	for i, failed := range counts.Failed {
		if failed == 0 {
			j.cache.put(keys[i], nil)
		}
	}
	return counts, err
}

func (j *job) scan(p *part, over plan.Plan, steps []*plan.Step) (plan.Counts, error) {
	scan := over.Scan(steps)
	rows, err := j.query(p, scan.Statement)
	if err != nil {
		return plan.Counts{}, err
	}
	return scan.Counts(rows[0]), nil
}

func isStatementFault(err error) bool { return errors.Is(err, rules.ErrInvalid) }

// blame finds the checks that make a part's statement fail, by halving, and takes them out or
// mends their messages. It returns an error if the fault is not theirs.
func (j *job) blame(p *part, cause error) error {
	if !isStatementFault(cause) || len(p.steps) == 0 {
		return cause
	}
	if !p.returned {
		if _, err := j.scan(p, p.Plan, nil); err != nil {
			return err
		}
	}
	scan := func(steps []*plan.Step) error { _, err := j.scan(p, p.Plan, steps); return err }
	err := halve(p.steps, scan, func(step *plan.Step, fault error) { j.broke(p, step, fault) })
	if err != nil || j.dropBroken(p) {
		return err
	}
	return j.mendMessages(p, p.steps, cause)
}

// mendMessages replaces the messages that raise an error. Only fetched rows need a message, so its
// fault must not change a verdict. It returns cause if no message was at fault.
func (j *job) mendMessages(p *part, steps []*plan.Step, cause error) error {
	rehearse := func(steps []*plan.Step) error { _, err := j.query(p, p.Rehearse(steps)); return err }
	err := halve(steps, rehearse, func(step *plan.Step, fault error) {
		if !p.SimplifyMessage(step) {
			j.broke(p, step, fault)
		}
		cause = nil
	})
	j.dropBroken(p)
	return cmp.Or(err, cause)
}

// dropBroken takes out the steps that are not evaluated, and reports whether there were any.
func (j *job) dropBroken(p *part) bool {
	before := len(p.steps)
	p.steps = slices.DeleteFunc(p.steps, func(step *plan.Step) bool { return j.verdicts[p.position[step]].Status == rules.NotEvaluated })
	return len(p.steps) < before
}

// halve reports each step on which an attempt fails through the statement's fault.
func halve(steps []*plan.Step, attempt func([]*plan.Step) error, found func(*plan.Step, error)) error {
	err := attempt(steps)
	switch {
	case !isStatementFault(err):
		return err
	case len(steps) == 1:
		found(steps[0], err)
		return nil
	}
	if err := halve(steps[:len(steps)/2], attempt, found); err != nil {
		return err
	}
	return halve(steps[len(steps)/2:], attempt, found)
}

// engineFaults words the engines' commonest errors without the values that they quote.
var engineFaults = []struct {
	signs  []string
	reason string
}{
	{[]string{"max expression depth", "stack depth"}, "the SQL is too long for the database; split it into several rules"},
	{[]string{"more than one row"}, "a query that must give one row gave several; a sql_query that judges rows one by one needs merge_columns"},
	{[]string{"by zero"}, "the rule divides by zero on some row; try_divide gives a missing value instead"},
	{[]string{"convert", "conversion", "cast", "invalid input syntax", "parse"}, "some value could not be converted to the type that the rule needs; try_cast gives a missing value instead"},
	{[]string{"overflow", "out of range", "out of bounds"}, "some value is out of range for what the rule does with it"},
}

// broke records that the engine could not run a check.
func (j *job) broke(p *part, step *plan.Step, err error) {
	verdict := &j.verdicts[p.position[step]]
	verdict.Status, verdict.CheckedRows, verdict.FailedRows, verdict.Tolerated = rules.NotEvaluated, 0, 0, false
	verdict.Reason, verdict.Detail = "the database could not run the rule", err.Error()
	verdict.DetailFrom = j.originsOf(step)
	message := strings.ToLower(err.Error())
	for _, fault := range engineFaults {
		if slices.ContainsFunc(fault.signs, func(sign string) bool { return strings.Contains(message, sign) }) {
			verdict.Reason = fault.reason
			return
		}
	}
}
