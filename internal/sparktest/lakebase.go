package sparktest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"dqstudio/internal/pgtest"
	"dqstudio/rules"
)

// LakebaseEndpoint names every workspace's endpoint.
const LakebaseEndpoint = "projects/dq/branches/main/endpoints/primary"

// AddLakebase puts a real Postgres behind the endpoint. It returns the database's name, and a
// superuser's address for it.
func (w *Workspace) AddLakebase() (database, address string) {
	address = pgtest.URL(w.t)
	w.locked(func() { w.lakebase = address })
	return strings.TrimPrefix(w.lakebaseURL().Path, "/"), address
}

func (w *Workspace) lakebaseURL() (address *url.URL) {
	w.locked(func() { address, _ = url.Parse(w.lakebase) })
	return address
}

func (w *Workspace) describeLakebase(response http.ResponseWriter, request *http.Request, _ string) {
	if host := w.lakebaseURL().Host; host != "" && "projects/"+request.PathValue("endpoint") == LakebaseEndpoint {
		answer(response, object{"name": LakebaseEndpoint, "status": object{"hosts": object{"host": host}}})
		return
	}
	refuse(response, http.StatusNotFound, "The endpoint does not exist.")
}

var issuing sync.Mutex

// issuePassword gives a user a role that may connect and create, and a password for it.
func (w *Workspace) issuePassword(response http.ResponseWriter, _ *http.Request, user string) {
	issuing.Lock() // Postgres refuses two changes of a role at once
	defer issuing.Unlock()
	password, role := "password-of-"+w.id, pgx.Identifier{user}.Sanitize()
	_ = w.onLakebase("CREATE ROLE " + role + " LOGIN") // it may be there already
	err := w.onLakebase(fmt.Sprintf("ALTER ROLE %s PASSWORD '%s'; GRANT CREATE ON DATABASE %s TO %[1]s", role, password, w.lakebaseURL().Path[1:]))
	if err != nil {
		refuse(response, http.StatusInternalServerError, err.Error())
		return
	}
	answer(response, object{"token": password})
}

// SuspendLakebase lets the app's connections go idle, closes them as scaling to zero does, and lets
// its password lapse.
func (w *Workspace) SuspendLakebase() {
	time.Sleep(1100 * time.Millisecond)
	statement := fmt.Sprintf("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '%s'; ALTER ROLE %[1]q PASSWORD '%s'", w.App, rules.NewID())
	if err := w.onLakebase(statement); err != nil {
		w.t.Fatal(err)
	}
}

func (w *Workspace) onLakebase(statement string) error {
	conn, err := pgx.Connect(context.Background(), w.lakebaseURL().String())
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), statement)
	return err
}
