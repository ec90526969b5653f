package runner

import (
	"cmp"
	"errors"
	"slices"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

const (
	// mostRead is about how many failing rows are worth reading to spare a second scan.
	mostRead = 2_000_000
	// telltaleRows is how many of a table's first rows say whether far more than that will fail.
	telltaleRows = 20_000
)

// errCountFirst gives up on one pass, in favour of countThenKeep.
var errCountFirst = errors.New("too many rows fail to read them all")

// keepInOnePass reads every failing row, as a quarantine file does, and keeps the first. It asks for
// no limit, which DuckDB would work out on one thread.
func (j *job) keepInOnePass(p *part, out *blockWriter) (plan.Counts, error) {
	if out.MostRows == 0 || p.Dialect == rules.Spark || j.expectedFailures(p) > max(mostRead, out.MostRows) {
		return plan.Counts{}, errCountFirst
	}
	read, kept := int64(0), make([]bool, len(j.checks))
	counts, err := j.countFetched(p, func(row rules.Row) error {
		if read++; read > max(mostRead, out.MostRows) {
			return errCountFirst
		} else if out.Stored == out.MostRows {
			return nil
		}
		for _, failure := range row.Failures {
			kept[failure.Check] = true
		}
		return j.keepRow(out, row)
	})
	if err == nil && slices.ContainsFunc(p.rare(counts, out.MostRows), func(step *plan.Step) bool { return !kept[p.position[step]] }) {
		err = errCountFirst
	}
	return counts, err
}

func (j *job) keepRow(out *blockWriter, row rules.Row) error {
	if out.Stored%cachedRows == 0 {
		j.progress.advance(statementShare + (1-statementShare)*float64(out.Stored)/float64(out.MostRows))
	}
	return out.add(row)
}

// expectedFailures guesses from a large table's first rows. An error is left for the real scan to find.
func (j *job) expectedFailures(p *part) int64 {
	if p.Table.Rows < mostRead || p.Sample != nil {
		return 0
	}
	scan := p.Glance(p.steps, telltaleRows)
	rows, err := collect(j.ctx, p.engine, scan.Statement)
	if err != nil {
		return 0
	}
	return scan.Counts(rows[0]).FailingRows * (p.Table.Rows / telltaleRows)
}

// rare returns the failing steps whose rows, rarest first, all fit in half of the room. They are kept
// ahead of the rest, so that a noisy rule does not crowd them out.
func (p *part) rare(counts plan.Counts, room int64) (rare []*plan.Step) {
	failed := map[*plan.Step]int64{}
	for i, step := range p.steps {
		failed[step] = counts.Failed[i]
	}
	room /= 2
	for _, step := range slices.SortedStableFunc(slices.Values(p.steps), func(a, b *plan.Step) int { return cmp.Compare(failed[a], failed[b]) }) {
		if room -= failed[step]; failed[step] > 0 && room >= 0 {
			rare = append(rare, step)
		}
	}
	return rare
}

// countThenKeep fetches no more rows than may be kept.
func (j *job) countThenKeep(p *part, out *blockWriter) (plan.Counts, error) {
	counts, err := j.count(p)
	room := out.MostRows - out.Stored
	if err != nil || counts.FailingRows == 0 {
		return counts, err
	}
	selections := []plan.Selection{{Failing: p.failing(counts)}}
	if rare := p.rare(counts, room); counts.FailingRows > room && len(rare) > 0 {
		selections = []plan.Selection{{Failing: p.failing(counts), Passing: []*plan.Step{plan.NoneOf(rare)}}, {Failing: p.failing(counts), Passing: rare}}
	}
	for _, selection := range selections {
		if room := int(out.MostRows - out.Stored); room == 0 || err != nil {
			break
		} else if out.Inside != nil && out.Inside(p.engine) {
			err = j.keepInside(p, out, selection, room)
		} else {
			err = j.fetch(p, selection, plan.ForFiles, room, func(row rules.Row) error { return j.keepRow(out, row) })
		}
	}
	return counts, err
}

func (j *job) keepInside(p *part, out *blockWriter, selection plan.Selection, room int) error {
	if err := out.flush(); err != nil {
		return err
	}
	// A fetched failure is numbered by its step's place in the list, which here must be its check's.
	failing := selection.Failing
	selection.Failing = slices.Repeat([]*plan.Step{failing[0].Cleared()}, len(j.checks))
	for _, step := range failing {
		selection.Failing[p.position[step]] = step
	}
	rows, err := out.KeepInside(out.Stored, plan.Blocks(p.Fetch(selection, plan.ForFiles, room), p.placesIn(out.Columns), len(out.Columns)))
	if err != nil {
		// The store's error blames no rule, but a message that raises one can be mended.
		_, fault := j.query(p, p.Rehearse(failing))
		return cmp.Or(fault, err)
	}
	out.Stored += rows
	return nil
}
