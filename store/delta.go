package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"dqstudio/rules"
	"dqstudio/rules/sqlexpr"
)

// OpenDelta keeps state and results in the default schema of a SQL warehouse's sessions, and migrates
// it. A write that loses to another must fail as a rules.ErrConflict. The store closes the pool.
func OpenDelta(ctx context.Context, pool *sql.DB) (*Store, error) {
	db, err := openDelta(ctx, pool, holdingBoth)
	if err != nil {
		return nil, err
	}
	return newStore(db, db), nil
}

func openDelta(ctx context.Context, pool *sql.DB, held holding) (database, error) {
	session := &deltaSession{pool: pool}
	if err := migrateDelta(ctx, session, held); err != nil {
		pool.Close()
		return database{}, err
	}
	return database{dialect: deltaDialect, pool: pool, session: session, recent: newRecent()}, nil
}

var deltaDialect = dialect{
	position:     "instr",
	warehouse:    true,
	placeholders: func(statement string) string { return statement },
	insertNew: func(table string, columns []string, rows int) string {
		return mergeValues(table, columns, rows) + " WHEN NOT MATCHED THEN INSERT *"
	},
	replaceHeads: func(table string, columns []string, rows int) string {
		return mergeValues(table, columns, rows) + " WHEN MATCHED AND t.revision = s.revision - 1 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
	},
}

func mergeValues(table string, columns []string, rows int) string {
	return fmt.Sprintf("MERGE INTO %s t USING (SELECT * FROM VALUES %s AS given (%s)) s ON t.id = s.id",
		table, rowsOfMarks(len(columns), rows), strings.Join(columns, ", "))
}

// What a warehouse takes as the parameters of one statement.
const (
	mostParameters     = 256
	mostParameterBytes = 1_000_000
)

const writeAttempts = 20

// deltaSession makes up for a warehouse's limits on parameters, and for its conflicts.
type deltaSession struct {
	pool *sql.DB
	// turns has a channel for each table, through which this process's writers queue rather than collide.
	turns sync.Map
}

func (d *deltaSession) QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	statement, args = withinLimits(statement, args)
	rows, err := d.pool.QueryContext(ctx, statement, args...)
	return rows, ownFault(err)
}

func (d *deltaSession) QueryRowContext(ctx context.Context, statement string, args ...any) *sql.Row {
	return d.pool.QueryRowContext(ctx, statement, args...)
}

// ExecContext sends a write again when it has lost to another, and so has changed nothing.
func (d *deltaSession) ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error) {
	// An INSERT may scan a user's table for minutes, so it takes no turn.
	if !strings.HasPrefix(statement, "INSERT") {
		turn, _ := d.turns.LoadOrStore(tableNames.FindString(statement), make(chan struct{}, 1))
		select {
		case turn.(chan struct{}) <- struct{}{}:
			defer func() { <-turn.(chan struct{}) }()
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	statement, args = withinLimits(statement, args)
	for attempt := 1; ; attempt++ {
		result, err := d.pool.ExecContext(ctx, statement, args...)
		if !errors.Is(err, rules.ErrConflict) {
			return result, ownFault(err)
		} else if attempt == writeAttempts {
			return nil, rules.Errorf(rules.ErrBusy, "Too many changes are being stored at once. Try again in a moment.")
		}
		select {
		case <-time.After(rand.N(time.Duration(attempt) * 100 * time.Millisecond)):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

var tableNames = regexp.MustCompile(`\bdq_\w+`)

// ownFault keeps what the warehouse says of the studio's own tables from being taken as the answer
// to a user: a table that is missing is not a rule that is missing.
func ownFault(err error) error {
	switch {
	case err == nil, errors.Is(err, rules.ErrBusy):
		return err
	case errors.Is(err, rules.ErrForbidden), errors.Is(err, rules.ErrNotSignedIn):
		return rules.Errorf(rules.ErrBusy, "The studio cannot use its own tables. An admin can see what is missing on the Set-up page. %v", err)
	case errors.Is(err, rules.ErrNotFound), errors.Is(err, rules.ErrInvalid):
		return errors.New("the warehouse: " + err.Error())
	}
	return err
}

// withinLimits spells out the values of a statement that has more than a warehouse will bind.
func withinLimits(statement string, args []any) (string, []any) {
	if len(args) <= mostParameters && sizeOf(args) <= mostParameterBytes {
		return statement, args
	}
	var spelled strings.Builder
	for i, part := range strings.SplitN(statement, "?", len(args)+1) {
		if i > 0 {
			spelled.WriteString(sparkLiteral(args[i-1]))
		}
		spelled.WriteString(part)
	}
	return spelled.String(), nil
}

func sparkLiteral(value any) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case bool:
		return strconv.FormatBool(value)
	case int64:
		return strconv.FormatInt(value, 10) + "L"
	case float64:
		return fmt.Sprintf("CAST('%v' AS DOUBLE)", value)
	}
	return sqlexpr.QuoteString(fmt.Sprintf("%s", value))
}
