// Package pgtest gives tests a real Postgres.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

var (
	sharedServer = sync.OnceValues(start)
	databases    atomic.Int64
)

// URL returns the address of an empty database, which is dropped when the test ends. One server
// serves the whole test binary and stops with it. Without Postgres the test is skipped, or fails if
// DQ_REQUIRE_RIGS is 1.
func URL(t testing.TB) string {
	t.Helper()
	server, err := sharedServer()
	needStarted(t, err)
	name := fmt.Sprintf("test_%d", databases.Add(1))
	// Most servers sort text for people, and not by its bytes as Go does.
	if err := server.execute("CREATE DATABASE " + name + " STRATEGY file_copy TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.execute("DROP DATABASE " + name + " WITH (FORCE)"); err != nil {
			t.Error(err)
		}
	})
	return server.URL(name)
}

// Own returns a server that the test may halt, which stops when the test ends.
func Own(t testing.TB) *Server {
	t.Helper()
	server, err := Start("synchronous_commit=on")
	needStarted(t, err)
	t.Cleanup(server.Stop)
	return server
}

func needStarted(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("DQ_REQUIRE_RIGS") != "1" {
		t.Skip("skipped:", err)
	} else if err != nil {
		t.Fatal("starting Postgres:", err)
	}
}

func start() (*Server, error) {
	return Start("max_connections=200", "shared_buffers=32MB")
}

// URL is the address of one of the server's databases, as its superuser.
func (s *Server) URL(database string) string {
	address := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, s.password),
		Host:     fmt.Sprintf("127.0.0.1:%d", s.port),
		Path:     database,
		RawQuery: "sslmode=disable",
	}
	return address.String()
}

func (s *Server) execute(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
