package workspace

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	dbsql "github.com/databricks/databricks-sql-go"

	"dqstudio/rules"
)

const (
	sessionsEach = 10
	// A warehouse that is starting answers 503 for minutes. These retries outlast that.
	statementRetries = 60
	longestRetryWait = 10 * time.Second
)

var errNoWarehouse = rules.Errorf(rules.ErrBusy, "No SQL warehouse is named: set DATABRICKS_WAREHOUSE_ID.")

// OpenSQL returns a pool of the identity's sessions on the warehouse, in which unqualified names are
// those of a schema. Its errors are fit for users.
func (p *Principal) OpenSQL(schema rules.Scope) *sql.DB {
	pool := sql.OpenDB(connector{p, schema})
	pool.SetMaxOpenConns(sessionsEach)
	pool.SetMaxIdleConns(sessionsEach)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	pool.SetConnMaxLifetime(time.Hour)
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
		return nil, errNoWarehouse
	}
	port, _ := strconv.Atoi(cmp.Or(w.host.Port(), "443")) // a parsed URL's port is digits
	path := w.warehousePath()
	if id := c.API.Config.WorkspaceID; id != "" {
		path += "?o=" + url.QueryEscape(id) // a host that several workspaces share routes by it
	}
	plain, err := dbsql.NewConnector(
		dbsql.WithServerHostname(w.host.Scheme+"://"+w.host.Hostname()), dbsql.WithPort(port), dbsql.WithHTTPPath(path),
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
	ctx, answered, release := w.watch(ctx)
	defer release()
	defer answered()
	conn, err := plain.Connect(ctx)
	if err != nil {
		return nil, Explain(ctx, err)
	}
	return &session{driverSession: conn.(driverSession), workspace: w}, nil
}

func (w *Workspace) warehousePath() string { return "/sql/1.0/warehouses/" + w.config.WarehouseID }

// sendToWarehouse carries the driver's requests. The driver has no option that turns its telemetry
// off, so it is told that no feature is on, and nothing but statements leaves the process.
func (w *Workspace) sendToWarehouse(request *http.Request) (*http.Response, error) {
	if request.URL.Path != w.warehousePath() {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}")), Request: request}, nil
	}
	response, err := w.transport.RoundTrip(request)
	if err == nil && response.StatusCode != http.StatusOK {
		// The driver reads only the headers of a refusal, and would leave its connection open.
		response.Body.Close()
		response.Body, response.ContentLength = http.NoBody, 0
	}
	return response, err
}
