package textfile

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func split(d dialect, data []byte, line int64) (records []string) {
	s := splitter{dialect: d, data: data, line: line}
	for r := (record{}); s.next(&r); {
		records = append(records, fmt.Sprintf("%d %t %q", r.line, r.broken, r.cells))
	}
	return records
}

func TestSplitterReadsWhatEncodingCSVWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.SliceOfN(rapid.StringMatching(`[a-c,;"\n é-]{0,12}`), 2, 6)).Draw(t, "rows")
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		var want []string
		line := 1
		for _, row := range rows {
			want = append(want, fmt.Sprintf("%d false %q", line, row))
			line += 1 + strings.Count(strings.Join(row, ""), "\n")
		}
		if got := split(dialect{separator: ','}, text.Bytes(), 1); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestCuttingNeverChangesRecords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := dialect{separator: rapid.SampledFrom([]byte(",\t ")).Draw(t, "separator"), padded: rapid.Bool().Draw(t, "padded")}
		data := []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "bcd", ",", "\t", " ", `"`, `"`, "\n", "\r", "\r\n"}), 20, 80).Draw(t, "parts"), ""))
		want := split(d, data, 1)
		for seen := range data {
			cut := d.wholeRecords(data[:seen])
			if got := append(split(d, data[:cut], 1), split(d, data[cut:], 1+countLines(data[:cut]))...); !slices.Equal(got, want) {
				t.Fatalf("%q cut at %d gives %v, want %v", data, cut, got, want)
			}
		}
	})
}
