package studio

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"dqstudio/internal/runner"
	"dqstudio/rules"
	"dqstudio/store"
)

// blocksAtOnce bounds what a reader of failing rows holds in memory.
const blocksAtOnce = 64

// Quarantine shows the failing rows that runs have kept, to those who may read their tables.
type Quarantine struct {
	results *store.Results
	runs    *Runs
}

// RowFilter keeps the rows that fail a clause, given by its key, or a check, by its name. Both may be "".
type RowFilter struct{ Clause, Check string }

// Open returns a run whose failing rows the caller may see.
func (q *Quarantine) Open(ctx context.Context, caller rules.Caller, id string) (rules.Run, error) {
	run, err := q.runs.Get(ctx, caller, id)
	switch {
	case err != nil:
		return run, err
	case run.Outcome == nil || run.Outcome.Withheld:
		if err := q.runs.maySeeValues(ctx, caller, run); err != nil {
			return rules.Run{}, err
		}
		return rules.Run{}, rules.Errorf(rules.ErrConflict, "Only a run that has finished has failing rows.")
	case !run.IsRecorded():
		return rules.Run{}, rules.Errorf(rules.ErrNotFound, "A dry run keeps no quarantine. Its page shows the first failing rows.")
	}
	return run, nil
}

var errPageFull = errors.New("the page is full")

// Page returns some of the failing rows of a run that Open or Runs.Get returned.
func (q *Quarantine) Page(ctx context.Context, run rules.Run, filter RowFilter, paging rules.Paging) (rules.QuarantinePage, error) {
	page := rules.QuarantinePage{Run: run, Rows: rules.Rows{Columns: run.Outcome.Quarantine.Columns}}
	from, err := strconv.ParseInt(paging.Cursor, 10, 64)
	if paging.Cursor != "" && (err != nil || from < 0) {
		return page, rules.ErrBadCursor
	}
	atOnce := 2 // an unfiltered page is seldom in more
	if filter != (RowFilter{}) {
		atOnce = blocksAtOnce
	}
	err = q.each(ctx, run, filter, from, atOnce, func(number int64, row rules.Row) error {
		if len(page.Rows.Rows) == paging.Limit {
			page.Next = strconv.FormatInt(number, 10)
			return errPageFull
		}
		page.Rows.Rows = append(page.Rows.Rows, row)
		return nil
	})
	if errors.Is(err, errPageFull) {
		err = nil
	}
	return page, err
}

// Export returns what writes all the failing rows of a run that Open returned, as "csv", "jsonl" or "xlsx".
func (q *Quarantine) Export(ctx context.Context, run rules.Run, filter RowFilter, format string) (func(io.Writer) error, error) {
	// What can be refused is refused now, before anything is sent.
	_, err := q.Page(ctx, run, filter, rules.Paging{})
	if err == nil {
		err = runner.Export(io.Discard, format, run.Outcome.Quarantine, func(func(rules.Row) error) error { return nil })
	}
	return func(out io.Writer) error {
		return runner.Export(out, format, run.Outcome.Quarantine, func(write func(rules.Row) error) error {
			return q.each(ctx, run, filter, 0, blocksAtOnce, func(_ int64, row rules.Row) error { return write(row) })
		})
	}, err
}

var errRowsGone = rules.Errorf(rules.ErrNotFound, "This run's failing rows are older than quarantine is kept, and have been deleted.")

func (q *Quarantine) each(ctx context.Context, run rules.Run, filter RowFilter, from int64, atOnce int, visit func(int64, rules.Row) error) error {
	quarantine := run.Outcome.Quarantine
	checks, err := filter.checks(*run.Outcome)
	if run.Outcome.Withheld || err != nil {
		return err
	}
	wanted := func(failure rules.Failure) bool { return len(checks) == 0 || slices.Contains(checks, failure.Check) }
	for from < quarantine.Stored {
		blocks, err := q.results.Blocks(ctx, run.ID, from, checks, atOnce)
		for i := 0; i < len(blocks) && err == nil; i++ {
			err = runner.ReadBlock(quarantine, blocks[i], func(number int64, row rules.Row) error {
				if number < from || !slices.ContainsFunc(row.Failures, wanted) {
					return nil
				}
				return visit(number, row)
			})
			from = blocks[i].First + blocks[i].Count
		}
		switch {
		case err != nil:
			return err
		case len(blocks) == 0 && len(checks) == 0:
			return errRowsGone
		case len(blocks) < atOnce && len(checks) > 0:
			return q.stillKept(ctx, run)
		}
		atOnce = blocksAtOnce
	}
	return nil
}

// stillKept tells rows that match nothing from rows that have been deleted.
func (q *Quarantine) stillKept(ctx context.Context, run rules.Run) error {
	last, err := q.results.Blocks(ctx, run.ID, run.Outcome.Quarantine.Stored-1, nil, 1)
	if err == nil && len(last) == 0 {
		return errRowsGone
	}
	return err
}

// checks returns the positions of the checks that the filter names; none if it names nothing.
func (f RowFilter) checks(outcome rules.Outcome) (positions []int, err error) {
	for i, check := range outcome.Result.Checks {
		if f != (RowFilter{}) && (f.Check == "" || check.Name == f.Check) && (f.Clause == "" || outcome.Clauses[check.Rule].Key == f.Clause) {
			positions = append(positions, i)
		}
	}
	if len(positions) == 0 && f != (RowFilter{}) {
		return nil, rules.InvalidField("check", "This run has no rule or check %s.", f.Clause+f.Check)
	}
	return positions, nil
}
