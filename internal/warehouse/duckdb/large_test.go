//go:build cgo

package duckdb

import (
	"fmt"
	"strings"
	"testing"

	"dqstudio/rules"
)

// The file spans several blocks, and its first rows suggest the wrong type for most columns.
func TestLateValuesDecideTypes(t *testing.T) {
	const rows = 90_000
	var text strings.Builder
	text.WriteString("n,fraction,zip,odd,day,late,flag,few,words\n")
	for n := range rows {
		fmt.Fprintf(&text, "%d,%d,10001,1,01/02/2024,,%t,k%d,\"%s\n%[1]d\"\n", n, n%7, n%3 == 0, n/300, strings.Repeat("w", 150))
	}
	fmt.Fprintf(&text, "%d,1.6,00501,x,02/13/2024,5,NA,,\nshort\n", rows)
	r := newRig(t, Config{})
	r.write(t, "big.csv", text.String())
	table := r.open(t, "big")
	wantEqual(t, "columns", columnsOf(table), "n bigint, fraction double, zip string, odd string, day date, late bigint, flag boolean, few string, words string")
	wantEqual(t, "remarks", remarksOf(table.Reading), fmt.Sprintf("types@%d reject@%d", 2*rows+2, 2*rows+3))
	wantEqual(t, "date order", table.Reading.Used.DateOrder, rules.MonthFirst)
	wantEqual(t, "rows as written", r.texts(t, `
		SELECT count(*)::VARCHAR FROM (SELECT *, row_number() OVER () - 1 AS position FROM `+table.Relation+`)
		WHERE n = position AND fraction = n % 7 AND day = DATE '2024-01-02' AND late IS NULL AND flag = (n % 3 = 0)
			AND few = 'k' || n // 300 AND words = repeat('w', 150) || chr(10) || n`)[0], fmt.Sprint(rows))
	wantEqual(t, "last row", r.texts(t, "SELECT concat_ws(' ', fraction, zip, late, flag) FROM "+table.Relation+fmt.Sprint(" WHERE n = ", rows))[0], "1.6 00501 5")
}

func TestEveryRejectedRowIsCounted(t *testing.T) {
	r := newRig(t, Config{})
	r.write(t, "ragged.csv", "a,b\n"+strings.Repeat("1,2\n1,2\n3\n", 500))
	table := r.open(t, "ragged")
	wantEqual(t, "rows", table.Rows, 1000)
	wantEqual(t, "rejected", table.Reading.RejectedRows, 500)
	wantEqual(t, "listed", len(table.Reading.Rejected), 100)
	wantEqual(t, "first", table.Reading.Rejected[0], rules.RejectedRow{Line: 4, Reason: "it has 1 cell where the table has 2", Text: "3"})
}

func TestLimits(t *testing.T) {
	runReadCases(t, ".csv", map[string]readCase{
		"too wide": {content: strings.Repeat("a,", 5000) + "a\n", refusal: "more than 5000 columns"},
	})
	runReadCases(t, ".json", map[string]readCase{
		"too deep": {content: `[{"a":` + strings.Repeat("[", 20_000), refusal: "not valid JSON"},
	})
}
