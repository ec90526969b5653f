// Package duckdb is the engine for tables that are files. It needs cgo.
//
// Parquet is read where it lies, through a view. Text files and sheets are read once per version
// into a typed Parquet copy in the engine's cache.
package duckdb
