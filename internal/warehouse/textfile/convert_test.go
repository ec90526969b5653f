package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

var awkwardCells = []string{
	"", "", "1", "22", "-3", "1.5", "1.234", `"1,5"`, "007", "NA", "x", " ", `"`, `"a` + "\n" + `b"`, "true", "1e400", "12345678901234567890",
	"2024-01-31", "01/02/2024", "13/02/2024", "Total", "# c", "é",
}

func awkwardCSV(t *rapid.T) string {
	separator, width := rapid.SampledFrom([]string{",", ";"}).Draw(t, "separator"), rapid.IntRange(1, 3).Draw(t, "width")
	cells := rapid.SampledFrom(rapid.SliceOfN(rapid.SampledFrom(awkwardCells), 1, 4).Draw(t, "cells"))
	text := rapid.SampledFrom([]string{"", strings.Join([]string{"a", "b", "c"}[:width], separator) + "\n"}).Draw(t, "header")
	for _, row := range rapid.SliceOfN(rapid.SliceOfN(cells, width, width+1), 0, 20).Draw(t, "rows") {
		text += strings.Join(row, separator) + rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\n\n"}).Draw(t, "end")
	}
	return text
}

func awkwardJSON(t *rapid.T) string {
	value := rapid.SampledFrom([]string{"1", "1.5", `"x"`, `"2"`, `"01/02/2024"`, "null", "true", "[]", `[1,{"k":null}]`, `{"k":[1]}`, `"\ud800"`, "[", `"`, ""})
	var text string
	for _, pair := range rapid.SliceOfN(rapid.SliceOfN(value, 2, 2), 0, 10).Draw(t, "values") {
		text += `{"a":` + pair[0] + `,"` + rapid.SampledFrom([]string{"b", "A", "a", ""}).Draw(t, "key") + `":` + pair[1] + "}\n"
	}
	return text
}

// Small blocks also mean a poor guess, so this compares one pass with two.
func TestBlockSizeNeverChangesTheReading(t *testing.T) {
	dir := t.TempDir()
	path, target := filepath.Join(dir, "in"), filepath.Join(dir, "out")
	for format, content := range map[string]func(*rapid.T) string{warehouse.CSV: awkwardCSV, warehouse.JSON: awkwardJSON} {
		t.Run(format, rapid.MakeCheck(func(t *rapid.T) {
			if err := os.WriteFile(path, []byte(content(t)), 0o644); err != nil {
				t.Fatal(err)
			}
			options := rules.ReadOptions{Types: map[string]rules.TypeKind{}}
			if rapid.Bool().Draw(t, "fixed") {
				options.Types["a"] = rapid.SampledFrom(rules.FixableTypes).Draw(t, "type")
			}
			want, wantErr := Convert(t.Context(), path, format, options, target)
			if wantErr != nil && !errors.Is(wantErr, rules.ErrInvalid) {
				t.Fatal(wantErr)
			}
			got, err := convert(t.Context(), path, format, options, target, rapid.IntRange(1, 40).Draw(t, "block size"))
			if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(err, wantErr) {
				t.Errorf("in small blocks:\n%+v, %v\nin one:\n%+v, %v", got, err, want, wantErr)
			}
		}))
	}
}
