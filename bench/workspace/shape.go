//go:build cgo && unix

package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dqstudio/rules"
)

// Every schema has the same shape, so a workspace's size is its number of schemas. The counts are of
// a schema's first tables.
const (
	tablesPerSchema = 50
	// withRules have the 11 rules of model/rules.yml.
	withRules = 45
	// withDocuments also have a rule from the library, a contract, a schema and a pipeline.
	withDocuments = 5
	// withODCS have their contract in that format, and the others have dbt's.
	withODCS = 3
	// schedulesPerSchema fill a page even on the small workspace.
	schedulesPerSchema = 5
	// days is how often each table's rules, and each contract, have run.
	days = 20
)

// probed is the schema whose pages are timed. It sorts last, so no list finds it early by luck.
const probed = "sales"

// shape is a workspace of so many schemas.
type shape int

func (s shape) schemas() (names []string) {
	for i := 1; i < int(s); i++ {
		names = append(names, fmt.Sprintf("area%03d", i))
	}
	return append(names, probed)
}

func (s shape) String() string {
	n := int(s)
	return fmt.Sprintf("%d tables, %d rules, %d runs, and %d each of contracts, schemas and pipelines",
		n*tablesPerSchema, n*(withRules*11+withDocuments), n*(withRules+withDocuments)*days, n*withDocuments)
}

func tableOf(schema string, i int) rules.TableName {
	nouns := []string{"orders", "payments", "refunds", "invoices", "shipments", "returns", "quotes", "bookings", "claims", "renewals"}
	return rules.TableName{Catalog: rules.DefaultCatalog, Schema: schema, Table: fmt.Sprint(nouns[i%len(nouns)], "_", i/len(nouns))}
}

var (
	// probedTable has the rules, and the runs, that all others are copies of.
	probedTable = tableOf(probed, 0)
	// goneTable has rules and no file, so that there is something to repair.
	goneTable = tableOf(probed, withRules-1)
)

// failsToday picks the tables whose files have faults.
func failsToday(i int) bool { return i%9 == 0 }

//go:embed model
var models embed.FS

// model returns a model file as it is written for a table, which may be built from another.
func model(file string, table, other rules.TableName) string {
	text, _ := fs.ReadFile(models, "model/"+file) // it is embedded
	return strings.NewReplacer("SCHEMA", table.Schema, "TABLE", table.Table, "OTHER", other.Table).Replace(string(text))
}

func writeTable(dir string, name rules.TableName, faulty bool) error {
	var file strings.Builder
	file.WriteString("id,status,amount,customer,email,placed_on\n")
	for i := 1; i <= 200; i++ {
		status, amount := "paid", i
		if faulty && i%10 == 0 {
			status, amount = "lost", -1
		}
		fmt.Fprintf(&file, "%d,%s,%d,%d,c%[4]d@example.com,2025-03-%02d\n", i, status, amount, 1+i%40, 1+i%28)
	}
	if err := os.MkdirAll(filepath.Join(dir, name.Schema), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name.Schema, name.Table+".csv"), []byte(file.String()), 0o600)
}

func (s shape) writeTables(dir string) error {
	for _, schema := range s.schemas() {
		for i := range tablesPerSchema {
			if name := tableOf(schema, i); name != goneTable {
				if err := writeTable(dir, name, failsToday(i)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
