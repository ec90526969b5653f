package check_test

import (
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
)

func TestMapTables(t *testing.T) {
	target := rules.ExportTarget{Renames: []rules.Rename{
		{From: rules.Scope{Catalog: "uat", Schema: "ref"}, To: rules.Scope{Catalog: "shared", Schema: "master"}},
		{From: rules.Scope{Catalog: "UAT"}, To: rules.Scope{Catalog: "prod"}},
		{From: rules.Scope{Catalog: "prod"}, To: rules.Scope{Catalog: "archive"}},
	}}
	named := rules.NamedTables{{Catalog: "uat", Schema: "sales", Table: "orders"}, {Catalog: "uat", Schema: "sales", Table: "customers"}, {Catalog: "uat", Schema: "ref", Table: "codes"}}
	for written, want := range map[string]string{
		"foreign_key, arguments: {ref_table: uat.sales.customers}":                                                            "ref_table: prod.sales.customers",
		"foreign_key, arguments: {ref_table: customers}":                                                                      "ref_table: prod.sales.customers",
		"foreign_key, arguments: {ref_table: ref.codes}":                                                                      "ref_table: shared.master.codes",
		"foreign_key, arguments: {ref_table: other.sales.customers}":                                                          "ref_table: other.sales.customers",
		"foreign_key, arguments: {ref_df_name: customers}":                                                                    "ref_df_name: customers",
		`sql_expression, arguments: {expression: "a IN (SELECT a FROM uat.ref.codes) OR b = 'uat.ref.codes'"}`:                "a IN (SELECT a FROM shared.master.codes) OR b = 'uat.ref.codes'",
		`sql_query, arguments: {query: "SELECT * FROM uat.sales.t JOIN prod.sales.t p JOIN {{ input_view }} i"}`:              "FROM prod.sales.t JOIN archive.sales.t p JOIN {{ input_view }} i",
		`sql_query, arguments: {query: "SELECT UAT.sales.orders.id, uat . ref.codes.* FROM uat.sales.orders, uat.ref.codes"}`: "SELECT prod.sales.orders.id, shared.master.codes.* FROM prod.sales.orders, shared.master.codes",
		"sql_expression, arguments: {expression: 'EXISTS (SELECT 1 FROM uat.ref.codes WHERE (`ref`.codes.a.b) > codes.c)'}":   "FROM shared.master.codes WHERE (master.codes.a.b) > codes.c)",
		`sql_expression, arguments: {expression: "a IN (SELECT uat.sales.customers.id FROM customers)"}`:                      "SELECT prod.sales.customers.id FROM prod.sales.customers",
	} {
		rule, err := dqx.ParseRule("check: {function: " + written + "}")
		if got := dqx.RuleYAML(check.MapTables(rule, named, target.Mapped)); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s became\n%s%v", written, got, err)
		}
	}
}

func TestARenamedTablesColumnsFollowIt(t *testing.T) {
	rule, err := dqx.ParseRule("check: {function: sql_expression, arguments: {expression: a IN (SELECT c.s.old.id FROM c.s.old)}}")
	renamed := check.RenameTable(rule, rules.TableName{Catalog: "c", Schema: "s", Table: "old"}, rules.TableName{Catalog: "c", Schema: "s", Table: "fresh"})
	if got := renamed.Argument("expression").Text; err != nil || got != "a IN (SELECT old.id FROM c.s.fresh AS old)" {
		t.Errorf("got %s, %v", got, err)
	}
}
