package pipeline_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"dqstudio/rules"
	"dqstudio/rules/pipeline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachCase gives each folder's files, and the one of them whose name matches a pattern.
func eachCase(t *testing.T, suite, pattern string, test func(*testing.T, pipeline.Files, rules.Value)) {
	folders := must(filepath.Glob(filepath.Join("testdata", suite, "*")))
	if len(folders) == 0 {
		t.Fatalf("%s has no cases", suite)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			files, root := pipeline.Files{}, os.DirFS(folder)
			for _, name := range slices.Concat(must(fs.Glob(root, "*.*")), must(fs.Glob(root, "*/*.*"))) {
				files[name] = string(must(fs.ReadFile(root, name)))
			}
			name := must(fs.Glob(root, pattern))[0]
			test(t, files, must(pipeline.Parse(name, files[name])))
		})
	}
}

func sameJSON(t *testing.T, specs []rules.Value, want string) {
	t.Helper()
	var a, b any
	got := pipeline.JSON(pipeline.OneOrList(specs))
	if json.Unmarshal(got, &a) != nil || json.Unmarshal([]byte(want), &b) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLoweringMatchesTheRecordings(t *testing.T) {
	eachCase(t, "lower", "spec.*", func(t *testing.T, files pipeline.Files, spec rules.Value) {
		lowered, report := pipeline.Lower(spec, files)
		sameJSON(t, lowered, files["expected.flow.json"])
		var want []pipeline.Finding
		if recorded, ok := files["expected.warnings.json"]; ok && json.Unmarshal([]byte(recorded), &want) != nil {
			t.Fatal("the warnings cannot be read")
		}
		for _, warning := range want {
			if !slices.ContainsFunc(report.Warnings, func(f pipeline.Finding) bool { return f.Code == warning.Code && f.Node == warning.Node }) {
				t.Errorf("%s of %s is not among %v", warning.Code, warning.Node, report.Warnings)
			}
		}
	})
}

func TestMigrationMatchesTheRecordings(t *testing.T) {
	eachCase(t, "migrate", "legacy.json", func(t *testing.T, files pipeline.Files, legacy rules.Value) {
		migrated, _ := pipeline.Migration{Folder: files, Unpinned: true}.Migrate(legacy)
		want, corrected := files["corrected.nodespec.json"]
		if !corrected {
			want = files["expected.nodespec.json"]
		}
		sameJSON(t, migrated, want)
	})
}
