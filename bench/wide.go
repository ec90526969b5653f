package main

import (
	"fmt"
	"strings"
)

// wideRule is one rule for each contender. %s stands for the column, or for Soda the rule's name.
type wideRule struct{ dqx, soda, fails string }

var widePresence = wideRule{"is_not_null, arguments: {column: %s}", "missing: {name: %s}", "%s IS NULL"}

// wideColumns makes 200 columns and, with widePresence on each, 500 rules. $h is a hash of the cell's
// place, and about one value in 5,000 is bad.
var wideColumns = []struct {
	prefix, value string
	count         int
	rules         []wideRule
}{
	{"count", "(CASE WHEN $h % 5003 = 1 THEN 5000 ELSE $h % 1000 END)::INT", 100, []wideRule{
		{"is_in_range, arguments: {column: %s, min_limit: 0, max_limit: 1000}", "invalid: {name: %s, valid_min: 0, valid_max: 1000}", "%s NOT BETWEEN 0 AND 1000"},
	}},
	{"amount", "(CASE WHEN $h % 5003 = 1 THEN -1 ELSE $h % 100000 / 100 END)::DOUBLE", 50, []wideRule{
		{"is_not_less_than, arguments: {column: %s, limit: 0}", "invalid: {name: %s, valid_min: 0}", "%s < 0"},
	}},
	{"status", "CASE WHEN $h % 5003 = 1 THEN 'Not known' ELSE ['open', 'paid', 'shipped'][($h % 3)::INT + 1] END", 50, []wideRule{
		{`is_in_list, arguments: {column: %s, allowed: ["'open'", "'paid'", "'shipped'"]}`, "invalid: {name: %s, qualifier: list, valid_values: [open, paid, shipped]}", "%s NOT IN ('open', 'paid', 'shipped')"},
		{`regex_match, arguments: {column: %s, regex: "^[a-z]+$"}`, `invalid: {name: %s, qualifier: format, valid_format: {name: word, regex: "^[a-z]+$"}}`, "NOT regexp_matches(%s, '^[a-z]+$')"},
		{`sql_expression, arguments: {expression: "length(%s) <= 7"}`, "invalid: {name: %s, qualifier: length, valid_max_length: 7}", "length(%s) > 7"},
	}},
}

func (s *stage) wide() []contender {
	var values, flags, names []string
	var dqx, soda strings.Builder
	soda.WriteString("dataset: bench/main/wide\ncolumns:\n")
	for _, group := range wideColumns {
		for i := range group.count {
			column := fmt.Sprint(group.prefix, "_", i)
			hash := fmt.Sprintf("hash(n * 200 + %d)", len(values))
			values = append(values, strings.ReplaceAll("CASE WHEN $h % 5003 > 0 THEN "+group.value+" END AS "+column, "$h", hash))
			fmt.Fprintf(&soda, "  - name: %s\n    checks:\n", column)
			for _, rule := range append([]wideRule{widePresence}, group.rules...) {
				name := ruleName(len(flags))
				fmt.Fprintf(&dqx, "- {name: %s, criticality: error, check: {function: %s}}\n", name, fmt.Sprintf(rule.dqx, column))
				fmt.Fprintf(&soda, "      - %s\n", fmt.Sprintf(rule.soda, name))
				flags = append(flags, fmt.Sprintf(rule.fails, column)+" AS "+name)
				names = append(names, name)
			}
		}
	}
	files := s.data("wide", "COPY (SELECT "+strings.Join(values, ", ")+" FROM range(1000000) rows(n)) TO 'wide.parquet'", "wide.parquet")
	byHand := fmt.Sprintf("SELECT count(*), count_if(COLUMNS(*)), count_if(%s), 0 FROM (SELECT %s FROM wide)", strings.Join(names, " OR "), strings.Join(flags, ", "))
	return []contender{s.ours(dqx.String(), files), s.baseline(views(files) + byHand), s.sodaOnFiles(soda.String(), files)}
}
