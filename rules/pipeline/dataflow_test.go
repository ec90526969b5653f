package pipeline_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/rules/pipeline"
)

const specFile = "dataflowspec/x_main.yaml"

func open(nodes ...string) pipeline.Pipeline {
	return pipeline.Open(pipeline.Dataflow{Files: pipeline.Files{specFile: specOf(nodes...)}, Schema: "main.silver", Tokens: map[string]string{"gold": "mart.gold"}})
}

func TestABodyHoldsAnyFiles(t *testing.T) {
	line := rapid.SampledFrom([]string{"", "a", "==> dml/b.sql <==", " ==> settings <==", "schema = x.y", "$1 é"})
	rapid.Check(t, func(t *rapid.T) {
		flow := pipeline.Dataflow{Files: pipeline.Files{}, Schema: "a.b", Tokens: map[string]string{"x": "y = z"}}
		for _, name := range []string{specFile, "dml/a.sql"} {
			flow.Files[name] = strings.Join(rapid.SliceOf(line).Draw(t, name), "\n") + "\n"
		}
		if got := pipeline.FromBody(flow.Body()); !maps.Equal(got.Files, flow.Files) || !maps.Equal(got.Tokens, flow.Tokens) || got.Schema != flow.Schema {
			t.Fatalf("got %q", got)
		}
	})
}

func TestTheTemplatesAreClean(t *testing.T) {
	for _, starter := range pipeline.Starters {
		p := pipeline.Open(pipeline.Dataflow{Files: pipeline.StarterFiles(starter.Name), Schema: "a.b"})
		if _, err := p.Content(); err != nil || len(p.Report.Warnings) > 0 {
			t.Errorf("%s: %v, %v", starter.Name, err, p.Report.Warnings)
		}
	}
}

func TestUploadsGoWhereTheSpecLooksAndSurviveAZip(t *testing.T) {
	spec := specOf(raw, "{name: v_a, node_type: transformation, transformation_type: sql, config: {sql_path: ./deep/a.sql}}",
		target("t", "input_flows: [v_a], schema_path: s.json, data_quality: {expectations_path: checks}"))
	flow := must(pipeline.Dataflow{}.With([]pipeline.Upload{
		{Name: "A.sql", Content: []byte("\ufeffSELECT * FROM live.v_raw")}, {Name: "x.yaml", Content: []byte(spec)}, {Name: "e.json", Content: []byte("{}")}, {Name: "s.json"}, {Name: "f.py"},
	}))
	if got := flow.Paths(); !slices.Equal(got, []string{specFile, "dml/deep/a.sql", "expectations/checks/e.json", "python_functions/f.py", "schemas/s.json"}) {
		t.Errorf("the files are %q", got)
	}
	again := must(pipeline.Dataflow{}.With([]pipeline.Upload{{Name: "x.ZIP", Content: must(pipeline.Open(flow).Zip(false))}}))
	if !maps.Equal(again.Files, flow.Files) {
		t.Errorf("the zip gave %q", again.Files)
	}
}

func TestAZipFromWindowsIsReadOrRefused(t *testing.T) {
	for name, want := range map[string]string{`x\dataflowspec\x_main.yaml`: specFile, "x_main.yaml": "has no folder such as dataflowspec"} {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		must(archive.Create(name))
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		flow, err := pipeline.Dataflow{}.With([]pipeline.Upload{{Name: "x.zip", Content: content.Bytes()}})
		holds(t, fmt.Sprint(flow.Paths(), err), want)
	}
}

func TestAPathStaysInsideItsDataflow(t *testing.T) {
	for _, name := range []string{"../a.sql", "/a.sql", `dml\..\..\a.sql`, "settings", "a\n==> b"} {
		if (pipeline.Dataflow{Files: pipeline.Files{specFile: "", name: ""}}).CheckFiles() == nil {
			t.Errorf("%q is accepted", name)
		}
	}
}

func TestLinksJoinTablesThroughViews(t *testing.T) {
	p := open(raw, source("v_unknown", `database: "{unset}", table: u`),
		sql("v_a", "SELECT * FROM live.v_raw JOIN ref.rates USING (c) JOIN live.v_unknown JOIN `a.b` ON x IS DISTINCT FROM o.y JOIN range(3) -- FROM no.such"), target("staged", "input_flows: [v_a]"),
		target("m", `database: "{gold}", table_type: mv, sql_statement: SELECT * FROM live.staged JOIN other`))
	var got []string
	for _, link := range p.Links() {
		got = append(got, link.From.String()+" > "+link.To.String())
	}
	if want := []string{"main.ref.rates > main.silver.staged", "main.silver.`a.b` > main.silver.staged", "main.bronze.raw > main.silver.staged", "main.silver.other > mart.gold.m", "main.silver.staged > mart.gold.m"}; !slices.Equal(got, want) {
		t.Errorf("the links are %q", got)
	}
	if got := p.TokenNames(); !slices.Equal(got, []string{"gold", "unset"}) {
		t.Errorf("the tokens are %q", got)
	}
}

func TestLinksFindEveryTableOfAQuery(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT 1 FROM a, b.c x, {gold}.d WHERE e IN (SELECT 1 FROM f, g)":                     "a c d f g",
		"WITH w AS (SELECT 1 FROM STREAM(a) s, STREAM b) SELECT extract(day FROM x), y FROM w": "a b",
		"SELECT 1 FROM a LATERAL VIEW explode(m) t AS k, v":                                    "a",
		"SELECT x:y FROM a VERSION AS OF 3, b WHERE z = 'FROM c'":                              "a b",
	} {
		var got []string
		for _, link := range open(target("m", `table_type: mv, sql_statement: "`+query+`"`)).Links() {
			got = append(got, link.From.Table)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s reads %q, want %s", query, got, want)
		}
	}
}

func TestEveryWayToRenameAFlowIsNoticed(t *testing.T) {
	more, before := source("v_more", "table: more"), open(raw, target("t", "input_flows: [v_raw]"))
	for want, after := range map[string]pipeline.Pipeline{
		"{map[t:changed v_more:added] [{t v_raw f_v_raw_0 f_v_raw_1}]}":                 open(raw, more, target("t", "input_flows: [v_more, v_raw]")),
		"{map[t:changed v_more:added v_raw:removed] [{t v_more f_v_raw_0 f_v_more_0}]}": open(more, target("t", "input_flows: [v_more]")),
		"{map[t:changed] [{t v_raw f_v_raw_0 f_nice}]}":                                 open(raw, target("t", "input_flows: [{view: v_raw, flow: f_nice}]")),
		"{map[t:changed v_more:added] []}":                                              open(raw, more, target("t", "input_flows: [v_more, {view: v_raw, flow: f_v_raw_0}]")),
		"{map[] []}":                                                                    open(target("t", "input_flows: [v_raw]"), raw),
	} {
		if got := fmt.Sprint(pipeline.Compare(before, after)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSwappedFlowNamesAreRenames(t *testing.T) {
	with := func(a, b string) pipeline.Pipeline {
		return open(raw, source("v_more", "table: more"), target("t", "input_flows: [{view: v_raw, flow: "+a+"}, {view: v_more, flow: "+b+"}]"))
	}
	holds(t, fmt.Sprint(pipeline.Compare(with("f_a", "f_b"), with("f_b", "f_a")).Renames), "{t v_raw f_a f_b} {t v_more f_b f_a}")
}
