package warehouse

import (
	"path/filepath"
	"strings"
)

// The formats of files, as rules.TableEntry names them.
const (
	CSV     = "csv"
	TSV     = "tsv"
	Parquet = "parquet"
	JSON    = "json"
	Excel   = "xlsx"
)

var formatsByExtension = map[string]string{
	".csv": CSV, ".tsv": TSV, ".tab": TSV, ".parquet": Parquet,
	".json": JSON, ".jsonl": JSON, ".ndjson": JSON, ".xlsx": Excel, ".xlsm": Excel,
}

// FormatOf returns the format that a file's extension stands for, or "".
func FormatOf(filename string) string {
	return formatsByExtension[strings.ToLower(filepath.Ext(filename))]
}

// Readable reports whether a file has an extension that we read.
func Readable(filename string) bool { return FormatOf(filename) != "" }
