package form_test

import (
	"flag"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/dqx"
	"dqstudio/rules/form"
	"dqstudio/rules/sqlexpr"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func tables(t *testing.T) form.Tables {
	columns, err := sqlexpr.ParseSchema("status STRING, amount DECIMAL(20,2), `Unit Price` DOUBLE, shipped DATE, paid BOOLEAN, ratio FLOAT, address STRUCT<zip: STRING>")
	if err != nil {
		t.Fatal(err)
	}
	own := form.ColumnsOf(rules.Table{Columns: columns})
	return form.Tables{Own: own, Reference: own}
}

// fill picks a check and fills its form in as a browser would send it.
func fill(t *testing.T, function, sent string) form.Outcome {
	f := form.New("")
	f.Do(form.Use(function), tables(t))
	values := url.Values{"criticality": {"error"}}
	for pair := range strings.SplitSeq(sent, " & ") {
		key, value, _ := strings.Cut(pair, "=")
		values.Add(strings.Replace(key, "@", "arguments.", 1), value)
	}
	f.Fill(values, tables(t))
	return f.Outcome(tables(t))
}

func TestWhatIsTypedGetsTheColumnsType(t *testing.T) {
	for _, tt := range []struct{ function, sent, want string }{
		{"is_in_range", "@column=amount & @min_limit= 0 & @max_limit=9.5", `{"column":"amount","min_limit":0,"max_limit":9.5}`},
		{"is_not_less_than", "@column=amount & @limit=123456789012345678.25", `{"column":"amount","limit":{"__decimal__":"123456789012345678.25"}}`},
		{"is_not_less_than", "@column=shipped & @limit=2025-01-31", `{"column":"shipped","limit":"2025-01-31"}`},
		{"is_not_less_than", "@column=status & @limit=10", `{"column":"status","limit":10}`},
		{"is_equal_to", "@column=status & @value=10", `{"column":"status","value":"'10'"}`},
		{"is_equal_to", "@column=status & @value=amount", `{"column":"status","value":"'amount'"}`},
		{"is_not_greater_than", "@column=shipped & @limit=Today", `{"column":"shipped","limit":"current_date()"}`},
		{"is_aggr_not_less_than", "@column=* & @aggr_type=count & @limit=10", `{"column":"*","limit":10}`},
		{"is_in_list", "@column=ratio & @allowed.items=0.1 & @allowed.items=2 & @case_sensitive=true", `{"column":"ratio","allowed":["0.1F",2]}`},
		{"is_aggr_not_less_than", "@column=shipped & @aggr_type=max & @limit=today", `{"column":"shipped","aggr_type":"max","limit":"current_date()"}`},
		{"is_equal_to", "@column=paid & @value=Yes", `{"column":"paid","value":true}`},
		{"is_in_list", "@column=status & @allowed.items=it's & @allowed.items= & @allowed=007\r\n\r\nit's & @case_sensitive=true",
			`{"column":"status","allowed":["'it\\'s'","''","'007'"]}`},
		{"regex_match", "@column=address.zip & @regex=^\\d+ ", `{"column":"address.zip","regex":"^\\d+ "}`},
		{"is_unique", "@columns.items=`Unit Price` & @columns.items=", "{\"columns\":[\"`Unit Price`\"],\"nulls_distinct\":false}"},
		{"sql_expression", "@expression.if.column=status & @expression.if.operator=in & @expression.if.items0=a & @expression.if.value=b,c & @expression.then.column=shipped & @expression.then.operator=present",
			`{"expression":"NOT (status IN ('a', 'b,c')) OR shipped IS NOT NULL"}`},
	} {
		outcome := fill(t, tt.function, tt.sent)
		if got := outcome.Rule.Arguments().String(); got != tt.want || !outcome.Complete() {
			t.Errorf("%s\n got %s %v %v\nwant %s", tt.sent, got, outcome.Problems, outcome.Blank, tt.want)
		}
	}
}

func TestAMistakeIsPutBesideItsField(t *testing.T) {
	for sent, field := range map[string]string{
		"@column=amount & @limit=1,5":                                                 "arguments.limit",
		"@column=shipped & @limit=01/02/2025":                                         "arguments.limit",
		"@column=amount & @limit=1 & user_metadata.tolerance_rows=few":                "user_metadata.tolerance_rows",
		"@column=amount & @limit=1 & label_key=owner & label_value=me":                "labels",
		"@column=amount & @limit=1 & filter.then.column=amount & filter.then.value=x": "filter",
	} {
		if problems := fill(t, "is_not_less_than", sent).Problems; len(problems) != 1 || problems[0].Field != field {
			t.Errorf("%s: got %v, want a problem at %s", sent, problems, field)
		}
	}
	if outcome := fill(t, "is_in_range", "@column=amount & @min_limit=100 & @max_limit=50"); outcome.Complete() {
		t.Error("an empty range counts as complete")
	}
	if outcome := fill(t, "is_in_list", "@column=status & @allowed=US, APAC"); !outcome.Complete() || len(outcome.Problems) != 1 {
		t.Errorf("a comma in a list gives %v", outcome.Problems)
	}
	if got := fill(t, "is_null", "@column=status & message_expr=It's set").Rule.Get("message_expr").Text; got != `'It\'s set'` {
		t.Errorf("a plain message becomes %s", got)
	}
	// Dropping a half-written filter would quietly widen the rule.
	if fill(t, "is_not_null", "@column=amount & filter.then.column=status").Complete() {
		t.Error("a filter without a value counts as complete")
	}
}

func TestOpeningARuleChangesNothing(t *testing.T) {
	for _, text := range []string{
		`{check: {function: is_in_list, arguments: {column: STATUS, allowed: ['"b"', "'a'", null_word], case_sensitive: true}, odd: 1}, extra: [x], user_metadata: {tier: 1}}`,
		`{check: {function: is_in_range, for_each_column: [amount, gone], arguments: {min_limit: 1.0, max_limit: {__decimal__: "9.50"}}}, filter: "status='a'  or paid"}`,
		`{check: {function: is_unique, for_each_column: [[amount, status]]}, name: "", criticality: warn}`,
		`{check: {function: is_not_less_than, arguments: {column: shipped, limit: 2024-01-31}}, filter: "amount > 1 -- why"}`,
		`{check: {function: is_null, arguments: {column: paid}}, filter: "status in ('US','EU') and amount = 0.1F"}`,
		`{check: {function: our_own, arguments: {anything: {nested: .nan}}}, user_metadata: {pipeline_only: true}}`,
	} {
		rule, _ := dqx.ParseRule(text)
		draft, err := form.DecodeDraft(form.Draft{Form: form.Of(rule, tables(t))}.Encode())
		if outcome := draft.Outcome(tables(t)); err != nil || !outcome.Complete() || dqx.RuleYAML(outcome.Rule) != dqx.RuleYAML(rule) {
			t.Errorf("%s\nbecame %s (%v, %v)", text, outcome.Rule, outcome.Problems, outcome.Blank)
		}
	}
}

func TestEveryCheckHasAFormThatCanBeLeftBlank(t *testing.T) {
	for _, function := range check.All() {
		f := form.New("amount")
		f.Do(form.Use(function.Name), tables(t))
		if outcome := f.Outcome(tables(t)); len(outcome.Problems.Blocking()) > 0 || outcome.Rule.Function() != function.Name {
			t.Errorf("%s: %v", function.Name, outcome.Problems)
		}
	}
}

func TestTheBuilderReadsItsOwnSQLBack(t *testing.T) {
	pickers := tables(t)
	values := map[rules.Family]*rapid.Generator[string]{
		rules.FamilyText:    rapid.StringMatching(`[a-c1'\\%é][a-c1'\\ %é]{0,4}[a-c]`),
		rules.FamilyNumber:  rapid.SampledFrom([]string{"0", "-3", "2.5"}),
		rules.FamilyTime:    rapid.SampledFrom([]string{"2025-01-31", "2025-01-31 10:30"}),
		rules.FamilyBoolean: rapid.Just("true"), rules.FamilyOther: rapid.Just(""),
	}
	clauses := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) form.Clause {
		column := rapid.SampledFrom(pickers.Own).Draw(t, "column")
		return form.Clause{
			Or: rapid.Bool().Draw(t, "or"), Column: column.SQL, Value: values[column.Type.Family()].Draw(t, "value"),
			Operator: rapid.SampledFrom(form.Operators(column.Type)).Draw(t, "operator").Key,
		}
	}), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		f := form.New("")
		f.Do(form.Use("sql_expression"), pickers)
		field := f.Arguments(pickers)[0]
		f.Inputs[field.Key] = form.Input{Condition: form.Condition{If: clauses.Draw(t, "if")[1:], Then: clauses.Draw(t, "then")}}
		built := f.Outcome(pickers).Rule.Argument("expression").Text
		refusal := f.Do(form.Switch(field, form.AsSQL), pickers) + f.Do(form.Switch(field, form.Plain), pickers)
		if again := f.Outcome(pickers).Rule.Argument("expression").Text; built == "" || refusal != "" || again != built {
			t.Fatalf("%s came back as %s, %v", built, again, refusal)
		}
	})
}

func TestSwitchingNeverDropsSQL(t *testing.T) {
	rule, _ := dqx.ParseRule(`{check: {function: is_not_null, arguments: {column: amount}}, filter: length(status) > 2}`)
	f := form.Of(rule, tables(t))
	refusal := f.Do(form.Switch(form.Filter, form.Plain), tables(t))
	if refusal == "" || f.Outcome(tables(t)).Rule.Filter() != "length(status) > 2" {
		t.Errorf("got %v and the filter %q", refusal, f.Outcome(tables(t)).Rule.Filter())
	}
}

func TestAnEditTouchesOnlyItsField(t *testing.T) {
	rule, _ := dqx.ParseRule(`{check: {function: is_null, arguments: {column: paid}}, filter: "status in ('US','EU')", user_metadata: {note: "a\nb"}}`)
	f := form.Of(rule, tables(t))
	f.Fill(url.Values{
		"arguments.column": {"paid"}, "criticality": {"error"}, "user_metadata.description": {"new"}, "label_key": {"note"}, "label_value": {"ab"},
		"filter.then.column": {"status"}, "filter.then.operator": {"in"}, "filter.then.items0": {"EU", "US"},
	}, tables(t))
	if got := f.Outcome(tables(t)).Rule; !got.Equal(rule.WithMetadata("description", rules.Text("new")).Value) {
		t.Errorf("got %s", got)
	}
}
