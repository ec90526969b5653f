//go:build cgo

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAnApproverReviewsWithEvidence(t *testing.T) {
	b := openDemo(t)
	b.actAs("Approver")
	b.sees("Waiting for your review")
	b.inspect("home-approver")
	b.click("amount is between")
	b.sees("Changes from v1 to v2", "Rows that newly fail", "Rows that newly pass", "Why 1,000")
	b.inspect("rule")
	rule := b.location()
	b.fill("Reply", "Agreed.")
	b.click("Resolve")
	b.sees("Resolved")
	b.click("YAML", "Comment on line 7")
	b.fill("Your comment", "Is 6 a typo?")
	b.click("Start a thread")
	b.sees("Line 7: min_limit: 6", "Is 6 a typo?")
	b.inspect("rule-yaml")
	b.click("SQL")
	b.sees("SELECT")
	b.click("Reject")
	b.sees("Say why")
	b.fill("Comment", "Small orders are real.")
	b.click("Reject")
	b.sees("Version 2 rejected.")

	b.click("Reviews", "Select all of local.sales.orders")
	b.sees("2 selected")
	b.inspect("reviews")
	b.click("Approve")
	b.sees("2 rules approved.", "No review is waiting")

	b.actAs("Steward")
	b.click("Home")
	b.sees("Small orders are real.")
	b.visit(rule)
	b.click("Edit")
	b.fill("Lowest", "0")
	b.click("Save draft")
	b.sees("Changes from v1 to v3", "Earlier version", "On v2 · Line 7")
	b.click("Reviews", "Your drafts", "Select amount_in_range", "Submit for review")
	b.sees("1 rule submitted.")

	b.actAs("Approver")
	b.visit(rule)
	b.click("Approve")
	b.sees("Version 3 approved.")
	b.choose("Compare from version", "v2")
	b.click("Compare")
	b.sees("Changes from v2 to v3")
	b.click("v1")
	b.inspect("rule-old-version")
	b.click("Roll back to this version")
	b.sees("as version 4", "someone else has to approve it")
	b.actAs("Admin")
	b.click("Approve")
	b.sees("Version 4 approved.")
	b.click("Retire")
	b.fill("Why is it no longer needed?", "Checked upstream.")
	b.click("Propose retiring it")
	b.sees("This change retires the rule", "Rows that newly pass")
	b.actAs("Approver")
	b.click("Approve")
	b.sees("Retired")
}

func TestFindingAndRunningRules(t *testing.T) {
	b := openDemo(t)
	b.click("Rules")
	b.inspect("rules")
	b.fill("Domain", "product")
	b.seesNo("local.sales.orders 6 rules")
	b.choose("Status", "Rejected")
	b.seesNo("sku_format")
	await[bool](b, "history.back(), true")
	b.sees("sku_format")
	if at := b.location(); !strings.Contains(at, "domain=product") || strings.Contains(at, "rejected") {
		t.Errorf("Back leads to %s", at)
	}
	b.fill("Search tables and rules", "customer")
	b.sees("local.sales.customers")
	b.inspect("search-box")
	b.do(chromedp.KeyEvent("\r"))
	await[bool](b, "location.pathname === '/search'")
	b.inspect("search")
	b.click("Check reference", "Is between")
	b.inspect("checks")

	b.actAs("Runner")
	b.click("Runs")
	b.inspect("runs")
	b.choose("Table", "local.sales.customers")
	b.click("Run live rules")
	b.sees("Did not pass", "shown only to those who may read the table")
	b.actAs("Steward")
	b.sees("Why it fails")
	b.inspect("run")
	b.expected.Store("403")
	b.visit("/admin/audit")
	b.sees("Not allowed")
	b.inspect("forbidden")
}

func TestALongRunCanBeCancelled(t *testing.T) {
	b := openDemo(t)
	b.visit("/import?table=local.sales.order_items")
	b.fill("Or paste it", `- check: {function: sql_expression, arguments: {expression: "(SELECT sum(length(md5(concat(a.sku, b.order_id)))) FROM sales.order_items a, sales.order_items b) > 0"}}`)
	b.click("Dry run")
	b.sees("Checking every row")
	b.visit(await[string](b, "person.find('Open in its own tab', 'a').href"))
	b.sees("so far")
	b.photograph("run-in-progress")
	b.click("Cancel")
	b.sees("Cancelled")
}

func TestAnAdminSetsUpATeam(t *testing.T) {
	findChromium(t)
	orders := writeFile(t, filepath.Join(t.TempDir(), "sales", "orders.csv"), "id,status\n1,open\n2,lost\n3,open\n")
	writeFile(t, filepath.Join(filepath.Dir(orders), "..", "hr", "people.csv"), "id\n1\n")
	s := serve(t, "--tables", filepath.Join(filepath.Dir(orders), ".."))
	admin := newBrowser(t, s.site)
	admin.visit("/rules")
	admin.sees("one-time sign-in link")
	admin.inspect("sign-in")
	admin.visit(s.link)
	admin.sees("Nothing needs you right now")
	admin.inspect("home-empty")

	admin.click("Tables", "Select all tables")
	admin.fill("Domain", "Core")
	admin.click("Assign")
	admin.sees("are saved")
	admin.click("sales", "Owner and domain")
	admin.fill("Owner", "sales-team")
	admin.inspect("tables-schema")
	admin.click("Save")
	admin.sees("sales-team (inherited) Core")

	admin.click("Access", "Give the role")
	admin.sees("Name the group.")
	admin.fill("Group", "stewards")
	admin.fill("Only in", "local.sales")
	admin.click("Give the role")
	admin.sees("In local.sales")
	admin.fill("Groups to try", "stewards")
	admin.sees("Write rules local.sales, own uploads")
	admin.fill("E-mail", "steward@example.com")
	admin.fill("Groups", "stewards")
	admin.click("Add, and make a link")
	link := admin.textOf("#secret")
	admin.inspect("access")

	steward := newBrowser(t, s.site)
	steward.visit(link)
	steward.click("Tables")
	steward.seesNo("people")
	steward.click("local.sales.orders", "Add rule for status", "Is one of", "open", "Save and submit")
	steward.sees("Waiting for an approver")
	admin.visit(steward.location())
	admin.click("Approve")
	admin.sees("Version 1 approved.")

	steward.click("steward@example.com")
	steward.fill("What it is for", "nightly export")
	steward.click("Make a token")
	token := steward.textOf("#secret")
	steward.inspect("account")
	steward.click("Tables", "local.sales.orders")
	exported := await[string](steward, "fetch(person.find('Export live rules', 'a').href).then(r => r.text())")
	output, status := command("check", "--rules", writeFile(t, filepath.Join(t.TempDir(), "rules.yml"), exported), "--table", orders, "--format", "json")
	if status != 1 || !strings.Contains(strings.Join(strings.Fields(output), ""), `"error_row_count":1`) {
		t.Errorf("the export gives %d and %s", status, output)
	}

	var answer json.RawMessage
	if err := s.call(token, "GET /rules", "", &answer); err != nil {
		t.Error(err)
	}
	admin.click("Access", "Revoke nightly export")
	admin.sees("The token is revoked.")
	if s.call(token, "GET /rules", "", &answer) == nil {
		t.Error("a revoked token works")
	}
	steward.click("steward@example.com", "Sign out")
	steward.sees("You are signed out.")

	admin.click("Settings")
	admin.fill("Time zone", "Mars/Olympus")
	admin.click("Save settings")
	admin.sees("Give a zone's name")
	admin.inspect("settings")
	admin.fill("Time zone", "Asia/Tokyo")
	admin.click("Save settings")
	admin.sees("The settings are saved.")
	admin.click("Audit log")
	admin.sees("JST", "Set the time zone to Asia/Tokyo")
	admin.inspect("audit")
	admin.fill("Search the log", "STEWARD submit")
	admin.seesNo("Asia/Tokyo")
	admin.sees("Version 1 of status_is_not_in_the_list on local.sales.orders submitted")
}
