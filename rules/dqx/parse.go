// Package dqx reads and writes DQX checks files.
package dqx

import (
	"bytes"
	"encoding/json"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dqstudio/rules"
)

// Limits on a checks file, set far above real use.
const (
	MaxFileBytes = 16 << 20
	MaxRules     = 10_000
	// maxValues bounds what aliases may expand to.
	maxValues = 2_000_000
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

// Decode returns a checks file's text as UTF-8, without a byte-order mark.
func Decode(data []byte) ([]byte, error) {
	if len(data) > MaxFileBytes {
		return nil, rules.Errorf(rules.ErrTooLarge, "a checks file may hold at most %d MiB", MaxFileBytes>>20)
	}
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil {
		return nil, invalid(bytes.Count(text, []byte("\n"))+1, "the text is not UTF-8: save the file as UTF-8")
	}
	return text, nil
}

// ParseValue reads one YAML value.
func ParseValue(text string) (rules.Value, error) {
	if len(text) > MaxFileBytes {
		return rules.Value{}, rules.Errorf(rules.ErrTooLarge, "the text may hold at most %d MiB", MaxFileBytes>>20)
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
