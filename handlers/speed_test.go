//go:build cgo

package handlers_test

import (
	"fmt"
	"strings"
	"testing"

	"dqstudio/rules/dqx"
	"dqstudio/rules/form"
)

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
