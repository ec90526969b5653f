//go:build cgo

package duckdb

import "database/sql"

// registerFunctions adds the functions that compiled rules call. It runs once, before any query.
func registerFunctions(conn *sql.Conn) error {
	return registerJSONShapes(conn)
}
