package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

// SQLiteFile is the database in a state's folder.
const SQLiteFile = "dqstudio.db"

var sqliteDialect = dialect{
	placeholders: func(statement string) string { return statement },
	insertNew:    insertOnConflict,
	replaceHeads: replaceOnConflict,
	transactions: true,
	holding:      holdingInSQLite,
	upToLast:     upToLastInSQLite,
	position:     "instr",
	forBulk:      "PRAGMA cache_size = -131072",
	elements:     "SELECT value FROM json_each(?)",
}

// A commit is on disk before it is acknowledged, and a writer waits its turn instead of failing.
const sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"

func openSQLite(ctx context.Context, folder string) (database, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return database{}, fmt.Errorf("make the state folder: %w", err)
	}
	// `serve` and `token create` may both be first.
	setup := flock.New(filepath.Join(folder, "setup.lock"))
	if _, err := setup.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return database{}, fmt.Errorf("lock the state folder: %w", err)
	}
	defer setup.Close()

	file := url.URL{Path: filepath.ToSlash(filepath.Join(folder, SQLiteFile))}
	pool, err := sql.Open("sqlite", "file:"+file.EscapedPath()+"?"+sqliteOptions)
	if err != nil {
		return database{}, err
	}
	pool.SetMaxOpenConns(poolSize)
	pool.SetMaxIdleConns(poolSize)
	if err := migrateSQL(ctx, pool, goose.DialectSQLite3, holdingBoth); err != nil {
		pool.Close()
		return database{}, err
	}
	return database{dialect: sqliteDialect, pool: pool, session: pool}, nil
}
