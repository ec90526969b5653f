//go:build cgo

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExportsAreReviewedOneTargetAtATime(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("DQX_EXPORT_DIR", folder)
	b, s, token, rides := contractStudio(t)
	writeFile(t, filepath.Join(filepath.Dir(rides), "zones.csv"), "id\n1\n")
	post := func(path, body string) (made struct{ ID string }) {
		if err := s.call(token, "POST "+path, body, &made); err != nil {
			t.Fatal(err)
		}
		return made
	}
	for _, table := range []string{"city.rides", "city.zones"} {
		rule := post("/rules", `{"table_fqn": "`+table+`", "rule": {"check": {"function": "is_not_null", "arguments": {"column": "id"}}}}`)
		post("/rules/"+rule.ID+"/submit", `{"version": 1}`)
		b.visit("/rules/" + rule.ID)
		b.click("Approve")
		b.sees("Version 1 approved.")
	}
	post("/export-targets", `{"name": "uat", "kind": "file", "location": "uat"}`)
	post("/export-targets", `{"name": "production", "kind": "file", "location": "production"}`)
	const byHand = "- check: {function: is_not_null, arguments: {column: fare}}\n"
	writeFile(t, filepath.Join(folder, "uat", "local.city.rides.yml"), byHand)

	b.visit("/exports")
	b.click("Review and export")
	b.sees("Choose a target.")
	b.inspect("export-choice")
	b.click("Review uat")
	b.sees("What uat holds now for 2 tables", "The studio did not write the checks that are there.")
	b.inspect("export-review")

	writeFile(t, filepath.Join(folder, "uat", "local.city.zones.yml"), byHand)
	b.click("Export")
	b.sees("has changed since it was compared", "1 exported by")
	if first := b.textOf("#listing li"); !strings.Contains(first, "Failed") {
		t.Errorf("the list starts with %s", first)
	}
	b.inspect("export-outcome")
}
