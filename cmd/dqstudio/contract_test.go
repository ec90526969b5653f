//go:build cgo

package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheContractCommands(t *testing.T) {
	const orders = "contract:\n  id: orders\n  version: 1.0.0\n  table: shop.orders\n  columns: [{name: id, unique: true}, {name: total, min: 0}]\n"
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"config/kit.yml":              "contracts: {contracts_dir: config/contracts}",
		"config/contracts/orders.yml": orders,
		"config/contracts/notes.yml":  "about: nothing",
		"fresh.yml":                   orders + "  sla: {freshness_fail: 6h}\n",
		"archive.yml":                 orders + "  rules: [{sql: SELECT count(*) FROM shop.orders WHERE id NOT IN (SELECT id FROM archive.orders)}]\n",
		"typo.yml":                    strings.Replace(orders, "columns", "colums", 1),
		"narrow.yml":                  strings.Replace(orders, "min: 0", "min: 1", 1),
		"invalid.yml":                 orders + "  rules: [{sql: SELECT 1, assert: eval(result)}]\n",
		"schema.yml": `models:
  - {name: orders, config: {alias: fct, contract: {enforced: true}}, columns: [{name: id, data_type: int}, {name: total, data_type: int}, {name: at, data_type: date}]}
  - {name: other, meta: {contract: true}, columns: [{name: id}]}`,
		"data/shop/orders.csv": "id,total,at\n1,5,2020-01-01\n2,0,2020-01-02\n",
		"bad.csv":              "id,total\n1,5\n1,-1\n",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
			t.Fatal(name, err)
		}
	}
	const contract, good = "config/contracts/orders.yml", "data/shop/orders.csv"
	for _, tt := range []struct {
		args   string
		status int
		says   string
	}{
		{"validate", exitFine, "Valid contracts: 1."},
		{"validate config/contracts", exitFine, "notes.yml: skipped"},
		{"validate config/contracts/notes.yml", exitNo, "not a data contract"},
		{"validate invalid.yml", exitNo, "line 6: the assert"},
		{"validate schema.yml --no-ingest-contracts", exitFine, "the model orders has no contract"},
		{"validate none.yml", exitUsage, "none.yml"},
		{"test " + contract + " --table " + good, exitFine, "Clauses: 4 passing"},
		{"test " + contract + " --tables data", exitFine, "orders passed"},
		{"test " + contract + " --table shop.orders=bad.csv --format json", exitNo, `"error_row_count": 2`},
		{"test " + contract + " --table orders=bad.csv --format junit", exitNo, `failures="2"`},
		{"test " + contract + " --table orders=none.csv", exitUsage, "no file none.csv"},
		{"test " + contract + " --table bad.csv", exitNo, "add --table orders=PATH"},
		{"test archive.yml --table " + good, exitNo, "there is no table archive.orders"},
		{"test archive.yml --tables data --schema shop", exitNo, "there is no table archive.orders"},
		{"test typo.yml --table " + good, exitNo, "promises nothing"},
		{"test invalid.yml --table " + good, exitNo, "1 not evaluated"},
		{"test fresh.yml --table " + good, exitNo, "no column says how fresh"},
		{"test fresh.yml --freshness-column at --table " + good, exitNo, "days old"},
		{"test schema.yml --table fct=" + good, exitNo, "no table was given for other"},
		{"test schema.yml --select orders --table fct=" + good, exitFine, "fct passed"},
		{"test schema.yml --select orders --table fct=bad.csv", exitNo, "at is missing"},
		{"test schema.yml --select odrers --tables data", exitUsage, "is called odrers"},
		{"rules " + contract, exitFine, "function: is_not_less_than"},
		{"export " + contract + " --to observakit", exitFine, orders},
		{"export fresh.yml --to odcs", exitFine, "freshness_fail is left out"},
		{"diff " + contract + " narrow.yml", exitNo, "set the version to 2.0.0"},
		{"diff narrow.yml " + contract + " --format json", exitFine, `"kind": "values_widened"`},
	} {
		var printed bytes.Buffer
		status := run(t.Context(), strings.Fields("contract "+tt.args), console{&printed, &printed})
		if status != tt.status || !strings.Contains(printed.String(), tt.says) {
			t.Errorf("contract %s ended with %d, want %d and %q:\n%s", tt.args, status, tt.status, tt.says, &printed)
		}
	}
}
