//go:build cgo

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPersonalDataIsMaskedUntilAnAdminGrantsUnmasking(t *testing.T) {
	b, s, token, rides := contractStudio(t)
	writeFile(t, rides, "id,status,fare,rider\n1,open,3.5,Quillon\n2,paid,12,Vesper\n3,refunded,7,\n")
	t.Setenv("DQX_TOKEN", token)
	classed := strings.Replace(ridesContract, "    quality:", "      - {name: rider, classification: pii}\n    quality:", 1)
	if output, status := command("contract", "push", "--server", s.site, writeFile(t, filepath.Join(t.TempDir(), "rides.yaml"), classed)); status != 0 {
		t.Fatal(output)
	}

	const table = "/tables/local.city.rides"
	b.visit(table + "/rows")
	b.sees("personal", "masked", "refunded")
	b.seesNo("Quillon")
	b.inspect("masked-rows")
	b.click("Profile")
	b.click("Profile this table")
	b.sees("Masked", "ask an admin for the Unmasker role")
	b.seesNo("Quillon")
	b.inspect("masked-profile")

	b.visit("/admin/access")
	b.fill("Group", "admins")
	b.choose("Role", "Unmasker")
	b.click("Give the role")
	b.sees("The group admins has the role.")
	b.visit(table + "/profile")
	b.sees("Quillon")
	b.visit("/admin/audit")
	b.sees("Read local.city.rides unmasked (rider)", "the role unmasker")
	b.inspect("unmasking-audit")
}
