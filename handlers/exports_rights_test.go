//go:build cgo

package handlers_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestAnApproverOfOneSchemaStaysOutOfOthersChecks(t *testing.T) {
	r := newExportRig(t)
	r.live("sales.orders", amountRule)
	r.api(admin, "POST /export-targets", `{"name": "prod", "kind": "file", "location": "prod", "renames": {"local.hr": "live.zqstaff"}, "variables": {"band": "zqband"}}`).is(http.StatusCreated)
	r.api(salesAuthor, "GET /export-targets", "").says(`"prod"`).omits("zqstaff", "zqband")

	create := func(name, settings string) reply {
		return r.api(salesApprover, "POST /export-targets", `{"name": "`+name+`", "applies_to": "local.sales.orders", "kind": "file", `+settings+`}`)
	}
	for _, intruding := range []string{
		`"location": "prod/local.hr.people.yml"`, `"location": "prod", "run_config_name": "local.hr.people"`, `"location": "prod", "renames": {"local.sales": "local.hr"}`,
	} {
		create("mine", intruding).is(http.StatusUnprocessableEntity).says("checks are kept there")
	}
	create("prod", `"location": "prod"`).is(http.StatusCreated)

	if err := os.WriteFile(filepath.Join(r.folder, "legacy.yml"), []byte("- {name: zqlegacy, check: {function: is_not_null, arguments: {column: salary}}}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	create("legacy", `"location": "legacy.yml"`).is(http.StatusCreated)
	r.api(salesApprover, "GET /exports/diff?target=legacy&table=sales.orders", "").is(http.StatusForbidden).omits("zqlegacy")
	r.api(approver, "GET /exports/diff?target=legacy&table=sales.orders", "").is(http.StatusOK).says("zqlegacy")

	r.api(admin, "POST /export-targets", `{"name": "staff", "applies_to": "local.hr.people", "kind": "file", "location": "shared/payroll.yml"}`).is(http.StatusCreated)
	create("theirs", `"location": "shared", "run_config_name": "payroll"`).is(http.StatusUnprocessableEntity)

	r.live("__sql_check__/payroll", crossTableRule("SELECT id FROM sales.orders WHERE id < 0"))
	if err := errors.Join(os.Mkdir(filepath.Join(r.folder, "prod"), 0o700), os.Rename(filepath.Join(r.folder, "legacy.yml"), filepath.Join(r.folder, "prod", "__sql_check__.payroll.yml"))); err != nil {
		t.Fatal(err)
	}
	r.api(salesApprover, "GET /exports/diff?target=prod&table=__sql_check__/payroll", "").is(http.StatusForbidden).omits("zqlegacy")
}

func TestOnlyAnAdminPutsSQLIntoATargetsVariable(t *testing.T) {
	r := newExportRig(t)
	made := 0
	create := func(as, value string) reply {
		made++
		return r.api(as, "POST /export-targets", fmt.Sprintf(`{"name": "t%d", "kind": "file", "location": "t%[1]d", "variables": {"limit": %q}}`, made, value))
	}
	for _, value := range []string{"-0.5", "North America", "2027-01-02 10:00:00", "prod.sales", "IN", "in-progress", "भारत", "'EU', 'US'"} {
		create(approver, value).is(http.StatusCreated)
	}
	for _, value := range []string{"0 or true", "0) OR (true", "(select 1)", "0 --", "0 = false", "amount - 1000", "x' + 'y", "x' OR 'y"} {
		create(approver, value).is(http.StatusUnprocessableEntity).says("without a review")
		create(admin, value).is(http.StatusCreated)
	}
}
