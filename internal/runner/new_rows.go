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
	cells := rows[0]
	j.Since = &rules.Mark{Column: last.Column, Value: cells[0].Text, Ties: number(cells[1]), Below: number(cells[2])}
	ties, below, above := number(cells[3]), number(cells[4]), number(cells[5])
	if ties+above == 0 {
		return nil // the first run, or the table has started again below the mark
	} else if below > last.Below {
		j.lateRows = below - last.Below // and nothing tells which they are
		return nil
	}
	since, err := p.Since(column, last, ties > last.Ties)
	p.Sample = &since
	return err
}

// describeNewRows notes on a result that it covers only new rows, if it does.
func (j *job) describeNewRows(result *rules.Result) {
	result.LateRows = j.lateRows
	if j.parts[0].Sample == nil {
		return
	}
	result.NewRowsBy = j.Since.Column
	for i := range result.Checks {
		reason := &result.Checks[i].Reason
		*reason = strings.Replace(*reason, "the table has no rows, and that breaks", "there are no new rows, and the whole table breaks", 1)
	}
}
