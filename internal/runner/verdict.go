package runner

import (
	"fmt"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/plan"
)

// judge turns a part's counts into verdicts.
func (j *job) judge(p *part, counts plan.Counts) error {
	for i, step := range p.steps {
		verdict := &j.verdicts[p.position[step]]
		verdict.CheckedRows, verdict.FailedRows = counts.Checked[i], counts.Failed[i]
		verdict.Status, verdict.Tolerated = status(step, verdict.FailedRows, verdict.CheckedRows)
		var err error
		switch {
		case p.returned && verdict.Status == rules.NoRows:
			verdict.Status = rules.Passed
		case step.OfSchema:
			judgeSchema(verdict, step, counts.Rows)
		case j.Since == nil && p.Sample != nil && needsEveryRow(verdict, step):
			err = j.judgeWhole(verdict, p, step)
		}
		if err == nil && verdict.Status == rules.NoRows {
			err = j.judgeEmpty(verdict, p, step)
		}
		if isStatementFault(err) {
			j.broke(p, step, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func status(step *plan.Step, failed, checked int64) (status rules.CheckStatus, tolerated bool) {
	tolerance, _ := check.ToleranceOf(step.Check.Rule) // validated
	switch {
	case checked == 0:
		return rules.NoRows, false
	case tolerance.Allows(failed, checked):
		return rules.Passed, failed > 0
	}
	return rules.Failed, false
}

// needsEveryRow reports whether a sample's verdict may differ from the table's for a reason that
// the sample shows: failures that it tolerates, or a check that looks at other rows.
func needsEveryRow(verdict *rules.CheckResult, step *plan.Step) bool {
	return verdict.Tolerated || step.TableWide && (verdict.Status != rules.Failed || step.Check.Rule.HasTolerance())
}

// judgeSchema needs no rows to find a schema wrong.
func judgeSchema(verdict *rules.CheckResult, step *plan.Step, rows int64) {
	verdict.Differences, verdict.Reason = step.Differences, check.DescribeDifferences(step.Differences)
	switch {
	case len(step.Differences) > 0:
		verdict.Status = rules.Failed
	case verdict.Status != rules.NoRows || rows == 0:
		verdict.Status = rules.Passed
	}
}

// judgeEmpty lets a measure, such as a least number of rows, fail when none is in scope to blame.
func (j *job) judgeEmpty(verdict *rules.CheckResult, p *part, step *plan.Step) error {
	statement, isMeasure := p.Verdict(step)
	if !isMeasure {
		return nil
	}
	rows, err := j.query(p, statement)
	if err == nil && rows[0][0].Text != "0" {
		verdict.Status, verdict.Reason = rules.Failed, "the table has no rows, and that breaks the rule"
		if step.Filtered() {
			verdict.Reason = "no row meets the filter, and that breaks the rule"
		}
	}
	return err
}

// judgeWhole keeps a sample from hiding a failure. The counts stay the sample's, and the
// status becomes the whole table's.
func (j *job) judgeWhole(verdict *rules.CheckResult, p *part, step *plan.Step) error {
	if step = j.tuned(p, p.Whole(), step); j.err != nil || step.NeverFails() {
		return j.err
	}
	whole, err := j.scan(p, p.Whole(), []*plan.Step{step})
	if err != nil || whole.Failed[0] == 0 {
		return err
	}
	verdict.Status, verdict.Tolerated = status(step, whole.Failed[0], whole.Checked[0])
	verdict.Reason = fmt.Sprintf("in the whole table, %d of %d rows fail", whole.Failed[0], whole.Checked[0])
	return nil
}
