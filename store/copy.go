package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"

	"dqstudio/migrations"
	"dqstudio/rules"
	"dqstudio/rules/lists"
)

// Copied is what came of copying one table.
type Copied struct {
	Table string
	// Added counts the rows that were written, and Kept those whose id the destination had already.
	Added, Kept int
}

// CopyTo adds every row of the store to another, and reports each table as it is done. It can be
// repeated after a failure. SQLite and Postgres are copied as they were at one moment. Delta has no
// such moment, so nothing should be writing to a state that is kept there.
func (s *Store) CopyTo(ctx context.Context, to *Store, report func(Copied)) error {
	state, results := s.State.db, s.Results.db
	if state.transactions {
		snapshot, err := state.pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
		if err != nil {
			return err
		}
		defer func() { _ = snapshot.Rollback() }()
		// Results kept elsewhere are read later, and a run that has ended had stored them before.
		state.session = snapshot
		if results.pool == state.pool {
			results = state
		}
	}
	return newStore(state, results).copyTables(ctx, to, report)
}

func (s *Store) copyTables(ctx context.Context, to *Store, report func(Copied)) (err error) {
	if err := s.mayCopyTo(ctx, to); err != nil {
		return err
	}
	defer func() {
		anything := func(database) ([]string, error) { return []string{anyKey}, nil }
		err = cmp.Or(err, to.State.db.changing(context.WithoutCancel(ctx), everyPart(), anything))
	}()
	var last func() error
	for _, m := range migrations.All() {
		source, destination := s.State.db, to.State.db
		if m.OfResults {
			source, destination = s.Results.db, to.Results.db
		}
		for _, statement := range m.Statements {
			layout, isTable := migrations.TableOf(statement)
			transfer := func() error { return copyTable(ctx, layout, source, destination, report) }
			if layout.Name == documents.name {
				last = transfer // no rule shows before its versions and its log
			} else if isTable && !layout.IsLocal() {
				if err := transfer(); err != nil {
					return err
				}
			}
		}
	}
	return last()
}

// mayCopyTo refuses a destination that has rules of its own, or that was copied to from an earlier
// state: rows that are there stay as they are, so the two would be mixed.
func (s *Store) mayCopyTo(ctx context.Context, to *Store) error {
	const lastChanges = "SELECT changes FROM dq_quality_rules"
	theirs, err := query(ctx, to.State.db, itself[string], lastChanges)
	if err != nil {
		return err
	}
	ours, err := query(ctx, s.State.db, itself[string], lastChanges) // the first read also fixes the snapshot's moment
	slices.Sort(ours)
	if err == nil && slices.ContainsFunc(theirs, func(change string) bool { _, same := slices.BinarySearch(ours, change); return !same }) {
		err = rules.Errorf(rules.ErrConflict, "the destination has rules that differ from the source's, so nothing was copied: copy to an empty folder or schema")
	}
	return err
}

// rawRow holds a pointer to each cell of any table's row. The first is the id.
type rawRow []any

func (r rawRow) id() string { return *r[0].(*string) }

func rawTable(layout migrations.Table) table[rawRow] {
	return table[rawRow]{
		name:    layout.Name,
		columns: lists.Map(layout.Columns, func(c migrations.Column) string { return c.Name }),
		fields: func(row *rawRow) []any {
			if *row == nil {
				*row = lists.Map(layout.Columns, newCell)
			}
			return *row
		},
	}
}

func newCell(column migrations.Column) any {
	switch column.Type {
	case "BIGINT":
		return new(int64)
	case "BOOLEAN":
		return new(bool)
	case "DOUBLE":
		return new(float64)
	}
	return new(string)
}

func copyTable(ctx context.Context, layout migrations.Table, from, to database, report func(Copied)) error {
	// Each commit writes out most pages of every index again, so there are few.
	const statementsPerCommit = 100
	c := copying{table: rawTable(layout), Copied: Copied{Table: layout.Name}}
	for !c.done {
		err := to.atomically(ctx, func(to database) (err error) {
			if to.forBulk != "" {
				err = to.exec(ctx, to.forBulk)
			}
			for n := 0; n < statementsPerCommit && !c.done && err == nil; n++ {
				err = c.next(ctx, from, to)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	report(c.Copied)
	return nil
}

// copying is how far the copy of a table has come.
type copying struct {
	Copied
	table  table[rawRow]
	lastID string
	done   bool
}

func (c *copying) next(ctx context.Context, from, to database) error {
	rows, err := c.table.read(ctx, from, "WHERE id > ? ORDER BY id LIMIT "+strconv.Itoa(rowsPerStatement), c.lastID)
	if c.done = len(rows) < rowsPerStatement; err != nil || len(rows) == 0 {
		return err
	}
	c.lastID = rows[len(rows)-1].id()
	present, err := query(ctx, to, itself[string], "SELECT id FROM "+c.Table+" WHERE id IN ("+marks(len(rows))+")", anys(lists.Map(rows, rawRow.id))...)
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row rawRow) bool { return slices.Contains(present, row.id()) })
	c.Added, c.Kept = c.Added+len(rows), c.Kept+len(present)
	return c.table.insert(ctx, to, rows...)
}
