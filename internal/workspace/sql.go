package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	dbsql "github.com/databricks/databricks-sql-go"
	"github.com/databricks/databricks-sql-go/logger"

	"dqstudio/rules"
)

const (
	sessionsEach = 10
	// A warehouse that is starting answers 503 for minutes. These retries outlast that.
	statementRetries = 60
	longestRetryWait = 10 * time.Second
	// stopGrace is how long closing a session may take.
	stopGrace = 3 * time.Second
)

func init() {
	// The driver logs the text of a failed statement, and errors that quote the rows.
	_ = logger.SetLogLevel("disabled")
}

// OpenSQL returns a pool of the identity's sessions on the warehouse, in which unqualified names are
// those of a schema. Its errors are fit for users.
func (p *Principal) OpenSQL(schema rules.Scope) *sql.DB {
	pool := sql.OpenDB(connector{p, schema})
	pool.SetMaxOpenConns(sessionsEach)
	pool.SetMaxIdleConns(sessionsEach)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return pool
}

type connector struct {
	*Principal
	schema rules.Scope
}

func (c connector) Driver() driver.Driver { return nil }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	w := c.workspace
	if w.config.WarehouseID == "" {
		return nil, rules.Errorf(rules.ErrBusy, "No SQL warehouse is named: set DATABRICKS_WAREHOUSE_ID.")
	}
	port, _ := strconv.Atoi(cmp.Or(w.host.Port(), "443")) // a parsed URL's port is digits
	plain, err := dbsql.NewConnector(
		dbsql.WithServerHostname(w.host.Scheme+"://"+w.host.Hostname()), dbsql.WithPort(port), dbsql.WithHTTPPath(w.warehousePath()),
		dbsql.WithAuthenticator(c.API.Config), dbsql.WithTransport(roundTripper(w.sendToWarehouse)),
		dbsql.WithInitialNamespace(c.schema.Catalog, c.schema.Schema),
		// Compiled rules rely on these, whatever the workspace's defaults are.
		dbsql.WithSessionParams(map[string]string{"timezone": "UTC", "ansi_mode": "true"}),
		dbsql.WithRetries(statementRetries, time.Second, longestRetryWait),
		dbsql.WithCloudFetch(false), dbsql.WithUserAgentEntry("dqstudio"),
	)
	if err != nil {
		return nil, err
	}
	conn, err := watched(ctx, w, plain.Connect)
	if err != nil {
		return nil, err
	}
	return session{conn.(driverSession), w}, nil
}

func (w *Workspace) warehousePath() string { return "/sql/1.0/warehouses/" + w.config.WarehouseID }

// sendToWarehouse carries the driver's requests. The driver has no option that turns its telemetry
// off, so it is told that no feature is on, and nothing but statements leaves the process.
func (w *Workspace) sendToWarehouse(request *http.Request) (*http.Response, error) {
	if request.URL.Path != w.warehousePath() {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}")), Request: request}, nil
	}
	return w.transport.RoundTrip(request)
}

type driverSession interface {
	driver.Conn
	driver.QueryerContext
	driver.ExecerContext
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
}

// session is the driver's, with its errors explained and no caller kept waiting on it.
type session struct {
	driverSession
	workspace *Workspace
}

func (s session) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	ctx, answered, release := s.workspace.watch(ctx)
	defer answered()
	found, err := s.driverSession.QueryContext(ctx, statement, args)
	if err != nil {
		defer release()
		return nil, Explain(ctx, err)
	}
	return rows{found, ctx, release}, nil
}

func (s session) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	return watched(ctx, s.workspace, func(ctx context.Context) (driver.Result, error) {
		return s.driverSession.ExecContext(ctx, statement, args)
	})
}

// Close does not wait out the driver's retries. The warehouse ends an idle session by itself.
func (s session) Close() error {
	closed := make(chan error, 1)
	go func() { closed <- s.driverSession.Close() }()
	select {
	case err := <-closed:
		return err
	case <-time.After(stopGrace):
		return nil
	}
}

// rows are fetched in batches, under the statement's context.
type rows struct {
	driver.Rows
	ctx     context.Context
	release func()
}

func (r rows) Next(values []driver.Value) error {
	err := r.Rows.Next(values)
	if errors.Is(err, io.EOF) {
		return err
	}
	return Explain(r.ctx, err)
}

func (r rows) Close() error {
	defer r.release()
	return r.Rows.Close()
}
