package plan

import (
	"fmt"
	"slices"
)

// blockRows is how many rows of a table of usual width make a block of a convenient size.
const blockRows = 200

// Blocks is Spark SQL that gives the rows of a Fetch as rules.RowBlock has them: first_row from 0,
// row_count, checks as an array, and row_data. The table's columns go to the given places in a row of
// some width.
func Blocks(fetch Statement, places []int, width int) string {
	cells, failures := slices.Repeat([]string{"CAST(NULL AS STRING)"}, width), fmt.Sprintf("cell%d", fetch.Width-1)
	for i, place := range places {
		cells[place] = fmt.Sprintf("cell%d", i)
	}
	return fmt.Sprintf(`SELECT min(place) AS first_row, count(*) AS row_count,
  array_distinct(flatten(collect_list(checks))) AS checks, concat_ws(chr(10), collect_list(line)) AS row_data
FROM (SELECT row_number() OVER (ORDER BY 1) - 1 AS place, to_json(array(%s, %s)) AS line,
  transform(split(%[2]s, chr(30)), failure -> substring_index(failure, ' ', 1)) AS checks
FROM (%s) fetched) numbered
GROUP BY place DIV %d`, commas(cells), failures, fetch.SQL, blockRows)
}
