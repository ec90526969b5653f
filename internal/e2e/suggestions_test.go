//go:build cgo

package e2e

import "testing"

func TestRulesComeFromTheData(t *testing.T) {
	b := openDemo(t)
	b.visit("/tables/local.sales.customers/profile")
	b.sees("No profile yet")
	b.inspect("profile-none")
	b.click("Profile this table")
	b.sees("Commonest values", "Distribution")
	b.visit("/tables/local.sales.orders/profile")
	b.sees("All 25,000 rows")
	b.click("Profile again")
	b.fill("Only the rows where", "regoin = 'EU'")
	b.click("Take the profile")
	b.sees("regoin")
	b.inspect("profile-options")
	b.fill("Only the rows where", "region = 'EU'")
	b.click("Take the profile")
	b.sees("There is no earlier profile of the same rows")
	b.choose("From", "25,000 rows")
	b.click("Compare")
	b.sees("Values that have gone", "Drifted")
	b.inspect("profile")

	b.click("From the data")
	b.click("customers", "orders")
	b.inspect("suggest")
	b.click("Suggest rules")
	b.sees("local.sales.customers", "can be found in", "is not in the future", "Already a rule")
	b.inspect("candidates")
	b.click("Edit: ordered_at is not in the future")
	b.sees("Preview", "On a sample")
	await[bool](b, "history.back(), true")
	b.sees("Each has been tried on the data")
	b.click("Submit for review")
	b.sees("rules submitted for review")
}

func TestRulesComeFromADescription(t *testing.T) {
	b := openDemo(t)
	b.visit("/tables/local.sales.orders")
	b.click("Suggest rules")
	b.inspect("suggest-menu")
	b.click("From a description")
	b.fill("What does good data look like?", "Amount must be between 1 and 900. Shipped orders need a shipped at.\nAmounts should feel right.")
	b.click("Make rules")
	b.sees("amount is between 1 and 900", "shipped_at is present, where status is shipped", "Not understood", "Amounts should feel right", "2 selected")
	b.inspect("describe")
	b.visit(b.location())
	await[bool](b, "document.getElementById('text').value.endsWith('feel right.')")
	b.click("Edit first")
	b.fill("Highest", "950")
	b.click("Save draft")
	b.sees("2 drafts saved", "amount is between 1 and 950")
}

func TestRulesComeFromTheLibraryAndFollowIt(t *testing.T) {
	b := openDemo(t)
	b.click("Library")
	b.inspect("library")
	b.fill("Filter the library", "identifier least")
	b.click("Numeric identifier is at least 1")
	b.fill("Tables", "sales.*")
	b.click("Preview the matches")
	b.sees("customer_id is at least 1", "local.sales.orders")
	b.inspect("library-matches")
	b.click("Submit for review")
	b.sees("submitted for review")

	b.visit("/library/key-positive")
	b.click("Edit")
	b.fill("The rule, as DQX YAML", "check: {function: is_not_less_than, arguments: {column: id, limit: 2}}")
	b.sees("id is at least 2")
	b.inspect("library-edit")
	b.click("Save in the library")
	b.sees("The new version is in review for", "customer_id is at least 2")
	b.inspect("library-rule")
}
