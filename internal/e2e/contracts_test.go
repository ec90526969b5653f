//go:build cgo

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const ridesContract = `apiVersion: v3.1.0
kind: DataContract
id: rides
name: Rides
version: 1.0.0
status: active
description: {purpose: One row for each finished ride.}
team: {name: mobility}
customProperties:
  - {property: consumers, value: [finance, city-planning]}
schema:
  - name: rides
    properties:
      - {name: id, logicalType: integer, primaryKey: true}
      - {name: status, logicalType: string, required: true, logicalTypeOptions: {enum: [open, paid, refunded]}}
      - {name: fare, logicalType: number, description: In euros., logicalTypeOptions: {minimum: 0, maximum: 250}}
    quality:
      - {metric: rowCount, mustBeGreaterThan: 2}
      - {type: sql, query: "SELECT AVG(fare) FROM {object}", mustBeBetween: [1, 500]}
      - {type: text, description: status is not empty}
`

// contractStudio is a studio with an admin in a browser, another with a token, and a table of rides.
func contractStudio(t *testing.T) (_ *browser, _ *server, token, rides string) {
	tables, state := t.TempDir(), t.TempDir()
	rides = writeFile(t, filepath.Join(tables, "city", "rides.csv"), "id,status,fare\n1,open,3.5\n2,paid,12\n3,refunded,7\n")
	s := serve(t, "--state", state, "--tables", tables)
	token, _ = command("token", "create", "--state", state, "--user", "producer@example.com", "--group", "admins")
	b := newBrowser(t, s.site)
	b.visit(s.link)
	return b, s, token, rides
}

func TestAContractIsImportedReviewedAndBroken(t *testing.T) {
	alerts := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { alerts <- string(must(io.ReadAll(r.Body))) }))
	defer receiver.Close()
	t.Setenv("WEBHOOK_ALERT_URL", receiver.URL)
	b, s, token, rides := contractStudio(t)
	t.Setenv("DQX_TOKEN", token)
	folder := t.TempDir()
	push := func(text string) (string, int) {
		return command("contract", "push", "--server", s.site, "-m", "From the build.", writeFile(t, filepath.Join(folder, "rides.yaml"), text))
	}

	b.click("Contracts")
	b.sees("No contracts yet")
	b.click("Import a kit.yml")
	b.attach(writeFile(t, filepath.Join(t.TempDir(), "kit.yml"), "alerts: {default_channel: webhook}"))
	await[bool](b, `document.querySelector(".popup form").requestSubmit() ?? true`)
	b.sees("1 channel and 1 route")
	b.click("Import a contract")
	b.fill("Or paste it", strings.Replace(ridesContract, "status: active\n", "", 1))
	b.sees("the contract has no status")
	b.attach(writeFile(t, filepath.Join(folder, "rides.yaml"), ridesContract))
	b.sees("8 clauses to check")
	b.click("Dry run")
	b.sees("Dry run on local.city.rides")
	b.inspect("contract-import")
	b.click("Submit for review")
	b.sees("1 contract submitted for review.")
	page := b.location()
	if err := s.call(token, "POST /contracts/rides/approve", `{"version": 1}`, &struct{}{}); err != nil {
		t.Fatal(err)
	}
	if said, status := push(ridesContract); status != 0 || !strings.HasPrefix(said, "unchanged") {
		t.Fatalf("pushing what is live ended with %d: %s", status, said)
	}

	narrower := strings.NewReplacer(", refunded]", "]", "In euros.", "In euros with tax.").Replace(ridesContract)
	if said, status := push(narrower); status != 1 || !strings.Contains(said, "2.0.0") {
		t.Errorf("a breaking change with the same version ended with %d: %s", status, said)
	}
	push(strings.Replace(narrower, "version: 1.0.0", "version: 2.0.0", 1))
	b.click("Reviews")
	b.sees("1 contract", "1 newly fail")
	b.visit(page)
	b.sees("1 breaking change", "no longer allows refunded", "city-planning, finance", "Rows that newly fail", "From the build.")
	b.click("Comment on status #2")
	b.fill("Your comment", "Refunds still arrive.")
	b.click("Start a thread")
	b.sees("Refunds still arrive.")
	b.inspect("contract-review")
	b.click("Approve")
	b.sees("Version 2 approved.")

	writeFile(t, rides, "id,status,fare\n1,open,3.5\n2,paid,900\n3,refunded,7\n")
	b.click("Run now")
	b.sees("Failing 2", "1 of 3 rows")
	await[bool](b, `document.querySelector(".ledger details").open = true`)
	b.inspect("contract-ledger")
	select {
	case alert := <-alerts:
		if !strings.Contains(alert, "fare_out_of_range") || !strings.Contains(alert, "status_not_in_enum") {
			t.Errorf("the alert is %s", alert)
		}
	case <-time.After(patience):
		t.Fatal("no alert came")
	}
	b.click("See the failing rows")
	b.sees("which is not one of open, paid")
	b.visit(page)
	b.click("Schedule it")
	b.sees("The contract is scheduled.")
	b.click("Contracts")
	b.sees("2 clauses not passing")
	b.inspect("contracts")
	b.visit(page + "/edit")
	b.fill("Consumers", "marketing")
	b.fill("Owner", "mobility@example.com")
	b.sees("The list of consumers changes")
	b.inspect("contract-edit")
}

func TestAContractIsDraftedOrImportedAsRules(t *testing.T) {
	b, _, _, _ := contractStudio(t)
	b.visit("/tables/local.city.rides/contract")
	b.click("Draft from this table")
	b.sees("physicalName: local.city.rides")
	b.inspect("contract-draft")
	b.click("Edit and submit it", "Rules, each of which")
	b.sees("Already there", "rides_schema_validation")
	b.inspect("contract-as-rules")
	b.click("Submit for review")
	b.sees("rules imported.")

	b.visit("/import/dictionary")
	b.attach(writeFile(t, filepath.Join(t.TempDir(), "dictionary.csv"), "Field,Kind of value,Required,Allowed values\nid,Integer,Y,\nstatus,Text,Y,open; paid\nfare,Number,no,0 - 250\n"))
	b.sees("Say which table")
	b.fill("The table that it describes", "city.rides")
	b.choose("Type", "Kind of value")
	b.sees("fare is between 0 and 250")
	b.inspect("contract-dictionary")
	b.click("Confirm and edit the draft", "Submit for review")
	b.sees("1 contract submitted for review.")
}
