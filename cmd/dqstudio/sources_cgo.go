//go:build cgo

package main

import (
	"dqstudio/internal/warehouse"
	"dqstudio/internal/warehouse/duckdb"
)

const readsFiles = true

// openFiles starts the engine that reads files.
func openFiles(config fileConfig) (warehouse.Engine, error) {
	engine, err := duckdb.New(duckdb.Config(config))
	if err != nil {
		return nil, err
	}
	return engine, nil
}
