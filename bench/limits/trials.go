//go:build linux

package main

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
)

// trial is an input past a limit. Its file is the last argument of the command.
type trial struct {
	input, command, file string
	// refusal is a part of what must be printed.
	refusal string
	content func() string
}

const (
	checks   = "check --table t.csv --rules"
	data     = "check --rules t.yml --table"
	contract = "contract validate"
	schema   = "schema validate"
	pipeline = "pipeline validate"
)

var trials = []trial{
	{"A checks file of 100 MB", checks, "a.yml", "at most 16 MiB", repeated("", "# ", 50e6, "")},
	{"YAML aliases that expand to a billion values", checks, "a.yml", "with its aliases expanded", aliases},
	{"YAML with 8 million list items", checks, "a.yml", "more than 1000000 lines and list items", repeated("[", "a,", 8e6, "]")},
	{"YAML nested a million deep", checks, "a.yml", "nests deeper than 64 levels", repeated("", "[", 999_999, "")},
	{"JSON with 8 million values", checks, "a.json", "more than 1000000 values", repeated("[", "1,", 8e6, "1]")},
	{"JSON nested a million deep", checks, "a.json", "nests deeper than 64 levels", repeated("", "[", 1e6, "")},
	{"A map with 100,000 keys", checks, "a.yml", "at most 10000 keys", numbered("- check:\n", "    k%d: 1\n", 1e5, "")},
	{"20,000 rules", checks, "a.yml", "at most 10000 rules", repeated("", rule("is_not_null", "column: n"), 2e4, "")},
	{"`for_each_column` of 100,000", checks, "a.yml", "at most 10000 checks", numbered("- check: {function: is_not_null, for_each_column: [", "c%d,", 1e5, "]}")},
	{"5,000 columns, each with a list of 5,000", checks, "a.yml", "200000 values", func() string {
		items := numbered("[", "c%d,", 5000, "]")()
		return "- check: {function: is_in_list, for_each_column: " + items + ", arguments: {allowed: " + items + "}}"
	}},
	{"SQL of 10 MB", checks, "a.yml", "longer than 256 KiB", sql(repeated("", "n > 0 AND ", 1e6, "true"))},
	{"SQL in 100,000 brackets", checks, "a.yml", "nested more than 100 deep", sql(repeated("", "(", 1e5, ""))},
	{"A sum of 50,000 terms", checks, "a.yml", "more than 900 operators in a row", sql(repeated("", "n + ", 5e4, "1 > 0"))},
	{"SQL whose aliases double 60 times", checks, "a.yml", "too complex", sql(doublings)},
	{"A regular expression of 100 kB", checks, "a.yml", "more than 32 KiB", sql(repeated("s RLIKE '", "a", 1e5, "'"))},
	{"A regular expression that backtracks without end", checks, "a.yml", "takes more than 2s", sql(repeated(`s RLIKE r'^(a+)+\1$'`, "", 0, ""))},
	{"A header of 10 million columns", data, "a.csv", "more than 5000 columns", repeated("", "a,", 1e7, "\n")},
	{"A row of 40 million cells", data, "a.csv", "more than 20000 cells", repeated("n,s\n"+strings.Repeat("1,a\n", 1e5), ",", 4e7, "x\n")},
	{"A line of 200 MB", data, "a.csv", "longer than 64 MB", repeated("n\n", "x", 2e8, "")},
	{"A JSON row nested a million deep", data, "a.json", "exceeded max depth", repeated(`[{"n":`, "[", 1e6, "")},
	{"A JSON row with a million keys", data, "a.jsonl", "more than 5000 keys", numbered("{", `"k%d":1,`, 1e6, `"n":1}`)},
	{"A workbook that unzips to 600 MB", data, "a.xlsx", "unzips to more than 512 MB", bomb},
	{"A contract of 100 MB", contract, "a.yml", "at most 8 MiB", repeated("", "# ", 50e6, "")},
	{"A contract of 20,000 tables", contract, "a.yml", "at most 1000 tables", numbered("kind: DataContract\nschema:\n", "- name: t%d\n", 2e4, "")},
	{"A dbt manifest with a node of 200 MB", contract, "a.json", "at most 32 MiB", repeated(`{"nodes": {"a": {"name": "`, "x", 2e8, `"}}}`)},
	{"A dbt model of 5,000 columns in 5,000 versions", contract, "a.yml", "repeat more than 1000000 values", func() string {
		return numbered("models:\n- name: m\n  columns:\n", "  - name: c%d\n", 5000, "")() + numbered("  versions:\n", "  - v: %d\n", 5000, "")()
	}},
	{"A table of 50,000 columns", schema, "a.yml", "1 to 10000 columns", numbered("table: t\ncolumns:\n", "- {name: c%d, type: date}\n", 5e4, "")},
	{"A type nested 10,000 deep", schema, "a.yml", "at most 32 deep", repeated("table: t\ncolumns:\n- name: c\n  type: ", "array<", 1e4, "")},
	{"Python with 16 million brackets", schema, "a.py", "more than 1000000 words and signs", repeated("", "(", 16e6, "")},
	{"Python that doubles a text 60 times", schema, "a.py", "repeat their own values too often", repeated("import dbsa\na = 'x'\n", "a = a + a\n", 60, "class T(dbsa.Table):\n  c = dbsa.Date(comment=a)\n")},
	{"A pipeline of 50,000 nodes", pipeline, "a_main.yaml", "at most 1000 nodes", numbered("data_flow_type: nodespec\nnodes:\n", "- name: n%d\n", 5e4, "")},
}

func rule(function, arguments string) string {
	return "- check: {function: " + function + ", arguments: {" + arguments + "}}\n"
}

func sql(expression func() string) func() string {
	return func() string { return rule("sql_expression", fmt.Sprintf("name: x, expression: %q", expression())) }
}

func repeated(start, part string, n int, end string) func() string {
	return func() string { return start + strings.Repeat(part, n) + end }
}

func numbered(start, format string, n int, end string) func() string {
	return func() string {
		text := []byte(start)
		for i := range n {
			text = fmt.Appendf(text, format, i)
		}
		return string(text) + end
	}
}

func aliases() string {
	text := "- &a0 x\n"
	for i := range 9 {
		text += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return text
}

func doublings() string {
	query := "EXISTS (SELECT n AS a0"
	for i := range 60 {
		query += fmt.Sprintf(", a%d + a%[1]d AS a%d", i, i+1)
	}
	return query + ")"
}

// bomb writes to memory, which cannot fail.
func bomb() string {
	var workbook strings.Builder
	archive := zip.NewWriter(&workbook)
	sheet, _ := archive.Create("xl/worksheets/sheet1.xml")
	for range 600 {
		_, _ = io.WriteString(sheet, strings.Repeat(" ", 1<<20))
	}
	_ = archive.Close()
	return workbook.String()
}
