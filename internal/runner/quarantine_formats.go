package runner

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/plan"
)

// jsonLines writes an object for each row.
type jsonLines struct {
	// staging writes every value as a string, under its position, for conversion to another format.
	staging bool
	columns []rules.Column
	keys    [][]byte
}

func (f *jsonLines) header(_ *bufio.Writer, columns []rules.Column) error {
	f.columns, f.keys = columns, nil
	for i, column := range columns {
		if f.staging {
			column.Name = strconv.Itoa(i)
		}
		f.keys = append(f.keys, append(appendString([]byte{','}, column.Name), ':'))
	}
	f.keys[0][0] = '{'
	return nil
}

func (f *jsonLines) row(w *bufio.Writer, cells []rules.Cell) error {
	line := w.AvailableBuffer()
	for i, cell := range cells {
		line = append(line, f.keys[i]...)
		switch isFailures := i >= len(cells)-2; {
		case cell.Null:
			line = append(line, "null"...)
		case isFailures || !f.staging && standsBare(cell.Text, f.columns[i].Type):
			line = append(line, cell.Text...)
		default:
			line = appendString(line, cell.Text)
		}
	}
	_, err := w.Write(append(line, "}\n"...))
	return err
}

// standsBare reports whether a value's text is JSON of the right type. NaN and infinity are not.
func standsBare(text string, t rules.Type) bool {
	if plan.IsNested(t) {
		return json.Valid([]byte(text)) && !strings.ContainsAny(text, "\r\n")
	}
	return t.Kind == rules.TypeBoolean || t.Family() == rules.FamilyNumber && !strings.ContainsAny(text, "NI")
}

// appendString is a fraction of the cost of encoding/json, which matters once per cell.
func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, c := range []byte(text) { // the engines give only valid UTF-8
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// csvLines writes a header and a line for each row. NULL is an empty cell.
type csvLines struct {
	writer *csv.Writer
	record []string
}

func (f *csvLines) header(w *bufio.Writer, columns []rules.Column) error {
	f.writer, f.record = csv.NewWriter(w), make([]string, len(columns)) // it adopts w as its own buffer
	for i, column := range columns {
		f.record[i] = inert(column.Name)
	}
	return f.writer.Write(f.record)
}

func (f *csvLines) row(_ *bufio.Writer, cells []rules.Cell) error {
	for i, cell := range cells {
		f.record[i] = inert(cell.Text)
	}
	return f.writer.Write(f.record)
}

var signedNumber = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$|^-Infinity$`)

// inert keeps a spreadsheet from running a cell as a formula.
func inert(text string) string {
	start := strings.TrimLeft(text, " \n")
	if start != "" && strings.ContainsAny(start[:1], "=+-@\t\r") && !signedNumber.MatchString(text) {
		return "'" + text
	}
	return text
}
