package store

import (
	"cmp"
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// Lakebase is a Postgres whose passwords expire.
type Lakebase struct {
	Config *pgx.ConnConfig
	// LogIn sets the password of each new connection.
	LogIn  func(context.Context, *pgx.ConnConfig) error
	Schema string
}

// OpenLakebase keeps the state in Lakebase, and the results in Delta as OpenDelta does. A connection
// that scaling to zero has closed is replaced when it is next wanted.
func OpenLakebase(ctx context.Context, lakebase Lakebase, delta *sql.DB) (*Store, error) {
	state, err := openSchema(ctx, lakebase.Config, cmp.Or(lakebase.Schema, DefaultSchema), holding{state: true}, stdlib.OptionBeforeConnect(lakebase.LogIn))
	if err != nil {
		delta.Close()
		return nil, err
	}
	results, err := openDelta(ctx, delta, holding{results: true})
	if err != nil {
		state.pool.Close()
		return nil, err
	}
	return newStore(state, results), nil
}
