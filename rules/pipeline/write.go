package pipeline

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"dqstudio/rules"
	"dqstudio/rules/dqx"
)

// JSON writes a document, indented.
func JSON(document rules.Value) []byte {
	compact, _ := document.MarshalJSON() // it cannot fail
	var indented bytes.Buffer
	if json.Indent(&indented, compact, "", "  ") != nil {
		return append(compact, '\n') // NaN and Infinity, which Python reads
	}
	return append(indented.Bytes(), '\n')
}

// Format writes a document as a file of some name has it.
func Format(name string, document rules.Value) []byte {
	if strings.EqualFold(path.Ext(name), ".json") {
		return JSON(document)
	}
	return []byte(dqx.DocumentYAML(document))
}
