// Package scalar holds the parts of Spark's functions that DuckDB's SQL cannot say exactly. The
// DuckDB engine registers them, and compiled SQL calls them by name.
package scalar

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"strconv"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Result is the type that a function gives.
type Result int

// The results, which in Go are a string, a bool and a []string.
const (
	Text Result = iota
	Boolean
	TextList
)

// Function takes only text, and is not called if an argument is NULL. It returns nil for NULL, is
// safe for concurrent use, and quotes no data in its errors.
type Function struct {
	Name   string
	Arity  int
	Result Result
	Call   func(args []string) (any, error)
}

// Functions lists them all.
func Functions() []Function {
	return []Function{
		{"spark_upper", 1, Text, func(args []string) (any, error) { return cases.Upper(language.Und).String(args[0]), nil }},
		{"spark_lower", 1, Text, func(args []string) (any, error) { return cases.Lower(language.Und).String(args[0]), nil }},
		{"spark_levenshtein", 2, Text, levenshtein},
		{"spark_scientific", 1, Text, func(args []string) (any, error) { return scientific(args[0]), nil }},
		{"spark_decimal", 4, Text, decimalArithmetic},
		{"spark_round", 3, Text, round},
		{"spark_rlike", 2, Boolean, withRegex((*regex).test)},
		{"spark_regexp_extract", 3, Text, withRegex((*regex).extract)},
		{"spark_regexp_extract_all", 3, TextList, withRegex((*regex).extractAll)},
		{"spark_regexp_replace", 3, Text, withRegex((*regex).replace)},
		{"spark_split", 3, TextList, withRegex((*regex).split)},
		{"spark_get_json_object", 2, Text, getJSONObject},
		{"spark_json_object_keys", 1, TextList, jsonObjectKeys},
		{"spark_json_array_length", 1, Text, jsonArrayLength},
		{"spark_parse_json", 1, Text, parseJSON},
		{"spark_from_json", 2, Text, fromJSON},
		{"spark_sha224", 1, Text, digest(sha256.New224)},
		{"spark_sha384", 1, Text, digest(sha512.New384)},
		{"spark_sha512", 1, Text, digest(sha512.New)},
		{"spark_crc32", 1, Text, func(args []string) (any, error) {
			data, err := hex.DecodeString(args[0])
			return strconv.FormatUint(uint64(crc32.ChecksumIEEE(data)), 10), err
		}},
	}
}

// digest hashes bytes that are given in hexadecimal.
func digest(start func() hash.Hash) func([]string) (any, error) {
	return func(args []string) (any, error) {
		data, err := hex.DecodeString(args[0])
		sum := start()
		sum.Write(data)
		return hex.EncodeToString(sum.Sum(nil)), err
	}
}

func levenshtein(args []string) (any, error) {
	b := []rune(args[1])
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for _, r := range args[0] {
		diagonal := row[0]
		row[0]++
		for j := range b {
			if r != b[j] {
				diagonal = min(diagonal, row[j], row[j+1]) + 1
			}
			diagonal, row[j+1] = row[j+1], diagonal
		}
	}
	return strconv.Itoa(row[len(b)]), nil
}
