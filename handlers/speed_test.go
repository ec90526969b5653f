//go:build cgo

package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"dqstudio/handlers"
	"dqstudio/rules/dqx"
	"dqstudio/rules/form"
)

// BenchmarkPages times pages and routes in a studio of 200 tables and 5,000 live rules.
func BenchmarkPages(b *testing.B) {
	r := newRig(b)
	var file strings.Builder
	for i := range 25 {
		fmt.Fprintf(&file, "- check: {function: is_in_range, arguments: {column: amount, min_limit: 0, max_limit: %d}}\n", i)
	}
	var rule string
	for i := range 200 {
		r.writeTable(fmt.Sprintf("s%d/t%d.csv", i%10, i), testTables["sales/orders.csv"])
		var ticked []string
		for _, draft := range decode[handlers.List[handlers.RuleResource]](r.api(author, fmt.Sprintf("POST /rules/import?table=s%d.t%d", i%10, i), file.String())).Items {
			rule, ticked = draft.ID, append(ticked, "target", draft.ID+":1")
		}
		r.page(author, "POST /rules/bulk", append(ticked, "action", "submit")...).is(http.StatusSeeOther)
		if i%20 > 0 {
			r.page(approver, "POST /rules/bulk", append(ticked, "action", "approve")...).is(http.StatusSeeOther)
		}
	}
	for _, path := range []string{
		"/", "/tables", "/tables/s1.t1", "/tables/s1.t1/rows", "/rules", "/rules?q=t199", "/rules?domain=none", "/reviews", "/rules/ID", "/editor?rule=ID",
		"/search?q=t19", "/admin/audit", "/api/v1/rules", "/api/v1/rules/export?table=s1.t1",
	} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				r.send(admin, "GET "+strings.Replace(path, "ID", rule, 1), nil, "Accept-Encoding", "gzip").is(http.StatusOK)
			}
		})
	}
}

// BenchmarkPreview times the editor's preview on an opened CSV of 5 million rows. Each request has a
// rule of its own, so that no result is reused.
func BenchmarkPreview(b *testing.B) {
	r := newRig(b)
	var file strings.Builder
	file.WriteString("id,status,amount,customer,code\n")
	for i := range 5_000_000 {
		fmt.Fprintf(&file, "%d,%s,%d.5,%d,C-%x\n", i-i%1000/999, []string{"open", "paid", "lost"}[i%3], i%1000, i%3, i*7919)
	}
	r.writeTable("sales/large.csv", file.String())
	for name, check := range map[string]string{
		"range":       `{function: is_in_range, arguments: {column: amount, min_limit: 0, max_limit: 990}}`,
		"pattern":     `{function: regex_match, arguments: {column: code, regex: "^C-[0-9a-f]{8}$"}}`,
		"unique":      `{function: is_unique, arguments: {columns: [id]}}`,
		"unique_text": `{function: is_unique, arguments: {columns: [code]}}`,
		"reference":   `{function: foreign_key, arguments: {columns: [customer], ref_columns: [id], ref_table: sales.customers}}`,
	} {
		keystrokes := 0
		preview := func() {
			keystrokes++
			rule := must(dqx.ParseRule(fmt.Sprintf("{check: %s, filter: id >= %d}", check, keystrokes)))
			draft := form.Draft{Form: form.Form{AsYAML: true, Inputs: map[string]form.Input{}}}
			r.page(author, "POST /editor/preview", "table", "sales.large", "draft", draft.Encode(), "yaml", dqx.RuleYAML(rule)).says("On a sample")
		}
		preview()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				preview()
			}
		})
	}
}
