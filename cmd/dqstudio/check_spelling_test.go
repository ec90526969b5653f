//go:build cgo

package main

import (
	"os"
	"strings"
	"testing"
)

func TestRulesAsPeopleTypeThem(t *testing.T) {
	table := t.TempDir() + "/t.csv"
	if err := os.WriteFile(table, []byte("citta\u0300,net\u00a0price,day\nRoma,1.5,2024-01-31\n,2.5,2024-02-01\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for arguments, want := range map[string]string{
		"is_not_null, arguments: {column: città}":                           "1 with errors",
		"sql_expression, arguments: {expression: '`Net Price` > 2'}":        "1 with errors",
		"is_not_less_than, arguments: {column: net price, limit: '1,5'}":    "write a number with a decimal point",
		"is_not_less_than, arguments: {column: day, limit: 1.2.2024}":       "write a date as year-month-day",
		"is_in_list, arguments: {column: città, allowed: [Forli\u0300, a]}": "line 1: accents are stored apart",
		"is_not_less_than, arguments: {column: day, limit: 01/02/2024}":     "write a date as year-month-day",
		"is_not_null, Arguments: {column: day}":                             "the key Arguments would be ignored: write arguments",
	} {
		checks := t.TempDir() + "/checks.yml"
		if err := os.WriteFile(checks, []byte("- check: {function: "+arguments+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		var said strings.Builder
		run(t.Context(), []string{"check", "--rules", checks, "--table", table}, console{&said, &said})
		if !strings.Contains(said.String(), want) {
			t.Errorf("%s gives\n%s\nwant %s", arguments, &said, want)
		}
	}
}
