package runner

import (
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// narrow limits a table's part to the rows that are new, if the request asks for that, and moves
// j.Since on. Wherever it is in doubt, it judges more rows rather than fewer.
func (j *job) narrow(p *part) error {
	if j.Since == nil {
		return nil
	}
	last := *j.Since
	column, found := j.Table.Column(last.Column)
	if !found || !plan.CanMark(column) {
		return rules.Errorf(rules.ErrInvalid, "the table has no time, number or text column %s, by which its new rows are told", last.Column)
	}
	statement, err := p.Marks(column, last)
	if err != nil {
		return err
	}
	rows, err := j.query(p, statement)
	if err != nil {
		return err
	}
	highest, ties, lastTies, reaching := rows[0][0].Text, number(rows[0][1]), number(rows[0][2]), number(rows[0][3])
	j.Since = &rules.Mark{Column: last.Column, Value: highest, Ties: ties}
	if reaching == 0 {
		return nil // the first run, or the table has started again below the mark
	}
	since, err := p.Since(column, last, lastTies > last.Ties)
	p.Sample = &since
	return err
}

// describeNewRows notes on a result that it covers only new rows, if it does.
func (j *job) describeNewRows(result *rules.Result) {
	if j.Since == nil || j.parts[0].Sample == nil {
		return
	}
	result.NewRowsBy = j.Since.Column
	for i := range result.Checks {
		reason := &result.Checks[i].Reason
		*reason = strings.Replace(*reason, "the table has no rows, and that breaks", "there are no new rows, and the whole table breaks", 1)
	}
}
