//go:build cgo

package duckdb

import (
	"context"
	"regexp"

	driver "github.com/duckdb/duckdb-go/v2"
)

// noRoom matches DuckDB's words for a write that the disk refused, and for one that would pass its
// share of the disk's free space.
var noRoom = regexp.MustCompile(`No space left on device|Disk quota exceeded|max_temp_directory_size`)

// isOutOfRoom goes by the type too, since other errors may quote a table's values.
func isOutOfRoom(failure *driver.Error) bool {
	return (failure.Type == driver.ErrorTypeIO || failure.Type == driver.ErrorTypeOutOfMemory) && noRoom.MatchString(failure.Msg)
}

// remeasureDisk follows a statement that ran out of room. DuckDB measures the free space once, when
// it first spills, so a disk that was full then would seem full for good.
func (e *Engine) remeasureDisk(ctx context.Context) {
	if e.outOfRoom.Swap(false) {
		if _, err := e.db.ExecContext(ctx, "RESET max_temp_directory_size"); err != nil {
			e.outOfRoom.Store(true)
		}
	}
}
