//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"reflect"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"dqstudio/internal/warehouse"
)

const progressEvery = 100 * time.Millisecond

// trackProgress makes a new connection keep count of how far its statements are, without printing it.
func trackProgress(conn driver.ExecerContext) error {
	_, err := conn.ExecContext(context.Background(), "SET enable_progress_bar = true; SET enable_progress_bar_print = false", nil)
	return err
}

// watchProgress reports on the connection's statement, if the context asks for that, until stop is called.
func watchProgress(ctx context.Context, conn *sql.Conn) (stop func()) {
	report := warehouse.ProgressOf(ctx)
	if report == nil {
		return func() {}
	}
	handle, ok := handleOf(conn)
	if !ok {
		return func() {}
	}
	stopping := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopping:
				return
			case <-time.After(progressEvery):
				progress := mapping.QueryProgress(handle)
				if percent, _, _ := mapping.QueryProgressTypeMembers(&progress); percent > 0 {
					report(min(percent/100, 1))
				}
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}

// handleOf reaches into the driver, which binds DuckDB's progress call but keeps to itself the handle
// that it takes. If a later driver lays that out differently, there is just no progress, and a test fails.
func handleOf(conn *sql.Conn) (handle mapping.Connection, ok bool) {
	_ = conn.Raw(func(inner any) error {
		field := reflect.ValueOf(inner).Elem().FieldByName("conn")
		if ok = field.IsValid() && field.Type() == reflect.TypeOf(handle); ok {
			handle = *(*mapping.Connection)(field.Addr().UnsafePointer())
		}
		return nil
	})
	return handle, ok
}
