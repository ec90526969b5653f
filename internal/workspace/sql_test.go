package workspace

import (
	"errors"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"dqstudio/rules"
)

func TestAWarehouseIsAskedInItsWorkspaceAndItsRefusalIsNotLogged(t *testing.T) {
	var query atomic.Value
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/sql/") {
			query.Store(request.URL.RawQuery)
		}
		http.Error(w, "no", http.StatusForbidden)
	}))
	defer refusing.Close()
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	QuietDriver()
	t.Setenv("DATABRICKS_HOST", refusing.URL)
	t.Setenv("DATABRICKS_TOKEN", "token")
	address, err := ParseAddress("databricks://" + refusing.Listener.Addr().String() + "/sql/1.0/warehouses/w1?o=123")
	if err != nil {
		t.Fatal(err)
	}
	w, err := New(address.Config)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	err = w.App().SQL.PingContext(t.Context())
	if !errors.Is(err, rules.ErrBusy) || !strings.Contains(err.Error(), "CAN USE") || query.Load() != "o=123" || strings.Contains(logged.String(), "RoundTripper") {
		t.Errorf("got %v for the query %q, and logged %q", err, query.Load(), &logged)
	}
}
