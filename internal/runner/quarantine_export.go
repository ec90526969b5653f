package runner

import (
	"io"
	"slices"

	"dqstudio/rules"
)

// Export writes a run's quarantined rows as they come, as "csv", "jsonl" or "xlsx". Nothing is
// written if the format is unknown.
func Export(out io.Writer, formatName string, quarantine rules.Quarantine, rows func(each func(rules.Row) error) error) error {
	w := rowWriter{entries: entriesOf(quarantine.Reasons)}
	switch formatName {
	case "csv":
		w.format = &csvLines{}
	case "jsonl":
		w.format = &jsonLines{}
	case "xlsx":
		w.format = &workbook{}
	default:
		return rules.InvalidField("format", "The formats are csv, jsonl and xlsx.")
	}
	columns := slices.Clone(quarantine.Columns)
	for i := range columns {
		if columns[i].Masked {
			columns[i].Type = rules.Type{Kind: rules.TypeString}
		}
	}
	for _, taken := range []string{errorsColumn, warningsColumn} {
		if at := placeOf(columns, taken); at >= 0 {
			name := taken
			for placeOf(columns, name) >= 0 {
				name = "source" + name
			}
			columns[at].Name = name
		}
	}
	if err := w.begin(out, columns); err != nil {
		return err
	}
	if err := rows(w.add); err != nil {
		return err
	}
	if closer, ok := w.format.(io.Closer); ok {
		if err := closer.Close(); err != nil {
			return err
		}
	}
	return w.buffer.Flush()
}
