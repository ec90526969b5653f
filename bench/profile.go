package main

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"dqstudio/internal/warehouse"
	"dqstudio/rules"
)

// firstHighest is the greatest value of a table's first column, which must be whole.
const firstHighest = "highest of the first column"

// profile times a profile of every row beside DuckDB's own SUMMARIZE.
func (s *stage) profile(file string) []contender {
	summarize := s.baseline("SUMMARIZE FROM " + warehouse.QuoteText(file))
	summarize.name, summarize.read = "SUMMARIZE", readSummary
	return []contender{{"dqstudio", []string{s.Binary, "profile", "--format", "json", "--table", file}, readProfile}, summarize}
}

func readProfile(output []byte) (counts, error) {
	var p rules.Profile
	if err := json.Unmarshal(output, &p); err != nil {
		return nil, err
	}
	return counts{inputRows: p.Rows, firstHighest: int64(p.Columns[0].Spread.High)}, nil
}

// readSummary reads the first row of SUMMARIZE, in which the maximum is fourth and the count next to last.
func readSummary(output []byte) (counts, error) {
	fields := strings.Fields(string(output))
	if len(fields) < 12 {
		return nil, errors.New("too few measures")
	}
	highest, errHighest := strconv.ParseInt(fields[3], 10, 64)
	rows, errRows := strconv.ParseInt(fields[10], 10, 64)
	return counts{inputRows: rows, firstHighest: highest}, errors.Join(errHighest, errRows)
}
