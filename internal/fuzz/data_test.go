package fuzz

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/textfile"
	"dqstudio/rules"
)

// readsTheSameFromWindows demands that a byte-order mark and Windows' line ends change nothing.
func readsTheSameFromWindows(f *testing.F, format string, seeds ...string) {
	dir := f.TempDir()
	read := func(t *testing.T, text string) (rules.Reading, bool) {
		path := filepath.Join(dir, "in")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		result, err := textfile.Convert(t.Context(), path, format, rules.ReadOptions{}, filepath.Join(dir, "out"))
		return result.Reading, refused(t, err)
	}
	onText(f, seeds, func(t *testing.T, text string) {
		want, isRefused := read(t, text)
		if strings.ContainsAny(text, "\r\ufeff") || !utf8.ValidString(text) {
			return
		}
		got, isAlsoRefused := read(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
		if isRefused != isAlsoRefused || got.RejectedRows != want.RejectedRows || len(got.Questions) != len(want.Questions) ||
			got.Used.Separator != want.Used.Separator || got.Used.HeaderRow != want.Used.HeaderRow || !reflect.DeepEqual(withPlainNames(got), withPlainNames(want)) {
			t.Errorf("from Windows:\n%+v\nas it is:\n%+v", got, want)
		}
	})
}

// withPlainNames returns the columns' types, by names without a carriage return.
func withPlainNames(reading rules.Reading) map[string]rules.TypeKind {
	types := map[string]rules.TypeKind{}
	for name, kind := range reading.Used.Types {
		types[strings.ReplaceAll(name, "\r", "")] = kind
	}
	return types
}

func FuzzCSV(f *testing.F) {
	readsTheSameFromWindows(f, warehouse.CSV,
		"Report\n\nid;n;day\n1;1.234,5;31.01.2024\n;;\n2;(5);Jan 3, 24 2:05 PM\nTotal;7;\n", "sep=|\n# c\na|a|\n\"x\n\"\"y\"|NA|\n", "a, b\n1e3, 2024-01-31T10:00:00.5+01:00\ntrue\t$1'000\n")
}

func FuzzJSONRows(f *testing.F) {
	readsTheSameFromWindows(f, warehouse.JSON, `[{"a": 1.5, "b": {"c": [null, "\u00e9"]}},`+"\n"+`{"A": "2024-01-31"}]`, `{"a": 1}`+"\n"+`{"a": "x", "": []}`+"\n")
}
