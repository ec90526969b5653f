//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestThePipelineCommandsOnABundle(t *testing.T) {
	bundle, out := filepath.Join(t.TempDir(), "old"), filepath.Join(t.TempDir(), "new")
	if err := os.CopyFS(bundle, fstest.MapFS{
		"a/dataflowspec/a_main.yaml": {Data: []byte(`{dataFlowId: a, dataFlowGroup: g, dataFlowType: flow, targetFormat: delta, targetDetails: {table: t},
			dataQualityExpectationsEnabled: true, dataQualityExpectationsPath: e.json}`)},
		"a/dataflowspec/north_flow.yaml": {Data: []byte(`{flowGroupId: n, flows: {f_north: {flowType: append_view, flowDetails: {targetTable: t, sourceView: v_n},
			views: {v_n: {mode: stream, sourceType: delta, sourceDetails: {database: b, table: n, cdfEnabled: false}}}}}}`)},
		"a/expectations/e.json": {Data: []byte(`{"expect": [{"name": "positive", "constraint": "x > 0"}]}`)},
		"rules.yaml":            {Data: []byte("- check: {function: is_not_null, arguments: {column: x}}\n- check: {function: is_unique, arguments: {columns: [x]}}")},
		"t.csv":                 {Data: []byte("x,y\n1,2\n")},
	}); err != nil {
		t.Fatal(err)
	}
	says(t, exitNo, "migrate", "pipeline", "lower", bundle)
	says(t, exitFine, "", "pipeline", "migrate", bundle, "--out", out)
	says(t, exitUsage, "new folder", "pipeline", "migrate", bundle, "--out", out)
	says(t, exitFine, `"f_north"`, "pipeline", "lower", out)
	says(t, exitFine, "IS TRUE", "pipeline", "rules", filepath.Join(out, "a/dataflowspec/a_main.yaml"))
	says(t, exitNo, "x IS NOT NULL", "pipeline", "expect", "--rules", filepath.Join(out, "rules.yaml"), "--table", "input="+filepath.Join(out, "t.csv"))
}
