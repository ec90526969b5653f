//go:build cgo

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const legacyRides = `dataFlowId: rides
dataFlowGroup: city
dataFlowType: standard
sourceSystem: meters
sourceType: delta
sourceViewName: v_meters
sourceDetails: {database: raw, table: meters, cdfEnabled: false}
mode: stream
targetFormat: delta
targetDetails: {table: rides}
dataQualityExpectationsEnabled: true
dataQualityExpectationsPath: ./rides.json
quarantineMode: table
quarantineTargetDetails: {targetFormat: delta}
`

func TestAPipelineIsImportedEditedReviewedAndExported(t *testing.T) {
	b, s, token, _ := contractStudio(t)
	folder := t.TempDir()
	approve := func(page string, version int) {
		if err := s.call(token, "POST "+strings.TrimPrefix(page, s.site)+"/approve", fmt.Sprintf(`{"version": %d}`, version), &struct{}{}); err != nil {
			t.Fatal(err)
		}
	}
	b.click("Pipelines")
	b.sees("No pipelines yet")
	b.click("Import a spec")
	b.inspect("pipeline-new")
	b.attach(writeFile(t, filepath.Join(folder, "rides_main.yaml"), legacyRides))
	b.click("Migrate rides")
	b.sees("Add expectations/rides.json")
	b.attach(writeFile(t, filepath.Join(folder, "rides.json"),
		`{"expect": [{"name": "settled", "constraint": "status <> 'open'"}], "expect_or_drop": [{"name": "cheap", "constraint": "fare < 10"}]}`))
	b.seesNo("Add expectations/rides.json")
	b.fill("Default schema", "local.city")
	b.click("Submit for review")
	b.sees("Submitted for review.", "Expectations of target_rides")
	page := b.location()
	approve(page, 1)

	b.click("Edit")
	spec := await[string](b, `document.querySelector("textarea").value`)
	spec = strings.ReplaceAll(strings.Replace(spec, "f_v_meters", "f_taximeters", 1), "v_meters", "v_taximeters") +
		"  - {name: daily, node_type: target, config: {table: daily, table_type: mv, sql_statement: SELECT * FROM live.rides}}\n"
	b.fill("dataflowspec/rides_main.yaml", strings.Replace(spec, "table_type: mv", "table_type: view", 1))
	b.sees("daily: ")
	if await[int](b, `document.querySelectorAll(".node.bad").length`) != 1 {
		t.Error("the problem is not on its node alone")
	}
	b.inspect("pipeline-editor")
	b.fill("dataflowspec/rides_main.yaml", spec)
	b.sees("forces a full refresh")
	b.click("Submit for review")
	b.sees("Changes from v1 to v2", "forces a full refresh", "removed", "added")
	b.click("Count the rows")
	b.sees("All together")
	if got := strings.Fields(b.textOf(".tally tr:last-child:has(td)")); fmt.Sprint(got) != "[All together 2 1 2]" {
		t.Errorf("the rows are counted as %q", got)
	}
	b.click("Comment on daily")
	b.fill("Your comment", "Who reads this?")
	b.click("Start a thread")
	b.sees("Who reads this?")
	b.inspect("pipeline-review")
	approve(page, 2)

	b.click("Download")
	if got := await[string](b, `fetch(document.querySelector("a[href*=lowered]").href).then((r) => r.text())`); !strings.Contains(got, "rides/dataflowspec/rides_2_main.json") {
		t.Errorf("the download is %q", got)
	}
	b.visit(page)
	b.click("Import as draft rules")
	b.sees("Saved 2 draft rules.")
	b.click("Lineage")
	b.sees("1 table upstream, 1 downstream")
	b.inspect("lineage")
	b.do(chromedp.EmulateViewport(240, 900))
	b.visit(b.location())
	await[bool](b, `document.querySelector(".graph").scrollLeft > 0 && document.querySelector(".node.own").getBoundingClientRect().right < 240`)
	b.do(chromedp.EmulateViewport(1440, 900))
	b.click("Pipelines")
	b.inspect("pipelines")
}

// fiftyNodes is eight feeds that are cleaned and staged, and views that join them.
func fiftyNodes() string {
	spec := "data_flow_id: retail\ndata_flow_group: shop\ndata_flow_type: nodespec\nnodes:\n"
	feeds := strings.Fields("orders customers payments refunds stock stores products deliveries")
	view := func(name, from string) {
		spec += fmt.Sprintf("- {name: v_%s, node_type: transformation, transformation_type: sql, config: {sql_statement: SELECT * FROM live.%s}}\n", name, from)
	}
	for _, feed := range feeds {
		spec += fmt.Sprintf("- {name: v_raw_%s, node_type: source, source_type: delta, config: {database: bronze, table: raw_%[1]s}}\n", feed)
		view("tidy_"+feed, "v_raw_"+feed)
		spec += fmt.Sprintf("- {name: %s, node_type: target, config: {table: %[1]s, input_flows: [v_tidy_%[1]s]}}\n", feed)
	}
	for i := range 13 {
		a, b := feeds[i%8], feeds[(i%8+1+i/8*2)%8]
		view(a+"_"+b, a+" JOIN live."+b)
		spec += fmt.Sprintf("- {name: %s_by_%s, node_type: target, config: {table: %[1]s_by_%[2]s, table_type: mv, input_flows: [v_%[1]s_%[2]s]}}\n", a, b)
	}
	return spec
}

func TestFiftyNodesAreDrawnApartAndLargeEnoughToRead(t *testing.T) {
	b, _, _, _ := contractStudio(t)
	b.visit("/pipelines/new")
	b.fill("dataflowspec/pipeline_main.yaml", fiftyNodes())
	b.sees("Valid")
	b.click("Save draft")
	b.sees("50 nodes")
	b.inspect("pipeline-fifty")
	clear := await[int](b, `(boxes => boxes.filter((a) => a.width > 150 &&
		!boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length
	)([...document.querySelectorAll(".node rect")].map((box) => box.getBoundingClientRect()))`)
	if clear != 50 {
		t.Errorf("%d nodes are clear", clear)
	}
}
