package store

import (
	"context"
	"strings"

	"dqstudio/rules/lists"

	"github.com/jackc/pgx/v5"
)

// planForPages suits a session to statements that each read a page of rows through indexes. By default
// Postgres compiles some, starts workers for others, and reads a whole table to join fifty rows, all of
// which takes a hundred times as long as the page.
func planForPages(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "SET jit = off; SET max_parallel_workers_per_gather = 0; SET random_page_cost = 1.1")
	return err
}

// steered makes Postgres read a page through the index of the first key, in its order. It would take
// the other keys for independent, and would sort all the rows of a key that has several values. from
// selects the id and whatever order, which ends in the page's limit, needs.
func (w *where) steered(from, order string) where {
	const mostMerged = 16
	merges := len(w.spread.values) > 1 && len(w.spread.values) <= mostMerged
	hidden := w.clone()
	for i, condition := range hidden.conditions {
		if strings.HasPrefix(condition, "("+sifted) || merges && i == w.spread.at {
			hidden.conditions[i] = "COALESCE(" + condition + ", FALSE)"
		}
	}
	each := lists.Map(w.halves, func(half string) selection { return selection{statement: half} })
	if merges {
		each = lists.Map(w.spread.values, func(value string) selection { return selection{w.spread.column + " = ?", []any{value}} })
	} else if len(each) == 0 {
		return hidden
	}
	var pages []selection
	for _, condition := range each {
		one := hidden.clone()
		one.and(condition.statement, condition.args...)
		pages = append(pages, selection{"(" + from + one.String() + order + ")", one.args})
	}
	var merged where
	all := union(pages...)
	merged.and("id = ANY (ARRAY (SELECT id FROM ("+all.statement+") pages"+order+"))", all.args...)
	return merged
}
