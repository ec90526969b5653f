package formats

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"dqstudio/rules"
	"dqstudio/rules/check"
	"dqstudio/rules/contract"
	"dqstudio/rules/contract/dbt"
	"dqstudio/rules/dqx"
	"dqstudio/rules/lists"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	const kit, table = "contract:\n  table: t\n", odcsHead + "schema:\n  - name: t\n"
	for text, want := range map[string]string{
		"":                                  "the file is empty",
		"a: 1":                              "not a data contract",
		"contract:\n\ttable: t":             "line 2: YAML is indented with spaces",
		`{"contract": {"table": "t"`:        "not valid JSON",
		"contract:\n  id: a":                "line 2: the contract needs a table",
		kit + "  columns:\n    - type: int": "line 4: a column needs a name",
		kit + "  columns:\n    - {name: a, nullable: never}":                                       "line 4: nullable must be true or false",
		kit + "  rules:\n    - {sql: SELECT 1, assert: len(result) > 1}":                           "line 4: the assert of the rule",
		kit + "  rules:\n    - sql: SELECT 1; DROP TABLE t":                                        "line 4: the sql of the rule",
		kit + "  freshness: {fail_after: soon}":                                                    "line 3: fail_after",
		table + "    quality: [{metric: rowCount}]":                                                "line 8: a rule needs exactly one operator",
		table + "    properties: [{name: a, logicalType: varchar}]":                                "line 8: logicalType must be",
		table + "    properties: [{name: a, logicalTypeOptions: {pattern: (}}]":                    "line 8: the pattern cannot be read",
		"models:\n  - name: m\n    config: {contract: {enforced: true}}\n    columns: [{name: a}]": "line 4: m has an enforced contract",
		kit + "  columns:\n    - {name: a, Nullable: false}":                                       "line 4: the key Nullable would be ignored: write nullable",
		table + "    quality: [{metric: rowCount, mustBe: 1, Severity: info}]":                     "line 8: the key Severity would be ignored",
		table + "    properties: [{name: a, primary_key: true}]":                                   "write primaryKey",
		"models:\n  - name: m\n    config: {contract: {enforced: true}}\n    Columns: []":          "line 4: the key Columns would be ignored",
		"models:\n  - name: m\n    tests: [{unique: {config: {Severity: warn}}}]":                  "line 3: the key Severity would be ignored",
		"models:\n  - name: m\n    columns: [{name: a, meta: {pii: “true”}}]":                      "line 3: curly quotes",
		"models: []\n---\nmodels: []":                                                              "line 3: \"---\" starts a second document",
		`{"metadata": {"dbt_schema_version": "v12"}, "nodes": {"a": {`:                             "not a whole dbt manifest",
	} {
		c, err := ReadOne("", text, Options{})
		if err = errors.Join(err, c.Problems.Err()); !errors.Is(err, rules.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestProseAndAccentsAreKeptAsTheyAreWritten(t *testing.T) {
	file := read(t, "contract:\n  table: t\n  description: “Zu\u0308rich”")
	if got := file.Entries[0].Contract().Description; got != "“Zu\u0308rich”" || len(file.Problems) != 1 || file.Problems[0].Line != 3 || !file.Problems[0].Warning {
		t.Errorf("got %q, with %v", got, file.Problems)
	}
}

func TestATeamsOwnWordsAreNoFault(t *testing.T) {
	const model, table = "models:\n  - name: m\n    columns: [{name: a, data_type: int}]\n    config:\n      contract: {enforced: true}\n", odcsHead + "schema:\n  - name: t\n"
	for _, text := range []string{
		model + "      databricks_tags: {Severity: high, DataType: personal}",
		model + "      meta: {motto: “Orders first”}",
		model + "    tests: [{my_package.custom: {dataType: int, Expression: x}}]",
		model + "seeds: [{name: people, config: {column_types: {Alias: varchar}}}]",
		table + "description: {purpose: “One row for each order”}",
		table + "    properties: [{name: a, business_name: Agent, _required: true, examples: [text/html; charset=utf-8]}]",
	} {
		c, err := ReadOne("", text, Options{})
		if err = errors.Join(err, c.Problems.Err()); err != nil {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestCodesAndVersionsStayAsTheyAreWritten(t *testing.T) {
	c := read(t, "contract: {table: t, version: 1.10, columns: [{name: on, nullable: no, allowed_values: [NO, 00501, 08, 12:30, 7]}]}").Entries[0].Contract()
	clauses := c.Tables[0].Clauses
	if got := clauses[2].Sentence().String(); c.Version != "1.10" || clauses[1].Name != "not_null:on" || got != "on is one of NO, 00501, 08, 12:30, 7" {
		t.Errorf("version %s says %s", c.Version, got)
	}
}

func TestRulesHaveTheNamesThatDQXGives(t *testing.T) {
	text, omitted := read(t, orders).Rules(contract.RuleOptions{})
	list, err := dqx.Parse("", []byte(text))
	if err != nil || len(omitted) > 0 {
		t.Fatal(err, omitted)
	}
	got := lists.Map(list[:6], func(r rules.Rule) string { return r.Name() + " " + r.Function() + " " + r.Metadata("rule_type") })
	want := []string{
		"orders_schema_validation has_valid_schema schema_validation", "id_is_null is_not_null predefined", "id_not_unique is_unique predefined",
		"amount_out_of_range is_in_range predefined", "code_invalid_pattern regex_match predefined", "status_not_in_enum is_in_list predefined",
	}
	if !slices.Equal(got, want) || list[1].Metadata("dimension") != "completeness" {
		t.Errorf("the rules are %q", got)
	}
}

const manifest = `{"metadata": {"dbt_schema_version": "v12", "adapter_type": "postgres"}, "macros": {"m": {"a": [1]}}, "nodes": {
"test.p.late": {"resource_type": "test", "name": "late", "tags": ["contract"], "raw_code": "{{ config(tags=['x']) }} select 1 from {{ ref('b', v=2) }}", "depends_on": {"nodes": ["model.p.b.v2"]}},
"test.p.nn": {"resource_type": "test", "name": "nn", "tags": ["sla"], "column_name": "\"Z\"", "attached_node": "model.p.b.v2", "test_metadata": {"name": "not_null", "kwargs": {}}},
"model.p.e": {"resource_type": "model", "name": "e", "config": {"materialized": "ephemeral"}, "depends_on": {"nodes": ["source.p.raw.r"]}},
"model.p.m": {"resource_type": "model", "name": "m", "schema": "s", "database": null, "meta": {"datahub_contract": true}},
"model.p.b.v2": {"resource_type": "model", "name": "b", "version": 2, "latest_version": 2, "database": "d", "schema": "s", "alias": "b_v2", "depends_on": {"nodes": ["model.p.e"]},
  "contract": {"enforced": true, "alias_types": false, "checksum": "abc"},
  "columns": {"Z": {"name": "Z", "data_type": "int", "meta": {"pii": true}}, "a": {"name": "a", "data_type": "text", "constraints": [{"type": "not_null"}, {"type": "primary_key"}]}}}},
"sources": {"source.p.raw.r": {"resource_type": "source", "name": "r", "source_name": "raw", "schema": "landing", "identifier": "r1"}},
"exposures": {"exposure.p.x": {"resource_type": "exposure", "name": "x", "owner": {"email": "bi@example.com"}, "depends_on": {"nodes": ["model.p.b.v2"]}}}}`

func promising(c contract.Contract) string {
	clauses := slices.DeleteFunc(slices.Clone(c.Tables[0].Clauses), contract.Clause.IsDescriptive)
	return strings.Join(lists.Map(clauses, func(c contract.Clause) string { return c.Name }), " ")
}

func TestAManifestGivesAContractForEachModelThatHasOne(t *testing.T) {
	file := read(t, manifest)
	c := file.Entries[0].Contract()
	if got := file.ModelsWithout(); len(file.Entries) != 2 || !slices.Equal(got, []string{"e"}) {
		t.Errorf("%d models have a contract, and %v have none", len(file.Entries), got)
	}
	if c.Model.Checksum != "abc" || c.Model.AliasTypes || !slices.Equal(c.Model.DependsOn, []string{"landing.r1"}) || !slices.Equal(c.Consumers, []string{"bi@example.com"}) ||
		c.Tables[0].Location != "d.s.b_v2" || c.Tables[0].Columns[0].PII != "pii" || !slices.Equal(c.References(), nil) {
		t.Errorf("the contract is %+v, of the model %+v", c, c.Model)
	}
	for options, want := range map[dbt.Options]string{
		{}:                    "b_v2_schema not_null_a primary_key_a late",
		{TestTag: "sla"}:      "b_v2_schema not_null_a primary_key_a nn",
		{NoConstraints: true}: "b_v2_schema late",
	} {
		file, err := Read("", strings.NewReader(manifest), Options{DBT: options})
		if err != nil {
			t.Fatal(err)
		}
		stored := read(t, file.Entries[0].Text()).Entries[0].Contract()
		if got := file.Entries[0].Contract(); promising(got) != want || promising(stored) != want || len(contract.Diff(got, stored)) > 0 {
			t.Errorf("with %+v it promises %s, and once stored %s", options, promising(got), promising(stored))
		}
	}
}

// exercise does all that the studio does with a file, and returns its ODCS export.
func exercise(t interface{ Errorf(string, ...any) }, file File) string {
	for _, entry := range file.Entries {
		c := entry.Contract()
		if stored, err := ReadOne(c.ID, entry.Text(), Options{}); err != nil || len(contract.Diff(c, stored)) > 0 {
			t.Errorf("%s changes when it is stored: %v %v", c.ID, err, contract.Diff(c, stored))
		}
		c.References()
		for _, table := range c.Tables {
			for _, line := range contract.Ledger(table.Clauses, nil) {
				if line.Sentence().String() == "" || line.Standing != contract.Unchecked && line.Reason == "" {
					t.Errorf("%s is not accounted for", line.Name)
				}
			}
		}
	}
	file.Rules(contract.RuleOptions{})
	_, _, _ = file.Export(contract.ObservaKit)
	exported, _, _ := file.Export(contract.ODCS)
	return exported
}

func ownContracts(t *testing.T) (texts []string) {
	paths, _ := filepath.Glob("../../../internal/runner/testdata/contracts/*.yml")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(data))
	}
	return append(texts, orders)
}

// mutated replaces one value somewhere in a document.
func mutated(t *rapid.T, v rules.Value) rules.Value {
	if n := len(v.Items) + len(v.Fields); n > 0 && rapid.IntRange(0, 9).Draw(t, "descends") > 0 {
		v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
		if i := rapid.IntRange(0, n-1).Draw(t, "place"); v.Kind == rules.ListValue {
			v.Items[i] = mutated(t, v.Items[i])
		} else {
			v.Fields[i].Value = mutated(t, v.Fields[i].Value)
		}
		return v
	}
	return rapid.SampledFrom([]rules.Value{
		rules.Null(), rules.Text(""), rules.Text("a.`b"), rules.Text("{{ x }}"), rules.Int(-1), rules.Float(1e300), rules.Bool(true), rules.List(), rules.Map(), rules.List(rules.List()),
	}).Draw(t, "value")
}

func TestAnyDocumentIsReadOrRefused(t *testing.T) {
	texts := append(ownContracts(t), manifest)
	rapid.Check(t, func(t *rapid.T) {
		documents, _ := dqx.ParseDocuments([]byte(rapid.SampledFrom(texts).Draw(t, "contract")))
		for range 4 {
			documents[0] = mutated(t, documents[0])
		}
		if file, err := Read("", strings.NewReader(documents[0].String()), Options{}); err == nil {
			exercise(t, file)
		} else if !errors.Is(err, rules.ErrInvalid) {
			t.Fatal(err)
		}
	})
}

// TestPublicContracts reads the examples of ODCS, datacontract-cli and ObservaKit, which are not kept here.
func TestPublicContracts(t *testing.T) {
	root := os.Getenv("DQ_CONTRACT_SAMPLES")
	if root == "" {
		t.Skip("DQ_CONTRACT_SAMPLES names no folder of contracts")
	}
	paths, err := Find(root)
	i := slices.IndexFunc(paths, func(path string) bool { return strings.HasSuffix(path, "odcs-json-schema-v3.1.0.json") })
	if err != nil || i < 0 {
		t.Fatal(errors.Join(err, fs.ErrNotExist), "the folder needs the standard's JSON Schema")
	}
	standard := jsonschema.NewCompiler().MustCompile(paths[i])
	var files []File
	for _, path := range paths {
		file, err := ReadFile(path, Options{})
		if errors.Is(err, ErrNoContract) {
			continue
		} else if err != nil {
			t.Fatal(path, err)
		}
		problems := file.Entries[0].Contract().Problems.Blocking()
		if isInvalid := strings.Contains(path, "invalid"); isInvalid != (len(problems) > 0 && problems[0].Line > 0) {
			t.Errorf("%s: %v", path, problems)
		} else if !isInvalid {
			files = append(files, file)
		}
	}
	for _, text := range append(ownContracts(t), manifest) {
		files = append(files, read(t, text))
	}
	for _, file := range files {
		if exported := exercise(t, file); file.Format == contract.ODCS && exported != file.Entries[0].Text() {
			t.Errorf("%s does not come back as it was", file.Entries[0].ID)
		}
		list, _ := file.Rules(contract.RuleOptions{})
		parsed, _ := dqx.Parse("", []byte(list))
		for _, rule := range parsed {
			if problems := check.Validate(rule).Blocking(); len(problems) > 0 {
				t.Errorf("%s of %s: %v", rule.Name(), file.Entries[0].ID, problems)
			}
		}
		file.Format = "" // so that even an ODCS contract is written from the model
		rewritten, _, _ := file.Export(contract.ODCS)
		documents, _ := dqx.ParseDocuments([]byte(rewritten))
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(documents[0].String()))
		if err := standard.Validate(document); err != nil {
			t.Errorf("%s: %.900v", file.Entries[0].ID, err)
		}
	}
}
