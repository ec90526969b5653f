//go:build cgo

package duckdb

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// styled is a number with a format.
type styled struct {
	value  float64
	format string
}

// workbook writes each sheet's rows from B2 on.
func workbook(t *testing.T, from1904 bool, sheets ...[][]any) string {
	file := excelize.NewFile()
	must(t, file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	for i, rows := range sheets {
		sheet := "Sheet" + string(rune('1'+i))
		_, err := file.NewSheet(sheet)
		must(t, err)
		for y, row := range rows {
			for x, value := range row {
				place, _ := excelize.CoordinatesToCellName(x+2, y+2)
				if number, ok := value.(styled); ok {
					style, err := file.NewStyle(&excelize.Style{CustomNumFmt: &number.format})
					must(t, err)
					must(t, file.SetCellStyle(sheet, place, place, style))
					value = number.value
				}
				must(t, file.SetCellValue(sheet, place, value))
			}
		}
	}
	content, err := file.WriteToBuffer()
	must(t, err)
	return content.String()
}

// edited returns a workbook with some text of its first sheet replaced.
func edited(t *testing.T, workbook, old, replacement string) string {
	original, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	must(t, err)
	var copied strings.Builder
	archive := zip.NewWriter(&copied)
	for _, part := range original.File {
		content, err := fs.ReadFile(original, part.Name)
		must(t, err)
		if part.Name == "xl/worksheets/sheet1.xml" {
			content = []byte(strings.Replace(string(content), old, replacement, 1))
		}
		file, err := archive.Create(part.Name)
		must(t, err)
		_, err = file.Write(content)
		must(t, err)
	}
	must(t, archive.Close())
	return copied.String()
}

func TestSheets(t *testing.T) {
	plain := [][]any{{"id", "name"}, {1, "a"}, {}, {2, "b"}}
	var bomb strings.Builder
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 1 << 30})
	must(t, err)
	must(t, archive.Close())
	runReadCases(t, ".xlsx", map[string]readCase{
		"plain":         {content: workbook(t, false, plain)},
		"title":         {content: workbook(t, false, append([][]any{{"Sales"}, {}}, plain...)), remarks: "note"},
		"header option": {content: workbook(t, false, append([][]any{{"x", "y"}}, plain...)), options: options{HeaderRow: 3}},
		"cover sheet":   {content: workbook(t, false, [][]any{{"Read me"}, {"Exported today"}}, plain), remarks: "note"},
		"named sheet":   {content: workbook(t, false, [][]any{{"x", "y"}}, plain), options: options{Sheet: "sheet2"}},
		"no such sheet": {content: workbook(t, false, plain), options: options{Sheet: "Q1"}, refusal: "no sheet Q1: the sheets are Sheet1"},
		"empty":         {content: workbook(t, false), refusal: "it is empty"},
		"no workbook":   {content: "id,name\n", refusal: "not an .xlsx workbook"},
		"too large":     {content: bomb.String(), refusal: "unzips to more than 512 MB"},
		"damaged":       {content: edited(t, workbook(t, false, plain), `<row r="5"`, `& <row r="5"`), refusal: "it is damaged"},
		"header again":  {content: workbook(t, false, [][]any{{"id", "name"}, {1, "a"}, {"id", "name"}, {2, "b"}}), remarks: "note"},
		"formula without a value": {
			content: edited(t, workbook(t, false, [][]any{{"id", "name"}, {1, 77}}), "<v>77</v>", "<f>B3*2</f>"), rows: "1|∅", remarks: "sheet@3",
		},
		"true values": {
			content: workbook(t, false, [][]any{
				{"share", "price", "big", "zip", "ok", "day", "at", "clock", "days"},
				{styled{0.12345, "0%"}, styled{1234.567, `[Red]"$"#,##0`}, 1234567890123456789, "00501", true, styled{45322, "d-mmm"}, time.Date(2024, 1, 31, 14, 5, 9, 0, time.UTC), styled{1.5, "[h]:mm"}, styled{3, `0 "days"`}},
			}),
			columns: "share double, price double, big bigint, zip string, ok boolean, day date, at timestamp, clock string, days bigint",
			rows:    "0.12345|1234.567|1234567890123456789|00501|true|2024-01-31|2024-01-31 14:05:09+00|36:00:00|3",
		},
		"dates from 1904": {content: workbook(t, true, [][]any{{"day"}, {styled{1, "yyyy-mm-dd"}}}), columns: "day date", rows: "1904-01-02"},
		"decimal commas":  {content: workbook(t, false, [][]any{{"n"}, {1.234}, {"2,5"}}), options: options{DecimalMark: ","}, columns: "n double", rows: "1.234 / 2.5"},
	})
}

func TestOnlyASheetsTrueDatesHaveNoText(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "t.xlsx", workbook(t, false, [][]any{{"real", "typed", "price"}, {styled{45322, "dd/mm/yyyy"}, "31/01/2024", "1.50"}}))
	table := r.open(t, "t")
	var err error
	table.Relation, err = table.Written(t.Context())
	must(t, err)
	wantEqual(t, "values, then text", r.rowsOf(t, table), "2024-01-31|2024-01-31|1.5|31/01/2024|1.50")
}
