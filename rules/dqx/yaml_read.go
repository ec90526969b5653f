package dqx

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"gopkg.in/yaml.v3"

	"dqstudio/rules"
)

func invalid(line int, format string, args ...any) error {
	return rules.Problems{{Line: line, Message: fmt.Sprintf(format, args...)}}.Err()
}

func errTooDeep(line int) error {
	return invalid(line, "the file nests deeper than %d levels", rules.MaxNesting)
}

// checkSize bounds the values of a text by the marks that part them, since the parser holds them
// all before they can be counted.
func checkSize(data []byte) error {
	marks := 0
	for _, mark := range []string{"\n", ",", "[", "{", "- ", "? ", "\u0085", "\u2028", "\u2029"} {
		marks += bytes.Count(data, []byte(mark))
	}
	if marks += bytes.Count(data, []byte("\r")) - bytes.Count(data, []byte("\r\n")); marks > rules.MaxValues {
		return rules.Errorf(rules.ErrTooLarge, "the file holds more than %d lines and list items", rules.MaxValues)
	}
	return nil
}

func parseYAML(data []byte) (rules.Value, error) {
	if err := checkSize(data); err != nil {
		return rules.Value{}, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, next yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return rules.Value{}, nil
	} else if err != nil {
		return rules.Value{}, syntaxError(data, err)
	}
	if err := decoder.Decode(&next); err == nil && next.Content[0].ShortTag() != "!!null" {
		return rules.Value{}, invalid(next.Line, `"---" starts a second document, and a file holds only one`)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return rules.Value{}, syntaxError(data, err)
	}
	keepProse(&document, false)
	reader := yamlReader{budget: rules.MaxValues}
	return reader.value(document.Content[0], 0)
}

// yamlReader resolves scalars itself, because DQX reads YAML 1.1 and the library 1.2.
type yamlReader struct{ budget int }

func (r *yamlReader) value(node *yaml.Node, depth int) (value rules.Value, err error) {
	if depth > rules.MaxNesting {
		return value, errTooDeep(node.Line)
	}
	if r.budget -= 1 + len(node.Value)/64; r.budget < 0 {
		return value, rules.Errorf(rules.ErrTooLarge, "line %d: with its aliases expanded, the file holds more than %d values", node.Line, rules.MaxValues)
	}
	switch node.Kind {
	case yaml.AliasNode:
		value, err = r.value(node.Alias, depth+1)
	case yaml.SequenceNode:
		value, err = rules.List(make([]rules.Value, len(node.Content))...), checkTyping(node)
		for i := 0; i < len(node.Content) && err == nil; i++ {
			value.Items[i], err = r.value(node.Content[i], depth+1)
		}
	case yaml.MappingNode:
		value, err = r.mapping(node, depth)
	default:
		value, err = scalar(node)
	}
	value.Line = node.Line
	return value, err
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) (rules.Value, error) {
	mapping, seen := rules.Map(), map[string]bool{}
	var merged []rules.Value
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return mapping, invalid(key.Line, "a key must be plain text (put quotes around a value that starts with {{)")
		}
		if err := checkTyping(key); err != nil {
			return mapping, err
		}
		r.budget -= len(key.Value) / 64
		value, err := r.value(node.Content[i+1], depth+1)
		switch {
		case err != nil:
			return mapping, err
		case key.Tag == "!!merge" && value.Kind == rules.ListValue:
			merged = append(merged, value.Items...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case seen[key.Value]:
			return mapping, invalid(key.Line, "the key %q is given twice", key.Value)
		default:
			seen[key.Value] = true
			read, err := scalar(key)
			bare := err == nil && read.Kind != rules.TextValue && key.Value != ""
			mapping.Fields = append(mapping.Fields, rules.Field{Key: key.Value, Value: value, BareKey: bare})
		}
	}
	for _, source := range merged {
		if source.Kind != rules.MapValue {
			return mapping, invalid(source.Line, `"<<" merges only keys and values`)
		}
		for _, field := range source.Fields {
			if !seen[field.Key] {
				seen[field.Key] = true
				mapping.Fields = append(mapping.Fields, field)
			}
		}
	}
	if len(mapping.Fields) > rules.MaxKeys {
		return mapping, rules.Errorf(rules.ErrTooLarge, "line %d: a map may have at most %d keys", node.Line, rules.MaxKeys)
	}
	return mapping, nil
}

func scalar(node *yaml.Node) (rules.Value, error) {
	tagged := node.Style&yaml.TaggedStyle != 0
	if tagged && node.Tag == "!!str" || !tagged && node.Style != 0 {
		return rules.Text(node.Value), nil
	}
	if err := checkTyping(node); err != nil {
		return rules.Value{}, err
	}
	value, err := resolvePlain(node.Value)
	if err != nil {
		return value, invalid(node.Line, "%v", err)
	}
	if number, ok := value.Number(); ok && tagged && node.Tag == "!!float" {
		return rules.Float(number), nil
	}
	if tagged && node.Tag != tags[value.Kind] {
		return value, invalid(node.Line, "YAML reads %q as a tag: put quotes around a value that starts with !", node.Tag)
	}
	return value, nil
}
