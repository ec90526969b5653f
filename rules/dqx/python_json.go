package dqx

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"dqstudio/rules"
)

// PythonJSON spells a value as Python's json.dumps does with sorted keys. DQX's fingerprints hash
// this text.
func PythonJSON(v rules.Value) string {
	var parts []string
	switch v.Kind {
	case rules.Absent, rules.NullValue:
		return "null"
	case rules.TextValue, rules.TimeValue:
		return pythonString(v.Text)
	case rules.ListValue:
		for _, item := range v.Items {
			parts = append(parts, PythonJSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case rules.MapValue:
		for _, field := range v.Sorted().Fields {
			parts = append(parts, pythonString(field.Key)+": "+PythonJSON(field.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return v.Text
	}
}

var pythonEscapes = map[uint16]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}

func pythonString(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, unit := range utf16.Encode([]rune(text)) {
		if escape, ok := pythonEscapes[unit]; ok {
			out.WriteString(escape)
		} else if unit < ' ' || unit > '~' {
			fmt.Fprintf(&out, `\u%04x`, unit)
		} else {
			out.WriteByte(byte(unit))
		}
	}
	out.WriteByte('"')
	return out.String()
}
