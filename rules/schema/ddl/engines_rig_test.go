//go:build cgo

package ddl

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"dqstudio/internal/pgtest"
	"dqstudio/internal/sparktest"
	"dqstudio/internal/warehouse"
	databricksengine "dqstudio/internal/warehouse/databricks"
	"dqstudio/internal/warehouse/duckdb"
	postgresengine "dqstudio/internal/warehouse/postgres"
	"dqstudio/internal/workspace"
	"dqstudio/rules"
)

var liveName = rules.TableName{Catalog: "main", Schema: "lab", Table: "visits"}

// rig is a real engine, with the schema lab.
type rig struct {
	*testing.T
	dialect *Dialect
	exec    func(statement string)
	// value returns the first value of a query.
	value func(query string) string
	// engine reads the table as it now is.
	engine func() warehouse.Engine
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func sqlRig(t *testing.T, dialect *Dialect, driver, address string) rig {
	db := must(sql.Open(driver, address))(t)
	t.Cleanup(func() { db.Close() })
	r := rig{T: t, dialect: dialect}
	r.exec = func(statement string) {
		if _, err := db.Exec(statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	r.value = func(query string) (value string) {
		if err := db.QueryRow(query).Scan(&value); err != nil {
			t.Fatalf("%s: %v", query, err)
		}
		return value
	}
	r.exec("CREATE SCHEMA lab")
	return r
}

// duckRig reads the table through a Parquet file, since the studio's DuckDB reads only files.
func duckRig(t *testing.T) rig {
	r := sqlRig(t, duckDB, "duckdb", "")
	r.engine = func() warehouse.Engine {
		file := filepath.Join(t.TempDir(), "visits.parquet")
		r.exec("COPY lab.visits TO " + warehouse.QuoteText(file))
		return must(duckdb.New(duckdb.Config{Files: map[string]string{liveName.String(): file}}))(t)
	}
	return r
}

func postgresRig(t *testing.T) rig {
	url := pgtest.URL(t)
	r := sqlRig(t, postgres, "pgx", url)
	r.engine = func() warehouse.Engine { return must(postgresengine.New(t.Context(), liveName.Catalog, url, 0))(t) }
	return r
}

func sparkRig(t *testing.T) rig {
	spark := sparktest.New(t)
	spark.Exec("CREATE SCHEMA main.lab")
	t.Setenv("DATABRICKS_TOKEN", sparktest.Token("tester@example.com"))
	return rig{
		T: t, dialect: databricks,
		exec:  func(statement string) { spark.Exec(statement) },
		value: func(query string) string { return spark.Query(query)[0][0] },
		engine: func() warehouse.Engine {
			engine := databricksengine.New(must(workspace.New(workspace.Config{Host: spark.URL, WarehouseID: sparktest.WarehouseID}))(t), databricksengine.Config{})
			engine.Serve("main", "main")
			return engine
		},
	}
}
