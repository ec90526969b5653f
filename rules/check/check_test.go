package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
	"dqstudio/rules/sqlexpr"
)

func parseRule(t *testing.T, yaml string) rules.Rule {
	t.Helper()
	value, err := dqx.ParseValue(yaml)
	if err != nil {
		t.Fatal(err)
	}
	return rules.Rule{Value: value}
}

// short reads "function arguments | other keys", all in YAML's flow style.
func short(t *testing.T, text string) rules.Rule {
	t.Helper()
	call, keys, _ := strings.Cut(text, " | ")
	function, arguments, _ := strings.Cut(call, " ")
	arguments, each, _ := strings.Cut(arguments, "EACH ")
	if each != "" {
		each = ", for_each_column: " + each
	}
	return parseRule(t, fmt.Sprintf("{check: {function: %s, arguments: {%s}%s}, %s}", function, arguments, each, keys))
}

func TestEveryFunctionIsFullyDeclared(t *testing.T) {
	if len(All()) != 56 {
		t.Errorf("%d functions", len(All()))
	}
	var groups, titles []string
	for _, f := range All() {
		groups, titles = append(groups, f.Group), appendNew(titles, f.Title)
		if f.Summary == "" || f.Group == "" || f.says == "" || f.message == "" || f.fails == nil || f.named == "" && f.name == nil || !slices.Contains(rules.Dimensions, f.Dimension) {
			t.Errorf("%s is incomplete", f.Name)
		}
		templates := f.named + f.says + f.negated.named + f.negated.says
		for _, p := range f.Params {
			templates += p.clause
			if p.Label == "" || p.Help == "" || p.Kind == KindChoice && len(p.Choices) == 0 || p.Default.IsSet() && p.fault(p.Default) != "" {
				t.Errorf("%s of %s is incomplete", p.Name, f.Name)
			}
		}
		for _, hole := range pieces(templates) {
			if _, ok := f.Param(hole); !ok && !slices.Contains([]string{"", "reference", "measure", "expectation"}, hole) {
				t.Errorf("%s has no argument %s", f.Name, hole)
			}
		}
		if blank := rules.NewRule(f.Name); Name(blank) == "" || Sentence(blank).String() == "" || len(Validate(blank).Blocking()) == 0 {
			t.Errorf("%s without arguments: %q, %q, %v", f.Name, Name(blank), Sentence(blank), Validate(blank))
		}
	}
	if len(titles) != len(All()) || len(slices.Compact(slices.Clone(groups))) != len(appendNew([]string{}, groups...)) {
		t.Error("a title is repeated, or a group is split")
	}
}

func TestCodeListsHaveTheCurrentCodes(t *testing.T) {
	for list, size := range map[string]int{
		"country-alpha-2": 249, "country-alpha-3": 249, "country-numeric": 249, "subdivision": 5046,
		"currency-alphabetic": 178, "currency-numeric": 178, "language-alpha-2": 184, "language-alpha-3": 7927,
	} {
		file, err := codeLists.ReadFile("codes/" + list + ".txt")
		if codes := strings.Fields(string(file)); err != nil || len(codes) != size {
			t.Errorf("%s has %d codes, want %d: %v", list, len(codes), size, err)
		}
	}
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		`is_in_range column: amount, min_limit: 0, max_limit: 500 | filter: "region = 'EU'"`:            "amount is between 0 and 500, where region is EU",
		`is_in_list column: Unit Price, allowed: ["'it\\'s'", in progress, 1.5], case_sensitive: false`: "Unit Price is one of it's, in progress, 1.5, ignoring capitals",
		`is_in_list column: n, allowed: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]`:                        "n is one of 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 and 2 more",
		`sql_expression expression: "NOT (status = 'shipped') OR (shipped_at IS NOT NULL)"`:             "if status is shipped, then shipped_at is present",
		`sql_expression expression: shipped_at IS NOT NULL | filter: "status = 'shipped'"`:              "if status is shipped, then shipped_at is present",
		`sql_expression expression: "a LIKE 'x%' AND (NOT b < 2 OR d >= DATE '2024-01-31') AND live"`:   "a starts with x and (if b is less than 2, then d is on or after 2024-01-31) and live is true",
		`sql_expression expression: "a NOT IN (1, 2) OR abs(b) <> c OR isnan(x)"`:                       "a is none of 1, 2 or abs(b) is not c or isnan(x)",
		`regex_match column: a, regex: '^x', negate: true`:                                              "a does not match ^x",
		`is_data_fresh column: a, max_age_minutes: 10080`:                                               "a is at most 7 days old",
		`is_not_in_future column: a, offset: 60`:                                                        "a is not in the future by more than 1 minute",
		`is_not_less_than column: a, limit: 2024-01-31`:                                                 "a is on or after 2024-01-31",
		`is_unique columns: [a, b]`:                                                                     "no two rows have the same a and b",
		`foreign_key columns: [a], ref_columns: [id], ref_df_name: dim`:                                 "a can be found in id of dim",
		`is_aggr_not_less_than column: '*', limit: 10, group_by: [shop]`:                                "the number of rows is at least 10, for each shop",
		`is_not_null EACH [a, b, c]`:                                                                    "a is present; likewise b and c",
		`is_in_range column: a | filter: "a >"`:                                                         "a is between … and …, where a >",
		`our_own_check column: a`:                                                                       "a passes the check our_own_check",
	} {
		if got := Sentence(short(t, text)).String(); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	roles := rules.Sentence{{Text: "a", Role: rules.ColumnName}, {Text: " equals "}, {Text: "x", Role: rules.LiteralText}}
	if got := Sentence(short(t, `is_equal_to column: a, value: "'x'"`)); !slices.Equal(got, roles) {
		t.Errorf("got %#v", got)
	}
}

func TestValidate(t *testing.T) {
	for text, want := range map[string]string{
		`is_in_list column: Unit Price, allowed: [in progress, O'Brien, 2024-01-31, {__decimal__: '1.50'}]`: "",
		`is_not_null EACH [a, b] | name: null, filter: '', anything: 1`:                                     "",
		`is_valid_country_code column: a, code_format: NUMERIC`:                                             "",
		`is_aggr_equal column: a, aggr_type: bool_and, limit: true`:                                         "",
		`sql_query sql_query: SELECT 1`:                                                                     "",
		`is_not_null`:                                                                                       "arguments.column",
		`is_not_null column: a, colunm: b`:                                                                  "arguments.colunm",
		`is_not_null column: 1`:                                                                             "arguments.column",
		`is_not_null column: 'lower(a'`:                                                                     "arguments.column",
		`is_not_null column: a | criticality: Error`:                                                        "criticality",
		`is_not_null column: a | name: 1, user_metadata: []`:                                                "name user_metadata",
		`is_not_null column: a | filter: a >, message_expr: "'x"`:                                           "filter message_expr",
		`is_not_null column: a | user_metadata: {tolerance_rows: 1.5, tolerance_percent: 101}`:              "user_metadata.tolerance_rows user_metadata.tolerance_percent",
		`is_not_null EACH []`:                                                                               "for_each_column",
		`is_unique EACH [a]`:                                                                                "for_each_column arguments.columns",
		`is_unique columns: []`:                                                                             "arguments.columns",
		`is_unique columns: a, nulls_distinct: 'no'`:                                                        "arguments.columns arguments.nulls_distinct",
		`is_in_list column: a, allowed: [1, null]`:                                                          "arguments.allowed",
		`is_not_less_than column: a, limit: '2024-02-30'`:                                                   "arguments.limit",
		`is_equal_to column: a, value: 1, abs_tolerance: -1`:                                                "arguments.abs_tolerance",
		`is_older_than_n_days column: a, days: '3'`:                                                         "arguments.days",
		`is_not_in_future column: a, curr_timestamp: now`:                                                   "arguments.curr_timestamp",
		`regex_match column: a, regex: '('`:                                                                 "arguments.regex",
		`is_valid_date column: a, date_format: jjj`:                                                         "arguments.date_format",
		`is_valid_date column: a, date_format: ''`:                                                          "",
		`has_valid_string_case column: a, case: camel`:                                                      "arguments.case",
		`is_ipv4_address_in_cidr column: a, cidr_block: '::/0'`:                                             "arguments.cidr_block",
		`foreign_key columns: [a], ref_columns: [a, b]`:                                                     "arguments.ref_table arguments.ref_columns",
		`foreign_key columns: [a, lower(b)], ref_columns: [a, b], ref_table: t`:                             "arguments.columns",
		`has_valid_schema expected_schema: a INT, ref_table: t`:                                             "arguments.ref_table",
		`has_valid_schema expected_schema: a NUMBR`:                                                         "arguments.expected_schema",
		`is_aggr_equal column: '*', aggr_type: sum, limit: 1`:                                               "arguments.column",
		`is_aggr_equal column: a, aggr_type: percentile, limit: 1`:                                          "arguments.aggr_params",
		`has_no_aggr_outliers column: a, time_column: t, warmup_num_intervals: 15`:                          "arguments.warmup_num_intervals",
		`sql_query query: DROP TABLE t`:                                                                     "arguments.query",
	} {
		var fields []string
		for _, p := range Validate(short(t, text)) {
			fields = append(fields, p.Field)
			if p.Warning || p.Line != 1 {
				t.Errorf("%s: %+v", text, p)
			}
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%s: got %q (%v), want %q", text, got, Validate(short(t, text)), want)
		}
	}
	for _, yaml := range []string{"text", "{}", "{check: is_not_null}", "{check: {function: [a]}}"} {
		if len(Validate(parseRule(t, yaml)).Blocking()) != 1 {
			t.Errorf("%s: %v", yaml, Validate(parseRule(t, yaml)))
		}
	}
	if unknown := Validate(short(t, "is_not_nul anything: 1")); len(unknown) != 1 || !unknown[0].Warning || !strings.HasSuffix(unknown[0].Message, "did you mean is_not_null?") {
		t.Errorf("an unknown function gave %v", unknown)
	}
	if got := Validate(parseRule(t, "check:\n  function: is_null\n  arguments:\n    column: 1")); got[0].Line != 4 {
		t.Errorf("got %v", got)
	}
}

func TestNormalize(t *testing.T) {
	columns, err := sqlexpr.ParseSchema("status STRING, home STRING, amount INT, `Unit Price` DOUBLE, `geo.zone` STRING, `e-mail` STRING, `größe` INT, update INT, `1` INT")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`is_in_list column: status, allowed: [open, in progress, N/A, O'Brien, HOME, "'x'", lower(home), 'NULL']`: `is_in_list column: status, allowed: ["'open'", "'in progress'", "'N/A'", "'O\\'Brien'", HOME, "'x'", lower(home), "'NULL'"]`,
		`is_in_list column: status, allowed: ["'red'", 'NULL']`:                                                   "",
		`is_in_list column: lower(status), allowed: [a, 1, 10-20]`:                                                `is_in_list column: lower(status), allowed: ["'a'", "'1'", "'10-20'"]`,
		`is_equal_to value: open EACH [status, e-mail]`:                                                           "is_equal_to value: \"'open'\" EACH [status, '`e-mail`']",
		`is_not_less_than column: unit price, limit: größe`:                                                       "is_not_less_than column: '`unit price`', limit: '`größe`'",
		`is_unique columns: [Unit Price, geo.zone]`:                                                               "is_unique columns: [Unit Price, '`geo.zone`']",
		`is_null column: home | filter: "replace(status, 'drop', '') = 'x' AND update = 1"`:                       "is_null column: home | filter: \"`replace`(status, 'drop', '') = 'x' AND `update` = 1\"",
		`is_in_list column: status, allowed: ['', Other (specify), upper (home)]`:                                 `is_in_list column: status, allowed: ["''", "'Other (specify)'", upper (home)]`,
		`is_in_list column: status, allowed: [1, '2', '00501']`:                                                   `is_in_list column: status, allowed: ["'1'", "'2'", "'00501'"]`,
		`is_in_list column: status, allowed: [18-25, home/away, home.town]`:                                       `is_in_list column: status, allowed: ["'18-25'", "'home/away'", "'home.town'"]`,
		`is_equal_to column: status, value: '00501'`:                                                              `is_equal_to column: status, value: "'00501'"`,
		`is_in_list column: status, allowed: [1, 1.50]`:                                                           "",
		`is_in_list column: amount, allowed: [1, 18-25]`:                                                          "",
		`is_in_range column: status, min_limit: '01', max_limit: 12`:                                              "",
		`is_in_range column: amount, min_limit: '1', max_limit: cap`:                                              "",
		`is_aggr_equal column: status, limit: cap`:                                                                "",
		`is_equal_to column: gone, value: open`:                                                                   "",
		`our_own_check column: Unit Price, allowed: [open]`:                                                       "",
		`sql_query sql_query: "SELECT replace(a, 'b') FROM t"`:                                                    "",
	} {
		if want == "" {
			want = text
		}
		table := rules.Table{Columns: columns}
		if got := Normalize(short(t, text), table); got.String() != short(t, want).String() || !Normalize(got, table).Equal(got.Value) {
			t.Errorf("%s\n got %s\nwant %s", text, got, short(t, want))
		}
	}
}

func TestFingerprints(t *testing.T) {
	list := []rules.Rule{
		short(t, "is_not_null column: vat"),
		short(t, `is_in_range column: size, min_limit: 1.0, max_limit: {__decimal__: "9.50"} | name: größe, criticality: warn, filter: "day >= '2024-01-01'"`),
		short(t, "is_unique EACH [[a, b]] | filter: live"),
	}
	for i, want := range []string{
		"574a0f2c5f719bd785e75ddf3e3b0b0c4a1bf5b30c3cbc26bee420cff4c468bf",
		"cd5ac6a678dfcb365646bd8b96a3a3cfd319856c10c69c837665e3e316ba53ef",
		"67d9eb7fabd966b09b464d4c8f91a0ca645a4b2d3a4dfb72a58feafac84af65e",
	} {
		if got := Fingerprints(list[i]); got[0] != want {
			t.Errorf("rule %d: %s", i, got)
		}
	}
	if got := SetFingerprint(list); got != "700514f5579d195de7bf9b4e925ea3c33af6e1d53c2b10bcfcf1e91ae4eb41e9" {
		t.Error(got)
	}
}

func TestNamesOfExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"sql_expression expression: a > 0":                  "not_a_0",
		"sql_expression expression: a > 0, negate: true":    "a_0",
		"sql_expression expression: a > b, columns: [a, b]": "a_b_not_a_b",
		"sql_expression expression: a > 0, name: Hi.One":    "Hi_One",
		"is_null column: " + strings.Repeat("x", 300):       strings.Repeat("x", 255) + "_is_not_null",
	} {
		if got := Name(short(t, text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestIdentity(t *testing.T) {
	classes := [][]string{
		{`is_in_list column: a, allowed: [1, "'x'"]`, "is_in_list allowed: ['\"x\"', '1'], case_sensitive: true, column: '`A`' | name: n, criticality: warn, filter: '', user_metadata: {k: v}", `is_in_list allowed: [1, "'x'"] EACH [a]`},
		{`is_in_list column: a, allowed: [1, "'X'"]`},
		{`is_in_list column: a, allowed: [1, "'x'"], case_sensitive: false`},
		{`is_in_list column: a, allowed: [1, "'x'"] | filter: b>1`, `is_in_list column: a, allowed: [1, "'x'"] | filter: (B > 1)`},
		{`sql_query query: select a from T`, `sql_query sql_query: SELECT  A FROM t, msg: m`},
		{`our_own_check column: a, n: 1`}, {`our_own_check column: a, n: 2`},
	}
	seen := map[string]bool{}
	for _, class := range classes {
		identity := Identity(short(t, class[0]))
		for _, text := range class {
			if Identity(short(t, text)) != identity || seen[identity] {
				t.Errorf("%s is not a duplicate of exactly %s", text, class[0])
			}
		}
		seen[identity] = true
	}
}

func TestColumnsAndTables(t *testing.T) {
	for text, want := range map[string]string{
		`is_in_range column: a.x + A.y, min_limit: lo, max_limit: "'b'" | filter: c IN (SELECT d FROM s.t)`:         "[c a lo] [s.t]",
		`foreign_key columns: [a], ref_columns: [b], ref_table: c.s.t | message_expr: (SELECT max(x) FROM u)`:       "[a] [u c.s.t]",
		`sql_query query: "SELECT k, sum(v) > 1 AS condition FROM {{ input_view }} GROUP BY k", merge_columns: [k]`: "[k v] []",
		`sql_query query: "WITH w AS (SELECT * FROM {{ dim }}) SELECT x FROM w JOIN t JOIN {{ input_view }}"`:       "[] [dim t]",
		`sql_query sql_query: SELECT x FROM t`:    "[] [t]",
		`is_unique EACH [[Unit Price, b]]`:        "[Unit Price b] []",
		`is_aggr_equal column: '*', limit: 1`:     "[] []",
		`our_own_check column: a, ref_df_name: d`: "[a] [d]",
	} {
		if got := fmt.Sprint(Columns(short(t, text)), Tables(short(t, text))); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestRename(t *testing.T) {
	from, to := rules.TableName{Catalog: "local", Schema: "main", Table: "t"}, rules.TableName{Catalog: "c", Schema: "s", Table: "u"}
	for text, want := range map[string]string{
		`is_in_list column: A, allowed: [a, "'a'"] | filter: a  >  aa`:  "is_in_list column: '`new a`', allowed: ['`new a`', \"'a'\"] | filter: '`new a`  >  aa'",
		`foreign_key columns: [a], ref_columns: [a], ref_table: main.T`: "foreign_key columns: ['`new a`'], ref_columns: [a], ref_table: c.s.u",
		`is_unique EACH [[a.x, b]] | filter: b IN (SELECT a FROM t)`:    "is_unique EACH [['`new a`.x', b]] | filter: b IN (SELECT a FROM c.s.u)",
		`aggr_matches_dataset column: a, ref_table: v`:                  "aggr_matches_dataset column: '`new a`', ref_table: v, ref_column: a",
		`regex_match column: b, regex: a`:                               `regex_match column: b, regex: a`,
	} {
		if got := RenameTable(RenameColumn(short(t, text), "a", "new a"), from, to); !got.Equal(short(t, want).Value) {
			t.Errorf("%s\n got %s\nwant %s", text, got, short(t, want))
		}
	}
}

func TestSchemaDDLReadsBack(t *testing.T) {
	columns, err := sqlexpr.ParseSchema("`a b` DECIMAL(8,2) NOT NULL, s STRUCT<`x.y`: ARRAY<INT> NOT NULL>, `select` MAP<STRING, DATE>")
	again, againErr := sqlexpr.ParseSchema(SchemaDDL(columns))
	if err != nil || againErr != nil || len(schemaComparison{strict: true}.differences(columns, again)) > 0 || !again[0].NotNull {
		t.Error(SchemaDDL(columns), err, againErr)
	}
}
