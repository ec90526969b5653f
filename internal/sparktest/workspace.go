package sparktest

import (
	"context"
	"database/sql"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

// WarehouseID names every workspace's SQL warehouse.
const WarehouseID = "0123456789abcdef"

// owner is who the test itself is. Nothing is denied to it, and its statements are not recorded.
const owner = "owner@example.com"

// Workspace starts with the empty Catalogs, in which everyone may do everything.
type Workspace struct {
	URL string
	// App is the client id of the service principal.
	App string

	t            testing.TB
	id, spark    string
	own          *sql.DB
	repeatWrites atomic.Bool

	mu         sync.Mutex
	groups     map[string][]string
	denials    []denial
	filters    map[string]map[string]string
	policies   []string
	listed     []string
	faults     []*fault
	starting   bool
	lacksScope []string
	lakebase   string
	files      map[string][]byte
	statements []Statement
	requests   []Request
	calls      map[string]int
}

// Statement is one that the warehouse was sent.
type Statement struct{ User, SQL string }

// Request is one that the workspace was sent.
type Request struct{ User, Path string }

// New returns a workspace with a SQL warehouse.
func New(t testing.TB) *Workspace {
	t.Helper()
	spark := Require(t)
	w := NewWithoutWarehouse(t)
	w.spark = spark
	return w
}

// NewWithoutWarehouse returns a workspace that has only the REST API, and so needs no Spark.
func NewWithoutWarehouse(t testing.TB) *Workspace {
	w := &Workspace{t: t, id: "w" + rules.NewID(), groups: map[string][]string{}, filters: map[string]map[string]string{}, files: map[string][]byte{}, calls: map[string]int{}}
	w.App = "app-" + w.id
	server := httptest.NewServer(w.routes())
	w.URL = server.URL
	t.Cleanup(server.Close)
	as, err := w.Connect().As(w.As(t.Context(), owner))
	if err != nil {
		t.Fatal(err)
	}
	w.own = as.SQL
	return w
}

// Env is what the platform gives an app, less its port and name.
func (w *Workspace) Env() []string {
	return []string{"DATABRICKS_HOST=" + w.URL, "DATABRICKS_WAREHOUSE_ID=" + WarehouseID,
		"DATABRICKS_CLIENT_ID=" + w.App, "DATABRICKS_CLIENT_SECRET=" + clientSecret, "PGSSLMODE=disable"}
}

// Connect returns a new connection, as an app has it.
func (w *Workspace) Connect() *workspace.Workspace {
	connection, err := workspace.New(workspace.Config{Host: w.URL, WarehouseID: WarehouseID, ClientID: w.App, ClientSecret: clientSecret, PerUser: true})
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(connection.Close)
	return connection
}

// Token is a user's token, which is valid without more ado.
func Token(user string) string { return tokenPrefix + user }

// As gives a context a user's identity.
func (w *Workspace) As(ctx context.Context, user string) context.Context {
	return warehouse.AsUser(ctx, Token(user))
}

// Exec runs statements as the workspace's owner.
func (w *Workspace) Exec(statements ...string) {
	w.t.Helper()
	for _, statement := range statements {
		w.Query(statement)
	}
}

// Query runs a statement as the workspace's owner, and returns its rows as text.
func (w *Workspace) Query(statement string) [][]string {
	w.t.Helper()
	rows, err := w.query(statement)
	if err != nil {
		w.t.Fatalf("%.300s: %v", statement, err)
	}
	return rows
}

func (w *Workspace) query(statement string) (table [][]string, err error) {
	rows, err := w.own.Query(statement)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, _ := rows.Columns()
	for rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = &sql.NullString{}
		}
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.(*sql.NullString).String
		}
		table = append(table, row)
	}
	return table, rows.Err()
}

func (w *Workspace) locked(step func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	step()
}

// Statements returns those that were sent since the last call, the owner's aside.
func (w *Workspace) Statements() (sent []Statement) {
	w.locked(func() { sent, w.statements = w.statements, nil })
	return sent
}

// Requests returns all that the workspace has been sent.
func (w *Workspace) Requests() (sent []Request) {
	w.locked(func() { sent = slices.Clone(w.requests) })
	return sent
}

// Calls counts the warehouse's calls of a Thrift method, such as CancelOperation.
func (w *Workspace) Calls(method string) (count int) {
	w.locked(func() { count = w.calls[method] })
	return count
}

// RepeatWrites makes the warehouse run each write twice, as a driver's retry may.
func (w *Workspace) RepeatWrites(repeat bool) { w.repeatWrites.Store(repeat) }

// Join puts a user in groups.
func (w *Workspace) Join(user string, groups ...string) {
	w.locked(func() { w.groups[user] = append(w.groups[user], groups...) })
}

// Privilege is something that can be denied.
type Privilege string

// The privileges. Without Browse a table is not even listed.
const (
	Browse       Privilege = "browse"
	Select       Privilege = "select"
	Modify       Privilege = "modify"
	ReadMetadata Privilege = "read metadata"
)

type denial struct {
	user      string
	privilege Privilege
	on        string
}

// Deny takes a privilege on a catalog, schema, table or volume from a user, until it is given back.
func (w *Workspace) Deny(user string, privilege Privilege, on string) (giveBack func()) {
	denied := denial{user, privilege, on}
	w.locked(func() { w.denials = append(w.denials, denied) })
	return func() {
		w.locked(func() { w.denials = slices.DeleteFunc(w.denials, func(d denial) bool { return d == denied }) })
	}
}

// lacks needs the lock.
func (w *Workspace) lacks(user string, privilege Privilege, name string) bool {
	return slices.ContainsFunc(w.denials, func(d denial) bool {
		return d.user == user && (d.privilege == privilege || d.privilege == Browse) && strings.HasPrefix(name+".", d.on+".")
	})
}

// Filter gives a table a row filter, under which a user sees the rows that meet a condition.
func (w *Workspace) Filter(table, user, condition string) {
	w.locked(func() { w.filters[table] = map[string]string{user: condition} })
}

// AddPolicy attaches a masking policy to a catalog, schema or table. It is listed, and has no effect.
func (w *Workspace) AddPolicy(on string) { w.locked(func() { w.policies = append(w.policies, on) }) }

// Lasting is a testing.TB that never cleans up, for a workspace that all of a package's tests share.
type Lasting struct{ testing.TB }

// Cleanup does nothing.
func (Lasting) Cleanup(func()) {}
