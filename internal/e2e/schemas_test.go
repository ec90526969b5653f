//go:build cgo

package e2e

import (
	"path"
	"path/filepath"
	"testing"
)

const ridesPython = `import dbsa

pii = dbsa.PII(EMAIL=dbsa.DataType(drop_on=dbsa.PII.DELETE), ADDRESS=dbsa.DataType(drop_on=dbsa.PII.INSERT))

class Signups(dbsa.Table):
    """One row for each rider who signs up."""
    _format = dbsa.Format(format='ORC')
    _retention = dbsa.PartitionRetentionPolicy(ds_ago=90, earliest_partition={'ds': "'{{ macros.ds_add(ds, -90) }}'"})
    id = dbsa.Bigint(comment='Given out at signup.')
    email = dbsa.Varchar(pii=pii.EMAIL, comment='Where receipts go.')
    ip = dbsa.Varchar(pii=pii.ADDRESS)
    plan = dbsa.Varchar(comment='Monthly or yearly.')
    ds = dbsa.Partition(dbsa.Date(), comment='The day of the signup.')

class Fares(dbsa.Table):
    total = dbsa.Decimal(precision=width(), scale=2)
`

func TestASchemaIsImportedEditedReviewedAndPrinted(t *testing.T) {
	b, s, token, rides := contractStudio(t)
	writeFile(t, filepath.Join(filepath.Dir(rides), "signups.csv"), "id,email,ip,plan,ds\n1,a@example.com,,monthly,2020-01-01\n2,b@example.com,gateway,yearly,2020-01-02\n")
	approve := func(route, version string) {
		t.Helper()
		if err := s.call(token, "POST "+route+"/approve", `{"version": `+version+`}`, &struct{}{}); err != nil {
			t.Fatal(err)
		}
	}

	b.click("Schemas")
	b.sees("No schemas yet")
	b.click("Import files")
	b.sees("Nothing to preview yet")
	b.attach(writeFile(t, filepath.Join(t.TempDir(), "rides.py"), ridesPython))
	b.sees("Line 16", "local.city", "2 personal")
	b.inspect("schema-import")
	b.click("Submit for review")
	b.sees("1 schema submitted for review.", "There is nothing to alter")
	page := b.location()
	approve("/schemas/city.signups", "1")

	b.visit(page)
	b.click("SQL", "Hive")
	b.fill("Value of ds", "'2024-05-17'")
	b.sees("STORED AS ORC", "`ds` = '2024-05-17'")
	b.inspect("schema-sql")
	b.click("Redshift")
	b.seesNo("CREATE TABLE")

	b.click("Offered rules")
	b.sees("No partition of ds is more than 90 days old.")
	b.inspect("schema-offer")
	b.click("Submit for review")
	b.sees("3 rules submitted for review.")
	var pending struct{ Items []struct{ ID string } }
	if err := s.call(token, "GET /rules", "", &pending); err != nil {
		t.Fatal(err)
	}
	for _, rule := range pending.Items {
		approve(path.Join("/rules", rule.ID), "1")
	}
	if err := s.call(token, "POST /runs", `{"table_fqn": "city.signups"}`, &struct{}{}); err != nil {
		t.Fatal(err)
	}

	editSchema(b)
	b.sees("Version 2 submitted for review.", "1 breaking change", "DROP COLUMN", "Destructive", "The table as a whole fails")
	b.click("Comment on referrer")
	b.fill("Your comment", "Is this a person?")
	b.click("Start a thread")
	b.sees("Is this a person?")
	b.inspect("schema-review")
	b.click("Columns")
	b.sees("This is version 1.", "Failed · 2")
	b.inspect("schema-columns")
	approve("/schemas/city.signups", "2")

	b.click("Schemas", "Data dictionary")
	b.sees("referrer")
	b.inspect("schema-dictionary")
	b.fill("Search the dictionary", "receipts")
	b.sees("1 of 5 columns")

	b.visit(s.site + "/tables/local.city.rides/schema")
	b.click("Draft from this table")
	b.sees(`"fare" DOUBLE`)
	b.click("Save draft")
	b.sees("Version 1 saved.")
	b.click("Schemas")
	b.sees("3 columns")
	b.inspect("schema-list")
}

// editSchema replaces a column, by way of a mistake, the YAML and the form again.
func editSchema(b *browser) {
	b.click("Edit", "Remove plan", "Add a column")
	b.fill("Name of column 5", "referrer")
	b.fill("Type of column 5", "text(")
	b.click("Submit for review")
	await[bool](b, `document.getElementById("column-4-type").ariaInvalid === "true"`)
	b.fill("Type of column 5", "varchar(80)")
	b.sees("1 breaking change", `"referrer" VARCHAR`)
	b.click("Presto")
	b.fill("Value of ds", "DATE '2024-05-17'")
	b.sees(`"ds" = DATE '2024-05-17'`)
	b.inspect("schema-form")
	b.click("YAML")
	await[bool](b, `document.getElementById("schema-text")?.value.includes("varchar(80)")`)
	b.inspect("schema-yaml")
	b.click("Form")
	b.fill("Description of column 5", "The site that sent the rider.")
	b.sees("COMMENT 'The site that sent the rider.'", `"ds" = DATE '2024-05-17'`)
	b.click("Submit for review")
}
