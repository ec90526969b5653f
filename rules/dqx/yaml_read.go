package dqx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"dqstudio/rules"
)

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func invalid(line int, format string, args ...any) error {
	return rules.Problems{{Line: line, Message: fmt.Sprintf(format, args...)}}.Err()
}

func parseYAML(data []byte) (rules.Value, error) {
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
	reader := yamlReader{budget: maxValues}
	return reader.value(document.Content[0], 0)
}

// slips are what pasting from a chat or a page leaves behind, which the parser's message does not name.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile("(?m)^```"), "remove the ``` lines around the text"},
	{regexp.MustCompile(`(?m)^ *\t`), "YAML is indented with spaces, and this line starts with a tab"},
	{regexp.MustCompile(`(?m)(:|^ *-?)\x{00A0}`), "this line has a non-breaking space where YAML needs an ordinary one"},
}

func syntaxError(data []byte, err error) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return invalid(bytes.Count(data[:at[0]], []byte("\n"))+1, "%s", slip.advice)
		}
	}
	message, line := err.Error(), 0
	if match := yamlErrorLine.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	if strings.Contains(message, "cannot start any token") {
		message += " (put quotes around a value that starts with ` or @ or %)"
	}
	return invalid(line, "this is not valid YAML: %s", message)
}

// yamlReader resolves scalars itself, because DQX reads YAML 1.1 and the library 1.2.
type yamlReader struct{ budget int }

func (r *yamlReader) value(node *yaml.Node, depth int) (value rules.Value, err error) {
	if depth > rules.MaxNesting {
		return value, invalid(node.Line, "the file nests deeper than %d levels", rules.MaxNesting)
	}
	if r.budget -= 1 + len(node.Value)/64; r.budget < 0 {
		return value, rules.Errorf(rules.ErrTooLarge, "line %d: with its aliases expanded, the file holds more than %d values", node.Line, maxValues)
	}
	switch node.Kind {
	case yaml.AliasNode:
		value, err = r.value(node.Alias, depth+1)
	case yaml.SequenceNode:
		value = rules.List(make([]rules.Value, len(node.Content))...)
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
	return mapping, nil
}

func scalar(node *yaml.Node) (rules.Value, error) {
	tagged := node.Style&yaml.TaggedStyle != 0
	if tagged && node.Tag == "!!str" || !tagged && node.Style != 0 {
		return rules.Text(node.Value), nil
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
