package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// planForPages suits a session to statements that each read a page of rows through indexes. By default
// Postgres compiles some, starts workers for others, and reads a whole table to join fifty rows, all of
// which takes a hundred times as long as the page.
func planForPages(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "SET jit = off; SET max_parallel_workers_per_gather = 0; SET random_page_cost = 1.1")
	return err
}
