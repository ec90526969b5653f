package rules_test

import (
	"testing"

	"dqstudio/rules"
)

func TestParseTableName(t *testing.T) {
	for text, want := range map[string]string{
		"orders":               "local.main.orders",
		" sales.orders ":       "local.sales.orders",
		"uat.sales.Q1 orders":  "uat.sales.`Q1 orders`",
		"a.b.`c.d``e`":         "a.b.`c.d``e`",
		"größe":                "local.main.größe",
		"__sql_check__/paid-1": "__sql_check__/paid-1",
		"__sql_check__/a b":    "",
		"a.b.c.d":              "",
		"a..c":                 "",
		"`open":                "",
		"":                     "",
	} {
		name, err := rules.ParseTableName(text)
		if name.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", text, name, err, want)
		}
	}
}
