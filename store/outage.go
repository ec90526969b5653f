package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"golang.org/x/time/rate"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"dqstudio/rules"
)

var (
	errUnreachable = rules.Errorf(rules.ErrUnavailable, "The studio's database is not answering. Try again in a moment.")
	errDiskFault   = rules.Errorf(rules.ErrUnavailable, "The studio's disk is full or failing, so this could not be done. Try again once an admin has seen to it.")
	// outageLog keeps an outage from writing a line for every statement.
	outageLog = rate.Sometimes{Interval: 10 * time.Second}
)

// orOutage turns a driver's error into a rules.ErrUnavailable if the database's condition is at
// fault and not the statement. The driver's own words go to the log.
func orOutage(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	outage := outageOf(err)
	if outage == nil {
		return err
	}
	outageLog.Do(func() { slog.ErrorContext(ctx, "the studio's database is out of service", "error", err) })
	return outage
}

func outageOf(err error) error {
	if refused, ok := errors.AsType[*sqlite.Error](err); ok {
		const primaryCode = 0xff
		switch refused.Code() & primaryCode {
		case sqlite3.SQLITE_FULL:
			return rules.ErrDiskFull
		case sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
			return errDiskFault
		case sqlite3.SQLITE_BUSY:
			return errUnreachable
		}
		return nil
	}
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return errUnreachable
	}
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		const diskFull, readOnly = "53100", "25006" // the second is a server that has become a standby
		if refused.Code == diskFull {
			return rules.ErrDiskFull
		} else if refused.Code == readOnly || slices.Contains([]string{"08", "40", "53", "57", "58"}, refused.Code[:2]) {
			return errUnreachable
		}
		return nil
	}
	if _, cut := errors.AsType[*net.OpError](err); cut || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed) {
		return errUnreachable
	}
	return nil
}
