package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"dqstudio/rules/lists"
)

// trigramsFunction gives every run of three bytes. pg_trgm would need more rights, and a dump of the
// studio's schema would not restore without it. The cost keeps the planner from calling it on every row.
const trigramsFunction = `CREATE OR REPLACE FUNCTION dq_trigrams(text) RETURNS bytea[] LANGUAGE plpgsql IMMUTABLE STRICT COST 100000 AS $$
DECLARE bytes bytea := convert_to($1, 'UTF8');
BEGIN RETURN ARRAY (SELECT substr(bytes, i, 3) FROM generate_series(1, length(bytes) - 2) i); END $$`

func indexInPostgres(ctx context.Context, pool *sql.DB, t trigramIndex) error {
	// Every search reads the pending list, so it is kept short.
	return addIndex(ctx, pool, t.table+"_trigrams", fmt.Sprintf("%s; CREATE INDEX %[2]s_trigrams ON %[2]s USING gin (dq_trigrams(%s)) WITH (gin_pending_list_limit = 256)",
		trigramsFunction, t.table, t.text()))
}

func holdingInPostgres(t trigramIndex, trigrams []string) selection {
	firstBytes := lists.Map(trigrams, func(string) string { return "substr(convert_to(?, 'UTF8'), 1, 3)" })
	return selection{fmt.Sprintf("SELECT %s FROM %s WHERE dq_trigrams(%s) @> ARRAY[%s]", t.key, t.table, t.text(), strings.Join(firstBytes, ", ")), anys(trigrams)}
}
