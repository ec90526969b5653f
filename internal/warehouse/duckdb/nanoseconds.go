//go:build cgo

package duckdb

import (
	"fmt"
	"strings"
)

// withoutNanoseconds cuts every timestamp in a value down to its microsecond. A cast would round it,
// perhaps into the next year.
func withoutNanoseconds(value, native string) string {
	switch {
	case !strings.Contains(native, "_NS"):
		return value
	case native == "TIMESTAMP_NS", native == "TIMESTAMPTZ_NS":
		return fmt.Sprintf("make_timestamp(epoch_ns(%[1]s) // 1000 - (epoch_ns(%[1]s) %% 1000 < 0)::BIGINT)", value)
	case strings.HasSuffix(native, "]"):
		return eachWithoutNanoseconds(value, native[:strings.LastIndex(native, "[")])
	}
	if parts := argumentsOf("MAP", native); len(parts) == 2 {
		return fmt.Sprintf("map(%s, %s)", eachWithoutNanoseconds("map_keys("+value+")", parts[0]), eachWithoutNanoseconds("map_values("+value+")", parts[1]))
	}
	fields := argumentsOf("STRUCT", native)
	if len(fields) == 0 {
		return value
	}
	for i, declaration := range fields {
		spelling, typ := splitField(declaration)
		fields[i] = spelling + " := " + withoutNanoseconds("("+value+")."+spelling, typ)
	}
	return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END", value, strings.Join(fields, ", "))
}

func eachWithoutNanoseconds(list, element string) string {
	return fmt.Sprintf("list_transform(%s, lambda item: %s)", list, withoutNanoseconds("item", element))
}
