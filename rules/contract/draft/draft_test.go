package draft

import (
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/odcs"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
	"dqstudio/rules/sqlexpr"
)

func sentences(table contract.Table) []string {
	return lists.Map(table.Clauses, func(c contract.Clause) string { return c.Sentence().String() })
}

func TestADictionaryDoesNotGuessAtNumbers(t *testing.T) {
	for cells, want := range map[[2]string]string{
		{"", "1.000"}: "write 1000 or 1.0000", {"1,000, 2,000", ""}: "its commas could", {"0,5; 1,5", ""}: "a list of numbers such as", {"", "1,500"}: "such as 1234.5",
	} {
		rows := rules.Rows{
			Columns: []rules.Column{{Name: "column"}, {Name: "type"}, {Name: "values"}, {Name: "max"}},
			Rows:    []rules.Row{{Cells: []rules.Cell{{Text: "n"}, {Text: "number"}, {Text: cells[0]}, {Text: cells[1]}}}},
		}
		c, err := FromDictionary("t", rows, Guess(rows.Columns))
		if err != nil || len(c.Tables[0].Clauses) > 0 || len(c.Problems) != 1 || !strings.Contains(c.Problems[0].Message, want) {
			t.Errorf("%q gives %q, %v, %v", cells, sentences(c.Tables[0]), c.Problems, err)
		}
	}
}

func TestADictionaryGivesWhatItsCellsSay(t *testing.T) {
	lines := []string{
		"Table/Column Name/Data type/Nullable?/Key/Valid values/Max/PII/FK",
		"sales.orders/id/BIGINT/NOT NULL/PK//-//",
		"/state/int/Y//1 = open; 2 = paid///",
		"////////",
		"/total/Currency/perhaps//0 to 9.5///lots",
		"people/mail/Text/no////yes/orders.id",
		"/height/number////2,5//",
	}
	var rows rules.Rows
	for i, line := range lines {
		if cells := strings.Split(line, "/"); i == 0 {
			rows.Columns = lists.Map(cells, func(name string) rules.Column { return rules.Column{Name: name} })
		} else {
			rows.Rows = append(rows.Rows, rules.Row{Cells: lists.Map(cells, func(text string) rules.Cell { return rules.Cell{Text: text} })})
		}
	}
	c, err := FromDictionary("", rows, Guess(rows.Columns))
	if err != nil || len(c.Tables) != 2 || len(c.Problems) != 2 || c.Tables[1].Columns[0].PII != "pii" {
		t.Fatalf("%+v, %v", c, err)
	}
	want := []string{"id is present", "state is one of 1, 2", "total is between 0 and 9.5", "no two rows have the same id", "mail is present", "mail can be found in id of orders", "height is at most 2.5"}
	if got := slices.Concat(sentences(c.Tables[0]), sentences(c.Tables[1])); !slices.Equal(got, want) {
		t.Errorf("it says %q", got)
	}
}

func TestRulesExportInStandardTermsOnlyWhereThoseMeanTheSame(t *testing.T) {
	columns, _ := sqlexpr.ParseSchema("id BIGINT, status STRING, day DATE, total DOUBLE")
	table := rules.Table{TableEntry: rules.TableEntry{Name: rules.TableName{Catalog: "c", Schema: "s", Table: "t"}}, Columns: columns}
	for rule, want := range map[string]string{
		`check: {function: is_not_null, for_each_column: [id, status]}`:                                        "required: true",
		`check: {function: is_unique, arguments: {columns: [id]}}`:                                             "unique: true",
		`check: {function: is_in_list, arguments: {column: status, allowed: [open, "it's"]}}`:                  "validValues: [open, it's]",
		`check: {function: is_not_less_than, arguments: {column: day, limit: 2024-01-31}}`:                     `minimum: "2024-01-31"`,
		`check: {function: is_valid_email, arguments: {column: status}}`:                                       "format: email",
		`check: {function: foreign_key, arguments: {columns: [id], ref_columns: [k], ref_table: c.s.u}}`:       "to: u.k",
		`check: {function: is_aggr_not_less_than, arguments: {column: "*", limit: 5}}`:                         "metric: rowCount",
		`{check: {function: is_not_null, arguments: {column: id}}, user_metadata: {tolerance_percent: "0.5"}}`: "mustBeLessOrEqualTo: 0.5",
		`{check: {function: is_not_null, arguments: {column: id}}, criticality: warn}`:                         "severity: warning",
		`{check: {function: is_not_null, arguments: {column: id}}, filter: total > 0}`:                         "engine: dqx",
		`check: {function: is_not_less_than, arguments: {column: total, limit: id}}`:                           "engine: dqx",
		`check: {function: is_in_list, arguments: {column: status, allowed: ["'a'"], case_sensitive: false}}`:  "engine: dqx",
	} {
		parsed, _ := dqx.ParseRule(rule)
		document, omitted := odcs.Write(FromRules(table, []rules.Rule{parsed}))
		if text := dqx.DocumentYAML(document); !strings.Contains(text, want) || len(omitted) > 0 || len(odcs.Read(document).Problems) > 0 {
			t.Errorf("%s gives %v and\n%s", rule, omitted, text)
		}
	}
}
