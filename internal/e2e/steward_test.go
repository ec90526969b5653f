//go:build cgo

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"
)

func openDemo(t *testing.T) *browser {
	findChromium(t)
	b := newBrowser(t, serve(t, "--demo").site)
	b.visit("/")
	return b
}

func (b *browser) actAs(persona string) {
	b.t.Helper()
	b.choose("Demo: act as", persona)
	await[bool](b, script("document.querySelector('[aria-label=Account]').innerText.trim() === %s", persona))
}

func TestAStewardWritesRulesWithoutSQL(t *testing.T) {
	b := openDemo(t)
	b.sees("Came back to you", "Please allow 0", "Your drafts")
	b.inspect("home-steward")
	b.click("New rule")
	b.inspect("editor-start")
	b.click("Tables")
	b.inspect("tables")
	b.fill("Filter tables by name", "orders")
	b.seesNo("products")
	b.click("local.sales.orders")
	b.sees("25,000 rows", "shipped_at", "owner sales-data")
	b.inspect("table")
	b.click("Sample rows")
	b.sees("The first 100 rows")
	b.inspect("table-rows")

	b.click("Rules and columns", "Add rule for amount")
	b.seesNo("e-mail")
	b.inspect("editor-picker")
	b.fill("What should be true?", "between")
	b.click("Is between")
	b.sees("Still to fill in")
	b.fill("Lowest", "1,5")
	b.click("Save draft")
	b.sees("Nothing was saved", `"1,5" is not a number`, "Fill this in")
	b.inspect("editor-invalid")
	b.fill("Lowest", "5")
	b.fill("Highest", "600")
	b.sees("amount is between 5 and 600", "On a sample: 10,000 of 25,000 rows", "Why it fails")
	b.click("Add a condition")
	b.choose("Column #2", "region")
	b.fill("Value", "EU")
	b.sees("where region is EU", "The rule does not apply to")
	b.fill("Description", "Refunds are booked apart.")
	b.click("Add a label")
	b.fill("Label key", "tier")
	b.fill("Label value", "silver")
	b.inspect("editor")
	b.click("Run on every row")
	b.sees("On every row.")

	b.click("Add another rule")
	b.choose("Column", "status")
	b.click("Is one of", "open", "paid", "shipped", "delivered", "cancelled", "refunded")
	b.sees("This is a duplicate: the rule “status_known”")
	b.inspect("editor-list")
	b.click("Close rule 2")

	b.click("Add another rule")
	b.fill("What should be true?", "if then")
	b.do(chromedp.KeyEvent("\r"))
	b.sees("Builder")
	b.choose("Column", "shipped_at")
	b.choose("Operator", "is missing")
	b.click("Make it “if")
	b.choose("Column", "status")
	b.choose("Operator", "is one of")
	b.click("open", "paid")
	b.sees("status is one of open, paid, then shipped_at is missing")
	b.inspect("editor-condition")
	b.click("SQL")
	await[bool](b, `document.querySelector("textarea").value === "NOT (status IN ('open', 'paid')) OR shipped_at IS NULL"`)
	b.click("YAML")
	b.fill("The rule as DQX YAML", "criticality: warn\ncheck:\n  function: is_not_null\n  arguments: {column: curency}\n")
	b.sees("Line 4", "currency")
	b.inspect("editor-yaml")
	b.fill("The rule as DQX YAML", "criticality: warn\ncheck:\n  function: is_not_null\n  arguments: {column: currency}\n")
	b.click("Form")
	b.sees("Warning: keep the row", "currency is present")

	b.click("Submit for review")
	b.sees("2 rules submitted for review.", "where region is EU", "tier=silver")
	if b.dialogs.Load() != 0 {
		t.Error("saving asked about unsaved work")
	}
	b.click("Edit all")
	b.sees("Edit rules", "Failing rows")
	b.inspect("editor-all")
	b.click("no two rows")
	b.sees("Is unique")
	b.fill("Description", "unsaved")
	b.sees("Edited")
	b.click("Cancel")
	b.sees("Rules and columns")
	if b.dialogs.Load() != 1 {
		t.Error("leaving did not ask about unsaved work")
	}
}

func TestAStaleEditKeepsItsInput(t *testing.T) {
	b := openDemo(t)
	b.click("weight_kg")
	b.sees("rejected version 1")
	b.inspect("rule-rejected")
	b.click("Edit")
	b.fill("Lowest", "0")

	other := newBrowser(t, b.site)
	other.visit(b.location())
	other.actAs("Approver")
	other.fill("Highest", "55")
	other.click("Save draft")
	other.sees("1 draft saved.")

	b.click("Submit for review")
	b.sees("approver@example.com changed “weight_plausible”", "55", "between 0 and 40")
	b.inspect("editor-stale")
	b.click("Keep mine", "Submit for review")
	b.sees("1 rule submitted for review.", "Version 3")
	b.click("Withdraw")
	b.sees("Version 3 withdrawn.")
	b.click("Discard")
	b.sees("Version 3 discarded.")
}

func TestRulesThatSpanTables(t *testing.T) {
	b := openDemo(t)
	b.visit("/editor?table=sales.order_items&column=sku")
	b.fill("What should be true?", "orphan")
	b.do(chromedp.KeyEvent("\r"))
	b.choose("Other table", "local.catalog.products")
	b.choose("Its columns", "sku")
	b.sees("Why it fails")
	b.inspect("editor-reference")

	b.click("Add another rule")
	b.fill("What should be true?", "has_valid_schema")
	b.do(chromedp.KeyEvent("\r"))
	b.click("Fill in from the table")
	b.sees("Passed:")
	b.fill("Expected", "order_id BIGINT, sku DATE, discount DOUBLE")
	b.sees("Expected Actual", "discount")
	b.inspect("editor-schema")
	b.click("Save draft")
	b.sees("2 drafts saved.")

	b.click("Home", "New rule", "Cross-table rule")
	b.fill("Query", "SELECT p.* FROM finance.payments p JOIN sales.orders o USING (order_id) WHERE p.amount != o.amount")
	b.sees("Violations", "payment_id")
	b.click("Submit for review")
	b.sees("Give the rule a name")
	b.fill("Rule name", "payments_match")
	b.seesNo("Give the rule a name")
	b.inspect("editor-cross-table")
	b.click("Submit for review")
	b.sees("1 rule submitted", "Newly fail")
	b.inspect("rule-cross-table")
	b.click("Cross-table rules")
	b.sees("payments_match")
}

func TestImportingAChecksFile(t *testing.T) {
	b := openDemo(t)
	file := writeFile(t, filepath.Join(t.TempDir(), "checks.yml"), "\ufeff"+`
- check: {function: is_in_list, arguments: {column: segment, allowed: [consumer, business]}}
- check: {function: is_not_null, arguments: {column: emial}}
- check: {function: our_own_check, arguments: {column: email}}
- check: {function: is_not_in_list, arguments: {column: country, forbidden: [UK]}}
`)
	for _, want := range []string{"New 3", "Already there 3"} {
		b.visit("/import")
		b.choose("Table", "local.sales.customers")
		b.attach(file)
		b.sees(want, "With problems 1", "Line 3", "email")
		b.click("Dry run")
		b.sees("Not evaluated", "Why it fails")
		if want == "New 3" {
			b.inspect("import")
			b.click("Save 3 drafts")
			b.sees("3 rules imported.")
		}
	}
	b.visit("/rules?q=our_own_check")
	b.click("Select all of", "Edit together", "Pipeline only", "Save draft")
	b.sees("Pipeline only. The studio does not know")
	b.visit("/tables/sales.customers")
	b.sees("These do not stop a run")
	b.inspect("table-pipeline-only")
}

func TestAStewardsOwnFiles(t *testing.T) {
	b := openDemo(t)
	upload := func(path string) {
		b.click("Tables", "Upload a file")
		b.attach(path)
		b.click("Upload")
		b.sees("Uploaded as")
	}
	workbook := excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Budget 2027"}, "A3": {"team", "spend"}, "A4": {"data", 12.5}, "A5": {"ops", 7}} {
		must(0, workbook.SetSheetRow("Sheet1", cell, &row))
	}
	upload(writeFile(t, filepath.Join(t.TempDir(), "Budget.xlsx"), must(workbook.WriteToBuffer()).String()))
	b.sees("2 rows · 2 columns")

	visits := filepath.Join(t.TempDir(), "visits.csv")
	upload(writeFile(t, visits, "day;guests\n01/02/2027;3\n03/04/2027;-1\n05/06/2027;2;extra\n"))
	b.click("See how it is read")
	b.sees("01/02/2027", "1 line could not be read")
	b.inspect("table-file")
	b.choose("Date order", "Day first")
	b.click("Read it this way")
	b.sees("read again")
	b.click("Sample rows")
	b.sees("2027-02-01")

	b.click("Rules and columns", "Add rule for guests", "Is at least")
	b.fill("Limit", "0")
	b.click("Submit for review")
	b.sees("1 rule submitted")
	upload(writeFile(t, visits, strings.Replace(string(must(os.ReadFile(visits))), "guests", "visitors", 1)))
	b.sees("Needs repair")
	b.click("Home", "Point them at the new name")
	b.inspect("repairs")
	b.choose("guests is now", "visitors")
	await[bool](b, `document.activeElement.form.querySelector(".primary").click(), true`) // the demo has a repair of its own
	b.sees("1 rule repaired.", "visitors is at least 0", "In review")
}
