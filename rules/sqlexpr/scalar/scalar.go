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
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"dqstudio/rules/sqlexpr"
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
		{"spark_json_field", 2, Text, jsonField},
		{"spark_json_quote", 1, Text, func(args []string) (any, error) { return quoteJSON(args[0]), nil }},
		{"spark_regexp_instr", 3, Text, withRegex((*regex).position)},
		{"spark_soundex", 1, Text, func(args []string) (any, error) { return soundex(args[0]), nil }},
		{"spark_format_number", 3, Text, formatNumber},
		{"spark_region", 1, Text, func(args []string) (any, error) { return orNull(sqlexpr.Region(args[0])), nil }},
		{"spark_url_part", 2, Text, urlPart},
		{"spark_url_decode", 1, Text, urlDecode},
		{"spark_murmur3", 1, Text, chainedHash(murmur3)},
		{"spark_xxhash64", 1, Text, chainedHash(xxHash64)},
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

func orNull(text string, ok bool) any {
	if !ok {
		return nil
	}
	return text
}

// soundex leaves alone a text that starts with no letter from A to Z.
func soundex(text string) string {
	// These are the codes of A to Z. A 0 parts two equal codes, and a 7 does not.
	const codes, lowerCase = "01230127022455012623017202", 'a' - 'A'
	codeOf := func(b byte) (byte, bool) {
		if letter := b&^lowerCase - 'A'; int(letter) < len(codes) {
			return codes[letter], true
		}
		return '0', false
	}
	if text == "" {
		return text
	}
	last, ok := codeOf(text[0])
	if !ok {
		return text
	}
	sound := []byte(strings.ToUpper(text[:1]))
	for i := 1; i < len(text) && len(sound) < 4; i++ {
		if code, _ := codeOf(text[i]); code != '7' {
			if code != '0' && code != last {
				sound = append(sound, code)
			}
			last = code
		}
	}
	return (string(sound) + "000")[:4]
}
