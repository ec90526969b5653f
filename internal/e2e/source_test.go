//go:build cgo

package e2e

import (
	"database/sql"
	"testing"

	"dqstudio/internal/pgtest"
)

func TestRulesOnPostgresTablesBesideTheState(t *testing.T) {
	findChromium(t)
	url := pgtest.URL(t)
	db := must(sql.Open("pgx", url))
	defer db.Close()
	must(db.Exec(`CREATE TABLE "Orders" AS SELECT n AS id, CASE WHEN n % 100 = 0 THEN 'lost' ELSE 'open' END AS "Status" FROM generate_series(1, 30000) n`))
	s := serve(t, "--state", url, "--source", "uat="+url)
	b := newBrowser(t, s.site)
	b.visit(s.link)
	b.click("Tables")
	b.seesNo("dq_")
	b.click("uat.public.Orders", "Add rule for Status", "Is one of", "open")
	b.sees("On a sample", `Status is "lost"`)
	b.click("Run on every row")
	b.sees("With an error 300 1%")
	b.click("Submit for review")
	b.sees("300 newly fail")

	b.visit("/editor?cross=true")
	b.fill("Query", "SELECT * FROM uat.dq_studio.dq_credentials")
	b.sees("The rule is not valid yet")
}
