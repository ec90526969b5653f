// Package postgres is the engine for tables in a Postgres database, which are checked in place.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"dqstudio/rules"
)

const (
	connectTimeout = 10 * time.Second
	// cancelGrace is how long the server has to obey a cancel before its connection is cut.
	cancelGrace = 2 * time.Second
)

// begin starts every transaction, with the settings that compiled SQL relies on. They are local, so
// that they hold behind a connection pooler too.
const begin = `BEGIN READ ONLY;
	SET LOCAL standard_conforming_strings = on;
	SET LOCAL TimeZone = 'UTC';
	SET LOCAL DateStyle = 'ISO, MDY';
	SET LOCAL IntervalStyle = postgres;
	SET LOCAL extra_float_digits = 1;`

// Engine is a warehouse.Engine on one Postgres database.
type Engine struct {
	catalog      string
	pool         *pgxpool.Pool
	queryTimeout time.Duration
	begin        string
}

// New connects to the database at url and serves its tables as catalog. A queryTimeout of zero is
// no limit. No error repeats the address, which may hold a password.
func New(ctx context.Context, catalog, url string, queryTimeout time.Duration) (*Engine, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, rules.Errorf(rules.ErrInvalid, "the source's address cannot be read: write postgres://user:password@host:5432/database, with special characters percent-encoded")
	}
	configure(config.ConnConfig)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connecting to Postgres: %w", err)
	}
	e := &Engine{catalog: catalog, pool: pool, queryTimeout: queryTimeout, begin: begin}
	if queryTimeout > 0 {
		// Our own timer fires first. This one stops the statement if the process has died.
		e.begin += fmt.Sprint("SET LOCAL statement_timeout = ", min((queryTimeout+cancelGrace).Milliseconds(), math.MaxInt32))
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, explain(ctx, err)
	}
	return e, nil
}

func configure(config *pgx.ConnConfig) {
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "dqstudio"
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	// The extended protocol takes one statement only, and an unnamed one is planned afresh.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
}

// Dialect implements warehouse.Engine.
func (e *Engine) Dialect() rules.Dialect { return rules.Postgres }

// Close implements warehouse.Engine.
func (e *Engine) Close() error {
	e.pool.Close()
	return nil
}

// raised matches how compiled SQL raises an error, since a query can only do so by a failed cast.
var raised = regexp.MustCompile(`(?s)^invalid input syntax for type integer: "error: (.*)"$`)

// explain words an error from Postgres for a user. Other errors pass.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	refused, fromServer := errors.AsType[*pgconn.PgError](err)
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		if fromServer {
			return rules.Errorf(rules.ErrUnavailable, "Postgres refused the connection: %s", quotedName.ReplaceAllString(refused.Message, ""))
		}
		return rules.Errorf(rules.ErrUnavailable, "Postgres cannot be reached: %v", connectionFault(failed))
	}
	if _, cut := errors.AsType[*net.OpError](err); cut || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return rules.Errorf(rules.ErrUnavailable, "The connection to Postgres was lost. Try again in a moment.")
	} else if !fromServer {
		return err
	}
	switch refused.Code[:2] {
	case "08", "40", "53", "57", "58": // The server's condition is at fault, not the statement.
		return rules.Errorf(rules.ErrUnavailable, "Postgres could not finish: %s", refused.Message)
	default:
		return rules.Errorf(rules.ErrInvalid, "%s", raised.ReplaceAllString(refused.Message, "$1"))
	}
}

// A failed connection is told without its user, host and database, since a password that is not
// percent-encoded ends up in them.
var quotedName = regexp.MustCompile(`(?s) ".*"`)

func connectionFault(err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its host name is unknown"
	}
	if failed, ok := errors.AsType[*os.SyscallError](err); ok {
		return failed.Err.Error()
	}
	if pgconn.Timeout(err) {
		return "it did not answer in time"
	}
	return "no connection could be made; check the address and its sslmode"
}
