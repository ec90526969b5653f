//go:build cgo

// Command baseline runs a file of SQL and prints the numbers in its last result. It is the
// benchmark's hand-written contender, on the same DuckDB as dqstudio, and also makes its data.
//
//	baseline FILE [POSTGRES_URL]
package main

import (
	"database/sql"
	"fmt"
	"log"
	"os"

	_ "github.com/duckdb/duckdb-go/v2"
	_ "github.com/jackc/pgx/v5/stdlib"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: baseline FILE [POSTGRES_URL]")
	}
	driver, address := "duckdb", ""
	if len(os.Args) > 2 {
		driver, address = "pgx", os.Args[2]
	}
	if err := run(os.Args[1], driver, address); err != nil {
		log.Fatal(err)
	}
}

func run(file, driver, address string) error {
	script, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	db, err := sql.Open(driver, address)
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(string(script))
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	values := make([]any, len(columns))
	for i := range values {
		values[i] = &values[i]
	}
	if rows.Next() {
		if err := rows.Scan(values...); err != nil {
			return err
		}
		fmt.Println(values...)
	}
	return rows.Err()
}
