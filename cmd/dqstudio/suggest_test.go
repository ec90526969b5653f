//go:build cgo

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"dqstudio/rules"
)

// runOnOrders runs a command in a new folder that holds orders.csv and customers.csv.
func runOnOrders(t *testing.T, command string, flags ...string) (status int, out, errs string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"orders.csv": strings.Replace(checkedOrders, "customer", "customer_id", 1), "customers.csv": "id\n7\n8\n"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stdout, stderr strings.Builder
	status = run(t.Context(), append([]string{command, "--table", "orders.csv"}, flags...), console{&stdout, &stderr})
	return status, stdout.String(), stderr.String()
}

func TestProfileAsJSON(t *testing.T) {
	status, out, _ := runOnOrders(t, "profile", "--format", "json")
	var p rules.Profile
	if err := json.Unmarshal([]byte(out), &p); err != nil || status != 0 || p.Rows != 4 || p.Columns[2].Nulls != 1 || p.Columns[2].Max != "40" {
		t.Errorf("status %d, %v: %s", status, err, out)
	}
}

func TestSuggestedRulesPassOnTheirTable(t *testing.T) {
	_, checks, _ := runOnOrders(t, "suggest", "--table", "customers.csv")
	if err := os.WriteFile("checks.yml", []byte(checks), 0o600); err != nil || !strings.Contains(checks, "ref_table: customers") {
		t.Fatal(err, checks)
	}
	var said strings.Builder
	if status := run(t.Context(), strings.Fields("check --rules checks.yml --table orders.csv --table customers.csv"), console{&said, &said}); status != 0 {
		t.Errorf("%s\n%s", checks, &said)
	}
}

func TestProfileAndSuggestExitStatus(t *testing.T) {
	for _, test := range []struct {
		args      []string
		status    int
		out, errs string
	}{
		{[]string{"profile"}, 0, "paid (2)", ""},
		{[]string{"profile", "--column", "amuont"}, 2, "", "no column amuont"},
		{[]string{"suggest", "--filter", "id > 9"}, 0, "[]", "no rows"},
		{[]string{"suggest", "--describe", "Status is Open or Paid."}, 0, `'open'`, ""},
		{[]string{"suggest", "--describe", "Amount is required. Status is lovely."}, 1, "is_not_null", "not understood: Status is lovely"},
		{[]string{"suggest", "--describe", "Amount is negative. Id is positive."}, 1, "id > 0", "must not"},
		{[]string{"suggest", "--describe", "Amount must be negative."}, 0, "amount < 0", ""},
		{[]string{"suggest", "--describe", "Be good."}, 1, "[]", "names no column"},
		{[]string{"suggest", "--describe", " "}, 2, "", "Describe what"},
		{[]string{"suggest", "--describe", "x", "--llm-endpoint", "ftp://model"}, 2, "", "endpoint"},
	} {
		if status, out, errs := runOnOrders(t, test.args[0], test.args[1:]...); status != test.status || !strings.Contains(out, test.out) || !strings.Contains(errs, test.errs) {
			t.Errorf("%q gave %d:\n%s\n%s", test.args, status, out, errs)
		}
	}
}

func TestAServingEndpointIsCalledInItsWorkspace(t *testing.T) {
	workspace := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/serving-endpoints/my-model/invocations" || r.Header.Get("Authorization") != "Bearer dapi-test" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "[{\"check\": {\"function\": \"is_not_null\", \"arguments\": {\"column\": \"amount\"}}}]"}}]}`)
	}))
	defer workspace.Close()
	for name, value := range map[string]string{"DATABRICKS_HOST": workspace.URL, "DATABRICKS_TOKEN": "dapi-test", "DATABRICKS_AUTH_TYPE": "pat", "DQX_LLM_ENDPOINT": "my-model"} {
		t.Setenv(name, value)
	}
	if status, out, errs := runOnOrders(t, "suggest", "--describe", "amount had better be there"); status != 0 || !strings.Contains(out, "is_not_null") {
		t.Errorf("status %d:\n%s\n%s", status, out, errs)
	}
}
