package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const tablesInAFile = 50

const fileStart = `"""The tables of one team."""
import dbsa

pii = dbsa.PII(EMAIL=dbsa.DataType(transform_on_insert="LOWER({quoted_name})"), PHONE=dbsa.DataType(drop_on=dbsa.PII.INSERT))


class Audited(object):
    loaded_at = dbsa.Timestamp(comment='When the row arrived.')
`

const tableStart = `

class DailyFacts%d(dbsa.Table, Audited):
    """
    One row per event.
    Final after 06:00.
    """
    _format = dbsa.Format(format='ORC')
    ds = dbsa.Partition(dbsa.Varchar(), comment='The day.')
`

// columnStarts each lack their comment and closing bracket.
var columnStarts = []string{
	"Bigint(", "Integer(", "Double(", "Boolean(", "Date(", "Timestamp(", "Varchar(", "Varchar(length=40, pii=pii.EMAIL, ", "Varchar(pii=pii.PHONE, ",
	"Decimal(precision=12, scale=2, ", "Array(data_type=dbsa.Varchar(), ", "Row(columns=[dbsa.Double(name='lat'), dbsa.Double(name='lon')], ",
}

// writeTables writes the same tables each time, with 5 to 25 columns each, and returns their files.
func writeTables(dir string, tables int) (files []string, err error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for first := 0; first < tables; first += tablesInAFile {
		var text strings.Builder
		text.WriteString(fileStart)
		for table := first; table < min(tables, first+tablesInAFile); table++ {
			fmt.Fprintf(&text, tableStart, table)
			for column := range 3 + random.IntN(21) {
				fmt.Fprintf(&text, "    field_%d = dbsa.%scomment='What field %[1]d holds.')\n", column, columnStarts[random.IntN(len(columnStarts))])
			}
		}
		files = append(files, filepath.Join(dir, fmt.Sprintf("team_%d.py", len(files))))
		if err := os.WriteFile(files[len(files)-1], []byte(text.String()), 0o600); err != nil {
			return nil, err
		}
	}
	return files, nil
}
