//go:build cgo

package runner

import "dqstudio/internal/warehouse/duckdb"

var writeParquet = duckdb.WriteParquet
