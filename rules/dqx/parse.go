// Package dqx reads and writes DQX checks files.
package dqx

import (
	"bytes"
	"encoding/json"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"dqstudio/rules"
	"dqstudio/rules/charset"
)

// Limits on a checks file, set far above real use.
const (
	MaxFileBytes = 16 << 20
	MaxRules     = 10_000
)

// Parse reads a checks file: JSON if its name ends in .json, else YAML 1.1, as DQX does. Text
// with no name is JSON if it is valid as such. The rules are not validated.
func Parse(filename string, data []byte) ([]rules.Rule, error) {
	data, err := Decode(data)
	if err != nil {
		return nil, err
	}
	parse := parseYAML
	if strings.EqualFold(path.Ext(filename), ".json") && strings.TrimSpace(string(data)) != "" || filename == "" && json.Valid(data) {
		parse = rules.ParseJSON
	}
	document, err := parse(data)
	switch {
	case err != nil:
		return nil, err
	case document.IsSet() && document.Kind != rules.ListValue:
		return nil, invalid(document.Line, `a checks file is a list of rules, each starting with "- " in YAML, or between [ and ] in JSON`)
	case len(document.Items) > MaxRules:
		return nil, rules.Errorf(rules.ErrTooLarge, "a checks file may hold at most %d rules, and this one has %d", MaxRules, len(document.Items))
	}
	list := make([]rules.Rule, len(document.Items))
	for i, item := range document.Items {
		list[i] = rules.Rule{Value: item}
	}
	return list, nil
}

// Decode returns the text of a checks file, or of any other document.
func Decode(data []byte) ([]byte, error) {
	if len(data) > MaxFileBytes {
		return nil, errTooLong
	}
	text, err := io.ReadAll(charset.NewReader(bytes.NewReader(data), charset.UTF8))
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return nil, invalid(number, "the text is not UTF-8: save the file as UTF-8")
		}
	}
	return text, nil
}

var errTooLong = rules.Errorf(rules.ErrTooLarge, "a file of this kind may hold at most %d MiB", MaxFileBytes>>20)

// Remarks warns of what may keep a file's values from matching those of a table.
func Remarks(text []byte) rules.Problems {
	if at := charset.Decomposed(text); at >= 0 {
		return rules.Problems{{Line: lineAt(text, at), Message: charset.SeparateAccents, Warning: true}}
	}
	return nil
}

func lineAt(text []byte, at int) int { return bytes.Count(text[:at], []byte("\n")) + 1 }

// ParseValue reads one YAML value.
func ParseValue(text string) (rules.Value, error) {
	if len(text) > MaxFileBytes {
		return rules.Value{}, errTooLong
	}
	return parseYAML([]byte(text))
}

// ParseRule reads the YAML of one rule, alone or as a list of one.
func ParseRule(text string) (rules.Rule, error) {
	value, err := ParseValue(text)
	if err != nil {
		return rules.Rule{}, err
	}
	if len(value.Items) == 1 {
		value = value.Items[0]
	}
	if value.Kind != rules.MapValue {
		return rules.Rule{}, invalid(value.Line, `write exactly one rule here, as keys and values that include "check:"`)
	}
	return rules.Rule{Value: value}, nil
}
