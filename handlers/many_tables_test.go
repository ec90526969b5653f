//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqstudio/internal/studio"
	"dqstudio/rules"
)

func TestALongListOfFilesIsNeverStale(t *testing.T) {
	r := newRig(t)
	for i := range 210 {
		r.writeTable(fmt.Sprintf("many/t%03d.csv", i), "id\n1\n")
	}
	ago := time.Hour
	settle := func() { // A folder that has only just changed is listed on every request.
		ago -= time.Minute
		for _, folder := range []string{"", "sales", "hr", "many"} {
			if err := os.Chtimes(filepath.Join(r.tables, folder), time.Time{}, time.Now().Add(-ago)); err != nil {
				t.Fatal(err)
			}
		}
	}
	settle()
	r.page(admin, "GET /tables?q=t000").is(http.StatusOK).says("t000").omits("kB", "KB", "KiB")
	r.page(salesAuthor, "GET /table-names").says("orders").omits("many")

	r.writeTable("many/t000.csv", fmt.Sprintf("id\n%05000d\n", 1))
	r.page(admin, "GET /tables?q=t000").says(" kB")

	r.writeTable("many/new.csv", "id\n1\n")
	r.page(admin, "GET /table-names?q=new").says("local.many.new")
	if err := os.Remove(filepath.Join(r.tables, "many/new.csv")); err != nil {
		t.Fatal(err)
	}
	settle()
	r.page(admin, "GET /table-names?q=new").omits("local.many.new")
}

func TestAListOfManySchemasLagsOnlyForOthersChanges(t *testing.T) {
	r := newRig(t)
	for i := range 210 {
		r.writeTable(fmt.Sprintf("s%02d/t%03d.csv", i%40, i), "id\n1\n")
	}
	r.api(admin, "POST /role-mappings", `{"group": "stranger", "role": "viewer", "scope": "local.s07"}`).is(http.StatusCreated)
	ago := time.Hour
	settleAndList := func() {
		ago -= time.Minute
		for _, folder := range append(must(filepath.Glob(filepath.Join(filepath.Dir(r.tables), "*"))), must(filepath.Glob(filepath.Join(r.tables, "*")))...) {
			if err := os.Chtimes(folder, time.Time{}, time.Now().Add(-ago)); err != nil {
				t.Fatal(err)
			}
		}
		r.page(admin, "GET /table-names?q=t209").says("local.s09.t209")
	}
	settleAndList()
	r.writeTable("s07/mine.csv", "id\n1\n")
	r.page(stranger, "GET /table-names?q=mine").says("local.s07.mine")

	settleAndList()
	must(r.studio.Tables.Upload(t.Context(), rules.NewCaller(rules.Person{Email: "admin@example.com", Groups: []string{admin}}, nil, admin), "sent.csv", strings.NewReader("id\n1\n")))
	r.page(admin, "GET /table-names?q=sent").says(".sent")

	settleAndList()
	r.writeTable("s08/new.csv", "id\n1\n")
	time.Sleep(time.Second)
	r.page(admin, "GET /table-names?q=new").says("local.s08.new")
}

func TestCoverageCountsTheColumnsOfAContract(t *testing.T) {
	r := newRig(t)
	r.api(author, "POST /contracts", "contract: {id: c, version: 1.0.0, table: sales.customers, columns: [{name: id, nullable: false}]}").is(http.StatusOK)
	r.approve("/contracts/c", "1")
	r.api(viewer, "GET /coverage?of=columns", "").says(`"columns_without_rule":["country"]`)
	r.page(viewer, "GET /insights/coverage?of=columns").says("1 of 2 columns covered").omits("Every column")
	r.live("sales.customers", `{"check": {"function": "is_not_null", "arguments": {"column": "country"}}}`)
	r.page(viewer, "GET /insights/coverage?of=columns").says("Every column has a rule in").omits("columns covered")
}

func TestRepairsAmongManyTablesFollowTheirFiles(t *testing.T) {
	r := newRig(t)
	for i := range 201 {
		r.writeTable(fmt.Sprintf("many/t%03d.csv", i), "status\nopen\n")
		r.draft(author, fmt.Sprintf("many.t%03d", i), statusRule)
	}
	found, err := r.studio.Rules.Breakages(t.Context(), rules.NewCaller(rules.Person{Groups: []string{admin}}, nil, admin), studio.Look{Afresh: true})
	if len(found.Items) > 0 || found.Unchecked != 201 || err != nil {
		t.Errorf("with no time, got %+v, %v", found, err)
	}
	r.page(author, "GET /repairs/notice").says("/repairs/notice?afresh=true")
	r.page(author, "GET /repairs").says("Looking at 201 more tables", "/repairs?left=201")
	r.page(author, "GET /repairs?left=201").says("Nothing needs repair")

	r.writeTable("many/t007.csv", "state\nopen\n")
	if err := os.Remove(filepath.Join(r.tables, "many/t008.csv")); err != nil {
		t.Fatal(err)
	}
	for range 2 { // the second time, from what the first has seen
		r.page(author, "GET /repairs?left=201").says("local.many.t007 has lost 1 column", "local.many.t008 is gone").omits("t009 ")
	}
	r.page(author, "GET /repairs/notice").says("have gone, in 2 tables").omits("afresh")

	r.writeTable("many/t008.csv", "status\nopen\n")
	r.page(author, "GET /repairs/notice").says("have gone, in 1 table")
	r.page(author, "GET /repairs").says("local.many.t007", "/repairs?left=201").omits("t008")
}
